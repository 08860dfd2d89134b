//! Rays against one shape, in its own frame.
//!
//! Quadratics are solved about the ray's closest approach, so that a distant origin cancels no digits
//! (Haines et al., "Precision Improvements for Ray/Sphere Intersection", 2019).

use super::Shape;
use crate::math::{DVec3, Vec3A, clamp, max, min};

/// Where a ray meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapeHit {
    /// How far along the ray, in metres.
    pub distance: f32,
    /// The surface's unit normal, which faces the ray.
    pub normal: Vec3A,
    /// The index of the triangle, on a mesh or a heightfield.
    pub triangle: Option<u32>,
}

impl Shape {
    /// The first point of the shape within `max_distance` along a ray.
    ///
    /// A ray that starts inside a solid hits it at distance 0, with the normal opposite the ray. A mesh is hit from
    /// both sides, and a heightfield from above only.
    #[inline(never)]
    pub fn cast_ray(&self, origin: Vec3A, unit_direction: Vec3A, max_distance: f32) -> Option<ShapeHit> {
        let direction = unit_direction;
        let span = match *self {
            Self::Sphere { radius } => sphere_span(origin, direction, radius),
            Self::Capsule { radius, half_length } => capsule_span(origin, direction, radius, half_length),
            Self::Box { half_extents } => box_span(origin, direction, half_extents),
            Self::Cylinder { radius, half_height } => {
                tube_span(origin, direction, radius)?.between_caps(origin, direction, half_height)
            }
            Self::Cone { radius, half_height } => cone_span(origin, direction, radius, half_height),
            Self::Hull(ref hull) => hull.span(origin, direction),
            Self::Cloud(_) => None,
            Self::Plane => RaySpan::WHOLE.behind(Vec3A::Y, origin.y, direction.y),
            Self::Mesh(ref mesh) => return mesh.cast_ray(origin, direction, max_distance),
            Self::Heightfield(ref field) => return field.cast_ray(origin, direction, max_distance),
        }?;
        if span.exit < max(span.enter, 0.0) || span.enter > max_distance {
            None
        } else if span.enter < 0.0 {
            Some(ShapeHit { distance: 0.0, normal: -direction, triangle: None })
        } else {
            Some(ShapeHit { distance: span.enter, normal: span.normal.normalize_or(-direction), triangle: None })
        }
    }
}

/// The stretch of a line that is inside a convex solid. It is empty if it ends before it begins.
#[derive(Clone, Copy)]
pub(super) struct RaySpan {
    pub enter: f32,
    pub exit: f32,
    /// Points out of the solid where the line enters, and has any length.
    pub normal: Vec3A,
}

impl RaySpan {
    const WHOLE: Self = Self { enter: f32::NEG_INFINITY, exit: f32::INFINITY, normal: Vec3A::ZERO };

    /// The part behind a plane, when the line starts `height` in front of it and rises at `rate`.
    #[inline]
    fn behind(self, normal: Vec3A, height: f32, rate: f32) -> Option<Self> {
        let crossing = -height / rate;
        if rate == 0.0 {
            (height <= 0.0).then_some(self)
        } else if rate > 0.0 {
            Some(Self { exit: min(self.exit, crossing), ..self })
        } else {
            Some(if crossing > self.enter { Self { enter: crossing, normal, ..self } } else { self })
        }
    }

    /// The part within `half_height` of y = 0.
    #[inline]
    fn between_caps(self, origin: Vec3A, direction: Vec3A, half_height: f32) -> Option<Self> {
        let below_top = self.behind(Vec3A::Y, origin.y - half_height, direction.y)?;
        below_top.behind(Vec3A::NEG_Y, -origin.y - half_height, -direction.y)
    }
}

/// The span of a line inside a ball. `direction` may have any length but zero.
#[inline]
fn sphere_span(origin: Vec3A, direction: Vec3A, radius: f32) -> Option<RaySpan> {
    let per_length_squared = 1.0 / direction.length_squared();
    let middle = -origin.dot(direction) * per_length_squared;
    let closest = origin + direction * middle;
    let room = radius * radius - closest.length_squared();
    (room >= 0.0).then(|| {
        let half = (room * per_length_squared).sqrt();
        RaySpan { enter: middle - half, exit: middle + half, normal: closest - direction * half }
    })
}

/// The span of a line inside an infinite cylinder along y.
#[inline]
fn tube_span(origin: Vec3A, direction: Vec3A, radius: f32) -> Option<RaySpan> {
    let (origin, direction) = (origin.with_y(0.0), direction.with_y(0.0));
    if direction.length_squared() < f32::EPSILON * f32::EPSILON {
        return (origin.length_squared() <= radius * radius).then_some(RaySpan::WHOLE);
    }
    sphere_span(origin, direction, radius)
}

#[inline]
fn capsule_span(origin: Vec3A, direction: Vec3A, radius: f32, half_length: f32) -> Option<RaySpan> {
    let tube = tube_span(origin, direction, radius)?;
    // Where the line crosses the tube beyond an end, it crosses the capsule on that end's ball or not at all.
    let crossing = |distance: f32| {
        let height = origin.y + direction.y * distance;
        let end = clamp(height, -half_length, half_length);
        if end == height { Some(tube) } else { sphere_span(origin - Vec3A::Y * end, direction, radius) }
    };
    Some(RaySpan { exit: crossing(tube.exit)?.exit, ..crossing(tube.enter)? })
}

#[inline]
pub(super) fn box_span(origin: Vec3A, direction: Vec3A, half_extents: Vec3A) -> Option<RaySpan> {
    let parallel = direction.cmpeq(Vec3A::ZERO);
    if (parallel & origin.abs().cmpgt(half_extents)).any() {
        return None;
    }
    let far_corner = half_extents.copysign(direction);
    let enters = Vec3A::select(parallel, Vec3A::NEG_INFINITY, (-far_corner - origin) / direction);
    let exits = Vec3A::select(parallel, Vec3A::INFINITY, (far_corner - origin) / direction);
    let enter = enters.max_element();
    let normal = Vec3A::select(enters.cmpeq(Vec3A::splat(enter)), -Vec3A::ONE.copysign(direction), Vec3A::ZERO);
    Some(RaySpan { enter, exit: exits.min_element(), normal })
}

/// Solves x² + z² = (slope · y)² from the tip, in 64 bits because the roots merge there.
fn cone_span(origin: Vec3A, direction: Vec3A, radius: f32, half_height: f32) -> Option<RaySpan> {
    let mut span = RaySpan::WHOLE.between_caps(origin, direction, half_height)?;
    let (from_tip, along) = (origin.as_dvec3() - (Vec3A::Y * half_height).as_dvec3(), direction.as_dvec3());
    let middle = -from_tip.dot(along);
    let closest = from_tip + along * middle;
    let slope = f64::from(radius) / f64::from(2.0 * half_height);
    let form = DVec3::new(1.0, -slope * slope, 1.0);
    let (a, b, c) = ((form * along).dot(along), (form * along).dot(closest), (form * closest).dot(closest));
    let discriminant = b * b - a * c;
    let is_steep = a < 0.0;
    if discriminant < 0.0 && !is_steep {
        return None;
    }
    let root = if discriminant > 0.0 { discriminant.sqrt() } else { 0.0 };
    let pivot = -b - root.copysign(b);
    let (first, second) = if pivot == 0.0 { (0.0, 0.0) } else { (pivot / a, c / pivot) };
    let (low, high) = if first < second { (first, second) } else { (second, first) };
    // A steep line is inside the double cone beyond both roots. Only the lower half is the shape.
    let (enter, exit) = match (is_steep, along.y < 0.0) {
        (false, _) => (low, high),
        (true, true) => (high, f64::INFINITY),
        (true, false) => (f64::NEG_INFINITY, low),
    };
    if (middle + enter) as f32 > span.enter {
        span.enter = (middle + enter) as f32;
        span.normal = (form * (closest + along * enter)).as_vec3a();
    }
    Some(RaySpan { exit: min(span.exit, (middle + exit) as f32), ..span })
}
