//! The points at which colliders push on each other.

use crate::contact::Contact;
use crate::math::{DVec3, Vec3A};
use crate::world::{BodyId, ColliderId, World};

/// One point of a contact.
#[derive(Clone, Copy, Debug)]
pub struct ContactPoint {
    /// What touches.
    pub colliders: [ColliderId; 2],
    /// Where, midway between the surfaces.
    pub point: DVec3,
    /// From the second collider toward the first.
    pub normal: Vec3A,
    /// The overlap, negative for a gap.
    pub depth: f32,
    /// The impulse along the normal over a whole step, in N·s.
    pub normal_impulse: f32,
}

impl World {
    /// Visits the points that pushed in the last step.
    pub fn contact_points(&self, mut visit: impl FnMut(ContactPoint)) {
        for id in self.contacts.all_watched() {
            self.visit_points(&self.contacts.records[id], &mut visit);
        }
    }

    /// Visits the points that push on one body, awake or asleep.
    pub fn body_contact_points(&self, body: BodyId, mut visit: impl FnMut(ContactPoint)) {
        for (id, _) in self.contacts.adjacency.around(body) {
            self.visit_points(&self.contacts.records[id], &mut visit);
        }
    }

    /// Visits the points at which two colliders push on each other.
    pub fn pair_contact_points(&self, colliders: [ColliderId; 2], mut visit: impl FnMut(ContactPoint)) {
        for id in self.contacts.adjacency.between(colliders.map(|collider| self.collider_body(collider))) {
            let contact = &self.contacts.records[id];
            if colliders.iter().all(|collider| contact.colliders.contains(collider)) {
                self.visit_points(contact, &mut visit);
            }
        }
    }

    fn visit_points(&self, contact: &Contact, visit: &mut dyn FnMut(ContactPoint)) {
        for manifold in self.contacts.manifolds_of(contact) {
            let normal = if manifold.bodies == contact.bodies { -manifold.normal } else { manifold.normal };
            let center = self.bodies.motions[manifold.bodies[1]].center();
            // A manifold that was renewed as it fell asleep has only the impulses of one substep.
            let was_solved = manifold.step_impulses.element_sum() > 0.0;
            let impulses =
                if was_solved { manifold.step_impulses } else { manifold.impulses * self.settings().substeps as f32 };
            for (index, offset) in manifold.offsets().enumerate().filter(|&(index, _)| impulses[index] > 0.0) {
                let depth = -manifold.separations[index];
                let point = center + (manifold.arms[1] + offset + manifold.normal * (0.5 * depth)).as_dvec3();
                visit(ContactPoint {
                    colliders: contact.colliders,
                    point,
                    normal,
                    depth,
                    normal_impulse: impulses[index],
                });
            }
        }
    }
}
