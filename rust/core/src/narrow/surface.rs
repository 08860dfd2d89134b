//! A convex shape against one triangle, taken as part of its surface.
//!
//! The nearest features of a lone triangle give a real contact only if they are a local minimum of the distance to the
//! whole surface (Merlhiot, "A robust, efficient and time-stepping compatible collision detection method for
//! non-smooth contact between rigid bodies of arbitrary shape", 2007). That is so when no neighbour rises through the
//! contact's plane. A flat or concave edge therefore has no normal of its own, and nothing can catch on it.

use super::convex::Reference;
use super::pair::{Placed, ShapePair};
use super::patch::{Axis, Patch};
use super::segment::nearest_point;
use super::separation::Separation;
use super::triangle;
use crate::math::{Aabb, Vec3A, clamp, min};
use crate::shape::{Shape, Triangle};
use crate::tolerance::SAFE_DEPTH;

/// How steeply a neighbour may rise through a contact's plane, in radians: the error in a normal to a curved shape.
const NORMAL_ERROR: f32 = 0.02;

/// The same for an edge that leaves a vertex, whose nearest point may be a little way along another edge.
const PEAK_ERROR: f32 = 0.1;

/// An edge that bends by less than this is always flat, in radians. It is above what rounding does to a level mesh.
const LEAST_BEND: f32 = 1e-3;

/// A ridge that bends by more than this (3°) is never flat.
const SLIGHT_BEND: f32 = 0.05;

/// A bit for each edge of a triangle.
pub const ALL_EDGES: u32 = 0b111;

/// A shape that moves less than this share of the margin in a step is coming to rest, and feels every ridge.
const RESTING_MOTION: f32 = 0.25;

/// A face has the shape's nearest point if its clipped points come within this share of the slop of the plane's gap.
pub const NEAREST_GAP: f32 = 0.25;

/// A point is moved this share of the way to its triangle's centroid, so that a line to it misses the shared edges.
const CENTROID_NUDGE: f32 = 0.05;

/// How a triangle's contact ranks against those of the rest of its surface, most trusted first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriangleRole {
    /// No neighbour is nearer.
    Nearest,
    /// A neighbour is nearer, but this face holds up points that could land next.
    Supporting,
    /// The shape has sunk through the surface here, and must go back even if the way out past an edge is shorter.
    Pierced,
    /// The triangle barely enters a shape that lies across its plane. The contact counts only if the surface cuts off a
    /// part of the shape.
    Grazed,
}

/// A mesh or a heightfield, as one shape sees it.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    shape: &'a Shape,
    /// A ridge that bends by less than this is flat, in radians.
    flat_bend: f32,
}

impl<'a> Surface<'a> {
    /// The surface of `shape`, for a pair whose second shape goes `distance` along it in a step.
    ///
    /// Across a slight ridge, the faces on either side support a flat-sided shape as well as the edge would, for far
    /// less work. Their normals are off by the bend, so the bend times the step's travel must stay within the flush
    /// tolerance. A shape that is coming to rest would rock on those faces, and is seldom collided, so it gets the
    /// edge.
    pub fn new(shape: &'a Shape, pair: &ShapePair, distance: f32) -> Self {
        let has_flat_sides = matches!(pair.b, Shape::Box { .. } | Shape::Hull(_));
        let bend = if has_flat_sides && distance > RESTING_MOTION * pair.tolerance.margin {
            pair.tolerance.flush() / distance
        } else {
            0.0
        };
        Self { shape, flat_bend: clamp(bend, LEAST_BEND, SLIGHT_BEND) }
    }

    /// Whether any of the `edges`, which are bits, is convex from the side whose unit normal is `side`.
    #[inline]
    pub fn has_convex_edge(self, triangle: &Triangle, edges: u32, side: Vec3A) -> bool {
        let is_convex =
            |edge: usize| triangle.is_convex_at(edge, self.shape.wing(triangle, edge), side, self.flat_bend);
        (0..3).any(|edge| edges >> edge & 1 != 0 && is_convex(edge))
    }

    /// The contact with `triangle`, which is the pair's first piece, unless it is out of reach or belongs to a
    /// neighbour. `face` is its [face axis](Placed::face_axis).
    pub fn contact(self, placed: &Placed, triangle: &Triangle, face: Separation) -> Option<(Patch, TriangleRole)> {
        let ShapePair { b, tolerance, reach, frame, .. } = placed.pair;
        if let Shape::Sphere { radius } = *b {
            let outward = triangle::outward(triangle, frame.translation, face.normal);
            let on_triangle = frame.translation - outward.normal * outward.distance;
            let is_real = outward.distance - radius <= reach
                && (outward.on_face || self.is_local_minimum(triangle, outward.normal, on_triangle, tolerance.flush()));
            return is_real.then(|| (outward.patch(radius, &placed.pair), TriangleRole::Nearest));
        }
        let safe_depth = SAFE_DEPTH * b.inner_radius();
        // Within this depth of the plane, the shape cannot be wholly on its far side anywhere.
        let is_in_front = face.gap >= -min(tolerance.margin, safe_depth);
        if is_in_front {
            // Beside a convex edge, even a slight overlap may have a shorter way out.
            let suspects =
                if face.gap > -tolerance.slop() { placed.edges_passed(triangle, face.witness) } else { ALL_EDGES };
            let is_outside =
                || face.gap <= -tolerance.slop() && self.is_behind_neighbour(triangle, placed.center_b(), face.normal);
            if !self.has_convex_edge(triangle, suspects, face.normal) && !is_outside() {
                return face_contact(placed, face);
            }
        }
        let nearest = placed.separate_from(triangle, face, Axis::default());
        if nearest.gap > reach {
            return None;
        }
        let on_triangle = frame.translation + nearest.witness - nearest.normal * (nearest.gap + placed.rounding);
        // The shortest way out for a cone or a hull can lead its centre through the surface.
        let keeps_side = nearest.gap > -safe_depth || nearest.normal.dot(placed.center_b() - on_triangle) >= 0.0;
        if keeps_side && self.is_local_minimum(triangle, nearest.normal, on_triangle, tolerance.flush()) {
            return Some((placed.patch_across(nearest), TriangleRole::Nearest));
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
        let role = if nearest.gap < -safe_depth { TriangleRole::Pierced } else { TriangleRole::Grazed };
        Some((push_back_patch(placed, self.side_of_center(placed, triangle, on_triangle), nearest), role))
    }

    /// Whether `point` is outside a corner that is concave from the `side` of a triangle. From there that edge is a ridge,
    /// and what lies over the triangle is on its other side.
    #[inline]
    fn is_behind_neighbour(self, triangle: &Triangle, point: Vec3A, side: Vec3A) -> bool {
        let passed = triangle::edges_passed(triangle, point, triangle.area_vector());
        (0..3).filter(|edge| passed >> edge & 1 != 0).any(|edge| {
            let ([start, end], wing) = (triangle.edge(edge), self.shape.wing(triangle, edge));
            let across = (end - start).cross(wing - start);
            across.dot(point - start) * across.dot(triangle.opposite(edge) - start) < 0.0
                && side.dot(wing - start) > SLIGHT_BEND * wing.distance(start)
        })
    }

    /// The normal of the side of a triangle that can be reached from the second shape's centre without crossing the
    /// surface. A long shape's centre is often behind the triangle's plane, but then the line to `point` crosses first.
    #[cold]
    fn side_of_center(self, placed: &Placed, triangle: &Triangle, point: Vec3A) -> Vec3A {
        let (center, target) = (placed.center_b(), point.lerp(triangle.centroid(), CENTROID_NUDGE));
        let mut normal = triangle::facing(triangle, center);
        let reach = Aabb { min: center.min(target), max: center.max(target) };
        self.shape.for_each_triangle(reach, &mut |other| {
            if other.index != triangle.index && triangle::is_crossed(other, center, target) {
                normal = -normal;
            }
        });
        normal
    }

    /// Whether no neighbour that meets the triangle within `nearness` of `point` rises through the plane there.
    ///
    /// If a vertex protrudes at all, some triangles around it have a convex edge there, and the contact is left to those.
    fn is_local_minimum(self, triangle: &Triangle, normal: Vec3A, point: Vec3A, nearness: f32) -> bool {
        let mut near_edges = 0_u32;
        for index in 0..3 {
            let edge @ [start, end] = triangle.edge(index);
            let on_edge = nearest_point(edge, point);
            if on_edge.distance_squared(point) <= nearness * nearness {
                let wing = self.shape.wing(triangle, index);
                let rise = normal.dot(wing - on_edge) * start.distance(end);
                if wing != triangle.opposite(index) && rise > NORMAL_ERROR * (wing - start).cross(end - start).length()
                {
                    return false;
                }
                near_edges |= 1 << index;
            }
        }
        near_edges.count_ones() < 2 || {
            let side = triangle::facing(triangle, triangle.vertices[0] + normal);
            side.distance(normal) <= NORMAL_ERROR
                || self.has_convex_edge(triangle, near_edges, side) && self.is_peak(triangle, normal, point)
        }
    }

    /// Whether no edge that leaves the triangle's corner at `point` rises along `normal`. Wings tell of only a few of them.
    #[inline(never)]
    fn is_peak(self, triangle: &Triangle, normal: Vec3A, point: Vec3A) -> bool {
        let nearer = |a: Vec3A, b: Vec3A| if b.distance_squared(point) < a.distance_squared(point) { b } else { a };
        let [a, b, c] = triangle.vertices;
        let (corner, mut is_peak) = (nearer(nearer(a, b), c), true);
        let rises = |&end: &Vec3A| normal.dot(end - corner) > PEAK_ERROR * end.distance(corner);
        self.shape.for_each_triangle(Aabb { min: corner, max: corner }, &mut |Triangle { vertices, index }| {
            is_peak &= *index == triangle.index || !(vertices.contains(&corner) && vertices.iter().any(rises));
        });
        is_peak
    }
}

/// The part of the shape that lies over the face.
fn face_contact(placed: &Placed, face: Separation) -> Option<(Patch, TriangleRole)> {
    let patch = placed.patch_on_face(Reference::A, face.normal, face.gap);
    let gap = patch.deepest();
    let role = if gap - face.gap <= NEAREST_GAP * placed.pair.tolerance.slop() {
        TriangleRole::Nearest
    } else {
        TriangleRole::Supporting
    };
    (!patch.points.is_empty()).then_some((Patch { gap, ..patch }, role))
}

/// Pushes a shape out toward the side that its centre is on, which is the side that it came from: continuous collision
/// lets no centre through a surface.
#[cold]
fn push_back_patch(placed: &Placed, normal: Vec3A, nearest: Separation) -> Patch {
    let mut patch = placed.patch_on_face(Reference::A, normal, 0.0);
    if patch.deepest() > nearest.gap {
        patch = placed.patch_across(Separation { normal, ..nearest });
    }
    Patch { gap: patch.deepest(), ..patch }
}
