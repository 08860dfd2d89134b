//! The last stages of a step: taking in the solver's result, and sleep.

use super::{BodyId, Settings, Velocity, World};
use crate::body::{Body, Displacement, Travel};
use crate::math::{Vec3A, max};

impl World {
    /// Moves each awake body, times its stillness, and predicts its next step.
    pub(super) fn advance_bodies(&mut self) {
        self.moved.clear();
        self.moved.extend_from_slice(self.bodies.awake());
        for index in 0..self.moved.len() {
            let id = self.moved[index];
            self.advance_body(id, index + 1);
            self.look_ahead(id);
        }
    }

    #[inline]
    fn advance_body(&mut self, id: BodyId, slot: usize) {
        let (solved, body, motion) = (&self.solver.bodies, &mut self.bodies.records[id], &mut self.bodies.motions[id]);
        let (velocity, displacement) = (solved.velocities[slot], solved.displacements[slot]);
        self.bodies.previous_poses[id] = motion.pose;
        self.bodies.previous_velocities[id] = motion.velocity;
        (body.force, body.torque, body.closing) = (Vec3A::ZERO, Vec3A::ZERO, 0.0);
        // A body that has not turned keeps its rotation to the bit.
        let is_turning = displacement.angular != Vec3A::ZERO;
        let rotation =
            if is_turning { (solved.turns[slot] * motion.pose.rotation).normalize() } else { motion.pose.rotation };
        // Squared, because later stages take their lengths.
        let squares = |vectors: Velocity| vectors.linear * vectors.linear + vectors.angular * vectors.angular;
        if !((squares(velocity) + squares(displacement)).element_sum() + rotation.length_squared()).is_finite() {
            // Forces beyond the range of 32-bit numbers stop a body; they do not destroy it.
            motion.velocity = Velocity::ZERO;
            return self.forget_impulses(id);
        }
        motion.advance(displacement.linear, rotation, body.inertia.center);
        self.bodies.paths[id].last = Travel::new(displacement, body.swing_radius);
        if body.is_dynamic() {
            // The next step would cap the spin anyway, and must not predict more than it will do.
            let max_spin = self.settings.max_spin(body);
            motion.velocity = Velocity { angular: velocity.angular.clamp_length_max(max_spin), ..velocity };
            if grows_drowsy(body, velocity, displacement, &self.settings) {
                self.islands.seed(id);
            }
        } else if !self.is_driven(id) {
            self.stopped.push(id);
        }
    }

    #[cold]
    fn forget_impulses(&mut self, id: BodyId) {
        let mut cursor = self.contacts.adjacency.cursor(id);
        while let Some((contact, _)) = cursor.next(&self.contacts.adjacency) {
            self.contacts.set_manifolds(contact, &mut [], false);
            self.contacts.invalidate(contact);
            self.announce_end(contact);
        }
        let mut cursor = self.joints.adjacency.cursor(id);
        while let Some((joint, _)) = cursor.next(&self.joints.adjacency) {
            self.joints.suspend(joint).forget_impulses();
        }
    }

    /// Rests the kinematic bodies that have stopped, and the islands that have been still for long enough.
    pub(super) fn fall_asleep(&mut self) {
        while let Some(id) = self.stopped.pop() {
            self.bodies.deactivate(id);
            self.invalidate_contacts(id);
            let (islands, network) = self.network();
            network.neighbours(id).for_each(|other| islands.seed(other));
        }
        let (islands, mut network) = self.network();
        islands.settle(&mut network);
    }
}

/// Times a body's stillness, and says whether it has just become long enough.
#[inline]
fn grows_drowsy(body: &mut Body, velocity: Velocity, displacement: Displacement, settings: &Settings) -> bool {
    // Being pushed out of an overlap moves a body without giving it speed.
    let drift = displacement.linear * (0.5 / settings.timestep);
    let speed = body.properties.sleep_speed.unwrap_or(settings.sleep_speed);
    let is_still = (body.properties.can_sleep && settings.tuning.sleeps)
        && max(velocity.linear.length_squared(), drift.length_squared()) < speed * speed
        && velocity.angular.length_squared() < settings.sleep_spin * settings.sleep_spin;
    body.still_time = if is_still { body.still_time + settings.timestep } else { 0.0 };
    // Half a step's grace, so that rounding in the sum cannot cost a whole one.
    let is_drowsy = is_still && body.still_time + 0.5 * settings.timestep >= settings.time_to_sleep;
    !std::mem::replace(&mut body.is_drowsy, is_drowsy) && is_drowsy
}
