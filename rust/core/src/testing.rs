//! What the property tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::math::{Quat, Vec3A};

/// Runs the same `cases` every time.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

/// A stream of numbers that follows from its seed (Knuth's linear congruential generator).
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * u64::from(limit)) >> 32) as u32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.below(1 << 24) as f32 / (1 << 24) as f32)
    }

    /// Each component is within `reach` of zero.
    pub fn vector(&mut self, reach: f32) -> Vec3A {
        Vec3A::from_array([(); 3].map(|()| self.between(-reach, reach)))
    }

    pub fn direction(&mut self) -> Vec3A {
        self.vector(1.0).normalize()
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_vec4(self.vector(1.0).extend(self.between(-1.0, 1.0))).normalize()
    }
}
