//! What an edit to a heightfield does to the things on it.

use super::{BodyId, ColliderId, World};
use crate::broad::{key_of, pair_of};
use crate::collider::Collider;
use crate::contact::GroundSide;
use crate::math::Aabb;
use crate::shape::Shape;
use crate::tolerance::Tolerance;

impl World {
    /// Prepares for an edit to a `region` of a heightfield, which is in its frame: wakes what is there, and has what may be
    /// buried lifted out. The collider must still have its old heights.
    pub fn disturb_ground(&mut self, id: ColliderId, region: Aabb) {
        let (pose, ground) = (self.collider_pose(id), self.collider_body(id));
        if !self.bodies.records[ground].properties.enabled {
            return;
        }
        let reach = region.grown(Tolerance::for_radius(f32::MAX).margin);
        let bounds = reach.transformed(pose.relative_to(pose.position)).placed_at(pose.position);
        let frame_of = |world: &Self, other| {
            pose.relative_to(pose.position).to_local(world.collider_pose(other).relative_to(pose.position))
        };
        let (mut keys, mut softs) = (Vec::new(), Vec::new());
        self.for_each_collider_near(bounds, &mut |world, other| {
            let is_there = || world.colliders[other].shape.bounds(frame_of(world, other)).overlaps(reach);
            if world.pair_filter().relation([id, other]).is_some() && is_there() {
                keys.push(key_of([id, other]));
            } else if world.colliders[other].properties.filter.is_soft && is_there() {
                softs.push(world.collider_body(other));
            }
        });
        softs.into_iter().for_each(|body| self.mark_edited(body));
        self.sort_pairs(&mut keys);
        for key in keys {
            let pair = self.scene().order(pair_of(key));
            let contact = self.contacts.find(pair, self.scene()).unwrap_or_else(|| {
                let contact = self.insert_contact(key, true);
                self.join_compound_pair(contact);
                contact
            });
            self.contacts.invalidate(contact);
            let (body, center) = (self.collider_body(pair[1]), self.colliders[pair[1]].shape.center());
            let center = frame_of(self, pair[1]).transform_point(center);
            let Shape::Heightfield(field) = &self.colliders[id].shape else { return };
            let contact = &mut self.contacts.records[contact];
            if contact.sensor().is_some() {
                continue;
            }
            // What is in a hole has not left the surface until it is below all the solid ground around it.
            let is_on_top = field.nearest_height(center).map_or(center.y > region.min.y, |height| {
                center.y > height - field.thickness() && contact.ground_side != GroundSide::Beneath
            });
            if is_on_top {
                (contact.ground_side, contact.is_new) = (GroundSide::Buried, true);
                self.bodies.records[body].buried_steps |= u8::from(field.spans(center));
            }
            self.wake(body);
        }
    }

    /// Has a body that is put somewhere else find out anew which side of the ground it is on.
    pub(super) fn forget_ground_sides(&mut self, id: BodyId) {
        let mut cursor = self.contacts.adjacency.cursor(id);
        while let Some((contact, _)) = cursor.next(&self.contacts.adjacency) {
            self.contacts.records[contact].ground_side = GroundSide::Either;
        }
    }

    /// Gives a collider another shape. This wakes nothing, and leaves its AABB as it is.
    pub(crate) fn swap_shape(&mut self, id: ColliderId, shape: Shape) {
        let Collider { body, serial, properties, .. } = self.colliders[id];
        self.colliders[id] = Collider::new(body, serial, shape, properties);
        self.update_radii(id);
    }

    /// Gives a heightfield its edited shape. Unlike a resize, this wakes nothing.
    pub fn reshape_ground(&mut self, id: ColliderId, shape: Shape) {
        let body = self.collider_body(id);
        self.swap_shape(id, shape);
        if self.bodies.records[body].properties.enabled {
            self.fit_aabb(id.into(), self.bodies.paths[body].next, 0.0);
        }
    }
}
