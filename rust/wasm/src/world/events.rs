//! Events, contact points, and what is in sensors. A list is made by one call, and read an entry at a time.

use clatter_core::query::ContactPoint;
use clatter_core::world::{BodyId, Event, World};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::layout::{ContactRecord, EventKind, EventRecord};
use crate::mailbox::{self, Record};
use crate::plain::{Vector, to_object};
use crate::records::face_fields;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Manifold {
    slots: [u32; 4],
    normal: Vector,
    friction_impulse: Vector,
    twist_impulse: f32,
    rolling_impulse: Vector,
    points: Vec<ManifoldPoint>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ManifoldPoint {
    point: Vector,
    separation: f32,
    normal_impulse: f32,
    total_normal_impulse: f32,
    normal_velocity: f32,
    feature_id: u8,
    persisted: bool,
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
        self.scratch.events.clear();
        self.scratch.events.extend(self.world.drain_events());
        self.scratch.events.len()
    }

    /// Answers with an `EventRecord`.
    #[wasm_bindgen(js_name = readEvent)]
    pub fn read_event(&self, index: usize) {
        mailbox::answer(&self.event_record(self.scratch.events[index]));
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
        let Event::ContactBegin { colliders, .. } = self.scratch.events[index] else { return 0 };
        self.list_contacts(|world, found| world.pair_contact_points(colliders, |point| found.push(point)))
    }

    /// Answers with a `ContactRecord`.
    #[wasm_bindgen(js_name = readContact)]
    pub fn read_contact(&self, index: usize) {
        mailbox::answer(&self.contact_record(&self.scratch.contacts[index]));
    }

    /// Every patch at which a body touches another, or is about to.
    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn manifolds(&self, body: u32) -> JsValue {
        let mut manifolds = Vec::new();
        self.world.manifold_points(BodyId(body), |point| {
            let ContactPoint { colliders, point: position, normal, depth, normal_impulse } = point.contact;
            if point.index == 0 {
                let [[body_a, a], [body_b, b]] = colliders.map(|collider| self.slots_of(collider));
                manifolds.push(Manifold {
                    slots: [body_a, a, body_b, b],
                    normal: (-normal).into(),
                    friction_impulse: point.resistance[0].into(),
                    twist_impulse: point.twist_impulse,
                    rolling_impulse: point.resistance[1].into(),
                    points: Vec::new(),
                });
            }
            if let Some(manifold) = manifolds.last_mut() {
                manifold.points.push(ManifoldPoint {
                    point: position.into(),
                    separation: -depth,
                    normal_impulse: point.substep_impulse,
                    total_normal_impulse: normal_impulse,
                    normal_velocity: point.opening_speed,
                    feature_id: point.id,
                    persisted: point.persisted,
                });
            }
        });
        to_object(&manifolds)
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
            .put(
                ContactRecord::Face,
                face_fields(self.world.face_at(contact.colliders[0], contact.point, contact.normal)),
            )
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
        self.scratch.contacts.clear();
        find(&self.world, &mut self.scratch.contacts);
        self.scratch.contacts.len()
    }
}
