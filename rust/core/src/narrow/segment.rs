//! Closest points on line segments, and between two capsules (see Ericson, "Real-Time Collision Detection", 2005,
//! section 5.1).

use super::pair::Placed;
use super::separation::Separation;
use crate::math::{Vec3A, clamp, max};

/// Directions count as parallel when the squared sine of their angle is below this.
const PARALLEL: f32 = 1e-5;

/// The point of a segment that is nearest to `point`.
#[inline]
pub fn nearest_point([start, end]: [Vec3A; 2], point: Vec3A) -> Vec3A {
    let along = end - start;
    start + along * clamp(along.dot(point - start) / max(along.length_squared(), f32::MIN_POSITIVE), 0.0, 1.0)
}

/// The points of two segments that are nearest to each other.
#[inline]
pub fn nearest_points(a: [Vec3A; 2], b: [Vec3A; 2]) -> [Vec3A; 2] {
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    let across = along_a.cross(along_b);
    let share = (b[0] - a[0]).cross(along_b).dot(across) / max(across.length_squared(), f32::MIN_POSITIVE);
    let on_b = nearest_point(b, a[0] + along_a * clamp(share, 0.0, 1.0));
    [nearest_point(a, on_b), on_b]
}

/// A direction that is square to both `a` and `b` and near to `rough`. It does not have unit length.
pub fn common_normal(a: Vec3A, b: Vec3A, rough: Vec3A) -> Vec3A {
    let across = a.cross(b);
    if across.length_squared() > PARALLEL * a.length_squared() * b.length_squared() {
        across * across.dot(rough).signum()
    } else {
        rough.reject_from(a)
    }
}

/// The nearest points of two capsules with the given half lengths.
pub fn capsules(placed: &Placed, half_length_a: f32, half_length_b: f32) -> Separation {
    let (center_a, to_end_a) = (-placed.pair.frame.translation, Vec3A::Y * half_length_a);
    let to_end_b = placed.axes.y_axis * half_length_b;
    let [on_a, witness] = nearest_points([center_a - to_end_a, center_a + to_end_a], [-to_end_b, to_end_b]);
    let distance = on_a.distance(witness);
    let normal = if distance > placed.pair.tolerance.precision() {
        (witness - on_a) / distance
    } else {
        Vec3A::Y.cross(placed.axes.y_axis).normalize_or(Vec3A::X)
    };
    Separation { normal, gap: distance - placed.rounding, witness }
}
