//! Penetration depth by EPA, the expanding polytope algorithm (van den Bergen, "Proximity Queries and Penetration Depth
//! Computation on 3D Game Objects", 2001).
//!
//! A polytope inside the Minkowski difference is grown at its face nearest the origin. That face's distance bounds the
//! overlap from below, and every axis tried bounds it from above, so the least overlap is found wherever it lies. The
//! origin need not be inside the polytope: shapes that are apart get an axis that separates them.

use arrayvec::ArrayVec;

use super::pair::Placed;
use crate::math::{Vec3A, max};

/// The most vertices that the polytope grows to. Only round shapes that are nearly concentric use them up.
const MAX_VERTICES: usize = 64;

/// The search ends when the bounds agree to this share of the overlap.
const ACCURACY: f32 = 0.02;

/// The search also ends when the bounds agree to this share of the slop, as a shallow overlap needs no more.
const DEPTH_PRECISION: f32 = 0.25;

#[derive(Clone, Copy)]
struct PolytopeFace {
    normal: Vec3A,
    /// The distance from the origin, which is negative if the origin is outside the face.
    distance: f32,
    /// Counter-clockwise from outside.
    corners: [u8; 3],
}

#[derive(Default)]
struct Polytope {
    vertices: ArrayVec<Vec3A, MAX_VERTICES>,
    faces: ArrayVec<PolytopeFace, { 2 * MAX_VERTICES }>,
}

impl Polytope {
    fn add_face(&mut self, corners: [u8; 3]) {
        let [a, b, c] = corners.map(|corner| self.vertices[usize::from(corner)]);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let distance = if normal == Vec3A::ZERO { f32::INFINITY } else { normal.dot(a) };
        // Rounding can tangle the horizon. That only spoils the bound, as every axis is measured on the true shapes.
        _ = self.faces.try_push(PolytopeFace { normal, distance, corners });
    }

    /// Replaces the faces that `point` sees with a cone from their horizon.
    fn expand(&mut self, point: Vec3A) {
        let mut horizon = ArrayVec::<[u8; 2], { 6 * MAX_VERTICES }>::new();
        self.faces.retain(|&mut PolytopeFace { normal, distance, corners: [a, b, c] }| {
            let is_visible = normal.dot(point) > distance;
            for [start, end] in [[a, b], [b, c], [c, a]].into_iter().filter(|_| is_visible) {
                match horizon.iter().position(|&edge| edge == [end, start]) {
                    Some(shared) => _ = horizon.swap_remove(shared),
                    None => horizon.push([start, end]),
                }
            }
            !is_visible
        });
        self.vertices.push(point);
        for [start, end] in horizon {
            self.add_face([start, end, self.vertices.len() as u8 - 1]);
        }
    }
}

impl Placed<'_> {
    /// Roughly the axis along which the cores overlap least, given one unit axis to start from.
    #[inline(never)]
    pub(super) fn least_overlap_axis(&self, start: Vec3A) -> Vec3A {
        let mut best = (start, f32::INFINITY);
        let mut support = |axis: Vec3A| {
            let point = self.support_a(axis) - self.support_b(axis);
            if axis.dot(point) < best.1 {
                best = (axis, axis.dot(point));
            }
            (point, best)
        };
        // Of an axis and its opposite, the one that reaches farther from `from` gives the less degenerate tetrahedron.
        let mut farther = |axis: Vec3A, from: Vec3A| {
            let (ahead, behind) = (support(axis).0, support(-axis).0);
            if axis.dot(ahead - from) > axis.dot(from - behind) { ahead } else { behind }
        };
        let a = farther(start, Vec3A::ZERO);
        let b = farther(start, a);
        let c = farther((b - a).normalize_or(start).any_orthonormal_vector(), a);
        let d = farther((b - a).cross(c - a).normalize_or(start), a);
        let mut polytope = Polytope::default();
        polytope.vertices.extend(if (b - a).cross(c - a).dot(d - a) < 0.0 { [a, b, c, d] } else { [b, a, c, d] });
        [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]].into_iter().for_each(|corners| polytope.add_face(corners));
        loop {
            let nearest = polytope.faces.iter().filter(|face| face.distance.is_finite());
            let Some(&face) = nearest.min_by(|a, b| a.distance.total_cmp(&b.distance)) else {
                return support(start).1.0;
            };
            let (point, (axis, overlap)) = support(face.normal);
            let is_found =
                overlap - face.distance <= max(ACCURACY * overlap, DEPTH_PRECISION * self.pair.tolerance.slop());
            if is_found || overlap < 0.0 || polytope.vertices.is_full() {
                return axis;
            }
            polytope.expand(point);
        }
    }
}
