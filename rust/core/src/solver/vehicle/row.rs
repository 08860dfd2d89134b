//! One direction in which a wheel pushes the chassis.

use crate::body::{InverseMass, Velocity};
use crate::math::Vec3A;

/// The impulse of a spring and damper that are stepped by implicit Euler: `preload` − `resistance` × the speed that it leaves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spring {
    pub preload: f32,
    pub resistance: f32,
}

impl Spring {
    pub fn scaled(self, factor: f32) -> Self {
        Self { preload: self.preload * factor, resistance: self.resistance * factor }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    /// The row of the Jacobian.
    pub along: Velocity,
    /// What a unit impulse does to the chassis.
    response: Velocity,
    /// What it does to the row's own speed.
    inverse_mass: f32,
    /// The ground's speed along the row, which holds through a substep.
    pub ground_speed: f32,
    /// In N·s.
    pub impulse: f32,
}

impl Row {
    /// A unit impulse on it has this `moment` about the centre of mass.
    #[inline]
    pub fn new(along: Velocity, moment: Vec3A, inverse_mass: &InverseMass) -> Self {
        let response = inverse_mass.response(along.linear, moment);
        Self { along, response, inverse_mass: dot(along, response), ground_speed: 0.0, impulse: 0.0 }
    }

    /// How fast the chassis moves over the ground along it.
    #[inline]
    pub fn speed(&self, velocity: &Velocity) -> f32 {
        dot(self.along, *velocity) - self.ground_speed
    }

    /// The impulse of a spring, given the row's `speed` now. The far end of the spring has its own `inverse_mass`.
    #[inline]
    pub fn sprung(&self, Spring { preload, resistance }: Spring, speed: f32, inverse_mass: f32) -> f32 {
        let inverse_mass = self.inverse_mass + inverse_mass;
        (preload - resistance * (speed - inverse_mass * self.impulse)) / (1.0 + resistance * inverse_mass)
    }

    /// The impulse that adds some speed.
    #[inline]
    pub fn rigid(&self, gain: f32) -> f32 {
        if self.inverse_mass > 0.0 { self.impulse + gain / self.inverse_mass } else { 0.0 }
    }

    /// Changes its impulse, and returns the change.
    #[inline]
    pub fn set(&mut self, impulse: f32, velocity: &mut Velocity) -> f32 {
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        *velocity = *velocity + self.response * change;
        change
    }
}

#[inline]
fn dot(a: Velocity, b: Velocity) -> f32 {
    (a.linear * b.linear + a.angular * b.angular).element_sum()
}
