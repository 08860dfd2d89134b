//! What acts on a chassis apart from its wheels: the air, and a rider's balance.

use super::model::Vehicle;
use super::row::{Row, Spring};
use crate::body::{Displacement, InverseMass, Velocity};
use crate::math::{Quat, Vec3A};

/// A chassis as a step begins. Vectors are in the world.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// Along the struts.
    pub up: Vec3A,
    /// The way that it drives.
    pub forward: Vec3A,
    /// In kg.
    pub mass: f32,
    /// The strength of its gravity, in m/s².
    pub gravity: f32,
    /// In seconds.
    pub timestep: f32,
    /// The most force with which its tracks are steered, in N.
    pub steering_force: f32,
    /// How it is to lean, if it balances.
    pub lean: Option<Lean>,
    /// How far it had moved when the current substep began.
    pub displacement: Displacement,
}

/// A critically damped spring about the forward axis, which stands for a rider.
#[derive(Clone, Copy, Debug)]
pub struct Lean {
    /// The unit vector that the struts are to lie along.
    pub up: Vec3A,
    /// The moment of inertia about the line where the tyres touch.
    pub inertia: f32,
    /// In rad/s.
    pub frequency: f32,
}

impl Vehicle {
    /// The force of still air on the chassis, which has turned by `turn` since the step began.
    #[inline]
    pub(super) fn air_force(&self, velocity: Vec3A, turn: Quat) -> Vec3A {
        if self.build.downforce == 0.0 && self.build.drag == 0.0 {
            return Vec3A::ZERO;
        }
        let downforce = self.build.downforce * velocity.dot(turn * self.frame.forward).powi(2);
        // Drag alone must not reverse the velocity within a step.
        let drag = (self.build.drag * velocity.length()).min(self.frame.mass / self.frame.timestep);
        turn * self.frame.up * -downforce - velocity * drag
    }

    /// The rider's row and spring for a substep.
    #[inline]
    pub(super) fn rider(&self, turn: Quat, inverse_mass: &InverseMass, h: f32) -> Option<(Row, Spring)> {
        let Lean { up, inertia, frequency } = self.frame.lean?;
        let forward = turn * self.frame.forward;
        let (error, phase) = ((turn * self.frame.up).cross(up).dot(forward), frequency * h);
        let spring = Spring { preload: phase * frequency * error, resistance: phase * (phase + 2.0) };
        Some((
            Row::new(Velocity { linear: Vec3A::ZERO, angular: forward }, forward, inverse_mass),
            spring.scaled(inertia),
        ))
    }
}
