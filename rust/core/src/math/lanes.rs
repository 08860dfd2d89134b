//! Four numbers, vectors or rotations at once, one in each SIMD lane.
//!
//! Use `fast_min` and `fast_max` on [`Lanes`]: the plain ones take eight x86 instructions in V8.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable, cast};
use wide::u32x4;

use super::{Quat, Vec3A, Vec4};

/// Four 32-bit numbers. A comparison gives a mask of the same type.
pub type Lanes = wide::f32x4;

/// How many lanes there are.
pub const LANES: usize = 4;

/// Turns four 16-byte rows into four columns.
#[inline(always)]
pub fn transpose<Row: Pod>(rows: [Row; LANES]) -> [Lanes; 4] {
    Lanes::transpose(cast(rows))
}

/// The index and value of the highest score among all lanes of all `scores`. The index is 0 if all are NaN.
#[inline(always)]
pub fn highest_lane(scores: impl Iterator<Item = Lanes>) -> (usize, f32) {
    let (mut best, mut best_indices) = (Lanes::NEG_INFINITY, Lanes::ZERO);
    let mut indices = u32x4::from_array([0, 1, 2, 3]);
    for score in scores {
        let is_better = score.simd_gt(best);
        best_indices = is_better.select(cast(indices), best_indices);
        best = best.fast_max(score);
        indices += u32x4::splat(LANES as u32);
    }
    let top = cast::<_, Vec4>(best).max_element();
    let lane = best.simd_eq(Lanes::splat(top)).to_bitmask().trailing_zeros() as usize % LANES;
    (cast::<_, [u32; LANES]>(best_indices)[lane] as usize, top)
}

/// Four vectors.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs, reason = "components need no explanation")]
pub struct Vec3Lanes {
    pub x: Lanes,
    pub y: Lanes,
    pub z: Lanes,
}

impl Vec3Lanes {
    /// Zero in every lane.
    pub const ZERO: Self = Self { x: Lanes::ZERO, y: Lanes::ZERO, z: Lanes::ZERO };

    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(vector: Vec3A) -> Self {
        Self { x: Lanes::splat(vector.x), y: Lanes::splat(vector.y), z: Lanes::splat(vector.z) }
    }

    /// One vector in each lane.
    #[inline(always)]
    pub fn from_rows(rows: [Vec3A; LANES]) -> Self {
        let [x, y, z, _] = transpose(rows);
        Self { x, y, z }
    }

    /// Each lane's vector.
    #[inline(always)]
    pub fn to_rows(self) -> [Vec3A; LANES] {
        cast(Lanes::transpose([self.x, self.y, self.z, self.z]))
    }

    /// Puts a vector in one lane.
    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, vector: Vec3A) {
        (self.x.as_mut_array()[lane], self.y.as_mut_array()[lane], self.z.as_mut_array()[lane]) = vector.into();
    }

    /// From the x, y and z components.
    #[inline(always)]
    pub fn from_array([x, y, z]: [Lanes; 3]) -> Self {
        Self { x, y, z }
    }

    /// The x, y and z components.
    #[inline(always)]
    pub fn to_array(self) -> [Lanes; 3] {
        [self.x, self.y, self.z]
    }

    /// The dot products with three axes.
    #[inline(always)]
    pub fn along(self, axes: &[Self; 3]) -> [Lanes; 3] {
        [self.dot(axes[0]), self.dot(axes[1]), self.dot(axes[2])]
    }

    /// The sum of three axes, each times its factor.
    #[inline(always)]
    pub fn combine(axes: &[Self; 3], factors: [Lanes; 3]) -> Self {
        axes[0] * factors[0] + axes[1] * factors[1] + axes[2] * factors[2]
    }

    /// The dot products.
    #[inline(always)]
    pub fn dot(self, other: Self) -> Lanes {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross products.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// The products, component by component.
    #[inline(always)]
    pub fn scale(self, factors: Self) -> Self {
        Self { x: self.x * factors.x, y: self.y * factors.y, z: self.z * factors.z }
    }

    /// The lengths.
    #[inline(always)]
    pub fn length(self) -> Lanes {
        self.dot(self).sqrt()
    }

    /// Each vector, shortened if it is longer than `limit`.
    #[inline(always)]
    pub fn clamp_length(self, limit: Lanes) -> Self {
        let length = self.length();
        // A limit of zero must also stop a vector whose square underflows.
        self * length.simd_lt(limit).select(Lanes::ONE, limit / length.fast_max(Lanes::splat(f32::MIN_POSITIVE)))
    }

    /// `chosen` in the lanes where `mask` is set, and `otherwise` in the rest.
    #[inline(always)]
    pub fn select(mask: Lanes, chosen: Self, otherwise: Self) -> Self {
        Self {
            x: mask.select(chosen.x, otherwise.x),
            y: mask.select(chosen.y, otherwise.y),
            z: mask.select(chosen.z, otherwise.z),
        }
    }
}

impl Add for Vec3Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Sub for Vec3Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Neg for Vec3Lanes {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

impl Mul<Lanes> for Vec3Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Lanes) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

impl AddAssign for Vec3Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec3Lanes {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// Four planes.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlaneLanes {
    /// Their unit normals.
    pub normal: Vec3Lanes,
    /// The dot product of each normal with any point on its plane.
    pub offset: Lanes,
}

/// Four quaternions.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct QuatLanes {
    /// The x, y and z components.
    pub vector: Vec3Lanes,
    /// The w component.
    pub scalar: Lanes,
}

impl QuatLanes {
    /// One quaternion in each lane.
    #[inline(always)]
    pub fn from_rows(rows: [Quat; LANES]) -> Self {
        cast(transpose(rows))
    }

    /// Each lane's quaternion.
    #[inline(always)]
    pub fn to_rows(self) -> [Quat; LANES] {
        cast(Lanes::transpose(cast(self)))
    }

    /// The turns about each vector by its length in radians, to within 0.05% up to a quarter turn.
    #[inline(always)]
    pub fn from_rotation_vector(turn: Vec3Lanes) -> Self {
        // A Padé approximant of tan(θ/2)/θ, as a ratio of the two parts of the quaternion.
        let squared = turn.dot(turn);
        Self { vector: turn * (0.5 - squared * (1.0 / 120.0)), scalar: 1.0 - squared * 0.1 }.normalize()
    }

    /// The same rotations, with unit length.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        let scale = 1.0 / (self.vector.dot(self.vector) + self.scalar * self.scalar).sqrt();
        Self { vector: self.vector * scale, scalar: self.scalar * scale }
    }

    /// The opposite rotations.
    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self { vector: -self.vector, scalar: self.scalar }
    }

    /// Turns each vector by its lane's rotation.
    #[inline(always)]
    pub fn rotate(self, point: Vec3Lanes) -> Vec3Lanes {
        let twice = self.vector.cross(point + point);
        point + twice * self.scalar + self.vector.cross(twice)
    }

    /// Where each rotation takes the x, y and z axes.
    #[inline(always)]
    pub fn axes(self) -> [Vec3Lanes; 3] {
        let Vec3Lanes { x, y, z } = self.vector;
        let twice = self.vector + self.vector;
        let (square, skew) = (self.vector.scale(twice), twice * self.scalar);
        let (xy, xz, yz) = (x * twice.y, z * twice.x, y * twice.z);
        [
            Vec3Lanes { x: 1.0 - square.y - square.z, y: xy + skew.z, z: xz - skew.y },
            Vec3Lanes { x: xy - skew.z, y: 1.0 - square.x - square.z, z: yz + skew.x },
            Vec3Lanes { x: xz + skew.y, y: yz - skew.x, z: 1.0 - square.x - square.y },
        ]
    }
}

impl Mul for QuatLanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            vector: other.vector * self.scalar + self.vector * other.scalar + self.vector.cross(other.vector),
            scalar: self.scalar * other.scalar - self.vector.dot(other.vector),
        }
    }
}
