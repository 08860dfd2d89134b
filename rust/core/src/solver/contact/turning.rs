//! Friction on ground that turns.
//!
//! Lever arms are fixed through a step, so friction would match a rider to the point of a turntable where it began, and
//! it would spiral outward. The point that is under it now lies farther on by some d, and is faster by `ω × d`. Each
//! substep gives friction that difference as a surface velocity.

use super::bundle::Bundle;
use super::manifold::Manifold;
use crate::body::{Bodies, Velocity};
use crate::math::{LANES, Lanes, Vec3A, Vec3Lanes};
use crate::solver::schedule::BodyView;

/// The extra state of a bundle whose first bodies may [turn](Manifold::is_turning).
pub struct Turning {
    /// Which bundle it is.
    pub index: usize,
    /// For each manifold that turns: its own surface velocity, and d as the step began.
    lanes: [Option<[Vec3A; 2]>; LANES],
}

impl Turning {
    #[inline(never)]
    pub fn new(index: usize, manifolds: &[&Manifold], bodies: &Bodies) -> Self {
        let mut lanes = [None; LANES];
        for (lane, manifold) in lanes.iter_mut().zip(manifolds).filter(|(_, manifold)| manifold.is_turning) {
            let [a, b] = manifold.bodies.map(|body| bodies.motions[body].center());
            let offset = (b - a).as_vec3a() + manifold.arms[1] - manifold.arms[0];
            *lane = Some([manifold.surface_velocity, offset.reject_from_normalized(manifold.normal)]);
        }
        Self { index, lanes }
    }

    /// Sets the bundle's surface velocities for the substep that is about to move its bodies.
    pub fn set_surface_velocities<const POINTS: usize, const MOVING: usize>(
        &self,
        bundle: &mut Bundle<POINTS, MOVING>,
        view: &BodyView,
        h: f32,
        is_warm: bool,
    ) {
        let Some(ground) = bundle.pair.a.first() else { return };
        let (surface_velocity, is_turning) =
            self.surface_velocities([ground.slots.0, bundle.pair.b.slots.0], view, h, is_warm);
        for (own, axis) in bundle.friction.surface_velocity.iter_mut().zip([bundle.tangent, bundle.bitangent]) {
            *own = is_turning.select(surface_velocity.dot(axis), *own);
        }
    }

    #[inline(never)]
    fn surface_velocities(
        &self,
        slots: [[u32; LANES]; 2],
        view: &BodyView,
        h: f32,
        is_warm: bool,
    ) -> (Vec3Lanes, Lanes) {
        let (mut surface_velocities, mut is_turning) = ([Vec3A::ZERO; LANES], [0.0; LANES]);
        for (lane, entry) in self.lanes.iter().enumerate() {
            let Some([own, offset]) = *entry else { continue };
            let (a, b) = (slots[0][lane] as usize, slots[1][lane] as usize);
            let Velocity { linear: ground_velocity, angular: spin } = view.velocities[a].get();
            let velocity = view.velocities[b].get().linear - ground_velocity;
            let moved = view.displacements[b].linear - view.displacements[a].linear;
            let mut ahead = offset + moved + velocity * (0.5 * h);
            if is_warm {
                // The warm start carries the last two substeps' velocities on in a straight line, past the curve.
                ahead += spin.cross(velocity) * (h * h);
            }
            (surface_velocities[lane], is_turning[lane]) = (own + spin.cross(ahead), 1.0);
        }
        (Vec3Lanes::from_rows(surface_velocities), Lanes::from(is_turning).simd_gt(Lanes::ZERO))
    }
}
