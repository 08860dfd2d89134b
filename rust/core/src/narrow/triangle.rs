//! A convex shape against one triangle, taken alone. It has two sides, and the nearest features say which is touched.

use super::pair::{Placed, ShapePair};
use super::patch::{Axis, Patch};
use super::segment::{nearest_point, nearest_points};
use super::separation::{ROUGH, Separation};
use super::sphere::Outward;
use crate::math::{Aabb, Vec3A};
use crate::shape::{Shape, Triangle};

/// The unit normal of the side from which the corners run counter-clockwise.
#[inline]
pub fn front(triangle: &Triangle) -> Vec3A {
    triangle.area_vector().normalize_or(Vec3A::Y)
}

/// The unit normal of the side that `point` is on.
#[inline]
pub fn facing(triangle: &Triangle, point: Vec3A) -> Vec3A {
    let front = front(triangle);
    if front.dot(point - triangle.vertices[0]) < 0.0 { -front } else { front }
}

/// A bit for each edge that `point` lies beyond, seen along `axis`, which points to the triangle's front.
#[inline]
pub fn edges_passed(triangle: &Triangle, point: Vec3A, axis: Vec3A) -> u32 {
    let [a, b, c] = triangle.vertices;
    let is_beyond = |start: Vec3A, end: Vec3A| u32::from((end - start).cross(point - start).dot(axis) < 0.0);
    is_beyond(a, b) | is_beyond(b, c) << 1 | is_beyond(c, a) << 2
}

/// Whether `point` lies within the prism made by extruding the triangle along `axis`, which points to its front.
#[inline]
pub fn is_over(triangle: &Triangle, point: Vec3A, axis: Vec3A) -> bool {
    edges_passed(triangle, point, axis) == 0
}

/// Whether the segment from `start` to `end` passes through the triangle.
pub fn is_crossed(triangle: &Triangle, start: Vec3A, end: Vec3A) -> bool {
    let [from, to] = [start, end].map(|point| triangle.area_vector().dot(point - triangle.vertices[0]));
    from * to < 0.0 && is_over(triangle, start, (end - start) * to.signum())
}

/// The thickness of ground that has been raised over a shape, in metres: more than any heights differ.
pub const ANY_DEPTH: f32 = 1e7;

/// The contact of a shape whose centre lies in the ground that is solid for `thickness` below a heightfield's triangle.
/// Raised ground lifts it straight up, as a steep slope's normal would squeeze it out sideways.
#[inline]
pub fn buried_contact(pair: &ShapePair, triangle: &Triangle, thickness: f32) -> Option<Patch> {
    let (center, corner) = (pair.frame.transform_point(pair.b.center()), triangle.vertices[0]);
    let area = triangle.area_vector();
    let depth = area.dot(corner - center);
    (depth > 0.0 && depth < thickness * area.y && is_over(triangle, center, Vec3A::Y)).then(|| {
        let normal = if thickness == ANY_DEPTH { Vec3A::Y } else { front(triangle) };
        let over_center = center + Vec3A::Y * (depth / area.y);
        Placed::new(pair).patch_on_plane(normal, normal.dot(pair.frame.translation - over_center))
    })
}

/// Collides the pair's second shape with `triangle`, which is solid for `thickness` below.
pub fn collide(pair: &ShapePair, triangle: &Triangle, thickness: f32, hint: Axis) -> Patch {
    if let Some(patch) = buried_contact(pair, triangle, thickness) {
        return patch;
    }
    if let Shape::Sphere { radius } = *pair.b {
        let center = pair.frame.translation;
        return outward(triangle, center, facing(triangle, center)).patch(radius, pair);
    }
    let placed = Placed::new(pair);
    placed.patch_within_reach(placed.separate_from(triangle, placed.face_axis(triangle), hint))
}

/// The direction and distance from a triangle to a point, given the unit `normal` of the side that is [`facing`] it.
#[inline]
pub fn outward(triangle: &Triangle, point: Vec3A, normal: Vec3A) -> Outward {
    if is_over(triangle, point, triangle.area_vector()) {
        return Outward { normal, distance: normal.dot(point - triangle.vertices[0]), on_face: true };
    }
    let nearer =
        |first: Vec3A, second: Vec3A| if second.length_squared() < first.length_squared() { second } else { first };
    let offset = |edge: usize| point - nearest_point(triangle.edge(edge), point);
    Outward::along(nearer(nearer(offset(0), offset(1)), offset(2)), normal)
}

/// The triangle's nearest point to `point`.
#[inline(never)]
pub fn nearest(triangle: &Triangle, point: Vec3A) -> Vec3A {
    let Outward { normal, distance, .. } = outward(triangle, point, front(triangle));
    point - normal * distance
}

impl Placed<'_> {
    /// Of the triangle's two normals, the one that better separates the second shape from its plane. The witness is
    /// that shape's lowest point.
    #[inline]
    pub(super) fn face_axis(&self, triangle: &Triangle) -> Separation {
        let along = |normal: Vec3A| {
            let witness = self.support_b(normal);
            let gap = normal.dot(witness + (self.pair.frame.translation - triangle.vertices[0])) - self.rounding;
            Separation { normal, gap, witness }
        };
        let likely = along(facing(triangle, self.center_b()));
        // Only a shape that is not symmetric about its centre can reach farther on the other side.
        if likely.gap < 0.0 && matches!(self.pair.b, Shape::Hull(_) | Shape::Cone { .. } | Shape::Cloud(_)) {
            let other = along(-likely.normal);
            return if other.gap > likely.gap { other } else { likely };
        }
        likely
    }

    /// The AABB of a triangle in the second shape's frame.
    #[inline]
    pub(super) fn bounds_of(&self, triangle: &Triangle) -> Aabb {
        let [a, b, c] = triangle.vertices.map(|vertex| self.inverse_axes * (vertex - self.pair.frame.translation));
        Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// A bit for each edge that a point of the second shape lies beyond.
    #[inline]
    pub(super) fn edges_passed(&self, triangle: &Triangle, point: Vec3A) -> u32 {
        edges_passed(triangle, point + self.pair.frame.translation, triangle.area_vector())
    }

    /// The nearest features, or the least overlap, given the [`face_axis`](Self::face_axis).
    pub(super) fn separate_from(&self, triangle: &Triangle, face: Separation, hint: Axis) -> Separation {
        let is_over = self.edges_passed(triangle, face.witness) == 0;
        if face.gap > self.pair.reach || is_over && face.gap > -self.pair.tolerance.slop() {
            return face;
        }
        if let Shape::Capsule { half_length, .. } = *self.pair.b
            && let Some(separation) = self.capsule_from(triangle, face, half_length)
        {
            return separation;
        }
        let mut start = hint;
        if hint.normal() == Vec3A::ZERO {
            start = Axis::new(face.normal, f32::INFINITY);
            // The face is a poor start for a shape that lies across its plane, and most such shapes are clear of the
            // triangle.
            if face.gap < -self.pair.tolerance.margin {
                let nearest = self.nearest(face.normal);
                // GJK's direction is unreliable only between cores that almost touch.
                if nearest.gap > self.pair.reach || nearest.gap + self.rounding > self.pair.tolerance.flush() {
                    return nearest;
                }
                start = Axis::new(nearest.normal, f32::INFINITY);
            }
        }
        let found = self.separate(start, ROUGH);
        if found.gap < face.gap && is_over { face } else { found }
    }

    /// The closed form for a capsule whose core is clear of the triangle.
    fn capsule_from(&self, triangle: &Triangle, face: Separation, half_length: f32) -> Option<Separation> {
        let (origin, precision) = (self.pair.frame.translation, self.pair.tolerance.precision());
        if face.gap + self.rounding > precision && self.edges_passed(triangle, face.witness) == 0 {
            return Some(face);
        }
        let core = [self.axes.y_axis * half_length, self.axes.y_axis * -half_length];
        let mut nearest = (Vec3A::INFINITY, Vec3A::ZERO);
        let mut keep_nearer = |offset: Vec3A, witness: Vec3A| {
            if offset.length_squared() < nearest.0.length_squared() {
                nearest = (offset, witness);
            }
        };
        for edge in 0..3 {
            let [start, end] = triangle.edge(edge);
            let [on_edge, witness] = nearest_points([start - origin, end - origin], core);
            keep_nearer(witness - on_edge, witness);
        }
        for end in core.into_iter().filter(|&end| self.edges_passed(triangle, end) == 0) {
            keep_nearer(face.normal * face.normal.dot(end + (origin - triangle.vertices[0])), end);
        }
        let (normal, distance) = nearest.0.normalize_and_length();
        let gap = distance - self.rounding;
        // A core that passes through the triangle has nearest points too, but their axis does not separate.
        (distance > precision && self.gap_along(normal) > gap - self.pair.tolerance.slop()).then_some(Separation {
            normal,
            gap,
            witness: nearest.1,
        })
    }
}
