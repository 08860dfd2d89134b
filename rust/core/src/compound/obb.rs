//! Oriented bounding boxes (OBBs), and the separating axis test between two that move (Gottschalk, Lin and Manocha,
//! "OBBTree", 1996).

use glam::Vec3Swizzles;

use crate::collider::Collider;
use crate::math::{Aabb, Isometry, Mat3A, Vec3A};

/// Two edges give no axis when the squared sine of their angle is below this.
const PARALLEL_EDGES: f32 = 1e-3;

/// A box that may be turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obb {
    pub axes: Mat3A,
    pub center: Vec3A,
    pub half_extents: Vec3A,
}

impl Obb {
    /// The box that has these `bounds` in a `frame`.
    #[inline(never)]
    pub fn new(frame: Isometry, bounds: Aabb) -> Self {
        let axes = Mat3A::from_quat(frame.rotation);
        Self { axes, center: axes * bounds.center() + frame.translation, half_extents: bounds.half_extents() }
    }

    /// The box around a collider, in its body's frame.
    pub fn of(collider: &Collider) -> Self {
        let (frame, bounds) = collider.oriented_bounds();
        Self::new(frame, bounds)
    }

    /// The same box, turned to `axes` and moved to `origin`.
    #[inline]
    pub fn transformed(&self, axes: &Mat3A, origin: Vec3A) -> Self {
        Self { axes: *axes * self.axes, center: *axes * self.center + origin, ..*self }
    }

    #[inline]
    pub fn aabb(&self) -> Aabb {
        Aabb::around(self.center, self.axes.abs() * self.half_extents)
    }

    /// A hash of the box, and of whatever `hash` is a hash of.
    pub fn mixed_into(&self, hash: u32) -> u32 {
        let sum = (self.center + self.half_extents).dot(Vec3A::new(1.0, 0.7, 0.3));
        (hash.rotate_left(5) ^ sum.to_bits()).wrapping_mul(0x9e37_79b9)
    }

    /// A lower bound on the gap to a `mover` throughout its `translation`, negative for overlap. The search ends once
    /// that is over `limit`.
    #[inline(never)]
    pub fn gap_to(&self, mover: &Self, translation: Vec3A, limit: f32) -> f32 {
        let (a, b, inverse) = (self.half_extents, mover.half_extents, self.axes.transpose());
        let (axes, half_path) = (inverse * mover.axes, inverse * (0.5 * translation));
        let (abs_axes, offset) = (axes.abs(), inverse * (mover.center - self.center) + half_path);
        let inverse = axes.transpose();
        let along_a = offset.abs() - half_path.abs() - a - abs_axes * b;
        let along_b = (inverse * offset).abs() - (inverse * half_path).abs() - b - inverse.abs() * a;
        let mut gaps = along_a.max(along_b);
        if gaps.max_element() <= limit {
            for (own, next, last) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
                // Lane i is for the axis across this box's edge i and one edge of the mover.
                let (edge, spans) = (axes.col(own), abs_axes.col(own));
                let radii = a.yzx() * spans.zxy()
                    + a.zxy() * spans.yzx()
                    + abs_axes.col(last) * b[next]
                    + abs_axes.col(next) * b[last];
                let sine_squared = spans.yzx() * spans.yzx() + spans.zxy() * spans.zxy();
                let across = (edge.cross(offset).abs() - edge.cross(half_path).abs() - radii) / sine_squared.sqrt();
                gaps = gaps.max(Vec3A::select(sine_squared.cmpgt(Vec3A::splat(PARALLEL_EDGES)), across, gaps));
            }
        }
        gaps.max_element()
    }
}
