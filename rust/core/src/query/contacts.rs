//! The points at which colliders push on each other.

use crate::contact::Contact;
use crate::math::{DVec3, Vec3A};
use crate::solver::Manifold;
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

/// One point of a manifold, whether it pushed or not, with all that the solver knows of it.
#[derive(Clone, Copy, Debug)]
pub struct ManifoldPoint {
    /// Where it is, and what it did.
    pub contact: ContactPoint,
    /// Its place in its manifold, from 0.
    pub index: u8,
    /// A number that it keeps while it lasts, and that no other point of the manifold has.
    pub id: u8,
    /// Whether it was there before the last step.
    pub persisted: bool,
    /// The impulse along the normal in the last substep.
    pub substep_impulse: f32,
    /// How fast it was opening before the last step, in m/s.
    pub opening_speed: f32,
    /// The whole manifold's impulses on the second collider in the last substep: friction, and rolling resistance.
    pub resistance: [Vec3A; 2],
    /// Likewise, the friction about the normal.
    pub twist_impulse: f32,
}

impl World {
    /// Visits every point of every manifold of one body.
    pub fn manifold_points(&self, body: BodyId, mut visit: impl FnMut(ManifoldPoint)) {
        for (id, _) in self.contacts.adjacency.around(body) {
            let contact = &self.contacts.records[id];
            for manifold in self.contacts.manifolds_of(contact) {
                let [a, b] = manifold.bodies.map(|body| self.bodies.previous_velocities[body]);
                let sign = if manifold.bodies == contact.bodies { 1.0 } else { -1.0 };
                let friction_impulse = manifold.friction_impulse;
                let friction = manifold.tangent * friction_impulse.x + manifold.bitangent() * friction_impulse.y;
                for (index, offset) in manifold.offsets().enumerate() {
                    let opening = b.at(manifold.arms[1] + offset) - a.at(manifold.arms[0] + offset);
                    visit(ManifoldPoint {
                        contact: self.describe(contact, manifold, index, offset),
                        index: index as u8,
                        id: manifold.history.ids[index],
                        persisted: manifold.history.persisted >> index & 1 != 0,
                        substep_impulse: manifold.impulses[index],
                        opening_speed: manifold.normal.dot(opening),
                        resistance: [friction * sign, manifold.rolling_impulse * sign],
                        twist_impulse: friction_impulse.z,
                    });
                }
            }
        }
    }

    /// Visits the points that pushed in the last step.
    pub fn contact_points(&self, mut visit: impl FnMut(ContactPoint)) {
        for id in self.contacts.all_active() {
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
        if let Some(id) = self.contacts.find(colliders, self.scene()) {
            self.visit_points(&self.contacts.records[id], &mut visit);
        }
    }

    fn visit_points(&self, contact: &Contact, visit: &mut dyn FnMut(ContactPoint)) {
        let landed = self.landed_gap(contact);
        for manifold in self.contacts.manifolds_of(contact) {
            let points = manifold.offsets().enumerate();
            let points = points.map(|(index, offset)| self.describe(contact, manifold, index, offset));
            points.filter(|point| point.normal_impulse > 0.0 || -point.depth < landed).for_each(&mut *visit);
        }
    }

    fn describe(&self, contact: &Contact, manifold: &Manifold, index: usize, offset: Vec3A) -> ContactPoint {
        // A manifold that was renewed as it fell asleep has only the impulses of one substep.
        let was_solved = manifold.step_impulses.element_sum() > 0.0;
        let impulses =
            if was_solved { manifold.step_impulses } else { manifold.impulses * self.settings().substeps as f32 };
        let (center, depth) = (self.bodies.motions[manifold.bodies[1]].center(), -manifold.separations[index]);
        ContactPoint {
            colliders: contact.colliders,
            point: center + (manifold.arms[1] + offset + manifold.normal * (0.5 * depth)).as_dvec3(),
            normal: if manifold.bodies == contact.bodies { -manifold.normal } else { manifold.normal },
            depth,
            normal_impulse: if contact.is_spare { 0.0 } else { impulses[index] },
        }
    }
}
