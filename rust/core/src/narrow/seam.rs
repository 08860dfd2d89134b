//! Ghost contacts at the seams that lie ahead of a fast shape, where closed pieces of a track abut or overlap.
//!
//! The face in front of such a seam may be several facets away, and so have no contact whose plane would hide the next
//! piece's edge and end wall. So that face is looked up, in a small ball that touches the suspect contact. The lower parts
//! of the wall are found to be under the track by a ray cast.

use super::ghost::OccludingPlane;
use super::mesh::TriangleContact;
use super::pair::{Piece, Placed, ShapePair};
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
        let (start, center) = (&placed.pair, placed.center_b());
        let (radius, least_closing) = (start.tolerance.margin, SKIMMING * motion.linear.length());
        let depth = SAFE_DEPTH * self.b.inner_radius();
        for TriangleContact { timed, triangle, origin, .. } in &mut *found {
            let (patch, normal) = (&timed.patch, timed.patch.normal);
            let is_ahead = timed.time > 0.0 || patch.gap > start.tolerance.flush();
            if patch.points.is_empty() || !is_ahead || -normal.dot(motion.linear) < least_closing {
                continue;
            }
            // A wall that rises above the seam is nearest to the shape's centre up there.
            let from = if patch.on_face { center } else { *origin + patch.points[0].position() };
            let outward = triangle::outward(triangle, from, triangle::facing(triangle, from));
            let nearest = from - outward.normal * outward.distance;
            let (middle, pair) = (nearest + normal * radius, ShapePair { a: Piece::of(self.a, triangle), ..*start });
            let (direction, distance) = (middle - center).normalize_and_length();
            let (own, is_wall) = ((self.a, Isometry::IDENTITY), patch.on_face);
            for (shape, frame) in neighbours.iter().map(|it| (&it.shape, it.frame)).chain([own]) {
                let (undo, local) = (frame.rotation.conjugate(), frame.inverse_transform_point(middle));
                let is_skimmed = |side: Vec3A| -side.dot(motion.linear) < least_closing;
                let cover = || shape.cast_ray(frame.inverse_transform_point(center), undo * direction, distance);
                if is_wall && cover().is_some_and(|hit| is_skimmed(frame.rotation * hit.normal)) {
                    timed.patch.points.clear();
                }
                shape.for_each_triangle(Aabb::around(local, Vec3A::splat(radius)), &mut |other| {
                    let vertices = other.vertices.map(|vertex| frame.transform_point(vertex));
                    let other = Triangle { vertices, ..*other };
                    let side = triangle::facing(&other, center);
                    let distance = triangle::outward(&other, middle, side).distance.abs();
                    if distance < radius - start.tolerance.flush() && is_skimmed(side) {
                        OccludingPlane::of_face(side, vertices[0], depth).remove_ghost(timed, *origin, &pair, motion);
                    }
                });
            }
        }
        found.retain(|contact| !contact.timed.patch.points.is_empty());
    }
}
