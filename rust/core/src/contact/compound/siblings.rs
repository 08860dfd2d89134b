//! Whether a part's contact with a surface lies at a seam, judged by the shapes of the other parts.

use crate::collider::{Collider, ColliderProperties};
use crate::contact::Scene;
use crate::math::{Aabb, Vec3A};
use crate::narrow::for_each_face_normal;
use crate::shape::Shape;
use crate::solver::Manifold;
use crate::storage::ColliderId;

/// How far past a part another part is looked for, in flush distances.
const PROBE_REACH: f32 = 2.0;

/// How far under a face a part is looked for, in the same unit.
const PROBE_DEPTH: f32 = 0.05;

/// Normals within this cosine (0.25°) are those of one face.
const SAME_FACE: f32 = 0.999_99;

/// A contact may face away from a face by up to this cosine, and still be at its edge.
const SIDEWAYS: f32 = 0.5;

/// The other parts of a part's compound that collide with some surface. Places are in the body's frame.
pub struct Siblings<'a> {
    scene: Scene<'a>,
    /// The surface, and the part.
    colliders: [ColliderId; 2],
    flush: f32,
}

impl<'a> Siblings<'a> {
    pub fn new(colliders: [ColliderId; 2], scene: Scene<'a>) -> Self {
        Self { scene, colliders, flush: scene.tolerance(colliders).flush() }
    }

    /// If a manifold lies at a seam, the normal of the face that carries on or is in the open there, or zero if none is.
    pub fn true_normal(&self, manifold: &Manifold) -> Option<Vec3A> {
        let Collider { shape, properties: ColliderProperties { local, .. }, body, .. } =
            &self.scene.colliders[self.colliders[1]];
        let motion = &self.scene.bodies.motions[*body];
        let undo = motion.pose.rotation.conjugate();
        let (foot, outward) = (undo * (manifold.arms[1] + motion.center_offset), undo * -manifold.normal);
        // A contact at the compound's side would otherwise be looked up just outside it.
        let inward = (local.transform_point(shape.center()) - foot).normalize_or_zero() * self.flush;
        let is_covered =
            |point: Vec3A, side: Vec3A| self.cast(point + side * (0.5 * self.flush), Vec3A::Y, 0.0).is_some();
        let is_inside = is_covered(foot, outward);
        if !matches!(shape, Shape::Box { .. } | Shape::Hull(_)) {
            return is_inside.then_some(Vec3A::ZERO);
        }
        let extent = |direction: Vec3A| {
            direction.dot(local.transform_point(shape.support(local.rotation.conjugate() * direction)) - foot)
        };
        if is_inside {
            // In a concave corner, the face that leaves it is still in the open.
            let mut open = Vec3A::ZERO;
            for_each_face_normal(shape, &mut |face| {
                let face = local.rotation * face;
                let along = inward.reject_from_normalized(face).normalize_or_zero() * (PROBE_REACH * self.flush);
                let further = foot + along + face * extent(face);
                // Near its far edge, even a hidden face is in the open.
                let within = local.inverse_transform_point(further + along * 2.0 - face * (PROBE_DEPTH * self.flush));
                if face.dot(outward) > open.dot(outward)
                    && extent(face) <= self.flush
                    && shape.cast_ray(within, Vec3A::Y, 0.0).is_some()
                    && !is_covered(further, face)
                {
                    open = face;
                }
            });
            return Some(motion.pose.rotation * -open);
        }
        let mut continued = None;
        for_each_face_normal(shape, &mut |face| {
            let face = local.rotation * face;
            if continued.is_none() && (-SIDEWAYS..SAME_FACE).contains(&face.dot(outward)) && extent(face) <= self.flush
            {
                let onward = outward.reject_from_normalized(face).normalize();
                let beyond =
                    foot + onward * (extent(onward) + PROBE_REACH * self.flush) + inward.reject_from_normalized(face);
                let normal = self.cast(beyond + face * self.flush, -face, 2.0 * self.flush);
                continued = normal.filter(|normal| normal.dot(face) > SAME_FACE).map(|_| motion.pose.rotation * -face);
            }
        });
        continued
    }

    /// The normal where a short ray meets one of them, which is zero if it starts inside one.
    #[inline(never)]
    fn cast(&self, origin: Vec3A, direction: Vec3A, reach: f32) -> Option<Vec3A> {
        let [surface, part] = self.colliders.map(|id| &self.scene.colliders[id]);
        let (compound, mut first) = (self.scene.compounds.of(part.body), None::<(f32, u32, Vec3A)>);
        compound.for_each_overlap(Aabb::around(origin, Vec3A::splat(reach)), &mut |key| {
            let Collider { shape, properties: ColliderProperties { local, filter, .. }, serial, .. } =
                &self.scene.colliders[compound.part(key)];
            if *serial != part.serial
                && !filter.sensor
                && filter.matches(surface.properties.filter)
                && let Some(hit) =
                    shape.cast_ray(local.inverse_transform_point(origin), local.rotation.conjugate() * direction, reach)
                && first.is_none_or(|(distance, earlier, _)| (hit.distance, *serial) < (distance, earlier))
            {
                first = Some((
                    hit.distance,
                    *serial,
                    if hit.distance > 0.0 { local.rotation * hit.normal } else { Vec3A::ZERO },
                ));
            }
        });
        first.map(|(.., normal)| normal)
    }
}
