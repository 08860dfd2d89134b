//! A convex shape against one triangle, taken as part of its surface.
//!
//! The nearest features of a lone triangle give a real contact only if they are a local minimum of the distance to the
//! whole surface (Merlhiot, "A robust, efficient and time-stepping compatible collision detection method for
//! non-smooth contact between rigid bodies of arbitrary shape", 2007). That is so when no neighbour rises through the
//! contact's plane. A flat or concave edge therefore has no normal of its own, and nothing can catch on it.

use super::convex::Reference;
use super::pair::{Pair, Placed};
use super::patch::{Axis, Patch};
use super::segment::nearest_point;
use super::separation::Separation;
use super::triangle;
use crate::math::{Vec3A, min};
use crate::shape::{Shape, Triangle};
use crate::tolerance::SAFE_DEPTH;

/// How steeply a neighbour may rise through a contact's plane, in radians: the error in a normal to a curved shape.
const NORMAL_ERROR: f32 = 0.02;

/// How a triangle's contact stands to those of the rest of its surface, most trusted first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// No neighbour is nearer.
    Nearest,
    /// A neighbour is nearer, but this face holds up points that could land next.
    Supporting,
    /// The shape has sunk through the surface here, and must go back though the way past an edge be shorter.
    Pierced,
    /// The triangle is only just in a shape that lies across its plane. That counts only if the surface cuts a part of it off.
    Grazed,
}

/// The contact with `triangle`, which is the pair's first piece, unless it is out of reach or a neighbour has it.
/// `face` is its [face axis](Placed::face_axis), and `hint` a good start for a search.
pub fn contact(placed: &Placed, triangle: &Triangle, face: Separation, hint: Axis) -> Option<(Patch, Role)> {
    let Pair { b, tolerance, reach, .. } = placed.pair;
    if let Shape::Sphere { radius } = *b {
        return sphere_contact(&placed.pair, triangle, radius);
    }
    let safe_depth = SAFE_DEPTH * b.inner_radius();
    // Within this depth of the plane, the shape cannot be wholly on its far side anywhere.
    let is_in_front = face.gap >= -min(tolerance.margin, safe_depth);
    if is_in_front {
        let passed = placed.edges_passed(triangle, face.witness);
        // Beside a convex edge, even a slight overlap may have a shorter way out.
        let suspects = if face.gap > -tolerance.slop() { passed } else { 0b111 };
        if (0..3).all(|edge| suspects >> edge & 1 == 0 || !triangle.is_convex_at(edge, face.normal)) {
            return face_contact(placed, face);
        }
    }
    let nearest = placed.separate_from(triangle, face, hint);
    if nearest.gap > reach {
        return None;
    }
    let on_triangle = placed.pair.frame.translation + nearest.witness - nearest.normal * (nearest.gap + placed.rounding);
    if is_local_minimum(triangle, nearest.normal, on_triangle, tolerance.flush()) {
        return Some((placed.patch_across(nearest), Role::Nearest));
    }
    if is_in_front {
        return face_contact(placed, face);
    }
    if nearest.gap > 0.0 {
        // What lies over the triangle is all on the side of the nearest features.
        let normal = face.normal * face.normal.dot(nearest.normal).signum();
        let gap = placed.gap_along(normal);
        return (gap >= -tolerance.margin).then(|| face_contact(placed, Separation { normal, gap, ..face }))?;
    }
    let role = if nearest.gap < -safe_depth { Role::Pierced } else { Role::Grazed };
    Some((way_back(placed, triangle, nearest), role))
}

/// The part of the shape that lies over the face.
fn face_contact(placed: &Placed, face: Separation) -> Option<(Patch, Role)> {
    let patch = placed.patch_on_face(Reference::A, face.normal, face.gap);
    let gap = patch.deepest();
    let role = if gap - face.gap <= 0.25 * placed.pair.tolerance.slop() { Role::Nearest } else { Role::Supporting };
    (!patch.points.is_empty()).then_some((Patch { gap, ..patch }, role))
}

/// Pushes a shape out toward the side that its centre is on, which is the side that it came from: continuous collision
/// lets no centre through a surface.
#[cold]
fn way_back(placed: &Placed, triangle: &Triangle, nearest: Separation) -> Patch {
    let normal = triangle::facing(triangle, placed.center_b());
    let mut patch = placed.patch_on_face(Reference::A, normal, 0.0);
    if patch.deepest() > nearest.gap {
        patch = placed.patch_across(Separation { normal, ..nearest });
    }
    Patch { gap: patch.deepest(), ..patch }
}

fn sphere_contact(pair: &Pair, triangle: &Triangle, radius: f32) -> Option<(Patch, Role)> {
    let center = pair.frame.translation;
    let way = triangle::outward(triangle, center);
    let is_real = way.distance - radius <= pair.reach
        && (way.on_face
            || is_local_minimum(triangle, way.normal, center - way.normal * way.distance, pair.tolerance.flush()));
    is_real.then(|| (way.patch(radius, pair), Role::Nearest))
}

/// Whether no neighbour that meets the triangle within `nearness` of `point` rises through the plane there.
pub fn is_local_minimum(triangle: &Triangle, normal: Vec3A, point: Vec3A, nearness: f32) -> bool {
    (0..3).all(|index| {
        let (edge @ [start, end], wing) = (triangle.edge(index), triangle.wings[index]);
        let on_edge = nearest_point(edge, point);
        let rise = normal.dot(wing - on_edge);
        rise <= 0.0
            || on_edge.distance_squared(point) > nearness * nearness
            || wing == triangle.vertices[(index + 2) % 3]
            || rise * start.distance(end) <= NORMAL_ERROR * (wing - start).cross(end - start).length()
    })
}
