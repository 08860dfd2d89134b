//! Passivity: scenery that stands still does no work on what it stops.
//!
//! Contacts that nearly oppose each other, as in a wedge, are too ill-conditioned for a few Gauss–Seidel iterations.
//! The residual of their warm start, or of their depenetration, would launch the body. So a body that only such scenery
//! acts on ends a step with no more kinetic energy than it began with, plus the work of its own forces.
//!
//! A contact also keeps one inertia and one lever arm for a step, and so can spin up a body that turns fast, by too little
//! to tell in any one step. That gain is summed from step to step, and taken out of the spin, as by the passivity observer
//! and controller of Hannaford and Ryu, "Time-Domain Passivity Control of Haptic Interfaces", 2002.

use super::{BodyId, Settings, Velocity, World};
use crate::body::{Bodies, Body, BodyType, Motion};
use crate::contact::Contact;
use crate::math::{Quat, Vec3A, clamp, max, min};
use crate::solver::{Constraint, Manifold};
use crate::tolerance::Tolerance;

/// Energy is not checked for a change of speed below this, in m/s. It is about twice what gravity adds in a step.
const MIN_SPEED_CHANGE: f32 = 0.3;

/// The share by which integration may raise kinetic energy in a step.
const ENERGY_ERROR: f32 = 0.02;

/// The share by which a spinning body's kinetic energy may drift up over any number of steps.
const ALLOWED_DRIFT: f32 = 0.01;

/// Drift is summed for a body that turns by more than this in a step, in radians. It grows with the square of the turn.
const MIN_DRIFTING_TURN: f32 = 0.05;

/// The greatest share of a spin's energy that is taken out in a step. A larger gain is not drift.
const MOST_REMOVED: f32 = 0.1;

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
    if squared < MIN_SPEED_CHANGE * MIN_SPEED_CHANGE || !is_free(body) {
        return None;
    }
    let acceleration = acceleration_of(body, settings);
    let work = max(acceleration.dot(translation), 0.0) + (acceleration * settings.timestep).length_squared();
    let allowed = (1.0 + ENERGY_ERROR) * body.inertia.specific_energy(start.pose.rotation, start.velocity) + work;
    let energy = body.inertia.specific_energy(rotation, velocity);
    (energy > allowed).then(|| (allowed / energy).sqrt())
}

/// Adds a step's gain in energy to a body's drift, and returns how much of it is over the limit, in J/kg. The arguments
/// are those of [`excess_scale`].
#[inline]
pub(super) fn excess_drift(
    body: &mut Body,
    start: &Motion,
    (rotation, velocity): (Quat, Velocity),
    translation: Vec3A,
    settings: &Settings,
) -> Option<f32> {
    let drift = std::mem::take(&mut body.energy_drift);
    let is_spinning = (velocity.angular * settings.timestep).length_squared() > MIN_DRIFTING_TURN * MIN_DRIFTING_TURN;
    if body.inertia.is_isotropic || !is_spinning || !is_free(body) || !body.is_dynamic() {
        return None;
    }
    let (acceleration, energy) = (acceleration_of(body, settings), body.inertia.specific_energy(rotation, velocity));
    let gain =
        energy - body.inertia.specific_energy(start.pose.rotation, start.velocity) - acceleration.dot(translation);
    // Being pushed out of a slight overlap lifts a body for nothing.
    let limit = ALLOWED_DRIFT * energy + acceleration.length() * Tolerance::for_radius(body.size()).flush();
    body.energy_drift = clamp(drift + gain, 0.0, limit);
    // Only this step's contacts are known, so no more than this step's gain can be called an error.
    let excess = min(drift + gain - limit, gain);
    (excess > 0.0).then_some(excess)
}

/// Whether all the work that is done on a body, but that of its contacts, follows from its [acceleration](acceleration_of).
#[inline]
fn is_free(body: &Body) -> bool {
    body.torque == Vec3A::ZERO && body.joint_count == 0 && !body.feels_wheels
}

#[inline]
fn acceleration_of(body: &Body, settings: &Settings) -> Vec3A {
    body.properties.acceleration(settings.gravity) + body.force * body.inertia.inverse_mass
}

impl World {
    /// Scales a body's velocity down and forgets its contacts' impulses, if it touches passive scenery and nothing else.
    #[cold]
    pub(super) fn remove_excess_energy(&mut self, id: BodyId, scale: f32) {
        self.bodies.records[id].energy_drift = 0.0;
        if self.contacts.manifolds.coloring().has_mutual(id) {
            return;
        }
        let slots = self.contacts.slots_around(id, |manifold| is_passive(manifold, &self.bodies));
        if slots.is_empty() {
            return;
        }
        slots.into_iter().for_each(|slot| self.contacts.manifolds[slot].scale_impulses(0.0));
        self.bodies.motions[id].velocity = self.bodies.motions[id].velocity * scale;
        self.predict_motion(id);
    }

    /// Takes `excess` J/kg out of a body's spin, if it touches passive scenery and nothing else. A body that started inside
    /// the scenery is being lifted out, and keeps its spin.
    #[cold]
    pub(super) fn remove_drift(&mut self, id: BodyId, excess: f32) {
        let does_no_work = |contact: &Contact| {
            !contact.overlap.exists() && self.contacts.manifolds_of(contact).all(|it| is_passive(it, &self.bodies))
        };
        if self.contacts.manifolds.coloring().has_mutual(id)
            || !self.contacts.adjacency.around(id).all(|(contact, _)| does_no_work(&self.contacts.records[contact]))
        {
            self.bodies.records[id].energy_drift = 0.0;
            return;
        }
        let Motion { pose, velocity, .. } = &mut self.bodies.motions[id];
        let spin = Velocity { linear: Vec3A::ZERO, ..*velocity };
        let energy = self.bodies.records[id].inertia.specific_energy(pose.rotation, spin);
        velocity.angular *= (1.0 - min(excess / energy, MOST_REMOVED)).sqrt();
        self.predict_motion(id);
    }
}

fn is_passive(manifold: &Manifold, bodies: &Bodies) -> bool {
    manifold.partner != BodyType::Dynamic
        && bodies.effective_velocity(manifold.bodies[0]) == Velocity::ZERO
        && manifold.surface_velocity == Vec3A::ZERO
        && manifold.coefficients.restitution <= 1.0
}
