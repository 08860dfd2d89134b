//! Dense 6 × 6 blocks, one for each pair of bodies, in 64 bits.

use std::ops::{Add, Index, Mul};

use bytemuck::{Pod, Zeroable, cast, cast_ref};
use wide::f64x2;

use crate::math::Vec3A;

/// A linear part and then an angular one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vector([f64x2; 3]);

/// Row by row.
pub type MatrixBlock = [Vector; 6];

impl Vector {
    pub const ZERO: Self = Self([f64x2::ZERO; 3]);

    #[inline(always)]
    pub const fn from_array([a, b, c, d, e, f]: [f64; 6]) -> Self {
        Self([f64x2::from_array([a, b]), f64x2::from_array([c, d]), f64x2::from_array([e, f])])
    }

    #[inline(always)]
    pub fn new(linear: Vec3A, angular: Vec3A) -> Self {
        Self::from_array([
            linear.x.into(),
            linear.y.into(),
            linear.z.into(),
            angular.x.into(),
            angular.y.into(),
            angular.z.into(),
        ])
    }

    /// Its linear and its angular part.
    #[inline(always)]
    pub fn parts(self) -> [Vec3A; 2] {
        let [a, b, c, d, e, f]: [f64; 6] = cast(self);
        [Vec3A::new(a as f32, b as f32, c as f32), Vec3A::new(d as f32, e as f32, f as f32)]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        let [a, b, c] = self.scale(other).0;
        (a + b + c).reduce_add()
    }

    #[inline(always)]
    fn scale(self, other: Self) -> Self {
        Self([self.0[0] * other.0[0], self.0[1] * other.0[1], self.0[2] * other.0[2]])
    }
}

impl Add for Vector {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        self.scale(Self([f64x2::splat(factor); 3]))
    }
}

impl Index<usize> for Vector {
    type Output = f64;

    #[inline(always)]
    fn index(&self, index: usize) -> &f64 {
        &cast_ref::<Self, [f64; 6]>(self)[index]
    }
}

pub const IDENTITY: MatrixBlock = [
    Vector::from_array([1.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
    Vector::from_array([0.0, 1.0, 0.0, 0.0, 0.0, 0.0]),
    Vector::from_array([0.0, 0.0, 1.0, 0.0, 0.0, 0.0]),
    Vector::from_array([0.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
    Vector::from_array([0.0, 0.0, 0.0, 0.0, 1.0, 0.0]),
    Vector::from_array([0.0, 0.0, 0.0, 0.0, 0.0, 1.0]),
];

/// The sum of a block's rows, each times its `weight`.
#[inline(always)]
pub fn combine(rows: &MatrixBlock, weight: impl Fn(usize) -> f64) -> Vector {
    let term = |index: usize| rows[index] * weight(index);
    (term(0) + term(1) + term(2)) + (term(3) + term(4) + term(5))
}

/// Adds the outer product `a bᵀ` to `sum`.
#[inline(always)]
pub fn add_outer(sum: &mut MatrixBlock, a: &Vector, b: Vector) {
    for (index, row) in sum.iter_mut().enumerate() {
        *row = *row + b * a[index];
    }
}

/// Adds `aᵀ b` to `sum`.
#[inline(never)]
pub fn add_product(sum: &mut MatrixBlock, a: &MatrixBlock, b: &MatrixBlock) {
    for (column, row) in sum.iter_mut().enumerate() {
        *row = *row + combine(b, |index| a[index][column]);
    }
}

/// Replaces a positive definite block with minus its inverse, by Gauss–Jordan elimination. Such a block needs no row
/// exchanges.
#[inline(never)]
pub fn negate_inverse(block: &mut MatrixBlock) {
    for (pivot, &unit) in IDENTITY.iter().enumerate() {
        let others = Vector::from_array([1.0; 6]) + unit * -1.0;
        let line = (block[pivot].scale(others) + unit * -1.0) * (-1.0 / block[pivot][pivot]);
        for row in block.iter_mut() {
            *row = row.scale(others) + line * row[pivot];
        }
        block[pivot] = line * -1.0;
    }
}
