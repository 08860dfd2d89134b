//! Single triangles.

use crate::math::DVec3;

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
