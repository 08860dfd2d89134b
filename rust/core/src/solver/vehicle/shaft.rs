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
        let bounds = controls.drive_forces.map(|force| force * h);
        couple(shafts, &|_, shaft| shaft.share, controls.drive_speed, bounds, engine);
        if build.track_speed > 0.0 {
            // The tracks of a double differential differ by a set speed, whatever their mean.
            let (side, most) = (|index: usize, _: &Shaft| if index < 2 { index as f32 - 0.5 } else { 0.0 }, frame.steering_force * h);
            couple(shafts, &side, controls.steering * build.track_speed, [-most, most], steering);
        } else if build.limited_slip > 0.0 {
            // A clutch between each shaft and the mean of them all, which the engine's force presses shut.
            let pressure = build.limited_slip * max(-bounds[0], bounds[1]);
            for own in 0..shafts.len() {
                let (most, mut impulse) = (pressure * shafts[own].share, shafts[own].coupling);
                couple(shafts, &|index, shaft| f32::from(index == own) - shaft.share, 0.0, [-most, most], &mut impulse);
                shafts[own].coupling = impulse;
            }
        }
    }
}

/// Brings a weighted sum of speeds to a `target`, with an `impulse` that stays within bounds.
#[inline(never)]
fn couple(
    shafts: &mut [Shaft],
    weight: &dyn Fn(usize, &Shaft) -> f32,
    target: f32,
    [least, most]: [f32; 2],
    impulse: &mut f32,
) {
    let (mut speed, mut inverse_mass) = (0.0, 0.0);
    for (index, shaft) in shafts.iter().enumerate() {
        let weight = weight(index, shaft);
        speed += weight * shaft.speed;
        inverse_mass += weight * weight * shaft.inverse_mass;
    }
    if inverse_mass > 0.0 {
        let old = std::mem::replace(impulse, clamp(*impulse + (target - speed) / inverse_mass, least, most));
        for (index, shaft) in shafts.iter_mut().enumerate() {
            shaft.speed += weight(index, shaft) * shaft.inverse_mass * (*impulse - old);
        }
    }
}
