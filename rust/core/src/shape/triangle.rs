//! Single triangles.

use crate::math::{Aabb, DVec3, Vec3A};

/// The cosine of 5°. Two triangles whose normals are closer than that lie flat.
const FLAT_COSINE: f32 = 0.996_194_7;

/// One triangle of a mesh or heightfield. Its front is the side from which it is counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// Its corners. Edge i runs from corner i to the next.
    pub vertices: [Vec3A; 3],
    /// Bit i says that, from the front, edge i is a ridge bent by more than 5°, or does not have exactly one
    /// neighbour. Bit i + 3 says the same from the back.
    pub sharp_edges: u8,
}

impl Triangle {
    const SHARP_IN_FRONT: u8 = 1;
    const SHARP_BEHIND: u8 = 1 << 3;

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

    /// The bits of [`sharp_edges`](Self::sharp_edges) for `edge`, given the far corner of its one neighbour.
    pub(super) fn crease(&self, edge: usize, beyond: Option<Vec3A>) -> u8 {
        let Some(beyond) = beyond else { return (Self::SHARP_IN_FRONT | Self::SHARP_BEHIND) << edge };
        let (start, end) = (self.vertices[edge], self.vertices[(edge + 1) % 3]);
        let normal = self.area_vector().normalize();
        // The neighbour's normal is taken as if it were wound like this triangle, whichever way it is.
        let neighbour = (beyond - start).cross(end - start);
        if normal.dot(neighbour) >= FLAT_COSINE * neighbour.length() {
            return 0;
        }
        let rise = normal.dot(beyond - start);
        ((u8::from(rise <= 0.0) * Self::SHARP_IN_FRONT) | (u8::from(rise >= 0.0) * Self::SHARP_BEHIND)) << edge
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
