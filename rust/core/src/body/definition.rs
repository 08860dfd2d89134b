//! A body's definition: its type, settings and velocity.

use std::ops::{Add, Mul, Sub};

use glam::{BVec3A, Vec3};

use crate::math::{Pose, Vec3A};
use crate::shape::MassProperties;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BodyType {
    /// Forces and contacts.
    #[default]
    Dynamic,
    /// Only the velocity that it is given.
    Kinematic,
    /// Nothing.
    Static,
}

/// The world axes that a body may not move along (bits 0 to 2) or turn about (bits 3 to 5).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Locks(pub u8);

impl Locks {
    /// The axes that it may not move along.
    pub fn linear(self) -> BVec3A {
        BVec3A::new(self.0 & 1 != 0, self.0 & 2 != 0, self.0 & 4 != 0)
    }

    /// The axes that it may not turn about.
    pub fn angular(self) -> BVec3A {
        Self(self.0 >> 3).linear()
    }

    /// `velocity` without its locked parts.
    pub fn restrict(self, velocity: Velocity) -> Velocity {
        Velocity {
            linear: Vec3A::select(self.linear(), Vec3A::ZERO, velocity.linear),
            angular: Vec3A::select(self.angular(), Vec3A::ZERO, velocity.angular),
        }
    }
}

/// A body's settings, all of which can change while it is in a world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyProperties {
    /// What moves it.
    pub body_type: BodyType,
    /// Whether it takes part in the simulation and in queries.
    pub enabled: bool,
    /// Whether it may fall asleep.
    pub can_sleep: bool,
    /// Its own sleep threshold in place of the world's, in m/s.
    pub sleep_speed: Option<f32>,
    /// Whether it turns no more than an eighth of a circle in a step.
    pub caps_spin: bool,
    /// Whether its manifolds are reused while it hardly moves.
    pub recycles_contacts: bool,
    /// The rate at which its speed decays, per second.
    pub linear_damping: f32,
    /// The rate at which its spin decays, per second.
    pub angular_damping: f32,
    /// Its own gravity in place of the world's, in m/s².
    pub gravity: Option<Vec3>,
    /// The factor on whichever gravity it has.
    pub gravity_scale: f32,
    /// The ways in which it may not move.
    pub locks: Locks,
}

impl BodyProperties {
    /// The body's acceleration in free fall, in m/s², ignoring locks.
    #[inline]
    pub fn acceleration(&self, world_gravity: Vec3A) -> Vec3A {
        self.gravity.map_or(world_gravity, Vec3A::from) * self.gravity_scale
    }
}

impl Default for BodyProperties {
    fn default() -> Self {
        Self {
            body_type: BodyType::Dynamic,
            enabled: true,
            can_sleep: true,
            sleep_speed: None,
            caps_spin: false,
            recycles_contacts: true,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity: None,
            gravity_scale: 1.0,
            locks: Locks::default(),
        }
    }
}

/// The motion of a centre of mass and the turning about it, along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    /// In m/s.
    pub linear: Vec3A,
    /// In rad/s.
    pub angular: Vec3A,
}

/// A [`Velocity`] multiplied by a time: a translation in metres and a rotation vector in radians.
pub type Displacement = Velocity;

impl Velocity {
    /// At rest.
    pub const ZERO: Self = Self { linear: Vec3A::ZERO, angular: Vec3A::ZERO };

    /// The motion of the point at `arm` from the centre of mass.
    #[inline]
    pub fn at(self, arm: Vec3A) -> Vec3A {
        self.linear + self.angular.cross(arm)
    }
}

impl Add for Velocity {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Sub for Velocity {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f32> for Velocity {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

/// All that is needed to add a body.
#[derive(Clone, Copy, Default)]
pub struct BodyDef {
    /// Its settings.
    pub properties: BodyProperties,
    /// The pose of its origin.
    pub pose: Pose,
    /// How it starts out moving.
    pub velocity: Velocity,
    /// Its mass, which it must have while it is dynamic.
    pub mass: Option<MassProperties>,
}
