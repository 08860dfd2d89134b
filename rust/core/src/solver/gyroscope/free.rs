//! The precession of bodies that have no pivot. It is integrated as they move, half a substep ahead of their rotation.
//!
//! Contacts keep one lever arm and one inertia for a whole step, while the body swings away from them. Spin about a
//! rod's new length would seem to them a fast swing of its old one, and they would gain energy from it. So through the
//! step, a slender body's spin and turn are kept in its *swing frame*: the frame that follows its axis of symmetry
//! without twisting about it. There its inertia stays as it began.

use super::{Bundle, Class, Gyroscopes, Spins};
use crate::math::{LANES, Lanes, QuatLanes, Vec3Lanes};
use crate::solver::lanes::each_lane;

/// Rounds of fixed-point iteration toward the midpoint. Each gains a factor of the turn per substep.
const MIDPOINT_ROUNDS: usize = 2;

/// A change of spin within half a substep by more than this share is an impact, and not the work of a steady torque.
const STEADY_CHANGE: f32 = 0.05;

impl Gyroscopes {
    /// Advances the spins by `h` seconds at the start of a step, when the two frames are one.
    pub fn begin(&self, spins: &mut Spins, h: f32) {
        for bundle in self.bundles[..Class::Pivoted as usize].iter().flatten() {
            bundle.add_spin(bundle.change(bundle.frame, bundle.slots.angular(spins.velocities), h), spins);
        }
    }

    /// Advances the spins by `h` seconds, and takes them and the turns to the present swing frame.
    ///
    /// What the constraints added in this substep should have precessed for half of it already, which is `lag` times
    /// `h`. Unless that is made up, a steady torque acts a little askew, and a top leans further and further.
    pub fn precess(&mut self, spins: &mut Spins, h: f32, lag: f32) {
        for (class, bundles) in self.bundles[..Class::Pivoted as usize].iter_mut().enumerate() {
            for bundle in bundles {
                let (turn, seen) = (bundle.turn(spins), bundle.slots.angular(spins.velocities));
                let lead = (seen - bundle.slots.angular(spins.free)) * Lanes::splat(lag);
                let is_steady = lead.dot(lead).simd_lt(seen.dot(seen) * (STEADY_CHANGE * STEADY_CHANGE));
                let lead = Vec3Lanes::select(is_steady, lead, Vec3Lanes::ZERO);
                let mut change = bundle.change(turn * bundle.frame, seen + lead, h);
                if class == Class::Swinging as usize {
                    let reframe = bundle.follow_swing(turn);
                    change = reframe.rotate(seen + change) - seen;
                    bundle.set_turn(reframe * turn, spins);
                }
                bundle.add_spin(change, spins);
            }
        }
    }

    /// Takes the spins and the turns back to the world's frame, at the end of a step.
    pub fn finish(&self, spins: &mut Spins) {
        for bundle in &self.bundles[Class::Swinging as usize] {
            let (swing, seen) = (bundle.turned, bundle.slots.angular(spins.velocities));
            bundle.add_spin(swing.rotate(seen) - seen, spins);
            bundle.set_turn(swing * bundle.turn(spins), spins);
        }
    }
}

impl Bundle {
    #[inline(always)]
    fn set_turn(&self, turn: QuatLanes, spins: &mut Spins) {
        let turn = turn.to_rows();
        // Unused lanes come last and name a slot that may be in use, so they are written first.
        each_lane(|step| spins.turns[self.slots.0[LANES - 1 - step] as usize] = turn[LANES - 1 - step]);
    }

    /// What `h` seconds add to a `spin`, for bodies whose principal axes are at `frame`.
    #[inline(always)]
    fn change(&self, frame: QuatLanes, spin: Vec3Lanes, h: f32) -> Vec3Lanes {
        let spin = frame.conjugate().rotate(spin);
        let middle = (0..MIDPOINT_ROUNDS).fold(spin, |guess, _| spin + self.euler(guess, 0.5 * h));
        let advanced = spin + self.euler(middle, 0.5 * h) * Lanes::splat(2.0);

        // The iteration stops short at very high spins, so the spin is rescaled to conserve energy.
        let moments = self.moments;
        let (before, after) = (spin.dot(spin.scale(moments)), advanced.dot(advanced.scale(moments)));
        frame.rotate(advanced * after.simd_gt(Lanes::ZERO).select((before / after).sqrt(), Lanes::ONE) - spin)
    }

    /// Moves the swing frame on to where `turn` has taken the axis, and returns the rotation from the old to the new.
    #[inline(always)]
    fn follow_swing(&mut self, turn: QuatLanes) -> QuatLanes {
        let axis = self.axis;
        let turned = turn.rotate(axis);
        let swing = QuatLanes { vector: axis.cross(turned), scalar: 1.0 + axis.dot(turned) }.normalize();
        self.turned = self.turned * swing;
        swing.conjugate()
    }
}
