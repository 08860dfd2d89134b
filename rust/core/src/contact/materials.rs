//! Mixing the materials of a pair.

use super::scene::ColliderPair;
use crate::body::Body;
use crate::collider::{Collider, Combine};
use crate::math::{max, min};
use crate::narrow::{PatchPoint, TimedPatch};
use crate::shape::Shape;
use crate::solver::Coefficients;
use crate::tolerance::ALLOWED_SAG;

/// The friction and the restitution that leave both to the collider.
pub(super) const OWN_MATERIAL: [f32; 2] = [-1.0; 2];

/// The restitution of two colliders, of which the first has `own`.
#[inline]
fn mixed_restitution([a, b]: [&Collider; 2], own: f32) -> f32 {
    let [a, b] = [&a.properties.material, &b.properties.material];
    Combine::mix([a.restitution_combine, b.restitution_combine], [own, b.restitution])
        .unwrap_or(max(own, b.restitution))
}

/// The most restitution that a pair has anywhere. Only its first collider may be a mesh.
#[inline]
pub fn most_restitution(pair: [&Collider; 2]) -> f32 {
    let own = pair[0].properties.material.restitution;
    mixed_restitution(pair, pair[0].shape.materials().iter().fold(own, |most, material| max(most, material[1])))
}

impl ColliderPair<'_> {
    /// The friction and the restitution of the first collider's face under a point of a patch.
    #[inline(never)]
    pub(super) fn material_at(&self, TimedPatch { patch, time }: &TimedPatch, point: PatchPoint) -> [f32; 2] {
        let (shape, origin) = (&self.colliders[0].shape, self.swept_pair.sweep.relative_at(*time).translation);
        let triangle = shape.triangle_at(origin + point.position() - patch.normal * point.separation(), patch.normal);
        let material = triangle.and_then(|triangle| shape.materials().get(shape.face(triangle).material as usize));
        *material.unwrap_or(&OWN_MATERIAL)
    }

    /// The pair's material, on `bodies`, where the first collider's `face` has that friction and restitution.
    #[inline]
    pub(super) fn coefficients(&self, bodies: [&Body; 2], face: [f32; 2]) -> Coefficients {
        let [a, b] = [&self.colliders[0].properties.material, &self.colliders[1].properties.material];
        let mut rolling_arm = max(a.rolling_resistance, b.rolling_resistance);
        if rolling_arm > 0.0 {
            // What rolls is the smaller dynamic shape, of those that are round if any is.
            let rank = |side: usize| {
                let collider = self.colliders[side];
                let rolls = bodies[side].is_dynamic() && collider.shape.is_convex();
                let is_flat = matches!(collider.shape, Shape::Box { .. } | Shape::Hull(_));
                (!rolls, is_flat, if rolls { collider.rolling_radius() } else { f32::INFINITY })
            };
            let (.., radius) = if rank(0) < rank(1) { rank(0) } else { rank(1) };
            rolling_arm *= min(radius, self.swept_pair.size);
        }
        let or_own = |given: f32, own: f32| if given < 0.0 { own } else { given };
        let frictions = [or_own(face[0], a.friction), b.friction];
        Coefficients {
            friction: Combine::mix([a.friction_combine, b.friction_combine], frictions)
                .unwrap_or((frictions[0] * frictions[1]).sqrt()),
            restitution: mixed_restitution(self.colliders, or_own(face[1], a.restitution)),
            rolling_arm,
            allowed_sag: ALLOWED_SAG * min(self.colliders[0].inner_radius, self.colliders[1].inner_radius),
        }
    }
}
