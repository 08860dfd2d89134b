//! Support features, for clipping: the point, segment or flat face of a convex shape that faces a direction.

use std::f32::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::Vec3Swizzles;

use crate::math::{Mat3A, Vec3A, clamp, min};
use crate::shape::{Hull, MAX_HULL_VERTICES, Shape};
use crate::tolerance::Tolerance;

/// A cap that is tilted by more than this, in radians, turns its polygon to put a corner at the lowest point of the
/// rim. A flatter cap keeps its polygon fixed, or the contact points would move with every slight tilt.
const CAP_TILT: f32 = 0.01;

/// A small cap in a contact counts as level up to this tilt, in radians, as long as its rim drops by less than
/// [`LEVEL_DROP`]. What the polygon then leaves out is well within the slop.
const SMALL_CAP_TILT: f32 = 0.035;

/// How far the rim of a small cap may drop while the cap counts as level, in metres.
const LEVEL_DROP: f32 = 0.003;

/// A tilted rim rests on a short tangent segment, which reaches this many times as far as the rim would roll in a step.
/// A single point would lag behind the rim as it rocked, and keep it rocking for ever.
const ROLL_MARGIN: f32 = 2.0;

/// The greatest half length of that segment, as a share of the radius: half the side of an octagon around the circle.
const MAX_ROLL_SHARE: f32 = 0.4;

/// Two shapes are in line if one is off the other's axis by less than this share of its radius.
const OFF_CENTER: f32 = 0.25;

/// Room for any face, and for what is left of one when another clips it.
pub type Polygon = ArrayVec<Vec3A, { 2 * MAX_HULL_VERTICES }>;

/// What a cap needs to know of its contact, along its own shape's axes.
#[derive(Clone, Copy)]
pub struct CapContact {
    /// From the shape to the other one.
    pub offset: Vec3A,
    /// How the contact's normal will change in this step.
    pub drift: Vec3A,
}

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
    /// How far the shapes may move before a rim has rolled off this feature, in metres.
    pub slack: f32,
    /// Whether it stands in for the cap of a cylinder or a cone.
    pub is_cap: bool,
}

impl Feature {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            points: Polygon::new(),
            normal: Vec3A::ZERO,
            face: 0,
            support: Vec3A::ZERO,
            slack: f32::INFINITY,
            is_cap: false,
        }
    }

    /// Becomes the feature of `shape` that holds its farthest point along the unit `direction`. The `contact` is
    /// for a contact, and is only asked for if that is a cap.
    #[inline]
    pub fn find(&mut self, shape: &Shape, direction: Vec3A, contact: impl Fn() -> Option<CapContact>) {
        self.points.clear();
        self.normal = Vec3A::ZERO;
        match *shape {
            Shape::Capsule { half_length, .. } => self.add([Vec3A::Y * half_length, Vec3A::Y * -half_length]),
            Shape::Box { half_extents } => self.box_face(half_extents, direction),
            Shape::Cylinder { radius, half_height } if direction.y.abs() > FRAC_1_SQRT_2 => {
                self.cap(radius, half_height.copysign(direction.y), direction, contact());
            }
            Shape::Cylinder { radius, half_height } => {
                let side = radial(direction) * radius;
                self.add([side + Vec3A::Y * half_height, side - Vec3A::Y * half_height]);
            }
            Shape::Cone { radius, half_height } => {
                let outward = radial(direction);
                let side_normal = (outward * (2.0 * half_height) + Vec3A::Y * radius).normalize();
                if -direction.y > direction.dot(side_normal) {
                    self.cap(radius, -half_height, direction, contact());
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

    /// The centre of a cap, and two of its radii that are square to each other.
    pub fn rim(&self) -> [Vec3A; 3] {
        let [left, back, right] = [6, 4, 2].map(|place| self.points[self.points.len() - place]);
        let center = left.midpoint(right);
        [center, center - back, left - center]
    }

    #[inline]
    fn box_face(&mut self, half_extents: Vec3A, direction: Vec3A) {
        let axis = Vec3A::AXES[direction.abs().max_position()];
        self.normal = axis * Vec3A::ONE.copysign(direction);
        let (center, u, v) = (self.normal * half_extents, self.normal.zxy() * half_extents, axis.yzx() * half_extents);
        self.add([center + u + v, center - u + v, center - u - v, center + u - v]);
    }

    /// Becomes an octagon inscribed in the circle at `height`. A level octagon has a corner toward the other shape,
    /// which may overhang there. A tilted octagon has its lowest corner stretched along the tangent, as far as the rim
    /// may roll in the step.
    fn cap(&mut self, radius: f32, height: f32, direction: Vec3A, contact: Option<CapContact>) {
        (self.normal, self.is_cap) = (Vec3A::Y * height.signum(), true);
        let tilt = direction.xz().length();
        let is_tilted = tilt > contact.map_or(CAP_TILT, |_| clamp(LEVEL_DROP / radius, CAP_TILT, SMALL_CAP_TILT));
        let aside = contact.map(|contact| contact.offset).filter(|offset| offset.xz().length() > OFF_CENTER * radius);
        let u = radial(if is_tilted { direction } else { aside.unwrap_or(Vec3A::X) }) * radius;
        let v = self.normal.cross(u);
        let (between, beyond) = ((u + v) * FRAC_1_SQRT_2, (v - u) * FRAC_1_SQRT_2);
        let center = Vec3A::Y * height;
        if is_tilted && let Some(CapContact { drift, .. }) = contact {
            let (drop, roll) = (radius * tilt, drift.dot(v).abs() + Tolerance::MIN_MARGIN);
            let roll_share = min(ROLL_MARGIN * roll / drop, MAX_ROLL_SHARE);
            self.add([center + u - v * roll_share, center + u + v * roll_share]);
            self.slack = roll_share * drop;
        } else {
            self.add([center + u]);
        }
        self.add([center + between, center + v, center + beyond]);
        self.add([center - u, center - between, center - v, center - beyond]);
    }
}

/// The unit vector away from the y axis and toward `direction`.
#[inline]
pub fn radial(direction: Vec3A) -> Vec3A {
    direction.with_y(0.0).normalize_or(Vec3A::X)
}
