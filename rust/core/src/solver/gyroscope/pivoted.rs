//! The precession of bodies that turn on joints or on a tip.
//!
//! A pivot bears much of the gyroscopic torque, so the two must be found together. In the principal frame, a substep of
//! h seconds takes the spin from u to v by the midpoint rule, with the impulse p of the constraints included:
//!
//! ```text
//! I (v − u) = h (I w) × w + p,    w = (u + v) / 2
//! ```
//!
//! The torque is at right angles to w, and so does no work. Before the constraints are solved, it is predicted from the
//! last substep's v − u, which is exact both for a rotor on a fixed axis and for a gyroscope that precesses steadily.
//! After, it is corrected. The spin then turns with the body, which keeps its energy whatever that was turned by to
//! undo an error.

use bytemuck::Zeroable;

use super::{Class, Gyroscopes, Spins};
use crate::math::{LANES, Lanes, QuatLanes, Vec3A, Vec3Lanes};
use crate::solver::lanes::each_lane;

/// The share of its energy by which a substep may be out. Less would take rounding for a gain, and slow the body.
const ENERGY_ERROR: f32 = 1e-4;

/// What a bundle keeps through a substep.
#[derive(Clone, Copy, Zeroable)]
pub struct Prediction {
    /// From the principal axes to the world's.
    frame: QuatLanes,
    /// u, along the world's axes.
    before: Vec3Lanes,
    /// The precession that was added, about the principal axes.
    change: Vec3Lanes,
}

impl Gyroscopes {
    /// Adds the precession of a substep of `h` seconds, once its forces have been applied.
    pub fn predict(&mut self, spins: &mut Spins, h: f32) {
        self.predictions.clear();
        for bundle in &self.bundles[Class::Pivoted as usize] {
            let kick = each_lane(|lane| spins.forcings[bundle.slots.0[lane] as usize].kick.angular);
            let frame = bundle.turned * bundle.frame;
            let before = bundle.slots.angular(spins.free) - Vec3Lanes::from_rows(kick);
            let middle = before + bundle.acceleration * Lanes::splat(0.5 * h);
            let change = bundle.euler(frame.conjugate().rotate(middle), h);
            bundle.add_spin(frame.rotate(change), spins);
            self.predictions.push(Prediction { frame, before, change });
        }
    }

    /// Corrects the predicted precession, at the end of the substep.
    pub fn correct(&mut self, spins: &mut Spins, h: f32) {
        let bundles = self.bundles[Class::Pivoted as usize].iter_mut();
        for (bundle, &Prediction { frame, before, change }) in bundles.zip(&self.predictions) {
            let (turn, seen) = (bundle.turn(spins), bundle.slots.angular(spins.velocities));
            let local = frame.conjugate().rotate(seen);
            let middle = (frame.conjugate().rotate(before) + local) * Lanes::splat(0.5);
            let correction = bundle.euler(middle, h) - change;
            // One correction falls short at very high spins, so any work that is left over is taken back outright.
            let product = |a: Vec3Lanes, b: Vec3Lanes| a.dot(b.scale(bundle.moments));
            let allowed = (product(local, local) - 2.0 * product(middle, change)).fast_max(Lanes::ZERO);
            let found = product(local + correction, local + correction);
            let scale = found.simd_gt(allowed * (1.0 + ENERGY_ERROR)).select((allowed / found).sqrt(), Lanes::ONE);
            let corrected = (seen + frame.rotate(correction)) * scale;
            let carried = (turn * bundle.turned.conjugate()).rotate(corrected);
            let is_used = bundle.moments.x.simd_gt(Lanes::ZERO);
            bundle.add_spin(Vec3Lanes::select(is_used, carried - seen, Vec3Lanes::ZERO), spins);
            (bundle.turned, bundle.acceleration) = (turn, (carried - before) * Lanes::splat(1.0 / h));
        }
        self.follow_turns(spins);
    }

    /// Each pivoted body's slot, and its angular acceleration in the last substep.
    pub fn accelerations(&self) -> impl Iterator<Item = (usize, Vec3A)> {
        (0..self.counts[Class::Pivoted as usize]).map(|index| {
            let (bundle, lane) = (&self.bundles[Class::Pivoted as usize][index / LANES], index % LANES);
            (bundle.slots.0[lane] as usize, bundle.acceleration.to_rows()[lane])
        })
    }
}
