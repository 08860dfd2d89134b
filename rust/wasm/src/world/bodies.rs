//! Adding, changing and removing bodies.

use clatter_core::draw::Target;
use clatter_core::world::{BodyDef, BodyId};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use super::rows::{Row, pose_of, velocity_of};
use crate::mailbox::{self, Record};

#[wasm_bindgen]
impl RawWorld {
    /// Reads its properties, its row and, if it has one, its mass. Returns its handle. The tables may move.
    #[wasm_bindgen(js_name = addBody)]
    pub fn add_body(&mut self, has_mass: bool) -> u32 {
        let row: Row = Record(mailbox::read(1).numbers(0));
        let body = self.current().add_body(BodyDef {
            properties: mailbox::read(0).body_properties(),
            pose: pose_of(&row),
            velocity: velocity_of(&row),
            mass: has_mass.then(|| mailbox::read(2).mass()),
        });
        self.rows.replace(body, row);
        self.drawing.bind(body, Target::None);
        self.body_handles.issue(body.0)
    }

    /// Its joints and colliders must be removed first, so that their handles go stale too.
    #[wasm_bindgen(js_name = removeBody)]
    pub fn remove_body(&mut self, handle: u32) {
        let Some(body) = self.body_handles.retire(handle).map(BodyId) else { return };
        self.current().remove_body(body);
        self.rows.replace(body, Row::blank());
        self.drawing.bind(body, Target::None);
    }

    #[wasm_bindgen(js_name = rowsAddress)]
    pub fn rows_address(&mut self) -> usize {
        self.rows.address()
    }

    #[wasm_bindgen(js_name = editQueueAddress)]
    pub fn edit_queue_address(&self) -> usize {
        self.rows.edit_queue_address()
    }

    /// Reads its properties.
    #[wasm_bindgen(js_name = setBodyProperties)]
    pub fn set_body_properties(&mut self, handle: u32) {
        let Some(body) = self.body(handle) else { return };
        self.current().set_body_properties(body, mailbox::read(0).body_properties());
    }

    /// Reads its mass.
    #[wasm_bindgen(js_name = setMass)]
    pub fn set_mass(&mut self, handle: u32) {
        let Some(body) = self.body(handle) else { return };
        self.current().set_mass(body, mailbox::read(0).mass());
    }

    #[wasm_bindgen(js_name = isAwake)]
    pub fn is_awake(&mut self, handle: u32) -> bool {
        self.body(handle).is_some_and(|body| self.current().is_awake(body))
    }

    pub fn wake(&mut self, handle: u32) {
        let Some(body) = self.body(handle) else { return };
        self.current().wake(body);
    }

    pub fn sleep(&mut self, handle: u32) {
        let Some(body) = self.body(handle) else { return };
        self.rows.touch(body);
        self.current().sleep(body);
    }

    #[wasm_bindgen(js_name = setCollisionsBetween)]
    pub fn set_collisions_between(&mut self, handle_a: u32, handle_b: u32, collide: bool) {
        let (Some(a), Some(b)) = (self.body(handle_a), self.body(handle_b)) else { return };
        self.current().set_collisions_between(a, b, collide);
    }
}
