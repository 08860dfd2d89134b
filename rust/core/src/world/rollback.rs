//! Rollback support: restoring the shapes that a saved state omits, and the hash by which two worlds are compared.

use super::{BodyId, ColliderId, World};
use crate::math::{Pose, Vec3A};
use crate::shape::Shape;
use crate::state::{Direction, Tape};

/// A 64-bit hash that is the same on every host.
#[derive(Default)]
pub(crate) struct Digest(pub u64);

impl Digest {
    #[inline(never)]
    pub fn word(&mut self, word: u64) {
        // Multiplication only carries bits upwards, so the shift mixes the high bits back into the low ones.
        let mixed = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = mixed ^ mixed >> 29;
    }

    pub fn numbers(&mut self, numbers: &[f32]) {
        numbers.iter().for_each(|number| self.word(number.to_bits().into()));
    }

    fn vectors(&mut self, vectors: &[Vec3A]) {
        vectors.iter().for_each(|vector| self.numbers(&vector.to_array()));
    }
}

impl World {
    /// The colliders that the last restore has left without their shapes.
    pub fn restored_colliders(&self) -> Vec<ColliderId> {
        let mut restored = Vec::new();
        self.colliders.for_each_restored(&mut |id, body| restored.extend(body.map(|_| id)));
        restored
    }

    /// Gives one of those the shape that it had when the world was saved.
    pub fn restore_shape(&mut self, id: ColliderId, shape: Shape) {
        self.colliders[id].shape = shape;
    }

    /// After a restore, visits every body that may have moved, with the pose that it now has.
    pub fn for_each_restored_pose(&self, mut visit: impl FnMut(BodyId, Pose)) {
        let motions = &self.bodies.motions;
        motions.for_each_restored(|id| motions.get(id).into_iter().for_each(|motion| visit(id, motion.pose)));
    }

    /// The AABBs that only queries use are not saved, nor are the BVHs of compounds, so the next query must set them again.
    pub(super) fn requeue_restored(&mut self, tape: &mut Tape) {
        if tape.direction() == Direction::Restore {
            self.colliders.for_each_restored(&mut |id, body| self.compounds.note_restored(id, body));
            for index in 0..self.broad.overridden().len() {
                self.mark_stale_for_queries(self.scene().proxy_body(self.broad.overridden()[index]));
            }
        }
    }

    /// A hash of where every body is and how it moves, and of the impulses that the next step starts from.
    pub fn state_hash(&self) -> u64 {
        let mut digest = Digest(self.bodies.records.count() as u64);
        for id in self.bodies.records.slots().filter(|&id| self.bodies.records[id].properties.enabled) {
            let motion = &self.bodies.motions[id];
            digest.word(u64::from(id.0) << 1 | u64::from(self.is_awake(id)));
            motion.pose.position.to_array().into_iter().for_each(|coordinate| digest.word(coordinate.to_bits()));
            digest.numbers(&motion.pose.rotation.to_array());
            digest.vectors(&[motion.velocity.linear, motion.velocity.angular]);
        }
        for manifold in self.contacts.manifolds.active() {
            digest.numbers(&manifold.impulses.to_array());
            digest.vectors(&[manifold.friction_impulse]);
        }
        for constraint in self.joints.constraints.active() {
            digest.numbers(&constraint.lock_impulses);
        }
        digest.0
    }
}
