//! Sutherland–Hodgman clipping ("Reentrant Polygon Clipping", 1974) of a feature to the prism over a face.

use super::feature::Polygon;
use crate::math::Vec3A;

/// The rounding error allowed for in a prism's wall, as a share of its edge.
const EDGE_ROUNDING: f32 = 1e-6;

/// Clips `subject` to the prism made by extruding `face` along `axis`, about which the face runs counter-clockwise.
///
/// The prism is widened by `leeway`, so that a point on an edge that two faces share belongs to at least one.
#[inline]
pub fn clip<'a>(
    mut subject: &'a mut Polygon,
    mut spare: &'a mut Polygon,
    face: &[Vec3A],
    axis: Vec3A,
    leeway: f32,
) -> &'a Polygon {
    let mut start = face[face.len() - 1];
    for &end in face {
        let outward = (end - start).cross(axis);
        let length = outward.length();
        let limit = outward.dot(start) + length * (leeway + EDGE_ROUNDING * length);
        let outside = |point: Vec3A| outward.dot(point) - limit;
        if subject.iter().any(|&point| outside(point) > 0.0) {
            cut(subject, spare, outside);
            std::mem::swap(&mut subject, &mut spare);
        }
        start = end;
    }
    subject
}

/// Keeps the part of a polygon, segment or point for which `outside` is not positive.
#[inline]
fn cut(subject: &Polygon, kept: &mut Polygon, outside: impl Fn(Vec3A) -> f32) {
    kept.clear();
    let mut previous = subject[subject.len() - 1];
    let mut previous_distance = outside(previous);
    for (index, &point) in subject.iter().enumerate() {
        let distance = outside(point);
        // A segment has one edge, not an edge there and an edge back.
        let is_edge = index > 0 || subject.len() > 2;
        if is_edge && (distance > 0.0) != (previous_distance > 0.0) && !kept.is_full() {
            kept.push(previous + (point - previous) * (previous_distance / (previous_distance - distance)));
        }
        if distance <= 0.0 && !kept.is_full() {
            kept.push(point);
        }
        (previous, previous_distance) = (point, distance);
    }
}
