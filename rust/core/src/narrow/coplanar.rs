//! Coplanar triangles as one face.
//!
//! Clipping a shape against each triangle of a flat floor adds points along the inner edges, which come and go as the
//! shape moves. Where the floor covers all that the shape can reach, the shape is collided with the floor's plane
//! instead, and so moves as it would on one box, however the floor is cut up.

use super::ghost::SAME_NORMAL;
use super::pair::Placed;
use super::patch::Patch;
use super::separation::Separation;
use super::surface::{NEAREST_GAP, Surface};
use crate::math::{Aabb, Vec3A};
use crate::shape::Triangle;

/// A triangle that a shape may reach in a step.
#[derive(Clone)]
pub struct NearTriangle {
    /// The triangle.
    pub triangle: Triangle,
    /// Its [face axis](Placed::face_axis).
    pub face: Separation,
    /// The most that any point of the shape closes on its plane in the step.
    pub descent: f32,
}

/// The patch on the plane of the `near` triangles, if they lie in one, and leave no hole within the shape's swept
/// `bounds`. The shape's lowest point must be within the margin of that plane.
pub fn patch_on_common_plane(placed: &Placed, surface: Surface, near: &[NearTriangle], bounds: Aabb) -> Option<Patch> {
    let (first, level) = (near.first()?.face, NEAREST_GAP * placed.pair.tolerance.slop());
    let is_coplanar = |NearTriangle { face, .. }: &NearTriangle| {
        face.normal.distance_squared(first.normal) < SAME_NORMAL * SAME_NORMAL && (face.gap - first.gap).abs() < level
    };
    // What is in reach of the plane is convex. So the triangles cover it if they hold one point of it, and do not end in it.
    let ends = |NearTriangle { triangle, face, .. }: &NearTriangle| {
        surface.has_convex_edge(triangle, edges_reached(triangle, bounds), face.normal)
    };
    if !near.iter().all(is_coplanar) || near.iter().any(ends) {
        return None;
    }
    let NearTriangle { triangle, face, .. } =
        near.iter().find(|near| placed.edges_passed(&near.triangle, near.face.witness) == 0)?;
    Some(placed.patch_on_plane(face.normal, face.normal.dot(placed.pair.frame.translation - triangle.vertices[0])))
}

/// A bit for each edge that some of `bounds` lies beyond.
fn edges_reached(triangle: &Triangle, bounds: Aabb) -> u32 {
    let area = triangle.area_vector();
    (0..3).fold(0, |edges, index| {
        let [start, end] = triangle.edge(index);
        let inward: Vec3A = area.cross(end - start);
        edges | u32::from(inward.dot(bounds.center() - start) <= inward.abs().dot(bounds.half_extents())) << index
    })
}
