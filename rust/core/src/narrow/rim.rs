//! The points at which the rims of two caps cross, as seen along a contact's normal.
//!
//! One coin rests on another at those points. The polygons that stand in for caps cross up to a twelfth of the radius
//! farther in, and somewhere else in each new manifold, so by themselves they would keep a heap of coins rocking.

use super::convex::{CLIP_ALIGNMENT, Candidates};
use super::feature::Feature;
use super::pair::Placed;
use crate::math::Vec3A;

/// How many fixed-point iterations refine a crossing. One is exact for parallel caps.
const ITERATIONS: usize = 3;

impl Placed<'_> {
    /// Adds the points at which the rims cross, if the features `a` and `b` are both caps.
    #[inline(always)]
    pub(super) fn add_rim_crossings(&self, a: &Feature, b: &Feature, normal: Vec3A, found: &mut Candidates) {
        if a.is_cap && b.is_cap && a.normal.dot(normal) > CLIP_ALIGNMENT {
            self.cross_rims(a, b, normal, found);
        }
    }

    /// On the first cap's plane, the second rim is the ellipse `c + u cos φ + v sin φ`. Its distance from the first
    /// centre is linear in the cosine and the sine, but for the ellipse's own radius, which each iteration takes from
    /// the last.
    fn cross_rims(&self, a: &Feature, b: &Feature, normal: Vec3A, found: &mut Candidates) {
        let ([center_a, radius_a, _], [center_b, spoke_u, spoke_v]) = (a.rim(), b.rim());
        let rise = a.normal / a.normal.dot(normal);
        let [c, u, v] = [center_b - center_a, spoke_u, spoke_v].map(|vector| vector - normal * rise.dot(vector));
        let (x, y, radius) = (c.dot(u), c.dot(v), radius_a.length());
        let squared = x * x + y * y;
        for side in [-1.0, 1.0] {
            let (mut cosine, mut sine) = (1.0, 0.0);
            for _ in 0..ITERATIONS {
                let along = 0.5 * (radius * radius - c.length_squared() - (u * cosine + v * sine).length_squared());
                let across = side * (squared - along * along).sqrt();
                (cosine, sine) = ((x * along - y * across) / squared, (y * along + x * across) / squared);
            }
            // This fails for rims that do not cross, whose angles are NaN.
            if ((c + u * cosine + v * sine).length() - radius).abs() < self.pair.tolerance.slop() {
                let point = center_b + spoke_u * cosine + spoke_v * sine;
                self.add_candidate(point, rise.dot(point - center_a), normal, found);
            }
        }
    }
}
