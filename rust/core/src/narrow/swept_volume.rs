//! The space that a box or a hull may reach in a step, for culling the triangles of fine scenery.
//!
//! A point that is in front of one of the shape's faces at both ends of the step is in front of it throughout, but for
//! the curve of its path. This is the separating-axis test on the shape's own faces, four faces at a time.

use std::cell::Cell;

use super::pair::Placed;
use super::swept_pair::SweptPair;
use crate::math::{Aabb, Lanes, Mat3A, PlaneLanes, Vec3A, Vec3Lanes};
use crate::shape::{Shape, Triangle};

/// The planes of a polyhedron's faces along the scenery's axes, moved out by the margin.
#[derive(Clone, Default)]
pub struct SweptVolume {
    /// At the start of the step and at its end.
    planes: Vec<[PlaneLanes; 2]>,
    /// Where the planes' offsets are measured from.
    origin: Vec3A,
    /// The planes that last culled something. Triangles come in spatial order, so they are likely to cull the next.
    last: Cell<usize>,
}

impl SweptVolume {
    /// Becomes the volume of a pair's second shape. If that is not a polyhedron, it culls nothing.
    pub fn sweep(&mut self, pair: &SweptPair, start: &Placed) {
        self.planes.clear();
        self.last.set(0);
        let of_box;
        let faces = match pair.b {
            Shape::Hull(hull) => hull.plane_lanes(),
            &Shape::Box { half_extents } => {
                let normal = Vec3Lanes::from_rows([Vec3A::X, Vec3A::Y, Vec3A::Z, Vec3A::X]);
                let offset = normal.dot(Vec3Lanes::splat(half_extents));
                of_box = [PlaneLanes { normal, offset }, PlaneLanes { normal: -normal, offset }];
                &of_box
            }
            _ => return,
        };
        self.origin = start.pair.frame.translation;
        let end = pair.sweep.relative_at(1.0);
        let margin = Lanes::splat(start.pair.tolerance.margin + pair.sweep.sagitta());
        let frames = [(start.axes, Vec3A::ZERO), (Mat3A::from_quat(end.rotation), end.translation - self.origin)];
        self.planes.resize(faces.len(), Default::default());
        for (index, (axes, travel)) in frames.into_iter().enumerate() {
            let axes = [axes.x_axis, axes.y_axis, axes.z_axis].map(Vec3Lanes::splat);
            for (planes, face) in self.planes.iter_mut().zip(faces) {
                let normal = Vec3Lanes::combine(&axes, face.normal.to_array());
                planes[index] =
                    PlaneLanes { normal, offset: face.offset + margin + normal.dot(Vec3Lanes::splat(travel)) };
            }
        }
    }

    /// Whether it can cull anything.
    #[inline]
    pub fn exists(&self) -> bool {
        !self.planes.is_empty()
    }

    /// Whether the shape stays farther than the margin from a triangle.
    #[inline]
    pub fn misses_triangle(&self, triangle: &Triangle) -> bool {
        let [a, b, c] = triangle.vertices.map(|vertex| Vec3Lanes::splat(vertex - self.origin));
        self.misses(|normal| normal.dot(a).fast_min(normal.dot(b)).fast_min(normal.dot(c)))
    }

    /// Whether the shape stays farther than the margin from an AABB.
    #[inline]
    pub fn misses_aabb(&self, bounds: Aabb) -> bool {
        let (low, high) = (Vec3Lanes::splat(bounds.min - self.origin), Vec3Lanes::splat(bounds.max - self.origin));
        self.misses(|normal| {
            let (low, high) = (normal.scale(low), normal.scale(high));
            low.x.fast_min(high.x) + low.y.fast_min(high.y) + low.z.fast_min(high.z)
        })
    }

    /// Whether some face has a convex set in front of it, given how low that set comes along any normals.
    #[inline(always)]
    fn misses(&self, lowest: impl Fn(Vec3Lanes) -> Lanes) -> bool {
        let mut index = self.last.get();
        for _ in 0..self.planes.len() {
            let [start, end] = &self.planes[index];
            let is_in_front = lowest(start.normal).simd_gt(start.offset);
            if is_in_front.any() && (is_in_front & lowest(end.normal).simd_gt(end.offset)).any() {
                self.last.set(index);
                return true;
            }
            index = if index + 1 == self.planes.len() { 0 } else { index + 1 };
        }
        false
    }
}
