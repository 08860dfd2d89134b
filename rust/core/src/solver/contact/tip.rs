//! The tips of tops, and the rims of coins that roll.
//!
//! A contact keeps one lever arm and one inertia for a step, in which a top may make a whole cycle of nutation. The top
//! would gain energy, or lean further and further. So a tip's arm and inertia are turned in each substep, and its curve
//! is allowed for, as with a joint's anchor.

use super::bundle::Bundle;
use super::manifold::Manifold;
use crate::math::{Lanes, QuatLanes, SymmetricLanes, Vec3A, Vec3Lanes};
use crate::solver::lanes::{each_lane, invert_or_zero};
use crate::solver::schedule::BodyView;

/// The extra state of a bundle of lone points, some of which are [tips](Manifold::is_tip).
pub struct Tips {
    /// Which bundle it is.
    pub index: usize,
    is_tip: Lanes,
    /// As the step began: from each centre of mass to the centre of the tip's rounding.
    core: Vec3Lanes,
    radius: Lanes,
    /// The axis of each rim, and zero for a tip that is rounded in all directions.
    axis: Vec3Lanes,
    inverse_inertia: SymmetricLanes,
    surface_velocity: [Lanes; 2],
    /// The lanes whose surface velocity is [set anew](super::turning) in each substep.
    is_turning: Lanes,
}

impl Tips {
    #[inline(never)]
    pub fn new<const POINTS: usize, const MOVING: usize>(
        index: usize,
        manifolds: &[&Manifold],
        bundle: &Bundle<POINTS, MOVING>,
    ) -> Self {
        let radius = |lane: usize| manifolds.get(lane).filter(|it| it.is_tip).map_or(-1.0, |it| it.roundings[1]);
        let radius = Lanes::from(each_lane(radius));
        let axis = Vec3Lanes::from_rows(each_lane(|lane| manifolds.get(lane).map_or(Vec3A::ZERO, |it| it.rim_axis())));
        let is_turning = |lane: usize| f32::from(manifolds.get(lane).is_some_and(|it| it.is_turning));
        let (side, rounding) = (&bundle.pair.b, lowest(bundle.normal, axis, radius));
        Self {
            index,
            is_tip: radius.simd_ge(Lanes::ZERO) & side.inertia_turns(),
            core: side.arm - rounding,
            radius,
            axis,
            inverse_inertia: side.inverse_inertia,
            surface_velocity: bundle.friction.surface_velocity,
            is_turning: Lanes::from(each_lane(is_turning)).simd_gt(Lanes::ZERO),
        }
    }

    /// Brings the bundle up to the substep of `h` seconds that is about to move its bodies.
    #[inline(never)]
    pub fn follow<const POINTS: usize, const MOVING: usize>(
        &self,
        bundle: &mut Bundle<POINTS, MOVING>,
        view: &BodyView,
        h: f32,
        is_warm: bool,
    ) {
        let (is_tip, old) = (self.is_tip, bundle.pair);
        let side = &mut bundle.pair.b;
        let turn = QuatLanes::from_rows(side.slots.gather(view.turns));
        let turn = QuatLanes { vector: Vec3Lanes::select(is_tip, turn.vector, Vec3Lanes::ZERO), ..turn };
        let (core, spin) = (turn.rotate(self.core), side.slots.angular(view.free_velocities));
        let (axis, half_turn) = (turn.rotate(self.axis), spin * Lanes::splat(0.5 * h));
        let rounding = lowest(bundle.normal, axis, self.radius);
        side.arm = Vec3Lanes::select(is_tip, core + rounding, side.arm);
        side.inverse_inertia = self.inverse_inertia.rotated(turn);
        let shift = side.slots.angular(view.displacements).cross(old.b.arm - side.arm);
        let ahead =
            half_turn.cross(core) + (lowest(bundle.normal, axis + half_turn.cross(axis), self.radius) - rounding);
        let curve = Vec3Lanes::select(is_tip, spin.cross(ahead), Vec3Lanes::ZERO);

        // Gaps and slips are measured over the whole step with the present arm, which would now count the past wrongly.
        let [across, along_x, along_y] = [bundle.normal, bundle.tangent, bundle.bitangent];
        let opening_matrix = bundle.prepare_masses();
        let point = &mut bundle.points[0];
        point.prepare_mass::<POINTS>(opening_matrix);
        point.initial_separation += (shift + curve * Lanes::splat(h)).dot(across);
        bundle.tip_curve = curve.dot(across);
        let friction = &mut bundle.friction;
        friction.initial_creep += Vec3Lanes { x: shift.dot(along_x), y: shift.dot(along_y), z: Lanes::ZERO };
        for ((velocity, own), axis) in
            friction.surface_velocity.iter_mut().zip(self.surface_velocity).zip([along_x, along_y])
        {
            *velocity = self.is_turning.select(*velocity, own) - curve.dot(axis);
        }

        if is_warm {
            // The bodies have repeated the last substep's impulse at the old arm.
            let impulse = across * point.impulse + along_x * friction.impulse.x + along_y * friction.impulse.y;
            let change = bundle.pair.spins(impulse, None)[1] - old.spins(impulse, None)[1];
            bundle.pair.apply_with_spins(view.velocities, Vec3Lanes::ZERO, [Vec3Lanes::ZERO, change]);
        }
    }
}

/// From the centre of a rim about `axis`, or of a ball if that is zero, to its lowest point against `normal`.
#[inline(never)]
fn lowest(normal: Vec3Lanes, axis: Vec3Lanes, radius: Lanes) -> Vec3Lanes {
    let down = axis * (axis.dot(normal) * invert_or_zero(axis.dot(axis))) - normal;
    down * (radius * invert_or_zero(down.length()))
}
