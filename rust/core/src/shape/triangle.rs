//! Single triangles.

use crate::math::{Aabb, DVec3, Vec3A};

/// An edge that bends by less than this, in radians, is flat. It is above what rounding does to a level mesh.
const FLAT_BEND: f32 = 1e-3;

/// One triangle of a mesh or heightfield. Its front is the side from which it is counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// Its corners. Edge i runs from corner i to the next.
    pub vertices: [Vec3A; 3],
    /// The far corner of the neighbour across each edge. An edge without exactly one neighbour has the triangle's
    /// own far corner, as if the surface folded back on itself there.
    pub wings: [Vec3A; 3],
}

impl Triangle {
    /// A triangle with no neighbours.
    #[inline]
    pub fn lone(vertices @ [a, b, c]: [Vec3A; 3]) -> Self {
        Self { vertices, wings: [c, a, b] }
    }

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

    /// The box around it.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let [a, b, c] = self.vertices;
        Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// Whether an edge is a ridge or a rim, seen from the side whose unit normal is `side`. The winding of the
    /// neighbour makes no difference.
    #[inline]
    pub fn is_convex_at(&self, edge: usize, side: Vec3A) -> bool {
        let [start, end] = self.edge(edge);
        let (across, to_wing) = ((end - start).cross(side), self.wings[edge] - start);
        let outward = if across.dot(self.vertices[(edge + 2) % 3] - start) > 0.0 { -across } else { across };
        side.dot(to_wing) * across.length() < -FLAT_BEND * outward.dot(to_wing)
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

/// Whether `point` is within `distance` of a triangle, which may be degenerate.
pub(super) fn is_near_triangle(point: DVec3, [a, b, c]: [DVec3; 3], distance: f64) -> bool {
    let (normal, limit) = ((b - a).cross(c - a), distance * distance);
    let (height, sides) = (normal.dot(point - a), [(a, b), (b, c), (c, a)]);
    height * height <= limit * normal.length_squared()
        && (sides.iter().all(|&(start, end)| (end - start).cross(point - start).dot(normal) > 0.0)
            || sides.iter().any(|&(start, end)| segment_distance_squared(point, start, end) <= limit))
}
