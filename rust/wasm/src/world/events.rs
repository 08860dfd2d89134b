//! Events, contact points, and what is in sensors. A list is made by one call, and read an entry at a time.

use clatter_core::query::ContactPoint;
use clatter_core::world::{BodyId, Event, World};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::layout::{ContactRecord, EventKind, EventRecord, ManifoldPointRecord};
use crate::mailbox::{self, Record};

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(js_name = setContactEvents)]
    pub fn set_contact_events(&mut self, wanted: bool) {
        self.current().set_contact_events(wanted);
    }

    /// Returns how many events there have been since the last call, for `readEvent` to give in order.
    #[wasm_bindgen(js_name = takeEvents)]
    pub fn take_events(&mut self) -> usize {
        self.answers.events.clear();
        self.answers.events.extend(self.world.drain_events());
        self.answers.events.len()
    }

    /// Answers with an `EventRecord`.
    #[wasm_bindgen(js_name = readEvent)]
    pub fn read_event(&self, index: usize) {
        mailbox::answer(&self.event_record(self.answers.events[index]));
    }

    /// Returns how many points pushed in the last step, for `readContact`.
    #[wasm_bindgen(js_name = findContacts)]
    pub fn find_contacts(&mut self) -> usize {
        self.list_contacts(|world, found| world.contact_points(|point| found.push(point)))
    }

    /// Returns how many points a body has, asleep or not, for `readContact`.
    #[wasm_bindgen(js_name = findBodyContacts)]
    pub fn find_body_contacts(&mut self, body: u32) -> usize {
        self.list_contacts(|world, found| world.body_contact_points(BodyId(body), |point| found.push(point)))
    }

    /// Returns how many points the colliders of a `ContactBegin` event share, for `readContact`.
    #[wasm_bindgen(js_name = findEventContacts)]
    pub fn find_event_contacts(&mut self, index: usize) -> usize {
        let Event::ContactBegin { colliders, .. } = self.answers.events[index] else { return 0 };
        self.list_contacts(|world, found| world.pair_contact_points(colliders, |point| found.push(point)))
    }

    /// Answers with a `ContactRecord`.
    #[wasm_bindgen(js_name = readContact)]
    pub fn read_contact(&self, index: usize) {
        mailbox::answer(&self.contact_record(&self.answers.contacts[index]));
    }

    /// A `ContactRecord` and a `ManifoldPointRecord` for each point of a body's manifolds, a mailbox record apart.
    #[wasm_bindgen(js_name = manifoldPoints)]
    pub fn manifold_points(&self, body: u32) -> Vec<f64> {
        let mut records = Vec::new();
        self.world.manifold_points(BodyId(body), |point| {
            let mut record = self.contact_record(&point.contact);
            record
                .put(ManifoldPointRecord::Index, [point.index])
                .put(ManifoldPointRecord::Id, [point.id])
                .put(ManifoldPointRecord::Persisted, [point.persisted])
                .put(ManifoldPointRecord::SubstepImpulse, [point.substep_impulse])
                .put(ManifoldPointRecord::OpeningSpeed, [point.opening_speed])
                .put(ManifoldPointRecord::Friction, point.resistance[0].to_array())
                .put(ManifoldPointRecord::Rolling, point.resistance[1].to_array())
                .put(ManifoldPointRecord::Twist, [point.twist_impulse]);
            records.extend_from_slice(&record.0);
        });
        records
    }

    /// What is in a sensor, on one body or else on any: the slot of a body and that of a definition for each visit.
    #[wasm_bindgen(js_name = sensorVisitors)]
    pub fn sensor_visitors(&self, definition: u32, body: Option<u32>) -> Vec<u32> {
        let mut slots = Vec::new();
        let mut gather =
            |sensor| self.world.sensor_visitors(sensor).for_each(|visitor| slots.extend(self.slots_of(visitor)));
        match body {
            Some(body) => self.collider_on(body, definition).into_iter().for_each(&mut gather),
            None => self.definitions.colliders(definition).for_each(&mut gather),
        }
        slots
    }
}

impl RawWorld {
    fn contact_record(&self, contact: &ContactPoint) -> Record {
        *Record::blank()
            .put(ContactRecord::First, self.slots_of(contact.colliders[0]))
            .put(ContactRecord::Second, self.slots_of(contact.colliders[1]))
            .put(ContactRecord::Point, contact.point.to_array())
            .put(ContactRecord::Normal, contact.normal.to_array())
            .put(ContactRecord::Depth, [contact.depth])
            .put(ContactRecord::NormalImpulse, [contact.normal_impulse])
    }

    fn event_record(&self, event: Event) -> Record {
        let (kind, [first, second], speed) = match event {
            Event::JointBreak { joint, load } => {
                let kind = EventKind::JointBreak as u32;
                return *Record::from_load(load).put(EventRecord::Kind, [kind]).put(EventRecord::First, [joint.0]);
            }
            Event::ContactBegin { colliders, speed } => (EventKind::ContactBegin, colliders, speed),
            Event::ContactEnd { colliders } => (EventKind::ContactEnd, colliders, 0.0),
            Event::SensorEnter { sensor, visitor } => (EventKind::SensorEnter, [sensor, visitor], 0.0),
            Event::SensorExit { sensor, visitor } => (EventKind::SensorExit, [sensor, visitor], 0.0),
        };
        *Record::blank()
            .put(EventRecord::Kind, [kind as u32])
            .put(EventRecord::First, self.slots_of(first))
            .put(EventRecord::Second, self.slots_of(second))
            .put(EventRecord::Speed, [speed])
    }

    /// Queued edits to rows are not applied, because the contacts are those of the last step.
    fn list_contacts(&mut self, find: impl FnOnce(&World, &mut Vec<ContactPoint>)) -> usize {
        self.answers.contacts.clear();
        find(&self.world, &mut self.answers.contacts);
        self.answers.contacts.len()
    }
}
