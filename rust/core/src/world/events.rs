//! What happened in a step, or through an edit.

use super::{ColliderId, JointId, JointLoad, World};
use crate::batch::Batches;
use crate::cache::{Checked, Invalid, Stream, require};
use crate::contact::Contact;
use crate::math::max;
use crate::state;
use crate::storage::ContactId;

/// Something that began or ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Event {
    /// A joint broke under this load, and has been removed.
    JointBreak { joint: JointId, load: JointLoad },
    /// Two colliders began to push on each other, having approached at this speed in m/s.
    ContactBegin { colliders: [ColliderId; 2], speed: f32 },
    /// Two colliders separated, or no longer collide.
    ContactEnd { colliders: [ColliderId; 2] },
    /// A collider began to overlap a sensor.
    SensorEnter { sensor: ColliderId, visitor: ColliderId },
    /// A collider left a sensor, or is no longer detected by it.
    SensorExit { sensor: ColliderId, visitor: ColliderId },
}

/// The events that have not been collected yet.
#[derive(Clone, Default)]
pub(super) struct Events {
    pub joints: Vec<Event>,
    contacts: Vec<Event>,
    sensors: Vec<Event>,
    /// Working memory for the contacts that have begun or ended: the serial number in the high 32 bits, and the id below.
    changes: Vec<u64>,
    pub tracks_contacts: bool,
    /// Whether tracking began since the last step, so that sleeping contacts have yet to be reported.
    is_catching_up: bool,
}

state!(Events { parts: [joints, contacts, sensors], values: [tracks_contacts, is_catching_up], scratch: [changes] });

impl World {
    /// Turns contact events on or off. They cost nothing while they are off.
    pub fn set_contact_events(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.events.tracks_contacts, is_on) == is_on {
            return;
        }
        self.events.is_catching_up = is_on;
        for id in self.contacts.records.slots() {
            let contact = &mut self.contacts.records[id];
            if contact.sensor().is_none() {
                contact.set_reported(false);
            }
        }
    }

    /// Turns contact events on, and takes the contacts that push as begun, with no events to catch up with them.
    pub fn resume_contact_events(&mut self) {
        if !std::mem::replace(&mut self.events.tracks_contacts, true) {
            for id in self.contacts.records.slots() {
                let contact = &self.contacts.records[id];
                if contact.reported().is_none() && self.has_changed(contact) {
                    self.contacts.records[id].set_reported(true);
                }
            }
        }
    }

    /// Writes the events that edits have left waiting to a cache. Those of a step must have been drained.
    pub(super) fn write_events(&self, stream: &mut Stream) -> Checked {
        for events in [&self.events.contacts, &self.events.sensors] {
            let mut colliders = Vec::new();
            for &event in events {
                let (Event::ContactEnd { colliders: [a, b] } | Event::SensorExit { sensor: a, visitor: b }) = event
                else {
                    return Err(Invalid);
                };
                colliders.extend([a, b]);
            }
            stream.write_list(&colliders);
        }
        stream.flags(&mut [&mut { self.events.tracks_contacts }, &mut { self.events.is_catching_up }]);
        stream.end_row()
    }

    pub(super) fn read_events(&mut self, stream: &mut Stream) -> Checked {
        for is_sensor in [false, true] {
            for &[a, b] in stream.read_list(self.colliders.slots().len())?.as_chunks().0 {
                require(self.colliders[a].is_attached && self.colliders[b].is_attached)?;
                if is_sensor {
                    self.events.sensors.push(Event::SensorExit { sensor: a, visitor: b });
                } else {
                    self.events.contacts.push(Event::ContactEnd { colliders: [a, b] });
                }
            }
        }
        stream.flags(&mut [&mut self.events.tracks_contacts, &mut self.events.is_catching_up]);
        stream.end_row()
    }

    /// The events since the last call: those of joints, then of contacts, then of sensors.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        let Events { joints, contacts, sensors, .. } = &mut self.events;
        joints.drain(..).chain(contacts.drain(..)).chain(sensors.drain(..))
    }

    /// Reports the contacts that began or ceased to push, in the order in which they were made. It runs while the bodies
    /// still have their old velocities.
    pub(super) fn report_contacts(&mut self, solver: &mut Batches) {
        if !self.events.tracks_contacts {
            return;
        }
        let mut changes = std::mem::take(&mut self.events.changes);
        let mut check = |id: ContactId| {
            let contact = &self.contacts.records[id];
            if self.has_changed(contact) {
                changes.push(u64::from(contact.serial) << 32 | u64::from(id.0));
            }
        };
        solver.drain_unsteady().for_each(&mut check);
        // The solver knows nothing of spares, or of what was asleep when tracking began.
        if self.events.is_catching_up {
            self.contacts.records.slots().for_each(&mut check);
        }
        let (pairs, mut awake) = (&self.contacts.compound_pairs, Vec::new());
        pairs.list_awake(&self.bodies, &mut awake);
        let with_spares = awake.into_iter().filter(|&pair| pairs.records[pair].has_spares);
        with_spares.flat_map(|pair| pairs.members.of(pair)).for_each(check);
        changes.sort_unstable();
        changes.dedup();
        changes.drain(..).for_each(|key| self.report_change(ContactId(key as u32)));
        (self.events.changes, self.events.is_catching_up) = (changes, false);
    }

    /// Whether a contact has begun or ended since it was last reported.
    #[inline(never)]
    fn has_changed(&self, contact: &Contact) -> bool {
        if !contact.is_touching() {
            return false;
        }
        let manifolds = || self.contacts.manifolds_of(contact);
        let landed = self.landed_gap(contact);
        let is_pushing = manifolds().any(|manifold| {
            (manifold.step_impulses + manifold.impulses).element_sum() > 0.0 && !contact.is_spare
                || manifold.separations.min_element() < landed
        });
        if contact.reported().is_none() {
            return is_pushing;
        }
        // A contact ends when a gap opens, and not when its impulse is briefly zero.
        !is_pushing && {
            let parted = self.scene().tolerance(contact.colliders).flush();
            manifolds().all(|manifold| manifold.separations.min_element() > parted)
        }
    }

    fn report_change(&mut self, id: ContactId) {
        let contact = &self.contacts.records[id];
        if contact.reported().is_some() {
            return self.announce_end(id);
        }
        let (colliders, speed) = (contact.colliders, self.approach_speed(contact));
        self.contacts.records[id].set_reported(true);
        self.events.contacts.push(Event::ContactBegin { colliders, speed });
    }

    /// The gap below which a contact's point counts as pushing without an impulse, as the points of a spare do.
    pub(crate) fn landed_gap(&self, contact: &Contact) -> f32 {
        if contact.is_spare { self.scene().tolerance(contact.colliders).slop() } else { f32::NEG_INFINITY }
    }

    fn approach_speed(&self, contact: &Contact) -> f32 {
        let (mut speed, landed) = (0.0, self.landed_gap(contact));
        for manifold in self.contacts.manifolds_of(contact) {
            let [a, b] = manifold.bodies.map(|body| self.bodies.effective_velocity(body));
            for (index, offset) in manifold.offsets().enumerate() {
                let closing = manifold.normal.dot(a.at(manifold.arms[0] + offset) - b.at(manifold.arms[1] + offset));
                speed = max(
                    speed,
                    if manifold.step_impulses[index] > 0.0 || manifold.separations[index] < landed {
                        closing
                    } else {
                        0.0
                    },
                );
            }
        }
        speed
    }

    /// Reports that a collider has entered a sensor.
    pub(super) fn announce_entry(&mut self, id: ContactId) {
        let contact = &mut self.contacts.records[id];
        if contact.reported().is_none() {
            contact.set_reported(true);
            self.events
                .sensors
                .extend(contact.reported().map(|[sensor, visitor]| Event::SensorEnter { sensor, visitor }));
        }
    }

    /// Reports the end of a contact or of a visit to a sensor, if its beginning was reported.
    #[inline]
    pub(super) fn announce_end(&mut self, id: ContactId) {
        let contact = &mut self.contacts.records[id];
        match (contact.reported(), contact.sensor()) {
            (Some([sensor, visitor]), Some(_)) => self.events.sensors.push(Event::SensorExit { sensor, visitor }),
            (Some(colliders), None) => self.events.contacts.push(Event::ContactEnd { colliders }),
            (None, _) => {}
        }
        contact.set_reported(false);
    }
}
