//! Passivity: scenery that stands still does no work on what it stops.
//!
//! Contacts that nearly oppose each other, as in a wedge, are too ill-conditioned for a few Gauss–Seidel iterations.
//! The residual of their warm start, or of their depenetration, would launch the body. So a body that only such scenery
//! acts on ends a step with no more kinetic energy than it began with, plus the work of its own forces.

use super::{BodyId, Settings, Velocity, World};
use crate::body::{Body, BodyType, Motion};
use crate::math::{Quat, Vec3A, max};
use crate::solver::{Constraint, Manifold};

/// Energy is not checked for a change of speed below this, in m/s. It is about twice what gravity adds in a step.
const MIN_SPEED_CHANGE: f32 = 0.3;

/// The share by which integration may raise kinetic energy in a step.
const ENERGY_ERROR: f32 = 0.02;

/// The factor on a body's velocity that removes any kinetic energy that its own forces do not account for. The body
/// began the step with the motion `start`, and moved by `translation`.
#[inline]
pub(super) fn excess_scale(
    body: &Body,
    start: &Motion,
    (rotation, velocity): (Quat, Velocity),
    translation: Vec3A,
    settings: &Settings,
) -> Option<f32> {
    let change = velocity - start.velocity;
    let squared = change.linear.length_squared() + (change.angular * body.swing_radius).length_squared();
    if squared < MIN_SPEED_CHANGE * MIN_SPEED_CHANGE || body.torque != Vec3A::ZERO || body.joint_count > 0 {
        return None;
    }
    let acceleration = body.properties.acceleration(settings.gravity) + body.force * body.inertia.inverse_mass;
    let work = max(acceleration.dot(translation), 0.0) + (acceleration * settings.timestep).length_squared();
    let allowed = (1.0 + ENERGY_ERROR) * body.inertia.specific_energy(start.pose.rotation, start.velocity) + work;
    let energy = body.inertia.specific_energy(rotation, velocity);
    (energy > allowed).then(|| (allowed / energy).sqrt())
}

impl World {
    /// Scales a body's velocity down and forgets its contacts' impulses, if it touches passive scenery and nothing else.
    #[cold]
    pub(super) fn remove_excess_energy(&mut self, id: BodyId, scale: f32) {
        let slots = self.contacts.slots_around(id, is_passive);
        if slots.is_empty() {
            return;
        }
        slots.into_iter().for_each(|slot| self.contacts.manifolds[slot].scale_impulses(0.0));
        self.bodies.motions[id].velocity = self.bodies.motions[id].velocity * scale;
        self.predict_motion(id);
    }
}

fn is_passive(manifold: &Manifold) -> bool {
    manifold.partner == BodyType::Static
        && manifold.surface_velocity == Vec3A::ZERO
        && manifold.coefficients.restitution < 1.0
}
