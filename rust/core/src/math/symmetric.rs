//! Symmetric 3 × 3 matrices, such as inertia tensors.

use std::ops::{Add, Mul};

use bytemuck::{Pod, Zeroable};
use glam::Vec3Swizzles;

use super::{LANES, Lanes, Mat3A, Quat, QuatLanes, Vec3A, Vec3Lanes};

/// A symmetric matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Symmetric {
    /// The xx, yy and zz entries.
    pub diagonal: Vec3A,
    /// The yz, zx and xy entries: each stands where its missing axis would.
    pub mixed: Vec3A,
}

impl Symmetric {
    /// The matrix that is `diagonal` along the axes of the frame `rotation`.
    #[inline]
    pub fn from_principal(diagonal: Vec3A, rotation: Quat) -> Self {
        let axes = Mat3A::from_quat(rotation);
        let part = |axis: Vec3A, value: f32| (axis * axis * value, axis.yzx() * axis.zxy() * value);
        let (x, y, z) = (part(axes.x_axis, diagonal.x), part(axes.y_axis, diagonal.y), part(axes.z_axis, diagonal.z));
        Self { diagonal: x.0 + y.0 + z.0, mixed: x.1 + y.1 + z.1 }
    }
}

impl Mul<Vec3A> for Symmetric {
    type Output = Vec3A;

    #[inline]
    fn mul(self, vector: Vec3A) -> Vec3A {
        self.diagonal * vector + self.mixed.zxy() * vector.yzx() + self.mixed.yzx() * vector.zxy()
    }
}

/// Four symmetric matrices, laid out as [`Symmetric`] is.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SymmetricLanes {
    /// The xx, yy and zz entries.
    pub diagonal: Vec3Lanes,
    /// The yz, zx and xy entries.
    pub mixed: Vec3Lanes,
}

impl SymmetricLanes {
    /// One matrix in each lane.
    #[inline(always)]
    pub fn from_rows([a, b, c, d]: [Symmetric; LANES]) -> Self {
        Self {
            diagonal: Vec3Lanes::from_rows([a.diagonal, b.diagonal, c.diagonal, d.diagonal]),
            mixed: Vec3Lanes::from_rows([a.mixed, b.mixed, c.mixed, d.mixed]),
        }
    }

    /// The matrices once their bodies have turned by `turn`.
    #[inline(always)]
    pub fn rotated(self, turn: QuatLanes) -> Self {
        let rows = turn.conjugate().axes();
        let (x, y, z) = (self * rows[0], self * rows[1], self * rows[2]);
        Self {
            diagonal: Vec3Lanes { x: x.dot(rows[0]), y: y.dot(rows[1]), z: z.dot(rows[2]) },
            mixed: Vec3Lanes { x: y.dot(rows[2]), y: z.dot(rows[0]), z: x.dot(rows[1]) },
        }
    }

    /// Which matrices are the same in every direction.
    #[inline(always)]
    pub fn is_isotropic(self) -> Lanes {
        let Self { diagonal, mixed } = self;
        diagonal.x.simd_eq(diagonal.y) & diagonal.x.simd_eq(diagonal.z) & mixed.dot(mixed).simd_eq(Lanes::ZERO)
    }

    /// An upper bound on the largest eigenvalue (Gershgorin's), exact for a diagonal matrix.
    #[inline(always)]
    pub fn largest_eigenvalue_bound(self) -> Lanes {
        let (yz, zx, xy) = (self.mixed.x.abs(), self.mixed.y.abs(), self.mixed.z.abs());
        (self.diagonal.x + xy + zx).fast_max(self.diagonal.y + xy + yz).fast_max(self.diagonal.z + zx + yz)
    }
}

impl Add for SymmetricLanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { diagonal: self.diagonal + other.diagonal, mixed: self.mixed + other.mixed }
    }
}

impl Mul<Vec3Lanes> for SymmetricLanes {
    type Output = Vec3Lanes;

    #[inline(always)]
    fn mul(self, vector: Vec3Lanes) -> Vec3Lanes {
        let Self { diagonal, mixed } = self;
        Vec3Lanes {
            x: diagonal.x * vector.x + mixed.z * vector.y + mixed.y * vector.z,
            y: mixed.z * vector.x + diagonal.y * vector.y + mixed.x * vector.z,
            z: mixed.y * vector.x + mixed.x * vector.y + diagonal.z * vector.z,
        }
    }
}
