//! Adding, editing and removing colliders, and keeping their contacts up to date.

use super::pairs::Relation;
use super::{BodyId, ColliderId, ColliderProperties, Filter, World};
use crate::collider::Collider;
use crate::compound::Envelope;
use crate::math::{Pose, max, min};
use crate::shape::Shape;
use crate::storage::{Adjacency, ContactId};

/// A body's radii are computed from all of its colliders again once there has been one edit for this many. Until then
/// they only widen, so that an edit takes no longer on a body of many.
const COLLIDERS_PER_EDIT: u32 = 8;

impl World {
    /// Puts a shape on a body, and wakes the body. Its mass stays as it is.
    pub fn add_collider(&mut self, body: BodyId, shape: Shape, properties: ColliderProperties) -> ColliderId {
        let regroups = self.count_collider(body, &shape, 1);
        let id = self.colliders.insert(Collider::new(body, self.next_serial, shape, properties));
        self.next_serial = self.next_serial.wrapping_add(1);
        self.bodies.colliders.push(body, id);
        self.heightfields.extend(matches!(self.colliders[id].shape, Shape::Heightfield(_)).then_some(id));
        self.update_radii(id);
        if regroups {
            self.insert_proxies(body);
        } else if self.bodies.records[body].is_compound {
            self.compounds.insert(id, &self.colliders);
            self.search_again(body);
        } else if self.bodies.records[body].properties.enabled {
            self.insert_proxy(id.into());
        }
        self.wake(body);
        self.mark_edited(body);
        id
    }

    /// Takes a collider off its body, and wakes the body and what the collider touched.
    pub fn remove_collider(&mut self, id: ColliderId) {
        let body = self.collider_body(id);
        self.wake_new_sleepers_near(body, None);
        self.colliders[id].properties.filter = Filter { groups: 0, ..Filter::default() };
        self.refilter_contacts(body, Some(id));
        let regroups = self.count_collider(body, &self.colliders[id].shape.clone(), -1);
        if self.bodies.records[body].is_compound {
            self.compounds.remove(id, body);
        } else if self.bodies.records[body].properties.enabled {
            self.broad.remove(id.into());
            self.remove_compound_pairs(body, Some(id));
        }
        self.free_collider(id);
        self.count_edit(body);
        if regroups {
            self.insert_proxies(body);
            self.mark_edited(body);
        }
        self.wake(body);
    }

    /// Changes a collider's place, material or filter, and wakes its body and what it touches.
    pub fn set_collider_properties(&mut self, id: ColliderId, properties: ColliderProperties) {
        let (body, old) = (self.collider_body(id), self.colliders[id].properties);
        self.colliders[id].properties = properties;
        self.refilter_contacts(body, Some(id));
        self.wake(body);
        if (old.local, old.filter) != (properties.local, properties.filter) {
            self.reshape(id);
            if self.bodies.records[body].properties.enabled {
                self.broad.mark_moved(self.scene().proxy_of(id));
                self.displace(body);
            }
        }
    }

    /// Gives a collider another shape of the same kind. It stays in the sensors and contacts that it still reaches.
    pub fn resize_collider(&mut self, id: ColliderId, shape: Shape) {
        let Collider { body, serial, properties, .. } = self.colliders[id];
        self.colliders[id] = Collider::new(body, serial, shape, properties);
        self.reshape(id);
        self.displace(body);
    }

    /// Takes up a change to a collider's place, size or filter.
    fn reshape(&mut self, id: ColliderId) {
        let body = self.collider_body(id);
        self.update_radii(id);
        self.count_edit(body);
        if self.bodies.records[body].is_compound {
            self.compounds.remove(id, body);
            self.compounds.insert(id, &self.colliders);
        }
    }

    /// Counts a shape that a body is about to gain or lose. If the body then becomes a compound or ceases to be one, this
    /// takes its proxies out, and says so.
    fn count_collider(&mut self, body: BodyId, shape: &Shape, change: i32) -> bool {
        let census = &mut self.bodies.censuses[body];
        census.colliders = census.colliders.wrapping_add_signed(change);
        census.surfaces = census.surfaces.wrapping_add_signed(if shape.is_convex() { 0 } else { change });
        let regroups = self.should_be_compound(body) != self.bodies.records[body].is_compound;
        if regroups {
            self.remove_proxies(body);
        }
        regroups
    }

    fn count_edit(&mut self, body: BodyId) {
        let census = &mut self.bodies.censuses[body];
        census.edits += 1;
        if census.edits * COLLIDERS_PER_EDIT >= census.colliders {
            self.update_body_radii(body);
        }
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
        if matches!(collider.shape, Shape::Heightfield(_)) {
            self.heightfields.retain(|&other| other != id);
        }
        (collider.shape, collider.is_attached) = (Shape::Plane, false);
        self.bodies.colliders.remove(collider.body, id);
        self.colliders.remove(id);
    }

    /// Computes a collider's radii, and merges them into its body's, and its bounds into its compound's envelope.
    pub(super) fn update_radii(&mut self, id: ColliderId) {
        let collider = &mut self.colliders[id];
        let body = &mut self.bodies.records[collider.body];
        collider.measure(body.inertia.center);
        body.swing_radius = max(body.swing_radius, collider.swing_radius);
        body.inner_radius = min(body.inner_radius, collider.inner_radius);
        if body.is_compound {
            let envelope = &mut self.compounds.envelopes[collider.body];
            *envelope = envelope.union(Envelope::of(collider));
        }
    }

    pub(super) fn update_body_radii(&mut self, id: BodyId) {
        let body = &mut self.bodies.records[id];
        (body.swing_radius, body.inner_radius) = (0.0, f32::INFINITY);
        self.bodies.censuses[id].edits = 0;
        if let Some(first) = self.bodies.colliders.first(id).filter(|_| body.is_compound) {
            self.colliders[first].measure(body.inertia.center);
            self.compounds.envelopes.put(id, Envelope::of(&self.colliders[first]));
        }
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

    /// Filters the contacts of an edited body again, or those of `only` one of its colliders. Touching bodies wake,
    /// contacts that no longer apply are removed, and the rest are invalidated.
    pub(super) fn refilter_contacts(&mut self, id: BodyId, only: Option<ColliderId>) {
        fn graph_of(world: &World, id: BodyId, only: Option<ColliderId>) -> (&Adjacency<ContactId>, BodyId) {
            only.map_or((&world.contacts.adjacency, id), |only| world.contacts.graph_of(only, id, &world.bodies))
        }
        let (graph, node) = graph_of(self, id, only);
        let mut cursor = graph.cursor(node);
        while let Some((contact, _)) = cursor.next(graph_of(self, id, only).0) {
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
        self.search_again(bodies[usize::from(self.bodies.records[bodies[0]].is_static())]);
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
