//! Single triangles.

use crate::math::{Aabb, DVec3, Vec3A};

/// One triangle of a mesh or heightfield. Its front is the side from which it is counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// Its corners. Edge i runs from corner i to the next.
    pub vertices: [Vec3A; 3],
    /// Its number in its shape.
    pub index: u32,
}

impl Triangle {
    /// The start and the end of an edge.
    #[inline]
    pub fn edge(&self, index: usize) -> [Vec3A; 2] {
        [self.vertices[index], self.vertices[(index + 1) % 3]]
    }

    /// Points out of the front, and is as long as twice the area.
    #[inline]
    pub fn area_vector(&self) -> Vec3A {
        let [a, b, c] = self.vertices;
        (b - a).cross(c - a)
    }

    /// The mean of its corners.
    #[inline]
    pub fn centroid(&self) -> Vec3A {
        let [a, b, c] = self.vertices;
        (a + b + c) / 3.0
    }

    /// The AABB around it.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let [a, b, c] = self.vertices;
        Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// Its distance from a point.
    pub fn distance_to(&self, point: Vec3A) -> f32 {
        distance_squared(point.as_dvec3(), self.vertices.map(Vec3A::as_dvec3)).sqrt() as f32
    }

    /// The corner that is not on an edge.
    #[inline]
    pub fn opposite(&self, edge: usize) -> Vec3A {
        self.vertices[(edge + 2) % 3]
    }

    /// Whether an edge with this [`wing`](super::Shape::wing) is a rim, or a ridge that bends by more than the tangent
    /// `bend`, seen from the side whose unit normal is `side`.
    #[inline]
    pub fn is_convex_at(&self, edge: usize, wing: Vec3A, side: Vec3A, bend: f32) -> bool {
        let [start, end] = self.edge(edge);
        let (across, to_wing) = ((end - start).cross(side), wing - start);
        let outward = if across.dot(self.opposite(edge) - start) > 0.0 { -across } else { across };
        side.dot(to_wing) * across.length() < -bend * outward.dot(to_wing)
    }
}

/// The square of the distance from `point` to the segment from `start` to `end`.
fn segment_distance_squared(point: DVec3, start: DVec3, end: DVec3) -> f64 {
    let (along, offset) = (end - start, point - start);
    let reach = offset.dot(along);
    if reach <= 0.0 {
        offset.length_squared()
    } else if reach >= along.length_squared() {
        point.distance_squared(end)
    } else {
        offset.cross(along).length_squared() / along.length_squared()
    }
}

/// The square of the distance from `point` to a triangle, which may be degenerate.
#[inline(never)]
fn distance_squared(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let (normal, sides) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if sides.iter().all(|&(start, end)| (end - start).cross(point - start).dot(normal) > 0.0) {
        return normal.dot(point - a).powi(2) / normal.length_squared();
    }
    sides.iter().map(|&(start, end)| segment_distance_squared(point, start, end)).fold(f64::INFINITY, f64::min)
}

/// Whether `point` is within `distance` of a triangle, which may be degenerate.
pub(super) fn is_near_triangle(point: DVec3, corners @ [a, b, c]: [DVec3; 3], distance: f64) -> bool {
    let (normal, limit) = ((b - a).cross(c - a), distance * distance);
    normal.dot(point - a).powi(2) <= limit * normal.length_squared() && distance_squared(point, corners) <= limit
}
