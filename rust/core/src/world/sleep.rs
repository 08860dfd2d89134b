//! When a body is ready to sleep.
//!
//! Being slow is not enough: a tower that has begun to topple is slow for seconds. So a still body's velocity is
//! sampled, and it stays awake while the changes between samples, carried on as a geometric series, would get it
//! moving. Jitter has no steady direction, and settling fades too soon, so neither counts.

use super::{Settings, Velocity, World};
use crate::body::{Body, Displacement, Stay, Trend};
use crate::math::{Vec3A, max, min};
use crate::tolerance::Tolerance;

/// How many times a velocity is sampled in the wait for sleep. Only the last three count, so that the jolt with which
/// a body came to be still does not.
const SAMPLES: u32 = 4;

/// Two changes of velocity have one direction if they agree to this cosine.
const STEADY: f32 = 0.9;

/// How far ahead a steady acceleration is followed, in seconds.
const FORESIGHT: f32 = 20.0;

/// How many seconds more than the wait for sleep a body must be calm before others sleep without it. A tower
/// that topples has shown its trend by then.
const PATIENCE: f32 = 0.5;

/// A body has left its place when it has drifted by this share of its margin, or less if the limits for sleep are low.
const LEEWAY: f32 = 0.5;

/// A body that takes at least this many seconds to leave its place is only creeping.
const CREEPING_TIME: f32 = 0.2;

/// One that takes this many more than the wait for sleep is only trembling.
const TREMBLING_TIME: f32 = 2.0;

impl World {
    /// Rests the kinematic bodies that have stopped, and the islands that have been still for long enough.
    pub(super) fn fall_asleep(&mut self) {
        while let Some(id) = self.stopped.pop() {
            self.bodies.deactivate(id);
            self.invalidate_contacts(id);
            let (islands, network) = self.network();
            network.neighbours(id).for_each(|other| islands.seed(other));
        }
        let (islands, mut network) = self.network();
        islands.settle(&mut network);
    }
}

/// Times a body's stillness, and says whether it has just become ready to sleep.
#[inline]
pub(super) fn becomes_sleep_candidate(
    body: &mut Body,
    velocity: Velocity,
    displacement: Displacement,
    settings: &Settings,
) -> bool {
    // Being pushed out of an overlap moves a body without giving it speed.
    let drift = displacement.linear * (0.5 / settings.timestep);
    let speed = body.properties.sleep_speed.unwrap_or(settings.sleep_speed);
    let is_still = (body.properties.can_sleep && settings.tuning.sleeps)
        && max(velocity.linear.length_squared(), drift.length_squared()) < speed * speed
        && velocity.angular.length_squared() < settings.sleep_spin * settings.sleep_spin;
    // Once drowsy, a body is not asked again, or those of a swaying pile would never all be ready at once.
    if is_still && !body.is_sleep_candidate {
        if body.still_time == 0.0 {
            body.trend = Trend::default();
        }
        follow(&mut body.trend, velocity.linear / speed + velocity.angular / settings.sleep_spin, settings);
    }
    body.still_time = if is_still { body.still_time + settings.timestep } else { 0.0 };
    // Half a step's grace, so that rounding in the sum cannot cost a whole one.
    let has_waited = body.still_time + 0.5 * settings.timestep >= settings.time_to_sleep;
    let is_sleep_candidate = is_still && has_waited && body.trend.evidence == 0;
    !std::mem::replace(&mut body.is_sleep_candidate, is_sleep_candidate) && is_sleep_candidate
}

/// What a step did to a body's [`Stay`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    /// Nothing that others need hear of.
    None,
    /// It has just become calm, or its stay long.
    Calmed,
    /// It has crept out of its place.
    Crept,
    /// It is going somewhere, or may not sleep.
    Moved,
}

/// Times a body's stay in one place.
#[inline]
pub(super) fn time_stay(body: &mut Body, displacement: Displacement, settings: &Settings) -> Progress {
    if !settings.method.scheme().sleeps_one_by_one() {
        return Progress::None;
    }
    let (size, old) = (body.size(), body.stay);
    let speed = body.properties.sleep_speed.unwrap_or(settings.sleep_speed);
    let leeway = min(speed * CREEPING_TIME, settings.sleep_spin * size * TREMBLING_TIME);
    let drift = Vec3A::from(old.drift) + displacement.linear + displacement.angular * size;
    let has_left = drift.length() >= min(leeway, LEEWAY * Tolerance::for_radius(size).margin);
    let is_gathering_speed = body.still_time > 0.0 && body.trend.evidence > 0;
    if has_left && old.time < CREEPING_TIME
        || is_gathering_speed
        || !(body.properties.can_sleep && settings.tuning.sleeps)
    {
        body.stay = Stay::default();
        return Progress::Moved;
    }
    let (drift, time) = if has_left { (Vec3A::ZERO, 0.0) } else { (drift, old.time + settings.timestep) };
    let calm_time = old.calm_time + settings.timestep;
    let (is_calm, is_long) =
        (calm_time > settings.time_to_sleep + PATIENCE, time > settings.time_to_sleep + TREMBLING_TIME);
    body.stay = Stay { drift: drift.into(), time, calm_time, is_calm, is_long };
    if is_calm && !old.is_calm || is_long && !old.is_long {
        Progress::Calmed
    } else if has_left {
        Progress::Crept
    } else {
        Progress::None
    }
}

/// Takes in another step of stillness, which ended at this `pace`.
fn follow(trend: &mut Trend, pace: Vec3A, settings: &Settings) {
    let wait = (settings.time_to_sleep / settings.timestep + 0.5) as u32;
    let interval = (wait / SAMPLES).max(1);
    trend.steps = trend.steps.wrapping_add(1);
    // One sample falls on the step in which the wait ends.
    if trend.steps % interval != wait % interval {
        return;
    }
    let (earlier, change) = (Vec3A::from(trend.change), pace - Vec3A::from(trend.pace));
    (trend.pace, trend.change) = (pace.into(), change.into());
    let (before, now) = (earlier.length(), change.length());
    let to_come = min(now / max(before - now, 0.0), FORESIGHT / (interval as f32 * settings.timestep));
    let is_gathering_speed =
        trend.steps / interval > 2 && change.dot(earlier) > STEADY * before * now && now * to_come > 1.0;
    // One jolt, as from a renewed contact, spoils three samples, and must not outweigh a long run of them.
    trend.evidence =
        if is_gathering_speed { (trend.evidence + 1).min(SAMPLES) } else { trend.evidence.saturating_sub(1) };
}
