//! Gyroscopic motion, for the bodies whose moments of inertia differ.
//!
//! Euler's equations, `I₁ ω̇₁ = (I₂ − I₃) ω₂ ω₃` and its two rotations, are advanced in the principal frame by the
//! midpoint rule. That rule conserves both energy and the size of angular momentum.

use glam::Vec3Swizzles;

use super::lanes::{Slots, each_lane};
use crate::body::{Inertia, Velocity};
use crate::math::{LANES, Lanes, Quat, QuatLanes, Vec3A, Vec3Lanes};

/// Rounds of fixed-point iteration toward the midpoint. Each gains a factor of the turn per substep.
const MIDPOINT_ROUNDS: usize = 2;

/// Four bodies. Unused lanes have no couplings, and so change nothing.
#[derive(Clone, Copy, Default)]
struct Bundle {
    slots: Slots,
    /// From the principal axes to the world's, when the step began.
    frames: [Quat; LANES],
    moments: [Vec3A; LANES],
    /// `(I₂ − I₃) / I₁` and its two rotations.
    couplings: [Vec3A; LANES],
}

/// The bodies that precess.
#[derive(Clone, Default)]
pub struct Gyroscopes {
    bundles: Vec<Bundle>,
    count: usize,
}

impl Gyroscopes {
    pub fn clear(&mut self) {
        self.bundles.clear();
        self.count = 0;
    }

    #[inline]
    pub fn push(&mut self, slot: usize, rotation: Quat, inertia: &Inertia) {
        let lane = self.count % LANES;
        if lane == 0 {
            self.bundles.push(Bundle::default());
        }
        let bundle = &mut self.bundles[self.count / LANES];
        let moments = inertia.inverse_moments.recip();
        bundle.slots.0[lane] = slot as u32;
        bundle.frames[lane] = rotation * inertia.principal_axes;
        bundle.moments[lane] = moments;
        bundle.couplings[lane] = (moments.yzx() - moments.zxy()) * inertia.inverse_moments;
        self.count += 1;
    }

    /// Advances the spins in `velocities` by `h` seconds. That is no constraint's doing, so `free` changes alike.
    pub fn precess(&self, turns: &[Quat], free: &mut [Velocity], velocities: &mut [Velocity], h: f32) {
        for bundle in &self.bundles {
            let frame = QuatLanes::from_rows(bundle.slots.gather(turns)) * QuatLanes::from_rows(bundle.frames);
            let spin = frame.conjugate().rotate(bundle.slots.angular(velocities));
            let change = frame.rotate(bundle.advance(spin, h) - spin).to_rows();
            each_lane(|lane| {
                let slot = bundle.slots.0[lane] as usize;
                free[slot].angular += change[lane];
                velocities[slot].angular += change[lane];
            });
        }
    }
}

impl Bundle {
    #[inline(always)]
    fn advance(&self, spin: Vec3Lanes, h: f32) -> Vec3Lanes {
        let coupling = Vec3Lanes::from_rows(self.couplings) * Lanes::splat(0.5 * h);
        let half_change = |w: Vec3Lanes| Vec3Lanes { x: w.y * w.z, y: w.z * w.x, z: w.x * w.y }.scale(coupling);
        let midpoint = (0..MIDPOINT_ROUNDS).fold(spin, |guess, _| spin + half_change(guess));
        let advanced = spin + half_change(midpoint) * Lanes::splat(2.0);

        // The iteration stops short at very high spins, so energy is put right outright.
        let moments = Vec3Lanes::from_rows(self.moments);
        let (before, after) = (spin.dot(spin.scale(moments)), advanced.dot(advanced.scale(moments)));
        advanced * after.simd_gt(Lanes::ZERO).select((before / after).sqrt(), Lanes::ONE)
    }
}
