//! A wheel's spring, damper, anti-roll bar and stops.
//!
//! The wheel has no mass of its own. It follows the ground down only as fast as its spring can extend its damper, and so
//! skims the tops of a rough road. If it followed every dip, each rise would strike the damper, and throw the chassis up.
//!
//! The strut acts along the ground's normal, with no more force where that leans. A rigid one would make a wall of any steep
//! face, where a real tyre gives.

use super::chassis::Frame;
use super::ground::MOST_ACCELERATION;
use super::model::Wheel;
use super::row::Spring;
use crate::body::Velocity;
use crate::math::{max, min};

/// The share of an overshoot that the bump stop undoes in a step.
const STOP_RECOVERY: f32 = 0.1;

/// The damper's blow-off valve opens at this many times the travel for each radian of the spring's oscillation.
const BLOW_OFF: f32 = 2.0;

/// A strut in one substep. Its force is `preload` + `stiffness` × its compression + `damping` × the rate of that.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strut {
    preload: f32,
    stiffness: f32,
    damping: f32,
    damped: Spring,
    blown_off: Spring,
    /// The speeds along the normal that take it to full droop and to the bump stop.
    limits: [f32; 2],
    /// The most impulse of the bump stop, which is what the ground can bear.
    most: f32,
}

impl Wheel {
    /// In N/m.
    pub(super) fn spring_stiffness(&self) -> f32 {
        self.sprung_mass * self.mount.frequency * self.mount.frequency
    }

    /// `bar` is the anti-roll bar's stiffness, with the compression at its other end.
    #[inline]
    pub(super) fn prepare_strut(&mut self, [bar, opposite]: [f32; 2], frame: &Frame, h: f32) {
        let (mount, compression) = (&self.mount, self.state.compression);
        let preload = self.sprung_mass * frame.gravity - bar * opposite;
        let stiffness = self.spring_stiffness() + bar;
        let damping = 2.0 * mount.damping_ratio * self.sprung_mass * mount.frequency;
        let spring = |from_damper: f32, damping: f32| Spring {
            preload: h * (preload + stiffness * compression) + from_damper,
            resistance: h * (h * stiffness + damping),
        };
        let excess = compression - mount.travel;
        let stop = if excess > 0.0 { STOP_RECOVERY * min(excess, mount.travel) / frame.timestep } else { excess / h };
        self.strut = Strut {
            preload,
            stiffness,
            damping,
            damped: spring(damping * (compression - self.state.strut), damping),
            blown_off: spring(damping * BLOW_OFF * mount.travel * mount.frequency * h, 0.0),
            limits: [(compression + mount.travel) / h, stop],
            most: self.patch.as_ref().map_or(0.0, |patch| patch.mass * MOST_ACCELERATION * h),
        };
    }

    #[inline]
    pub(super) fn solve_strut(&mut self, velocity: &mut Velocity) {
        let (row, Strut { damped, blown_off, limits: [droop, stop], most, .. }) = (&mut self.rows[2], self.strut);
        let speed = row.speed(velocity);
        let spring = min(row.sprung(damped, speed, 0.0), row.sprung(blown_off, speed, 0.0));
        row.set(max(max(min(spring, row.rigid(droop - speed)), min(row.rigid(stop - speed), most)), 0.0), velocity);
    }

    /// Compresses the spring for ground that has risen by so many metres, without the damper's feeling it.
    #[inline]
    pub(super) fn bypass_damper(&mut self, rise: f32) {
        self.state.compression += rise;
        self.state.strut += rise;
    }

    /// Follows a substep in which the chassis `rose` from the ground by so many metres.
    #[inline]
    pub(super) fn advance_strut(&mut self, rose: f32, h: f32) {
        let (state, Strut { preload, stiffness, damping, .. }) = (&mut self.state, self.strut);
        state.compression -= rose;
        let unloaded = (damping * state.strut - h * preload) / (damping + h * stiffness);
        state.strut = max(max(unloaded, -self.mount.travel), state.compression);
    }
}
