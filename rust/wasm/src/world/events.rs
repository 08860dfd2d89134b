//! Events, contact points, and what is in sensors. A list is made by one call, and read an entry at a time.

use clatter_core::query::ContactPoint;
use clatter_core::world::{Event, World};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::layout::{ContactRecord, EventKind, EventRecord, ManifoldPointRecord};
use crate::mailbox::{self, Record};

impl Record {
    fn from_contact(contact: &ContactPoint) -> Self {
        *Self::blank()
            .put(ContactRecord::ColliderA, contact.colliders.map(|collider| collider.0))
            .put(ContactRecord::Point, contact.point.to_array())
            .put(ContactRecord::Normal, contact.normal.to_array())
            .put(ContactRecord::Depth, [contact.depth])
            .put(ContactRecord::NormalImpulse, [contact.normal_impulse])
    }
}

fn record_of(event: &Event) -> Record {
    let mut record = Record::blank();
    let (kind, slots) = match *event {
        Event::JointBreak { joint, load } => {
            record = Record::from_load(load);
            (EventKind::JointBreak, [joint.0, 0])
        }
        Event::ContactBegin { colliders: [a, b], speed } => {
            record.put(EventRecord::Speed, [speed]);
            (EventKind::ContactBegin, [a.0, b.0])
        }
        Event::ContactEnd { colliders: [a, b] } => (EventKind::ContactEnd, [a.0, b.0]),
        Event::SensorEnter { sensor, visitor } => (EventKind::SensorEnter, [sensor.0, visitor.0]),
        Event::SensorExit { sensor, visitor } => (EventKind::SensorExit, [sensor.0, visitor.0]),
    };
    *record.put(EventRecord::Kind, [kind as u32]).put(EventRecord::First, slots)
}

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(js_name = setContactEvents)]
    pub fn set_contact_events(&mut self, wanted: bool) {
        self.current().set_contact_events(wanted);
    }

    /// Returns how many events there have been since the last call, for `readEvent` to give in order.
    #[wasm_bindgen(js_name = takeEvents)]
    pub fn take_events(&mut self) -> usize {
        self.events.clear();
        self.events.extend(self.world.drain_events());
        for event in &self.events {
            if let Event::JointBreak { joint, .. } = event {
                self.joint_handles.vacate(joint.0);
            }
        }
        self.events.len()
    }

    /// Answers with an `EventRecord`.
    #[wasm_bindgen(js_name = readEvent)]
    pub fn read_event(&self, index: usize) {
        if let Some(event) = self.events.get(index) {
            mailbox::answer(&record_of(event));
        }
    }

    /// Returns how many points pushed in the last step, for `readContact`.
    #[wasm_bindgen(js_name = findContacts)]
    pub fn find_contacts(&mut self) -> usize {
        self.list_contacts(|world, found| world.contact_points(|point| found.push(point)))
    }

    /// Returns how many points a body has, asleep or not, for `readContact`.
    #[wasm_bindgen(js_name = findBodyContacts)]
    pub fn find_body_contacts(&mut self, handle: u32) -> usize {
        let Some(body) = self.body(handle) else { return 0 };
        self.list_contacts(|world, found| world.body_contact_points(body, |point| found.push(point)))
    }

    /// Returns how many points two colliders share, for `readContact`.
    #[wasm_bindgen(js_name = findPairContacts)]
    pub fn find_pair_contacts(&mut self, handle_a: u32, handle_b: u32) -> usize {
        let (Some(a), Some(b)) = (self.collider(handle_a), self.collider(handle_b)) else { return 0 };
        self.list_contacts(|world, found| world.pair_contact_points([a, b], |point| found.push(point)))
    }

    /// Answers with a `ContactRecord`.
    #[wasm_bindgen(js_name = readContact)]
    pub fn read_contact(&self, index: usize) {
        if let Some(contact) = self.contacts.get(index) {
            mailbox::answer(&Record::from_contact(contact));
        }
    }

    /// A `ContactRecord` and a `ManifoldPointRecord` for each point of a body's manifolds, a mailbox record apart.
    #[wasm_bindgen(js_name = manifoldPoints)]
    pub fn manifold_points(&self, handle: u32) -> Vec<f64> {
        let mut records = Vec::new();
        let Some(body) = self.body(handle) else { return records };
        self.world.manifold_points(body, |point| {
            let mut record = Record::from_contact(&point.contact);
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

    /// The slots of the colliders in a sensor.
    #[wasm_bindgen(js_name = sensorVisitors)]
    pub fn sensor_visitors(&self, handle: u32) -> Vec<u32> {
        let Some(sensor) = self.collider(handle) else { return Vec::new() };
        self.world.sensor_visitors(sensor).map(|visitor| visitor.0).collect()
    }
}

impl RawWorld {
    /// Queued edits to rows are not applied, because the contacts are those of the last step.
    fn list_contacts(&mut self, find: impl FnOnce(&World, &mut Vec<ContactPoint>)) -> usize {
        self.contacts.clear();
        find(&self.world, &mut self.contacts);
        self.contacts.len()
    }
}
