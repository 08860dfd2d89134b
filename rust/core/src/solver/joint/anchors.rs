//! The two ends of four joints, as they move through a step. This is the same for every form of joint.
//!
//! A joint's rates allow for the curve that its anchors follow during a substep, as the SHAKE integrator does
//! (Ryckaert, Ciccotti and Berendsen, 1977). Holding them to a tangent instead would drain a pendulum.

use bytemuck::Zeroable;

use super::constraint::JointConstraint;
use crate::math::{DVec3, LANES, Lanes, Quat, QuatLanes, SymmetricLanes, Vec3A, Vec3Lanes};
use crate::solver::Entry;
use crate::solver::lanes::{BodyPair, Side, Spatial, each_lane, invert_or_zero};
use crate::solver::schedule::{BodyView, Preparation};
use crate::tolerance::{CURVE_FADE_TURN, CURVE_TRUSTED_TURNS};

/// The error in a curve falls with the cube of the turn in a substep. Under this many radians, it is not worth
/// correcting.
const FAST_TURN: f32 = 0.05;

/// The anchors as the step began.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Anchors {
    arms: [Vec3Lanes; 2],
    /// From the base body's centre of mass to the moving body's.
    between: Vec3Lanes,
    /// The lanes of each side whose inertia depends on how they are turned.
    inertia_turns: [Lanes; 2],
    inverse_inertias: [SymmetricLanes; 2],
}

/// What the turning of both bodies adds to their mean relative velocity in a substep.
pub struct Curve {
    pub velocity: Spatial,
    /// The lanes with a body that turns by over [`FAST_TURN`].
    pub is_fast: Lanes,
}

impl Anchors {
    /// Sets up the anchors and their `pair` for up to four joints, and returns the rotations of both bodies.
    #[inline(never)]
    pub fn prepare(
        &mut self,
        pair: &mut BodyPair<1>,
        joints: &[&JointConstraint],
        entries: &[Entry],
        preparation: &Preparation,
    ) -> [QuatLanes; 2] {
        let (mut centers, mut rotations) = ([[DVec3::ZERO; LANES]; 2], [QuatLanes::zeroed(); 2]);
        for (index, side) in [&mut pair.a[0], &mut pair.b].into_iter().enumerate() {
            let (mut turns, mut anchors, mut offsets) =
                ([Quat::IDENTITY; LANES], [Vec3A::ZERO; LANES], [Vec3A::ZERO; LANES]);
            for (lane, joint) in joints.iter().enumerate().take(LANES) {
                let anchor = joint.settings.frames[index].position;
                // An end in the world is taken for a centre of mass with no arm.
                centers[index][lane] = if index == 0 { joint.base } else { Some(joint.moving) }.map_or(anchor, |id| {
                    let motion = &preparation.bodies.motions[id];
                    (turns[lane], anchors[lane], offsets[lane]) =
                        (motion.pose.rotation, anchor.as_vec3a(), motion.center_offset);
                    motion.center()
                });
            }
            rotations[index] = QuatLanes::from_rows(turns);
            self.arms[index] = rotations[index].rotate(Vec3Lanes::from_rows(anchors)) - Vec3Lanes::from_rows(offsets);
            *side = Side::new((joints, entries), index, self.arms[index], preparation);
            (self.inertia_turns[index], self.inverse_inertias[index]) = (side.inertia_turns(), side.inverse_inertia);
        }
        self.between = Vec3Lanes::from_rows(each_lane(|lane| (centers[1][lane] - centers[0][lane]).as_vec3a()));
        rotations
    }

    /// Brings the `pair` up to this moment. Returns how both bodies have turned, and how far apart the anchors are.
    #[inline(never)]
    pub fn follow(&self, pair: &mut BodyPair<1>, view: &BodyView) -> ([QuatLanes; 2], Vec3Lanes) {
        let (a, b) = (pair.a[0].slots, pair.b.slots);
        let turns = [QuatLanes::from_rows(a.gather(view.turns)), QuatLanes::from_rows(b.gather(view.turns))];
        let (moved_a, moved_b) = (a.gather(view.displacements), b.gather(view.displacements));
        let moved = Vec3Lanes::from_rows(each_lane(|lane| moved_b[lane].linear - moved_a[lane].linear));
        let arms = [turns[0].rotate(self.arms[0]), turns[1].rotate(self.arms[1])];
        (pair.a[0].arm, pair.b.arm) = (arms[0], arms[1]);
        // Inertia has to turn with the arms. A pull on a thin link would otherwise spin it about its own length.
        for (index, side) in [&mut pair.a[0], &mut pair.b].into_iter().enumerate() {
            if self.inertia_turns[index].any() {
                let turn = turns[index];
                let vector = Vec3Lanes::select(self.inertia_turns[index], turn.vector, Vec3Lanes::ZERO);
                side.inverse_inertia = self.inverse_inertias[index].rotated(QuatLanes { vector, ..turn });
            }
        }
        (turns, (self.between + arms[1] - arms[0]) + moved)
    }
}

impl Curve {
    /// The curve of a `pair` over `h` seconds at these spins.
    #[inline(never)]
    pub fn new(pair: &BodyPair<1>, [base_spin, spin]: [Vec3Lanes; 2], h: f32) -> Self {
        let (base, moving) = (&pair.a[0], &pair.b);
        let turn_squared = base_spin.dot(base_spin).fast_max(spin.dot(spin)) * (h * h);
        let [full, none] = CURVE_TRUSTED_TURNS.map(|turn| turn * turn);
        let trust = ((none - turn_squared) * (1.0 / (none - full))).fast_max(Lanes::ZERO).fast_min(Lanes::ONE);
        let velocity = Spatial {
            linear: (chord_excess(spin, moving.arm, h) - chord_excess(base_spin, base.arm, h)) * trust,
            // Rotations do not commute, so a hinge's axis strays on a base that turns (Baker, Campbell and Hausdorff).
            angular: spin.cross(base_spin) * (trust * (0.5 * h)),
        };
        Self { velocity, is_fast: turn_squared.simd_gt(Lanes::splat(FAST_TURN * FAST_TURN)) }
    }
}

/// By how much the mean velocity of the end of an `arm` that turns at `spin` for `h` seconds exceeds its first,
/// `spin × arm`. This is the series of Rodrigues' formula.
#[inline(always)]
fn chord_excess(spin: Vec3Lanes, arm: Vec3Lanes, h: f32) -> Vec3Lanes {
    let (swing, turn_squared) = (spin.cross(arm), spin.dot(spin) * (h * h));
    // A link that whips round faster than a substep can follow needs the damping that the tangent gives.
    // Spin about the lever arm itself, as of a gyroscope, moves no anchor.
    let excess = swing.dot(swing) * (h * h / (CURVE_FADE_TURN * CURVE_FADE_TURN)) * invert_or_zero(arm.dot(arm));
    let fade = 1.0 / (1.0 + excess * excess);
    spin.cross(swing) * ((0.5 * h - turn_squared * (h / 24.0)) * fade) - swing * (turn_squared * (1.0 / 6.0) * fade)
}
