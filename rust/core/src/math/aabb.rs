//! Axis-aligned bounding boxes (AABBs).

use super::{DVec3, Isometry, Mat3A, Vec3A};

/// A bound on the relative error of narrowing a position to 32 bits and then adding an offset to it.
const NARROWING_ERROR: f32 = 2.0 * f32::EPSILON;

/// An axis-aligned bounding box, which includes its faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3A,
    /// The highest corner.
    pub max: Vec3A,
}

impl Aabb {
    /// Contains nothing, and leaves any AABB unchanged in a union.
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    /// The AABB that reaches `half_extents` each way from `center`.
    #[inline]
    pub fn around(center: Vec3A, half_extents: Vec3A) -> Self {
        Self { min: center - half_extents, max: center + half_extents }
    }

    /// The smallest AABB that holds all of `points`.
    #[inline]
    pub fn of_points(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The middle of the AABB.
    #[inline]
    pub fn center(self) -> Vec3A {
        0.5 * (self.min + self.max)
    }

    /// Half the length of each edge.
    #[inline]
    pub fn half_extents(self) -> Vec3A {
        0.5 * (self.max - self.min)
    }

    /// The smallest AABB that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The part of it that is in `other`, which is inside out if there is none.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The AABB with every face moved out by `margin`.
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// All that the AABB covers as it slides by `translation`.
    #[inline]
    pub fn swept(self, translation: Vec3A) -> Self {
        Self { min: self.min + translation.min(Vec3A::ZERO), max: self.max + translation.max(Vec3A::ZERO) }
    }

    /// Whether the two share any point.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// The distance between the nearest points of the two.
    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        (self.min - other.max).max(other.min - self.max).max(Vec3A::ZERO).length()
    }

    /// Whether all of `other` lies in this AABB.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// The AABB around this one once it is turned and moved.
    #[inline]
    pub fn transformed(self, frame: Isometry) -> Self {
        let spread = Mat3A::from_quat(frame.rotation).abs();
        Self::around(frame.transform_point(self.center()), spread * self.half_extents())
    }

    /// The AABB moved to a world position, rounded outward so that narrowing to 32 bits loses nothing.
    #[inline]
    pub fn placed_at(self, origin: DVec3) -> Self {
        let origin = origin.as_vec3a();
        let rounding = origin.abs() * NARROWING_ERROR;
        Self { min: origin + (self.min - rounding), max: origin + (self.max + rounding) }
    }
}
