//! Gyroscopic motion, for the bodies whose moments of inertia differ.
//!
//! Euler's equations, `I₁ ω̇₁ = (I₂ − I₃) ω₂ ω₃` and its two rotations, are advanced in the principal frame by the
//! midpoint rule. That rule conserves both energy and the size of angular momentum.
//!
//! Contacts keep one lever arm and one inertia for a whole step, while the body swings away from them. Spin about a rod's
//! new length would seem to them a fast swing of its old one, and they would gain energy from it. So through the step,
//! a body's spin and turn are kept in its *swing frame*: the frame that follows its axis of symmetry without twisting
//! about it. There its inertia stays as it began. Joints and the tips of tops turn their lever arms themselves, and need
//! the world's frame.

use bytemuck::Zeroable;
use glam::Vec3Swizzles;

use super::lanes::{Slots, each_lane};
use crate::body::{Body, Velocity};
use crate::math::{LANES, Lanes, Quat, QuatLanes, Vec3A, Vec3Lanes};

/// Rounds of fixed-point iteration toward the midpoint. Each gains a factor of the turn per substep.
const MIDPOINT_ROUNDS: usize = 2;

/// A body whose moments are within this ratio has much the same inertia however it turns, and needs no swing frame.
const STOUT: f32 = 2.0;

/// A change of spin within half a substep by more than this share is an impact, and not the work of a steady torque.
const STEADY: f32 = 0.05;

/// Four bodies. Unused lanes have no couplings, and so change nothing.
#[derive(Clone, Copy, Zeroable)]
struct Bundle {
    slots: Slots,
    /// From the principal axes to the world's, when the step began.
    frame: QuatLanes,
    moments: Vec3Lanes,
    /// `(I₂ − I₃) / I₁` and its two rotations.
    couplings: Vec3Lanes,
    /// The axis that the swing frame follows, when the step began.
    axis: Vec3Lanes,
    /// From the swing frame to the world's.
    swing: QuatLanes,
}

/// The bodies that precess.
#[derive(Clone, Default)]
pub struct Gyroscopes {
    /// By [`Class`].
    bundles: [Vec<Bundle>; 3],
    counts: [usize; 3],
}

/// In which frame a body precesses, and when.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// In the world's, as soon as it has moved.
    Plain,
    /// In its swing frame, as soon as it has moved.
    Swinging,
    /// In the world's, at the end of the substep. Until then its joints or its tip have their old lever arms, against which the new spin
    /// would seem an error. Their answers to that would add up, and topple a gyroscope. A shaft needs the damping that
    /// they give, so of the bodies with joints this is only for discs.
    Pivoted,
}

impl Gyroscopes {
    pub fn clear(&mut self) {
        self.bundles.iter_mut().for_each(Vec::clear);
        self.counts = [0; 3];
    }

    #[inline]
    pub fn push(&mut self, slot: usize, rotation: Quat, body: &Body) {
        let (inertia, inverse_moments) = (&body.inertia, body.inertia.inverse_moments);
        let has_joints = body.joint_count > 0;
        let class = if body.is_top || has_joints && inertia.is_oblate() {
            Class::Pivoted
        } else if !has_joints && inverse_moments.max_element() > STOUT * inverse_moments.min_element() {
            Class::Swinging
        } else {
            Class::Plain
        };
        let (bundles, count) = (&mut self.bundles[class as usize], &mut self.counts[class as usize]);
        let lane = *count % LANES;
        if lane == 0 {
            let identity = QuatLanes::from_rows([Quat::IDENTITY; LANES]);
            bundles.push(Bundle { frame: identity, swing: identity, ..Bundle::zeroed() });
        }
        let bundle = &mut bundles[*count / LANES];
        let (frame, moments) = (rotation * inertia.principal_axes, inertia.inverse_moments.recip());
        let differences = moments.yzx() - moments.zxy();
        // The axis of symmetry is the one whose other two moments are most alike.
        let axis = frame * Vec3A::AXES[differences.abs().min_position()];
        bundle.slots.0[lane] = slot as u32;
        bundle.frame.vector.set_lane(lane, frame.xyz().into());
        bundle.frame.scalar.as_mut_array()[lane] = frame.w;
        bundle.moments.set_lane(lane, moments);
        bundle.couplings.set_lane(lane, differences * inertia.inverse_moments);
        bundle.axis.set_lane(lane, axis);
        *count += 1;
    }

    /// Like [`precess`](Self::precess), at the start of a step, when the two frames are one.
    pub fn begin(&self, free: &mut [Velocity], velocities: &mut [Velocity], h: f32) {
        for bundle in self.bundles.iter().flatten() {
            bundle.add_spin(bundle.change(bundle.frame, bundle.slots.angular(velocities), h), free, velocities);
        }
    }

    /// Advances the spins in `velocities` by `h` seconds, and takes them and the `turns` to the present swing frame.
    /// That is no constraint's doing, so `free` changes alike.
    ///
    /// What the constraints added in this substep should have precessed for half of it already, which is `lag` times `h`.
    /// Unless that is made up, a steady torque acts a little askew, and a top leans further and further.
    pub fn precess(
        &mut self,
        class: Class,
        turns: &mut [Quat],
        free: &mut [Velocity],
        velocities: &mut [Velocity],
        h: f32,
        lag: f32,
    ) {
        for bundle in &mut self.bundles[class as usize] {
            let turn = QuatLanes::from_rows(bundle.slots.gather(turns));
            let seen = bundle.slots.angular(velocities);
            let lead = (seen - bundle.slots.angular(free)) * Lanes::splat(lag);
            let lead =
                Vec3Lanes::select(lead.dot(lead).simd_lt(seen.dot(seen) * (STEADY * STEADY)), lead, Vec3Lanes::ZERO);
            let mut change = bundle.change(turn * bundle.frame, seen + lead, h);
            if class == Class::Swinging {
                let reframe = bundle.follow_swing(turn);
                change = reframe.rotate(seen + change) - seen;
                bundle.set_turn(reframe * turn, turns);
            }
            bundle.add_spin(change, free, velocities);
        }
    }

    /// Takes the spins and the turns back to the world's frame, at the end of a step.
    pub fn finish(&self, turns: &mut [Quat], free: &mut [Velocity], velocities: &mut [Velocity]) {
        for bundle in &self.bundles[Class::Swinging as usize] {
            let (swing, seen) = (bundle.swing, bundle.slots.angular(velocities));
            let turn = swing * QuatLanes::from_rows(bundle.slots.gather(turns));
            bundle.add_spin(swing.rotate(seen) - seen, free, velocities);
            bundle.set_turn(turn, turns);
        }
    }
}

impl Bundle {
    #[inline(always)]
    fn add_spin(&self, change: Vec3Lanes, free: &mut [Velocity], velocities: &mut [Velocity]) {
        let change = change.to_rows();
        each_lane(|lane| {
            let slot = self.slots.0[lane] as usize;
            free[slot].angular += change[lane];
            velocities[slot].angular += change[lane];
        });
    }

    #[inline(always)]
    fn set_turn(&self, turn: QuatLanes, turns: &mut [Quat]) {
        let turn = turn.to_rows();
        // Unused lanes come last and name a slot that may be in use, so they are written first.
        each_lane(|step| turns[self.slots.0[LANES - 1 - step] as usize] = turn[LANES - 1 - step]);
    }

    /// What `h` seconds add to a `spin`, for bodies whose principal axes are at `frame`.
    #[inline(always)]
    fn change(&self, frame: QuatLanes, spin: Vec3Lanes, h: f32) -> Vec3Lanes {
        let local = frame.conjugate().rotate(spin);
        frame.rotate(self.advance(local, h) - local)
    }

    /// Moves the swing frame on to where `turn` has taken the axis, and returns the rotation from the old to the new.
    #[inline(always)]
    fn follow_swing(&mut self, turn: QuatLanes) -> QuatLanes {
        let axis = self.axis;
        let turned = turn.rotate(axis);
        let swing = QuatLanes { vector: axis.cross(turned), scalar: 1.0 + axis.dot(turned) }.normalize();
        self.swing = self.swing * swing;
        swing.conjugate()
    }

    #[inline(always)]
    fn advance(&self, spin: Vec3Lanes, h: f32) -> Vec3Lanes {
        let coupling = self.couplings * Lanes::splat(0.5 * h);
        let half_change = |w: Vec3Lanes| Vec3Lanes { x: w.y * w.z, y: w.z * w.x, z: w.x * w.y }.scale(coupling);
        let midpoint = (0..MIDPOINT_ROUNDS).fold(spin, |guess, _| spin + half_change(guess));
        let advanced = spin + half_change(midpoint) * Lanes::splat(2.0);

        // The iteration stops short at very high spins, so energy is put right outright.
        let moments = self.moments;
        let (before, after) = (spin.dot(spin.scale(moments)), advanced.dot(advanced.scale(moments)));
        advanced * after.simd_gt(Lanes::ZERO).select((before / after).sqrt(), Lanes::ONE)
    }
}
