//! When a body is ready to sleep.
//!
//! Being slow is not enough: a tower that has begun to topple is slow for seconds. So a still body's velocity is
//! sampled, and the body stays awake while the changes between samples, extrapolated as a geometric series, would take
//! it over the sleep threshold. Jitter has no steady direction, and settling decays too fast, so neither counts.

use super::{BodyId, Settings, Velocity, World};
use crate::body::{Body, Displacement, Dwell, VelocityTrend};
use crate::math::{Vec3A, max, min};
use crate::tolerance::Tolerance;

/// How many times a velocity is sampled in the wait for sleep. Only the last three samples count, which leaves out the
/// impact that stopped the body.
const SAMPLES: u32 = 4;

/// A trend compares two changes of velocity, which takes this many samples.
const TREND_SAMPLES: u32 = 3;

/// Two changes of velocity have one direction if they agree to this cosine.
const STEADY_COSINE: f32 = 0.9;

/// How far ahead a steady acceleration is extrapolated, in seconds.
const EXTRAPOLATION_TIME: f32 = 20.0;

/// How many seconds more than the wait for sleep a body must be calm before others sleep without it. A tower
/// that topples has shown its trend by then.
const CALM_DELAY: f32 = 0.5;

/// A body has left its place when it has drifted by this share of its margin, or less if the limits for sleep are low.
const MAX_DRIFT: f32 = 0.5;

/// A body that takes at least this many seconds to leave its place is only creeping.
const CREEPING_TIME: f32 = 0.2;

/// A body that stays in place for this many seconds more than the wait for sleep is only jittering.
const JITTER_TIME: f32 = 2.0;

/// The weight of a body's displacement per second against its sleep speed. It is below 1 so that, in ordinary motion,
/// the velocity decides.
const DISPLACEMENT_WEIGHT: f32 = 0.5;

impl World {
    /// Deactivates the kinematic bodies that have stopped, and puts to sleep the islands that have been still long
    /// enough.
    pub(super) fn fall_asleep(&mut self, stopped: &[BodyId]) {
        for &id in stopped.iter().rev() {
            self.bodies.deactivate(id);
            self.invalidate_contacts(id);
            let (islands, graph) = self.graph();
            graph.neighbours(id).for_each(|other| islands.seed(other));
        }
        let (islands, mut graph) = self.graph();
        islands.sleep_ready_islands(&mut graph);
    }
}

/// Updates a body's sleep timer, and returns whether it has just become a sleep candidate.
#[inline]
pub(super) fn becomes_sleep_candidate(
    body: &mut Body,
    velocity: Velocity,
    displacement: Displacement,
    settings: &Settings,
) -> bool {
    // Being pushed out of an overlap moves a body without giving it speed.
    let drift = displacement.linear * (DISPLACEMENT_WEIGHT / settings.timestep);
    let speed = body.properties.sleep_speed.unwrap_or(settings.sleep_speed);
    let is_still = (body.properties.can_sleep && settings.tuning.sleeps)
        && max(velocity.linear.length_squared(), drift.length_squared()) < speed * speed
        && velocity.angular.length_squared() < settings.sleep_spin * settings.sleep_spin;
    // A sleep candidate's trend is not tested again, or the bodies of a swaying pile would never all be candidates at
    // once.
    if is_still && !body.is_sleep_candidate {
        if body.still_time == 0.0 {
            body.trend = VelocityTrend::default();
        }
        update_trend(&mut body.trend, velocity.linear / speed + velocity.angular / settings.sleep_spin, settings);
    }
    body.still_time = if is_still { body.still_time + settings.timestep } else { 0.0 };
    // Half a step is added so that rounding in the sum cannot delay sleep by a whole step.
    let has_waited = body.still_time + 0.5 * settings.timestep >= settings.time_to_sleep;
    let is_sleep_candidate = is_still && has_waited && body.trend.evidence == 0;
    !std::mem::replace(&mut body.is_sleep_candidate, is_sleep_candidate) && is_sleep_candidate
}

/// What a step did to a body's [`Dwell`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DwellChange {
    /// Nothing changed that affects other bodies.
    None,
    /// The body has just become calm, or its dwell has just become long.
    Calmed,
    /// The body has crept out of its place.
    Crept,
    /// The body moves faster than a creep, or may not sleep.
    Moved,
}

/// Updates how long a body has dwelt in one place.
#[inline]
pub(super) fn update_dwell(body: &mut Body, displacement: Displacement, settings: &Settings) -> DwellChange {
    if !settings.method.scheme().sleeps_one_by_one() {
        return DwellChange::None;
    }
    let (size, old) = (body.size(), body.dwell);
    let speed = body.properties.sleep_speed.unwrap_or(settings.sleep_speed);
    let max_drift = min(speed * CREEPING_TIME, settings.sleep_spin * size * JITTER_TIME);
    let drift = Vec3A::from(old.drift) + displacement.linear + displacement.angular * size;
    let has_left = drift.length() >= min(max_drift, MAX_DRIFT * Tolerance::for_radius(size).margin);
    let is_accelerating = body.still_time > 0.0 && body.trend.evidence > 0;
    if has_left && old.time < CREEPING_TIME || is_accelerating || !(body.properties.can_sleep && settings.tuning.sleeps)
    {
        body.dwell = Dwell::default();
        return DwellChange::Moved;
    }
    let (drift, time) = if has_left { (Vec3A::ZERO, 0.0) } else { (drift, old.time + settings.timestep) };
    let calm_time = old.calm_time + settings.timestep;
    let (is_calm, is_long) =
        (calm_time > settings.time_to_sleep + CALM_DELAY, time > settings.time_to_sleep + JITTER_TIME);
    body.dwell = Dwell { drift: drift.into(), time, calm_time, is_calm, is_long };
    if is_calm && !old.is_calm || is_long && !old.is_long {
        DwellChange::Calmed
    } else if has_left {
        DwellChange::Crept
    } else {
        DwellChange::None
    }
}

/// Adds a step of stillness to a trend. `sample` is the velocity relative to the sleep thresholds.
fn update_trend(trend: &mut VelocityTrend, sample: Vec3A, settings: &Settings) {
    let wait = (settings.time_to_sleep / settings.timestep + 0.5) as u32;
    let interval = (wait / SAMPLES).max(1);
    trend.steps = trend.steps.wrapping_add(1);
    // One sample falls on the step in which the wait ends.
    if trend.steps % interval != wait % interval {
        return;
    }
    let (earlier, change) = (Vec3A::from(trend.change), sample - Vec3A::from(trend.sample));
    (trend.sample, trend.change) = (sample.into(), change.into());
    let (before, now) = (earlier.length(), change.length());
    let samples_ahead = min(now / max(before - now, 0.0), EXTRAPOLATION_TIME / (interval as f32 * settings.timestep));
    let is_accelerating = trend.steps / interval >= TREND_SAMPLES
        && change.dot(earlier) > STEADY_COSINE * before * now
        && now * samples_ahead > 1.0;
    // One disturbance, as from a renewed contact, spoils three samples, and must not outweigh a long run of them.
    trend.evidence = if is_accelerating { (trend.evidence + 1).min(SAMPLES) } else { trend.evidence.saturating_sub(1) };
}
