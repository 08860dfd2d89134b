//! Persistent contacts: pairs of colliders, from when the broad phase reports them until their AABBs part. A contact
//! keeps its manifolds and their impulses from step to step, for warm starting.
//!
//! Most pairs need no collision test in most steps. Each has a *slack*: how far its bodies may move against each
//! other before its manifolds, or their absence, could be wrong. Until that is used up the manifolds are kept as
//! they are, and the solver keeps their gaps current. The idea is Box3D's contact recycling, by Erin Catto.

mod active;
mod cache;
mod compound;
mod evaluate;
mod ghosts;
mod ground;
mod materials;
mod overlap;
mod scene;
mod tip;

use std::num::NonZeroU32;
use std::ops::Not;

use active::{ActiveContact, ActiveList};
pub use compound::Approach;
use compound::CompoundPairs;
pub use evaluate::{NarrowOutput, Outcome};
pub use ground::GroundSide;
pub use materials::most_restitution;
pub use overlap::InitialOverlap;
pub use scene::Scene;

use crate::body::Travel;
use crate::narrow::{Axis, Slack};
use crate::solver::{ConstraintSlot, Graph, Manifold};
use crate::state;
use crate::storage::{Adjacency, Arena, BodyId, ColliderId, CompoundPairId, ContactId};

/// One of a contact's colliders: the second if true.
type Which = bool;

/// Two colliders that are near each other.
#[derive(Clone, Copy)]
pub struct Contact {
    /// In the narrow phase's order.
    pub colliders: [ColliderId; 2],
    /// Their bodies, in the same order.
    pub bodies: [BodyId; 2],
    /// How many contacts were made before it.
    pub serial: u32,
    /// The last axis, in the first collider's frame.
    pub axis: Axis,
    /// Where its first manifold is, which leads to the others.
    pub first_manifold: ConstraintSlot,
    /// Whether one collider is passing through the other, which is a one-way collider.
    pub is_passing: bool,
    /// The compound pair that it is a member of, if either collider is a part.
    pub pair: Option<CompoundPairId>,
    /// Whether the other members do its work, so that its manifolds are dormant.
    pub is_spare: bool,
    /// Whether it has yet to be evaluated, and its colliders may start inside each other.
    pub is_new: bool,
    /// If the first collider is a heightfield, which side of it the second belongs on.
    pub ground_side: GroundSide,
    /// The share of the push-out speed at which it was last lifted out of the ground, in 255ths.
    lift_share: u8,
    /// Whether they started inside each other, and still are.
    pub overlap: InitialOverlap,
    /// Which of the colliders is a sensor, if one is. Such a contact never has manifolds.
    sensor: Option<Which>,
    /// The collider that an event named first, from when it began until it ends.
    reported: Option<Which>,
    /// Its place in its active list, counted from 1.
    active_place: Option<NonZeroU32>,
}

impl Contact {
    fn new(
        colliders: [ColliderId; 2],
        bodies: [BodyId; 2],
        serial: u32,
        sensor: Option<ColliderId>,
        is_new: bool,
    ) -> Self {
        Self {
            colliders,
            bodies,
            serial,
            axis: Axis::default(),
            first_manifold: ConstraintSlot::NONE,
            is_passing: false,
            pair: None,
            is_spare: false,
            ground_side: GroundSide::Either,
            lift_share: 0,
            is_new,
            overlap: InitialOverlap::NONE,
            sensor: sensor.map(|id| id == colliders[1]),
            reported: None,
            active_place: None,
        }
    }

    /// Whether the colliders touch, or are about to.
    #[inline]
    pub fn is_touching(&self) -> bool {
        self.first_manifold != ConstraintSlot::NONE
    }

    /// The collider that is a sensor, if one is.
    pub fn sensor(&self) -> Option<ColliderId> {
        self.sensor.map(|which| self.starting_with(which)[0])
    }

    /// The colliders as an event named them, from when it began until it ends.
    #[inline]
    pub fn reported(&self) -> Option<[ColliderId; 2]> {
        self.reported.map(|which| self.starting_with(which))
    }

    /// Records that a begin event has named the contact, with the sensor first if it has one. `false` records its end.
    pub fn set_reported(&mut self, is_announced: bool) {
        self.reported = is_announced.then(|| self.sensor.unwrap_or(false));
    }

    fn starting_with(&self, is_second: Which) -> [ColliderId; 2] {
        [self.colliders[usize::from(is_second)], self.colliders[usize::from(!is_second)]]
    }

    /// Whether it is in an active list, which each step visits.
    pub fn is_active(&self) -> bool {
        self.active_place.is_some()
    }

    fn place(&self) -> Option<u32> {
        self.active_place.map(|number| number.get() - 1)
    }
}

/// The contacts of a world.
#[derive(Clone, Default)]
pub struct Contacts {
    /// Each contact.
    pub records: Arena<ContactId, Contact>,
    /// Each body's contacts.
    pub adjacency: Adjacency<ContactId>,
    /// Their manifolds.
    pub manifolds: Graph<Manifold>,
    /// The pairs that the contacts of compounds are members of.
    pub compound_pairs: CompoundPairs,
    /// The solid contacts that have an awake body or are stale.
    active: ActiveList,
    /// The same for those of sensors.
    sensing: ActiveList,
    next_serial: u32,
}

state!(Contacts { parts: [records, adjacency, manifolds, compound_pairs, active, sensing], values: [next_serial] });

impl Contacts {
    /// Adds a contact, which the next step evaluates.
    pub fn insert(
        &mut self,
        colliders: [ColliderId; 2],
        bodies: [BodyId; 2],
        sensor: Option<ColliderId>,
        is_new: bool,
    ) -> ContactId {
        let id = self.records.insert(Contact::new(colliders, bodies, self.next_serial, sensor, is_new));
        self.next_serial = self.next_serial.wrapping_add(1);
        self.adjacency.link(id, bodies);
        self.invalidate(id);
        id
    }

    /// Takes a contact out, with its manifolds.
    pub fn remove(&mut self, id: ContactId) {
        if self.records[id].pair.is_some() {
            self.set_pair(id, None);
        }
        self.set_manifolds(id, &mut [], false);
        self.deactivate(id);
        self.adjacency.unlink(id);
        self.records.remove(id);
    }

    /// Puts a contact's colliders in the given order, which changes when a body's type does.
    pub fn reorder(&mut self, id: ContactId, colliders: [ColliderId; 2]) {
        let (contact, list) = self.with_list(id);
        if contact.colliders != colliders {
            (contact.colliders, contact.axis, contact.is_new) = (colliders, Axis::default(), true);
            contact.bodies.reverse();
            contact.place().inspect(|&place| list.entries[place as usize].bodies = contact.bodies);
            (contact.sensor, contact.reported) = (contact.sensor.map(Not::not), contact.reported.map(Not::not));
        }
    }

    /// How long the list of active solid contacts is. Waking a body makes it longer.
    pub fn active_count(&self) -> usize {
        self.active.entries.len()
    }

    /// How long that of the sensors' contacts is.
    pub fn sensing_count(&self) -> usize {
        self.sensing.entries.len()
    }

    /// The active solid contacts.
    pub fn all_active(&self) -> impl Iterator<Item = ContactId> {
        let places = (0..).zip(&self.active.entries);
        let is_at = |contact: &Contact, place: u32| contact.place() == Some(place) && contact.sensor.is_none();
        places.filter_map(move |(place, entry)| is_at(&self.records[entry.contact], place).then_some(entry.contact))
    }

    /// A contact's manifolds.
    #[inline]
    pub fn manifolds_of<'a>(&'a self, contact: &'a Contact) -> impl Iterator<Item = &'a Manifold> {
        self.slots_of(contact).map(|slot| &self.manifolds[slot])
    }

    /// The slots of a contact's manifolds.
    #[inline]
    pub fn slots_of(&self, contact: &Contact) -> impl Iterator<Item = ConstraintSlot> {
        let some = |slot: ConstraintSlot| (slot != ConstraintSlot::NONE).then_some(slot);
        std::iter::successors(some(contact.first_manifold), move |&slot| some(self.manifolds[slot].next))
    }

    /// The slots of all of a body's manifolds, if every manifold `qualifies`, and otherwise none.
    pub fn slots_around(&self, body: BodyId, qualifies: impl Fn(&Manifold) -> bool) -> Vec<ConstraintSlot> {
        let slots = || self.adjacency.around(body).flat_map(|(id, _)| self.slots_of(&self.records[id]));
        let mut found = Vec::new();
        if slots().all(|slot| qualifies(&self.manifolds[slot])) {
            slots().for_each(|slot| found.push(slot));
        }
        found
    }

    /// Takes its bodies' `travel` off the slack of the sensor's contact at `place`, and returns the contact if the slack is
    /// used up.
    #[inline]
    pub fn accumulate_sensor_motion(&mut self, place: usize, travel: impl Fn(BodyId) -> Travel) -> Option<ContactId> {
        let entry = &mut self.sensing.entries[place];
        entry.slack.distance -= travel(entry.bodies[0]).against(travel(entry.bodies[1]));
        (entry.slack.distance < 0.0).then_some(entry.contact)
    }

    /// Has the next step evaluate a contact afresh.
    pub fn invalidate(&mut self, id: ContactId) {
        self.activate(id);
        self.set_slack(id, Slack::STALE);
    }

    /// A contact, and the active list that it belongs in.
    #[inline]
    fn with_list(&mut self, id: ContactId) -> (&mut Contact, &mut ActiveList) {
        let contact = &mut self.records[id];
        let list = if contact.sensor.is_some() { &mut self.sensing } else { &mut self.active };
        (contact, list)
    }

    /// Puts a contact in its active list, as stale, unless it is there.
    pub fn activate(&mut self, id: ContactId) {
        let (contact, list) = self.with_list(id);
        if contact.active_place.is_none() {
            contact.active_place = NonZeroU32::new(list.entries.len() as u32 + 1);
            list.push(ActiveContact { contact: id, bodies: contact.bodies, slack: Slack::STALE });
        }
    }

    /// Takes a contact out of its active list.
    pub fn deactivate(&mut self, id: ContactId) {
        let (contact, list) = self.with_list(id);
        contact.place().inspect(|&place| list.vacate(place));
        contact.active_place = None;
    }

    /// Sets how far an active contact's bodies may move before it is evaluated again.
    #[inline]
    pub fn set_slack(&mut self, id: ContactId, slack: Slack) {
        let (contact, list) = self.with_list(id);
        if let Some(place) = contact.place() {
            list.entries[place as usize].slack = slack;
        }
    }

    /// Closes the gaps in the active lists.
    pub fn compact(&mut self) {
        for list in [&mut self.active, &mut self.sensing] {
            list.compact(|id, place| self.records[id].active_place = NonZeroU32::new(place + 1));
        }
    }

    /// If many active solid contacts are new, puts them in the order of their bodies. The narrow phase then
    /// streams through the bodies' tables, and meets each body while it is still in the cache. No result depends on this
    /// order. The list must be compact.
    #[inline(never)]
    pub fn sort_by_body(&mut self) {
        if !self.active.is_disordered() {
            return;
        }
        self.active.sort();
        for (number, entry) in (1..).zip(&self.active.entries) {
            self.records[entry.contact].active_place = NonZeroU32::new(number);
        }
    }

    /// Replaces a contact's manifolds with `fresh` ones, which inherit their impulses. The solver sees them only
    /// if `is_active`, and the contact is not spare.
    pub fn set_manifolds(&mut self, id: ContactId, fresh: &mut [Manifold], is_active: bool) {
        let Contact { first_manifold: slot, is_spare, .. } = self.records[id];
        let is_active = is_active && !is_spare;
        if let [manifold] = fresh
            && slot != ConstraintSlot::NONE
            && slot.is_dormant() != is_active
            && self.manifolds[slot].renew(manifold)
        {
            return;
        }
        while self.records[id].is_touching() {
            let old = self.pop_manifold(id);
            let successor = fresh.iter_mut().min_by(|a, b| a.difference_from(&old).total_cmp(&b.difference_from(&old)));
            if let Some(successor) = successor.filter(|successor| successor.may_inherit(&old)) {
                successor.inherit(&old);
            }
        }
        let first = &mut self.records[id].first_manifold;
        for &manifold in &*fresh {
            *first = self.manifolds.insert(Manifold { next: *first, ..manifold }, is_active);
        }
    }

    /// Takes a contact's manifolds out of the solver, keeping their impulses, until it is evaluated again.
    pub fn suspend(&mut self, id: ContactId) {
        if !self.records[id].first_manifold.is_dormant() {
            let mut next = ConstraintSlot::NONE;
            while self.records[id].is_touching() {
                let manifold = self.pop_manifold(id);
                next = self.manifolds.insert(Manifold { next, ..manifold }, false);
            }
            self.records[id].first_manifold = next;
        }
        self.invalidate(id);
    }

    /// Takes out a contact's first manifold, and mends the chain of the one that moves into its place.
    fn pop_manifold(&mut self, id: ContactId) -> Manifold {
        let slot = self.records[id].first_manifold;
        let (manifold, moved_from) = self.manifolds.remove(slot);
        self.records[id].first_manifold = manifold.next;
        if let Some(former) = moved_from {
            let mut link = &mut self.records[self.manifolds[slot].contact].first_manifold;
            while *link != former {
                let next = *link;
                link = &mut self.manifolds[next].next;
            }
            *link = slot;
        }
        manifold
    }
}
