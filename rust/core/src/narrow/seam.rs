//! Ghost contacts at the seams that lie ahead of a fast shape, where closed pieces of a track abut or overlap.
//!
//! The face in front of such a seam may be several facets away, and so have no contact whose plane would hide the next
//! piece's edge and end wall. So that face is looked up, in a small ball that touches the suspect contact. The lower parts
//! of the wall are found to be under the track by a ray cast.

use super::ghost::OccludingPlane;
use super::mesh::TriangleContact;
use super::pair::{Piece, Placed, ShapePair};
use super::patch::PatchPoint;
use super::slide::SKIMMING;
use super::swept_pair::SweptPair;
use super::triangle;
use crate::body::Displacement;
use crate::math::{Aabb, Isometry, Vec3A};
use crate::shape::{Shape, Triangle};
use crate::tolerance::SAFE_DEPTH;

/// Other scenery that the second shape is near.
#[derive(Clone)]
pub struct Neighbour {
    /// It has triangles.
    pub shape: Shape,
    /// Its frame in the first shape's.
    pub frame: Isometry,
}

impl SweptPair<'_> {
    /// Removes the speculative contacts that are in the shape's way, but on a seam of the first shape or with a neighbour.
    #[inline(never)]
    pub(super) fn remove_seams(
        &self,
        placed: &Placed,
        motion: Displacement,
        neighbours: &[Neighbour],
        found: &mut Vec<TriangleContact>,
    ) {
        let (start, center, depth) = (&placed.pair, placed.center_b(), SAFE_DEPTH * self.b.inner_radius());
        let (radius, least_closing) = (start.tolerance.margin, SKIMMING * motion.linear.length());
        let is_skimmed = |normal: Vec3A| -normal.dot(motion.linear) < least_closing;
        let own = [(self.a, Isometry::IDENTITY)];
        let shapes = neighbours.iter().map(|neighbour| (&neighbour.shape, neighbour.frame)).chain(own);
        let is_covered = |point: Vec3A| {
            let (direction, distance) = (point - center).normalize_and_length();
            shapes.clone().any(|(shape, frame)| {
                let (from, direction) = (frame.inverse_transform_point(center), frame.rotation.conjugate() * direction);
                shape.cast_ray(from, direction, distance).is_some_and(|hit| is_skimmed(frame.rotation * hit.normal))
            })
        };
        found.retain_mut(|TriangleContact { timed, triangle, origin, .. }| {
            let (patch, normal) = (&timed.patch, timed.patch.normal);
            if timed.time == 0.0 && patch.gap <= start.tolerance.flush() || is_skimmed(normal) {
                return true;
            }
            // A wall that rises above the seam is nearest to the shape's centre up there.
            let from = if patch.on_face { center } else { *origin + patch.points[0].position() };
            let middle = triangle::nearest(triangle, from) + normal * radius;
            let landing = |point: &PatchPoint| {
                *origin + point.position() + motion.linear * (point.separation() / -normal.dot(motion.linear))
            };
            if patch.on_face && is_covered(middle) && patch.points.iter().map(landing).all(is_covered) {
                return false;
            }
            let pair = ShapePair { a: Piece::of(self.a, triangle), ..*start };
            for (shape, frame) in shapes.clone() {
                let bounds = Aabb::around(frame.inverse_transform_point(middle), Vec3A::splat(radius));
                shape.for_each_triangle(bounds, &mut |other| {
                    let other = Triangle { vertices: other.vertices.map(|it| frame.transform_point(it)), ..*other };
                    let side = triangle::facing(&other, center);
                    let distance = triangle::nearest(&other, middle).distance(middle);
                    if distance < radius - start.tolerance.flush() && is_skimmed(side) {
                        let plane = OccludingPlane::of_face(side, other.vertices[0], depth);
                        plane.remove_ghost(timed, *origin, &pair, motion);
                    }
                });
            }
            !timed.patch.points.is_empty()
        });
    }
}
