//! What an edit to a heightfield does to the things on it.

use super::pairs::Relation;
use super::{ColliderId, World};
use crate::body::Travel;
use crate::broad::{key_of, pair_of};
use crate::collider::Collider;
use crate::contact::GroundSide;
use crate::math::{Aabb, Isometry, Vec3A};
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
        let turned = region.transformed(Isometry { rotation: pose.rotation, translation: Vec3A::ZERO });
        let bounds = turned.grown(Tolerance::for_radius(f32::MAX).margin).placed_at(pose.position);
        let mut keys = Vec::new();
        self.for_each_collider_near(bounds, &mut |world, other| {
            let is_there = || {
                world.colliders[other]
                    .bounds(world.pose(world.collider_body(other)), Travel::default())
                    .overlaps(bounds)
            };
            if other != id && world.pair_filter().relation([id, other]).is_some() && is_there() {
                keys.push(key_of([id, other]));
            }
        });
        self.sort_pairs(&mut keys);
        for key in keys {
            let pair = self.scene().order(pair_of(key));
            let contact = self.contacts.find(pair, self.scene()).unwrap_or_else(|| {
                let contact = self.insert_contact(key, true);
                self.join_compound_pair(contact);
                contact
            });
            self.contacts.invalidate(contact);
            if self.pair_filter().relation(pair) == Some(Relation::Solid) {
                let center = self.collider_pose(pair[1]).transform_point(self.colliders[pair[1]].shape.center());
                let center = pose.rotation.conjugate() * (center - pose.position).as_vec3a();
                let Shape::Heightfield(field) = &self.colliders[id].shape else { continue };
                let is_on_top = field
                    .surface_height(center.x, center.z)
                    .is_some_and(|height| center.y > height - field.thickness());
                let contact = &mut self.contacts.records[contact];
                if is_on_top && contact.ground_side == GroundSide::Either {
                    (contact.ground_side, contact.is_new) = (GroundSide::Buried, true);
                }
                self.wake(self.collider_body(pair[1]));
            }
        }
    }

    /// Gives a heightfield its edited shape. Unlike a resize, this wakes nothing.
    pub fn reshape_ground(&mut self, id: ColliderId, shape: Shape) {
        let Collider { body, serial, properties, .. } = self.colliders[id];
        self.colliders[id] = Collider::new(body, serial, shape, properties);
        self.update_radii(id);
        if self.bodies.records[body].properties.enabled {
            self.fit_aabb(id.into(), self.bodies.paths[body].next, 0.0);
        }
    }
}
