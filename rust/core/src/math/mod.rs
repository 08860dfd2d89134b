//! Vectors, frames and AABBs, one at a time and four lanes wide.
//!
//! Only world positions are 64-bit. Everything relative is 32-bit, and is narrowed after subtracting.

mod aabb;
mod frame;
mod lanes;
mod symmetric;

pub use aabb::Aabb;
pub use frame::{Isometry, Pose};
pub use glam::{DMat3, DQuat, DVec3, Mat3A, Quat, Vec2, Vec3A, Vec4};
pub use lanes::{LANES, Lanes, PlaneLanes, QuatLanes, Vec3Lanes, highest_lane, transpose};
pub use symmetric::{Symmetric, SymmetricLanes};

/// The smaller of two numbers. [`f32::min`] handles NaN, which makes it a library call in wasm.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// The larger of two numbers. See [`min`].
#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if a < b { b } else { a }
}

/// `value` held between `low` and `high`. Unlike [`f32::clamp`], it cannot panic.
#[inline(always)]
pub fn clamp(value: f32, low: f32, high: f32) -> f32 {
    min(max(value, low), high)
}

/// Bits whose order as an integer is that of [`f32::total_cmp`].
///
/// Each type that is sorted costs 2 kB of download, so most sorts are of 64-bit keys.
#[inline(always)]
pub fn ordered_bits(value: f32) -> u32 {
    let bits = value.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
