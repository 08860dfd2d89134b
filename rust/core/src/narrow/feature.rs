//! The part of a convex shape that faces a direction: a point, a segment or a flat face.

use std::f32::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::Vec3Swizzles;

use crate::math::{Mat3A, Vec3A};
use crate::shape::{Hull, MAX_HULL_VERTICES, Shape};

/// A cap that is tilted by more than this, in radians, turns its polygon to put a corner at the lowest point of
/// the rim. A flatter one keeps it still, or the corners would wander with every tremor.
const CAP_TILT: f32 = 0.01;

/// Room for any face, and for what is left of one when another clips it.
pub type Polygon = ArrayVec<Vec3A, { 2 * MAX_HULL_VERTICES }>;

/// One point, the two ends of a segment, or the corners of a face, on a shape's core.
pub struct Feature {
    /// Counter-clockwise about the normal.
    pub points: Polygon,
    /// A face's outward normal, and zero for the others.
    pub normal: Vec3A,
    /// Which face of a hull it is.
    pub face: usize,
    /// On a hull: the farthest vertex, in the hull's frame.
    pub support: Vec3A,
}

impl Feature {
    #[inline(always)]
    pub fn new() -> Self {
        Self { points: Polygon::new(), normal: Vec3A::ZERO, face: 0, support: Vec3A::ZERO }
    }

    /// Becomes the feature of `shape` that holds its farthest point along the unit `direction`.
    #[inline]
    pub fn find(&mut self, shape: &Shape, direction: Vec3A) {
        self.points.clear();
        self.normal = Vec3A::ZERO;
        match *shape {
            Shape::Capsule { half_length, .. } => self.add([Vec3A::Y * half_length, Vec3A::Y * -half_length]),
            Shape::Box { half_extents } => self.box_face(half_extents, direction),
            Shape::Cylinder { radius, half_height } if direction.y.abs() > FRAC_1_SQRT_2 => {
                self.cap(radius, half_height.copysign(direction.y), direction);
            }
            Shape::Cylinder { radius, half_height } => {
                let side = radial(direction) * radius;
                self.add([side + Vec3A::Y * half_height, side - Vec3A::Y * half_height]);
            }
            Shape::Cone { radius, half_height } => {
                let outward = radial(direction);
                let side_normal = (outward * (2.0 * half_height) + Vec3A::Y * radius).normalize();
                if -direction.y > direction.dot(side_normal) {
                    self.cap(radius, -half_height, direction);
                } else {
                    self.add([Vec3A::Y * half_height, outward * radius - Vec3A::Y * half_height]);
                }
            }
            Shape::Hull(ref hull) => {
                self.support = hull.support(direction);
                self.hull_face(hull, hull.support_face(direction, self.support));
            }
            _ => self.add([Vec3A::ZERO]),
        }
    }

    /// Becomes one face of a hull.
    #[inline]
    pub fn hull_face(&mut self, hull: &Hull, face: usize) {
        (self.normal, self.face) = (hull.face_normal(face), face);
        self.points.clear();
        self.points.extend(hull.face_vertices(face).iter().map(|&vertex| hull.vertices()[usize::from(vertex)]));
    }

    /// Becomes a copy of another, without copying the room that is not in use.
    pub fn copy_from(&mut self, other: &Self) {
        self.normal = other.normal;
        self.points.clone_from(&other.points);
    }

    /// Adds points, unrolled.
    #[inline(always)]
    pub fn add<const COUNT: usize>(&mut self, points: [Vec3A; COUNT]) {
        for point in points {
            self.points.push(point);
        }
    }

    /// Turns the feature about its shape's origin.
    #[inline]
    pub fn rotate(&mut self, axes: &Mat3A) {
        self.normal = *axes * self.normal;
        self.points.iter_mut().for_each(|point| *point = *axes * *point);
    }

    #[inline]
    fn box_face(&mut self, half_extents: Vec3A, direction: Vec3A) {
        let axis = Vec3A::AXES[direction.abs().max_position()];
        self.normal = axis * Vec3A::ONE.copysign(direction);
        let (center, u, v) = (self.normal * half_extents, self.normal.zxy() * half_extents, axis.yzx() * half_extents);
        self.add([center + u + v, center - u + v, center - u - v, center + u - v]);
    }

    /// An octagon inscribed in the circle at `height`.
    fn cap(&mut self, radius: f32, height: f32, direction: Vec3A) {
        self.normal = Vec3A::Y * height.signum();
        let is_tilted = direction.xz().length_squared() > CAP_TILT * CAP_TILT;
        let u = if is_tilted { radial(direction) } else { Vec3A::X } * radius;
        let v = self.normal.cross(u);
        let (between, beyond) = ((u + v) * FRAC_1_SQRT_2, (v - u) * FRAC_1_SQRT_2);
        let center = Vec3A::Y * height;
        self.add([center + u, center + between, center + v, center + beyond]);
        self.add([center - u, center - between, center - v, center - beyond]);
    }
}

/// The unit vector away from the y axis and toward `direction`.
#[inline]
pub fn radial(direction: Vec3A) -> Vec3A {
    direction.with_y(0.0).normalize_or(Vec3A::X)
}
