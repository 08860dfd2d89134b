//! Contact patches: the normal and points that colliding two convex pieces gives, before they become manifolds.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use crate::body::Displacement;
use crate::math::{Vec3A, Vec4, min};
use crate::tolerance::{LANDED_GAP, Tolerance};

/// The most points that a patch has: enough for two manifolds.
pub const MAX_PATCH_POINTS: usize = 8;

/// A point on the second shape's surface, and its gap along the normal.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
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
    /// How far the pieces may move against each other before a point that was left out could sink in, in metres.
    pub slack: f32,
    /// The points that are within reach. There are more than four only between surfaces that are not flat.
    pub points: ArrayVec<PatchPoint, MAX_PATCH_POINTS>,
}

impl Patch {
    /// A patch with no points yet.
    #[inline]
    pub fn apart(normal: Vec3A, gap: f32) -> Self {
        Self { normal, gap, on_face: false, slack: f32::INFINITY, points: ArrayVec::new() }
    }

    /// Where the next search for the same pair should start.
    #[inline]
    pub fn axis(&self) -> Axis {
        Axis::new(self.normal, self.gap)
    }

    /// Whether the solver would stop `motion` at this contact. Off a face the threshold is lower, because the solver
    /// stops a point that has almost landed, even if that point is only passing by.
    #[inline]
    pub fn is_crossed_by(&self, motion: Displacement, tolerance: Tolerance) -> bool {
        let least_gap = if self.on_face { -tolerance.slop() } else { LANDED_GAP + tolerance.flush() };
        self.points.iter().any(|point| {
            let opening = self.normal.dot(motion.at(point.position()));
            opening < -tolerance.flush() && point.separation() + opening < least_gap
        })
    }

    /// The mean of its points.
    pub fn middle(&self) -> PatchPoint {
        PatchPoint(self.points.iter().map(|point| point.0).sum::<Vec4>() / self.points.len() as f32)
    }

    /// The smallest separation among the points.
    #[inline]
    pub fn deepest(&self) -> f32 {
        deepest(&self.points)
    }
}

/// The smallest separation among `points`, or infinity if there are none.
#[inline]
pub fn deepest(points: &[PatchPoint]) -> f32 {
    points.iter().fold(f32::INFINITY, |least, point| min(least, point.separation()))
}
