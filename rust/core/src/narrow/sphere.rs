//! A sphere against the shapes whose nearest point has a closed form.

use super::feature::radial;
use super::pair::ShapePair;
use super::patch::{Patch, PatchPoint};
use super::segment::nearest_point;
use crate::math::{Vec3A, clamp};
use crate::shape::Shape;

/// An offset shorter than this, in metres, is too short to normalise.
const LEAST_DISTANCE: f32 = 1e-12;

/// The direction and signed distance from a surface to a point.
#[derive(Clone, Copy)]
pub struct Outward {
    /// The surface's normal.
    pub normal: Vec3A,
    /// Negative inside.
    pub distance: f32,
    /// Whether the surface is flat there.
    pub on_face: bool,
}

impl Outward {
    /// From a point of an edge or a curved surface, `offset` away.
    #[inline]
    pub fn along(offset: Vec3A, fallback: Vec3A) -> Self {
        let distance = offset.length();
        Self { normal: if distance > LEAST_DISTANCE { offset / distance } else { fallback }, distance, on_face: false }
    }

    /// The contact of a sphere whose centre is the point.
    #[inline]
    pub fn patch(self, radius: f32, pair: &ShapePair) -> Patch {
        let gap = self.distance - radius - pair.a.rounding();
        let mut patch = Patch { on_face: self.on_face, ..Patch::apart(self.normal, gap) };
        if gap <= pair.reach {
            patch.points.push(PatchPoint::new(self.normal * -radius, gap));
        }
        patch
    }
}

/// The direction and distance from the core of `shape` to `point`, if they have a closed form.
#[inline]
pub fn outward(shape: &Shape, point: Vec3A) -> Option<Outward> {
    Some(match *shape {
        Shape::Sphere { .. } => Outward::along(point, Vec3A::Y),
        Shape::Capsule { half_length, .. } => {
            Outward::along(point - Vec3A::Y * clamp(point.y, -half_length, half_length), Vec3A::X)
        }
        Shape::Box { half_extents } => from_box(half_extents, point),
        Shape::Cylinder { radius, half_height } => from_frustum(radius, radius, half_height, point),
        Shape::Cone { radius, half_height } => from_frustum(radius, 0.0, half_height, point),
        Shape::Plane => Outward { normal: Vec3A::Y, distance: point.y, on_face: true },
        _ => return None,
    })
}

#[inline]
fn from_box(half_extents: Vec3A, point: Vec3A) -> Outward {
    let beyond = point.abs() - half_extents;
    if beyond.cmpgt(Vec3A::ZERO).bitmask().count_ones() > 1 {
        return Outward::along(beyond.max(Vec3A::ZERO).copysign(point), Vec3A::Y);
    }
    let axis = Vec3A::AXES[beyond.max_position()];
    Outward { normal: axis.copysign(point), distance: beyond.max_element(), on_face: true }
}

/// Works in the half plane through the axis and the point, where the shape's outline is three segments.
fn from_frustum(bottom_radius: f32, top_radius: f32, half_height: f32, point: Vec3A) -> Outward {
    let away = radial(point);
    let (top, bottom) = (Vec3A::Y * half_height, Vec3A::Y * -half_height);
    let side = [bottom + away * bottom_radius, top + away * top_radius];
    let side_normal = (away * (2.0 * half_height) + Vec3A::Y * (bottom_radius - top_radius)).normalize();
    let from_side = Outward { normal: side_normal, distance: side_normal.dot(point - side[0]), on_face: false };
    let is_above = point.y > 0.0 && top_radius > 0.0;
    let (cap_normal, cap_radius) = if is_above { (Vec3A::Y, top_radius) } else { (Vec3A::NEG_Y, bottom_radius) };
    let from_cap = Outward { normal: cap_normal, distance: cap_normal.dot(point) - half_height, on_face: true };
    if from_side.distance <= 0.0 && from_cap.distance <= 0.0 {
        if from_cap.distance > from_side.distance { from_cap } else { from_side }
    } else if from_cap.distance > 0.0 && away.dot(point) <= cap_radius {
        from_cap
    } else {
        Outward::along(point - nearest_point(side, point), side_normal)
    }
}
