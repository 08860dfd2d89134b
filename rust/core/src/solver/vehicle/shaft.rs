//! What turns with a wheel whose tyre slips, or with a whole track: its inertia, its brakes, and the engine and
//! differentials that couple it to the others. Speeds and impulses are those at the tread.

use super::model::Vehicle;
use crate::math::{clamp, max, min};

#[derive(Clone, Copy, Debug, Default)]
pub struct Shaft {
    pub speed: f32,
    pub inverse_mass: f32,
    /// Its share of the engine's force.
    pub share: f32,
    /// The most impulse of the brakes that may lock it.
    pub lock: f32,
    /// The most impulse of the anti-lock brake.
    pub pedal: f32,
    /// The speed below which that lets go.
    pub pedal_speed: f32,
    /// The speed that the brakes have added.
    braking: f32,
    /// The impulse of its differential.
    coupling: f32,
}

impl Shaft {
    /// Solves its brakes afresh, and returns whether they could hold more.
    #[inline(never)]
    pub fn brake(&mut self) -> bool {
        let free = self.speed - self.braking;
        let (way, lock, pedal) = (free.signum(), self.lock * self.inverse_mass, self.pedal * self.inverse_mass);
        let (locked, floor) = (max(free.abs() - lock, 0.0), max(way * self.pedal_speed, 0.0));
        self.speed = way * min(locked, max(locked - pedal, floor));
        self.braking = self.speed - free;
        locked == 0.0 || locked > floor && locked - pedal < floor
    }
}

/// The impulses of a vehicle's engine, and of the steering of its tracks.
pub type Motors = [f32; 2];

impl Vehicle {
    /// Makes one iteration over the engine, the differentials and the steering of tracks.
    pub(super) fn solve_drivetrain(&mut self, [engine, steering]: &mut Motors, h: f32) {
        let Self { shafts, build, controls, frame, .. } = self;
        let [least, most] = controls.drive_forces.map(|force| force * h);
        let (mut mean, mut inverse_mass) = (0.0, 0.0);
        for Shaft { speed, inverse_mass: own, share, .. } in &*shafts {
            (mean, inverse_mass) = (mean + share * speed, inverse_mass + share * share * own);
        }
        // An impulse on the mean speed is shared as open differentials share it.
        let mut shared = accumulate(engine, controls.drive_speed - mean, inverse_mass, [least, most]);
        mean += shared * inverse_mass;
        if let ([left, right, ..], true) = (&mut shafts[..], build.track_speed > 0.0) {
            // The tracks of a double differential differ by a set speed, whatever their mean.
            let (error, most) =
                (2.0 * controls.steering * build.track_speed - right.speed + left.speed, frame.steering_force * h);
            let error = error - shared * (right.share * right.inverse_mass - left.share * left.inverse_mass);
            let change = accumulate(steering, error, left.inverse_mass + right.inverse_mass, [-most, most]);
            left.speed -= change * left.inverse_mass;
            right.speed += change * right.inverse_mass;
        } else if build.limited_slip > 0.0 {
            // A clutch between each shaft and the mean of them all, which the engine's force presses shut.
            for shaft in shafts.iter_mut().filter(|shaft| shaft.share > 0.0) {
                let (most, of_mean) =
                    (build.limited_slip * max(-least, most) * shaft.share, shaft.share * shaft.inverse_mass);
                let error = mean - shaft.speed - shared * of_mean;
                let change = accumulate(
                    &mut shaft.coupling,
                    error,
                    shaft.inverse_mass - 2.0 * of_mean + inverse_mass,
                    [-most, most],
                );
                shaft.speed += change * shaft.inverse_mass;
                (mean, shared) = (mean + change * (of_mean - inverse_mass), shared - change);
            }
        }
        shafts.iter_mut().for_each(|shaft| shaft.speed += shared * shaft.share * shaft.inverse_mass);
    }
}

/// Adds to an `impulse` what would make up an `error` of speed, within bounds, and returns the change.
#[inline]
fn accumulate(impulse: &mut f32, error: f32, inverse_mass: f32, [least, most]: [f32; 2]) -> f32 {
    let new = if inverse_mass > 0.0 { clamp(*impulse + error / inverse_mass, least, most) } else { 0.0 };
    new - std::mem::replace(impulse, new)
}
