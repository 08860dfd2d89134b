//! Rounded clouds of points, which need no cooking.

use crate::math::{Aabb, Isometry, Vec3A, max};

/// All within a radius of the convex hull of some points. They may lie in a plane, on a line, or at one place.
#[derive(Clone, Debug)]
pub struct Cloud {
    points: Vec<Vec3A>,
    pub(super) radius: f32,
    pub(super) outer_radius: f32,
}

impl Cloud {
    /// Takes at least one point. The origin must lie in their hull.
    pub fn new(points: Vec<Vec3A>, radius: f32) -> Self {
        let outer_radius = points.iter().map(|point| point.length()).fold(0.0, max) + radius;
        Self { points, radius, outer_radius }
    }

    /// Out of line, so that the simulation's support queries stay small.
    #[inline(never)]
    pub(super) fn support(&self, direction: Vec3A) -> Vec3A {
        let mut farthest = (Vec3A::ZERO, f32::NEG_INFINITY);
        for &point in &self.points {
            if direction.dot(point) > farthest.1 {
                farthest = (point, direction.dot(point));
            }
        }
        farthest.0
    }

    #[inline(never)]
    pub(super) fn bounds(&self, frame: Isometry) -> Aabb {
        Aabb::of_points(self.points.iter().map(|&point| frame.transform_point(point))).grown(self.radius)
    }
}
