//! Rigid frames: a [`Pose`] in the world, and an [`Isometry`] between two frames that are near each other.

use std::ops::Mul;

use super::{DVec3, Quat, Vec3A};

/// A rotation followed by a translation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Isometry {
    /// A unit quaternion.
    pub rotation: Quat,
    /// Where the inner frame's origin lies in the outer one.
    pub translation: Vec3A,
}

impl Isometry {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, translation: Vec3A::ZERO };

    /// Takes a point from the inner frame to the outer one.
    #[inline]
    pub fn transform_point(self, point: Vec3A) -> Vec3A {
        self.rotation * point + self.translation
    }

    /// Takes a point from the outer frame to the inner one.
    #[inline]
    pub fn inverse_transform_point(self, point: Vec3A) -> Vec3A {
        self.rotation.conjugate() * (point - self.translation)
    }

    /// The outer frame as the inner one sees it.
    #[inline]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { rotation, translation: rotation * -self.translation }
    }

    /// `other` as this frame sees it, when both are given in one outer frame.
    #[inline]
    pub fn to_local(self, other: Self) -> Self {
        let inverse = self.rotation.conjugate();
        Self { rotation: inverse * other.rotation, translation: inverse * (other.translation - self.translation) }
    }
}

impl Mul for Isometry {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self { rotation: self.rotation * inner.rotation, translation: self.transform_point(inner.translation) }
    }
}

/// A frame in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The frame's origin.
    pub position: DVec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// The world's own frame.
    pub const IDENTITY: Self = Self { position: DVec3::ZERO, rotation: Quat::IDENTITY };

    /// Takes a point from this frame to the world.
    #[inline]
    pub fn transform_point(self, point: Vec3A) -> DVec3 {
        self.position + (self.rotation * point).as_dvec3()
    }

    /// This frame, measured from `origin` along the world's axes.
    #[inline]
    pub fn relative_to(self, origin: DVec3) -> Isometry {
        Isometry { rotation: self.rotation, translation: (self.position - origin).as_vec3a() }
    }
}

impl Mul<Isometry> for Pose {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Isometry) -> Self {
        Self { position: self.transform_point(inner.translation), rotation: self.rotation * inner.rotation }
    }
}
