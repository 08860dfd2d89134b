//! Which proxies stand for a body in the broad phase, and keeping their AABBs up to date.

use super::{BodyId, ColliderId, World};
use crate::body::Travel;
use crate::broad::{ProxyId, key_of};
use crate::math::{Aabb, Isometry, Vec3A};
use crate::storage::{CompoundPairId, ContactId};

impl World {
    /// A body's proxies, which are in the broad phase if it is enabled.
    #[inline]
    pub(super) fn for_each_proxy(&mut self, id: BodyId, edit: &mut dyn FnMut(&mut Self, ProxyId)) {
        let body = &self.bodies.records[id];
        if !body.properties.enabled {
            return;
        }
        if body.is_compound {
            return edit(self, id.into());
        }
        let mut next = self.bodies.colliders.first(id);
        while let Some(collider) = next {
            edit(self, collider.into());
            next = self.bodies.colliders.after(collider);
        }
    }

    /// The world AABB that contains a proxy and half of the contact margin, throughout `travel` from its current pose.
    #[inline(never)]
    pub(crate) fn proxy_bounds(&self, id: ProxyId, travel: Travel) -> Aabb {
        let motion = &self.bodies.motions[self.scene().proxy_body(id)];
        match id.compound() {
            Some(body) => self.compounds.envelopes[body].world_bounds(motion, travel),
            None => self.colliders[id.collider()].bounds(motion.pose, travel),
        }
    }

    pub(super) fn insert_proxy(&mut self, id: ProxyId) {
        let is_static = self.bodies.records[self.scene().proxy_body(id)].is_static();
        self.broad.insert(id, self.proxy_bounds(id, Travel::default()), is_static);
    }

    /// Whether a body's type and colliders make it a compound.
    pub(super) fn should_be_compound(&self, id: BodyId) -> bool {
        let census = self.bodies.censuses[id];
        census.colliders > 1 && census.surfaces == 0 && !self.bodies.records[id].is_static()
    }

    /// Takes a body's proxies out of the broad phase. Its contacts stay, as members of no pair.
    pub(super) fn remove_proxies(&mut self, id: BodyId) {
        self.for_each_proxy(id, &mut |world, proxy| world.broad.remove(proxy));
        self.remove_compound_pairs(id, None);
    }

    /// Gives a body that has no proxies those that it should have, and makes its contacts members of the right pairs.
    pub(super) fn insert_proxies(&mut self, id: BodyId) {
        let is_compound = self.should_be_compound(id);
        if std::mem::replace(&mut self.bodies.records[id].is_compound, is_compound) != is_compound {
            self.compounds.rebuild(id);
            self.update_body_radii(id);
            if !is_compound {
                self.compounds.envelopes.touch(id);
            }
        }
        self.for_each_proxy(id, &mut Self::insert_proxy);
        let mut cursor = self.contacts.adjacency.cursor(id);
        while let Some((contact, _)) = cursor.next(&self.contacts.adjacency) {
            self.join_compound_pair(contact);
            self.contacts.invalidate(contact);
        }
    }

    /// Makes a contact a member of its colliders' compound pair, if either is a part.
    pub(super) fn join_compound_pair(&mut self, id: ContactId) {
        let (colliders, bodies) = (self.contacts.records[id].colliders, self.contacts.records[id].bodies);
        let proxies = colliders.map(|collider| self.scene().proxy_of(collider));
        if proxies.iter().any(|proxy| proxy.compound().is_some()) {
            let pair = self.contacts.compound_pairs.find(proxies, bodies);
            let pair = pair.unwrap_or_else(|| self.insert_compound_pair(proxies));
            self.contacts.set_pair(id, Some(pair));
        }
    }

    pub(super) fn insert_compound_pair(&mut self, proxies: [ProxyId; 2]) -> CompoundPairId {
        self.broad.remember(key_of(proxies));
        let bodies = proxies.map(|proxy| self.scene().proxy_body(proxy));
        self.contacts.compound_pairs.insert(proxies, bodies)
    }

    /// Removes a body's compound pairs, or those of `only` one of its colliders.
    pub(super) fn remove_compound_pairs(&mut self, id: BodyId, only: Option<ColliderId>) {
        let mut cursor = self.contacts.compound_pairs.adjacency.cursor(id);
        while let Some((pair, _)) = cursor.next(&self.contacts.compound_pairs.adjacency) {
            if only.is_none_or(|only| self.contacts.compound_pairs.records[pair].proxies.contains(&only.into())) {
                self.remove_compound_pair(pair, |world, contact| world.contacts.set_pair(contact, None));
            }
        }
    }

    /// Removes a pair, once `release` has taken each member out of it.
    pub(super) fn remove_compound_pair(&mut self, id: CompoundPairId, release: fn(&mut Self, ContactId)) {
        self.contacts.compound_pairs.records[id].has_spares = false;
        while let Some(contact) = self.contacts.compound_pairs.members.first(id) {
            release(self, contact);
        }
        self.broad.forget(key_of(self.contacts.compound_pairs.records[id].proxies));
        self.contacts.compound_pairs.remove(id);
    }

    /// Has a body look for neighbours again, as it must when what it collides with changes.
    pub(super) fn search_again(&mut self, id: BodyId) {
        self.for_each_proxy(id, &mut |world, proxy| world.broad.mark_moved(proxy));
        self.contacts.compound_pairs.invalidate(id);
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
        self.for_each_proxy(id, &mut |world, proxy| world.fit_aabb(proxy, travel, room));
    }

    /// Does that for one proxy.
    pub(super) fn fit_aabb(&mut self, id: ProxyId, travel: Travel, room: f32) {
        let (needed, radius) = (self.proxy_bounds(id, travel).grown(room), self.scene().proxy_radius(id));
        if let Some(bounds) = self.broad.refitted_aabb(id, needed, travel.translation(), radius) {
            self.broad.set_aabb(id, bounds);
        }
    }

    /// Visits the colliders whose AABBs may overlap `bounds`, wherever edits have put them, in no set order.
    #[inline(never)]
    pub(crate) fn for_each_collider_near(&mut self, bounds: Aabb, visit: &mut dyn FnMut(&Self, ColliderId)) {
        self.sync_for_queries();
        self.visit_colliders_near(bounds, &mut |id| visit(self, id));
    }

    /// The same, in a world that has been [brought up to date](Self::sync_for_queries).
    #[inline(never)]
    pub(crate) fn visit_colliders_near(&self, bounds: Aabb, visit: &mut dyn FnMut(ColliderId)) {
        self.broad.for_each_overlap(bounds, &mut |proxy| {
            let Some(body) = proxy.compound() else { return visit(proxy.collider()) };
            // The AABB may be endless, and only what lies within the compound's matters.
            let (pose, near) = (self.pose(body), bounds.intersection(self.proxy_bounds(proxy, Travel::default())));
            let turn = Isometry { rotation: pose.rotation.conjugate(), translation: Vec3A::ZERO };
            let (compound, near) = (self.compounds.of(body), near.placed_at(-pose.position).transformed(turn));
            compound.for_each_overlap(near, &mut |key| visit(compound.part(key)));
        });
    }
}
