//! Adding, editing and removing colliders, and keeping their AABBs and contacts up to date.

use super::pairs::Relation;
use super::{BodyId, ColliderId, ColliderProperties, Filter, World};
use crate::body::Travel;
use crate::collider::Collider;
use crate::math::{Aabb, Pose, max, min};
use crate::shape::Shape;
use crate::storage::ContactId;

impl World {
    /// Puts a shape on a body, and wakes the body. Its mass stays as it is.
    pub fn add_collider(&mut self, body: BodyId, shape: Shape, properties: ColliderProperties) -> ColliderId {
        let id = self.colliders.insert(Collider::new(body, self.next_serial, shape, properties));
        self.next_serial = self.next_serial.wrapping_add(1);
        self.bodies.colliders.push(body, id);
        self.update_radii(id);
        self.insert_proxy(id);
        self.wake(body);
        self.mark_edited(body);
        id
    }

    /// Takes a collider off its body, and wakes the body and what the collider touched.
    pub fn remove_collider(&mut self, id: ColliderId) {
        let body = self.collider_body(id);
        self.wake_new_sleepers_near(body, None);
        if self.bodies.records[body].properties.enabled {
            self.broad.remove(id);
        }
        self.colliders[id].properties.filter = Filter { groups: 0, ..Filter::default() };
        self.refilter_contacts(body, Some(id));
        self.free_collider(id);
        self.update_body_radii(body);
        self.wake(body);
    }

    /// Changes a collider's place, material or filter, and wakes its body and what it touches.
    pub fn set_collider_properties(&mut self, id: ColliderId, properties: ColliderProperties) {
        let (body, old) = (self.collider_body(id), self.colliders[id].properties);
        self.colliders[id].properties = properties;
        self.refilter_contacts(body, Some(id));
        self.wake(body);
        if old.local != properties.local {
            self.update_body_radii(body);
        }
        if (old.local, old.filter) != (properties.local, properties.filter)
            && self.bodies.records[body].properties.enabled
        {
            self.broad.mark_moved(id);
            self.displace(body);
        }
    }

    /// Gives a collider another shape of the same kind. It stays in the sensors and contacts that it still reaches.
    pub fn resize_collider(&mut self, id: ColliderId, shape: Shape) {
        let Collider { body, serial, properties, .. } = self.colliders[id];
        self.colliders[id] = Collider::new(body, serial, shape, properties);
        self.update_body_radii(body);
        self.displace(body);
    }

    /// The body that carries a collider.
    #[inline]
    pub fn collider_body(&self, id: ColliderId) -> BodyId {
        self.colliders[id].body
    }

    /// A body's colliders, in the order that they were added.
    pub fn colliders_of(&self, id: BodyId) -> impl Iterator<Item = ColliderId> {
        self.bodies.colliders.of(id)
    }

    /// Where a collider's shape is in the world.
    #[inline]
    pub fn collider_pose(&self, id: ColliderId) -> Pose {
        let collider = &self.colliders[id];
        let pose = self.pose(collider.body);
        if collider.is_offset { pose * collider.properties.local } else { pose }
    }

    pub(super) fn free_collider(&mut self, id: ColliderId) {
        // A freed slot keeps its value, which must not keep cooked geometry alive.
        let collider = &mut self.colliders[id];
        (collider.shape, collider.is_attached) = (Shape::Plane, false);
        self.bodies.colliders.remove(collider.body, id);
        self.colliders.remove(id);
    }

    /// Computes a collider's radii, and merges them into its body's.
    fn update_radii(&mut self, id: ColliderId) {
        let collider = &mut self.colliders[id];
        let body = &mut self.bodies.records[collider.body];
        collider.measure(body.inertia.center);
        body.swing_radius = max(body.swing_radius, collider.swing_radius);
        body.inner_radius = min(body.inner_radius, collider.inner_radius);
    }

    pub(super) fn update_body_radii(&mut self, id: BodyId) {
        let body = &mut self.bodies.records[id];
        (body.swing_radius, body.inner_radius) = (0.0, f32::INFINITY);
        self.for_each_collider(id, Self::update_radii);
    }

    /// Applies an edit to each of a body's colliders. It may free them.
    pub(super) fn for_each_collider(&mut self, body: BodyId, edit: fn(&mut Self, ColliderId)) {
        let mut next = self.bodies.colliders.first(body);
        while let Some(id) = next {
            edit(self, id);
            next = self.bodies.colliders.after(id);
        }
    }

    pub(super) fn insert_proxy(&mut self, id: ColliderId) {
        let body = &self.bodies.records[self.collider_body(id)];
        if body.properties.enabled {
            self.broad.insert(id, self.resting_bounds(id), body.is_static());
        }
    }

    /// A collider's AABB at its current pose, with no allowance for motion.
    pub(super) fn resting_bounds(&self, id: ColliderId) -> Aabb {
        self.colliders[id].bounds(self.pose(self.collider_body(id)), Travel::default())
    }

    pub(super) fn remove_proxies(&mut self, id: BodyId) {
        if self.bodies.records[id].properties.enabled {
            self.bodies.colliders.of(id).for_each(|collider| self.broad.remove(collider));
        }
    }

    /// Predicts a body's motion in the next step, and fits its broad-phase AABBs to that motion.
    pub(super) fn predict_motion(&mut self, id: BodyId) {
        let body = &self.bodies.records[id];
        let travel = Travel::new(self.bodies.effective_velocity(id) * self.settings.timestep, body.swing_radius);
        self.bodies.paths[id].next = travel;
        self.fit_aabbs(id, travel, 0.0);
    }

    /// Makes sure that a body's broad-phase AABBs contain it throughout `travel` from its current pose, with `room` to spare.
    pub(super) fn fit_aabbs(&mut self, id: BodyId, travel: Travel, room: f32) {
        for collider_id in self.bodies.colliders.of(id) {
            let collider = &self.colliders[collider_id];
            let needed = collider.bounds(self.bodies.motions[id].pose, travel).grown(room);
            if let Some(bounds) =
                self.broad.refitted_aabb(collider_id, needed, travel.translation(), collider.outer_radius)
            {
                self.broad.set_aabb(collider_id, bounds);
            }
        }
    }

    /// Filters the contacts of an edited body again, or those of `only` one of its colliders. Touching bodies wake,
    /// contacts that no longer apply are removed, and the rest are invalidated.
    pub(super) fn refilter_contacts(&mut self, id: BodyId, only: Option<ColliderId>) {
        let mut cursor = self.contacts.adjacency.cursor(id);
        while let Some((contact, _)) = cursor.next(&self.contacts.adjacency) {
            if only.is_none_or(|only| self.contacts.records[contact].colliders.contains(&only)) {
                self.refilter_contact(contact);
            }
        }
    }

    /// Filters the contacts between two bodies again, and has the broad phase look for pairs that are now allowed.
    pub(super) fn refilter_pair(&mut self, bodies: [BodyId; 2]) {
        let mut cursor = self.contacts.adjacency.shorter_cursor(bodies);
        while let Some((contact, _)) = cursor.next(&self.contacts.adjacency) {
            if self.contacts.records[contact].bodies.iter().all(|body| bodies.contains(body)) {
                self.refilter_contact(contact);
            }
        }
        let searcher = bodies[usize::from(self.bodies.records[bodies[0]].is_static())];
        if self.bodies.records[searcher].properties.enabled {
            self.bodies.colliders.of(searcher).for_each(|collider| self.broad.mark_moved(collider));
        }
    }

    fn refilter_contact(&mut self, id: ContactId) {
        let contact = &self.contacts.records[id];
        let (colliders, bodies) = (contact.colliders, contact.bodies);
        let relation = contact.sensor().map_or(Relation::Solid, Relation::Sensing);
        if contact.is_touching() {
            bodies.into_iter().for_each(|body| self.wake(body));
        }
        if self.pair_filter().relation(colliders) == Some(relation) {
            let ordered = self.scene().order(colliders);
            self.contacts.reorder(id, ordered);
            self.contacts.invalidate(id);
        } else {
            self.remove_contact(id);
        }
    }

    pub(super) fn invalidate_contacts(&mut self, id: BodyId) {
        let mut cursor = self.contacts.adjacency.cursor(id);
        while let Some((contact, _)) = cursor.next(&self.contacts.adjacency) {
            self.contacts.invalidate(contact);
        }
    }
}
