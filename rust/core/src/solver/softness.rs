//! Soft constraints: a spring and damper, integrated implicitly, and set by frequency rather than stiffness so
//! that they behave alike for any mass. From Erin Catto, "Soft Constraints" (GDC 2011).

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};

use crate::math::Lanes;

/// With effective mass m, speed v and error c, a soft row's accumulated impulse λ becomes
/// `mass_scale × (λ − m v) − m × bias_rate × c`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Softness {
    /// 1 for a rigid row, and less the softer it is.
    pub mass_scale: Lanes,
    /// The speed asked for by each unit of error.
    pub bias_rate: Lanes,
}

impl Softness {
    /// No compliance, and no correction of errors.
    pub const RIGID: Self = Self { mass_scale: Lanes::ONE, bias_rate: Lanes::ZERO };

    /// The coefficients for a substep of `h` seconds. At 0 Hz a row is rigid, and leaves its error as it is.
    #[inline]
    pub fn new(hertz: f32, damping_ratio: f32, h: f32) -> Self {
        let frequency = hertz * TAU;
        let gain = frequency * h * (2.0 * damping_ratio + frequency * h);
        let impulse_scale = 1.0 / (1.0 + gain);
        let mass_scale = if hertz > 0.0 { gain * impulse_scale } else { 1.0 };
        Self {
            mass_scale: Lanes::splat(mass_scale),
            bias_rate: Lanes::splat(frequency * frequency * h * impulse_scale),
        }
    }
}
