//! The result of colliding two convex pieces.

use arrayvec::ArrayVec;

use crate::math::{Vec3A, Vec4, max, min};
use crate::tolerance::Tolerance;

/// A point on the second shape's surface, and its gap along the normal.
#[derive(Clone, Copy, Debug)]
pub struct PatchPoint(Vec4);

impl PatchPoint {
    /// A point at `position` with the given gap, negative for overlap.
    #[inline]
    pub fn new(position: Vec3A, separation: f32) -> Self {
        Self(position.extend(separation))
    }

    /// From the second shape's origin to the point.
    #[inline]
    pub fn position(self) -> Vec3A {
        Vec3A::from_vec4(self.0)
    }

    /// The gap, negative for overlap.
    #[inline]
    pub fn separation(self) -> f32 {
        self.0.w
    }
}

/// A direction from one piece toward another, and their gap along it. The default is no axis at all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Axis(Vec4);

impl Axis {
    /// The axis along a unit `normal`.
    #[inline]
    pub fn new(normal: Vec3A, gap: f32) -> Self {
        Self(normal.extend(gap))
    }

    /// The direction, or zero.
    #[inline]
    pub fn normal(self) -> Vec3A {
        Vec3A::from_vec4(self.0)
    }

    /// The gap, negative for overlap.
    #[inline]
    pub fn gap(self) -> f32 {
        self.0.w
    }
}

/// Where two pieces touch or nearly do, along the first one's axes.
#[derive(Clone, Debug)]
pub struct Patch {
    /// From the first piece toward the second.
    pub normal: Vec3A,
    /// The gap between them along the normal. Their distance is at least this.
    pub gap: f32,
    /// Whether the normal is that of a face of the first piece.
    pub on_face: bool,
    /// The points that are within reach.
    pub points: ArrayVec<PatchPoint, 4>,
}

impl Patch {
    /// A patch with no points yet.
    #[inline]
    pub fn apart(normal: Vec3A, gap: f32) -> Self {
        Self { normal, gap, on_face: false, points: ArrayVec::new() }
    }

    /// Where the next search for the same pair should start.
    #[inline]
    pub fn axis(&self) -> Axis {
        Axis::new(self.normal, self.gap)
    }

    /// The smallest separation among the points.
    #[inline]
    pub fn deepest(&self) -> f32 {
        deepest(&self.points)
    }

    /// Takes the four of `candidates` that hold the most weight: a deep one, and those that span the most area with it.
    pub fn select(&mut self, candidates: &[PatchPoint], tolerance: Tolerance) {
        self.points.clear();
        if candidates.len() <= self.points.capacity() {
            candidates.iter().for_each(|&point| self.points.push(point));
            return;
        }
        let (normal, lowest) = (self.normal, deepest(candidates));
        // Among points that are level, a fixed direction decides, so that the choice does not flicker.
        let level = lowest + 0.5 * tolerance.slop();
        let (first, _) = best(candidates, |point| {
            if point.separation() <= level { point.position().dot(Vec3A::new(0.6, 0.7, 0.4)) } else { f32::MIN }
        });
        // A point that bears load is worth more than a wider one that is still in the air.
        let fade = 0.25 * tolerance.margin;
        let worth = |point: PatchPoint| fade / (fade + point.separation() - lowest);
        let a = first.position();
        let (second, _) = best(candidates, |point| point.position().distance_squared(a) * worth(point));
        let b = second.position();
        let (left, least_area) = (normal.cross(b - a), tolerance.slop() * a.distance(b));
        let (third, area) = best(candidates, |point| left.dot(point.position() - a).abs() * worth(point));
        self.points.extend([first, second]);
        if area <= least_area {
            return;
        }
        self.points.push(third);
        let c = third.position();
        let up = normal * left.dot(c - a).signum();
        let outward = [(b - a).cross(up), (c - b).cross(up), (a - c).cross(up)];
        let (fourth, area) = best(candidates, |point| {
            let p = point.position();
            max(outward[0].dot(p - a), max(outward[1].dot(p - b), outward[2].dot(p - c))) * worth(point)
        });
        if area > least_area {
            self.points.push(fourth);
        }
    }
}

/// The smallest separation among `points`, or infinity if there are none.
#[inline]
pub fn deepest(points: &[PatchPoint]) -> f32 {
    points.iter().fold(f32::INFINITY, |least, point| min(least, point.separation()))
}

#[inline]
fn best(points: &[PatchPoint], score: impl Fn(PatchPoint) -> f32) -> (PatchPoint, f32) {
    points.iter().fold((points[0], f32::NEG_INFINITY), |best, &point| {
        let score = score(point);
        if score > best.1 { (point, score) } else { best }
    })
}
