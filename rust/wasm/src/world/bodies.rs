//! Adding, changing and removing bodies.

use clatter_core::draw::Target;
use clatter_core::world::{BodyDef, BodyId};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::layout::{BodyRecord, WorldRecord};
use crate::mailbox::{self, address_of};
use crate::records::BodyCells;

#[wasm_bindgen]
impl RawWorld {
    /// Reads its record, and returns its slot. The table and the edit queue may move.
    #[wasm_bindgen(js_name = addBody)]
    pub fn add_body(&mut self) -> u32 {
        let mut record: BodyCells = mailbox::read_long();
        let id = self.record.number(WorldRecord::LastId) + 1.0;
        self.record.put(WorldRecord::LastId, [id]);
        self.insert_body(*record.put(BodyRecord::Id, [id])).0
    }

    /// Makes room in the largest tables for so many more bodies, with a collider each. The tables may move.
    pub fn reserve(&mut self, count: usize) {
        self.world.reserve(count);
        self.bodies.records.reserve(count);
        self.definitions.records.reserve(count);
    }

    /// Its joints and colliders must be removed first.
    #[wasm_bindgen(js_name = removeBody)]
    pub fn remove_body(&mut self, body: u32) {
        self.current().remove_body(BodyId(body));
        self.bodies.remove(BodyId(body));
    }

    #[wasm_bindgen(js_name = bodiesAddress)]
    pub fn bodies_address(&mut self) -> usize {
        address_of(self.bodies.records.as_slice())
    }

    #[wasm_bindgen(js_name = editQueueAddress)]
    pub fn edit_queue_address(&self) -> usize {
        self.bodies.edit_queue_address()
    }

    /// The slots of all the bodies, in the order that users see.
    #[wasm_bindgen(js_name = bodyOrder)]
    pub fn body_order(&self) -> Vec<u32> {
        self.bodies.order().iter().map(|body| body.0).collect()
    }

    /// Takes up an edit to the settings in its record.
    #[wasm_bindgen(js_name = applyBodySettings)]
    pub fn apply_body_settings(&mut self, body: u32) {
        let properties = self.edited_record(body).properties();
        self.world.set_body_properties(BodyId(body), properties);
    }

    /// Takes up an edit to the mass in its record.
    #[wasm_bindgen(js_name = applyMass)]
    pub fn apply_mass(&mut self, body: u32) {
        let mass = self.edited_record(body).mass(BodyRecord::Mass);
        self.world.set_mass(BodyId(body), mass);
    }

    #[wasm_bindgen(js_name = isAwake)]
    pub fn is_awake(&mut self, body: u32) -> bool {
        self.current().is_awake(BodyId(body))
    }

    pub fn wake(&mut self, body: u32) {
        self.current().wake(BodyId(body));
    }

    /// Its record's velocities and forces must have been cleared.
    pub fn sleep(&mut self, body: u32) {
        self.edited_record(body);
        self.world.sleep(BodyId(body));
    }

    #[wasm_bindgen(js_name = setCollisionsBetween)]
    pub fn set_collisions_between(&mut self, a: u32, b: u32, collide: bool) {
        self.current().set_collisions_between(BodyId(a), BodyId(b), collide);
    }
}

impl RawWorld {
    /// Adds a body that has its id.
    pub(super) fn insert_body(&mut self, mut record: BodyCells) -> BodyId {
        let body = self.current().add_body(BodyDef {
            properties: record.properties(),
            pose: record.pose(BodyRecord::Position),
            velocity: record.velocity(),
            mass: record.flag(BodyRecord::Mass).then(|| record.mass(BodyRecord::Mass)),
        });
        self.bodies.insert(body, &mut record);
        self.drawing.bind(body, Target::None);
        body
    }

    /// A record that JavaScript has written.
    fn edited_record(&mut self, body: u32) -> &BodyCells {
        self.current();
        self.bodies.records.touch(BodyId(body))
    }
}
