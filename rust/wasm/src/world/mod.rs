//! One world, with the tables that JavaScript shares.

mod bodies;
mod colliders;
mod draw;
mod events;
mod joints;
mod queries;
mod rollback;
mod rows;

use clatter_core::draw::Drawing;
use clatter_core::query::{ContactPoint, QueryHit};
use clatter_core::state::{State, Tape};
use clatter_core::world::{BodyId, ColliderId, Event, JointSettings, World};
use wasm_bindgen::prelude::*;

use crate::handles::Handles;
use crate::mailbox::{self, Record};

#[wasm_bindgen]
extern "C" {
    /// Times a step. The times stay in JavaScript, because a float that crossed the border would be boxed.
    #[wasm_bindgen(typescript_type = "{ lap(stage: number): void }")]
    pub type Stopwatch;

    #[wasm_bindgen(method)]
    fn lap(this: &Stopwatch, stage: u32);
}

#[wasm_bindgen]
pub struct RawWorld {
    world: World,
    body_handles: Handles,
    collider_handles: Handles,
    joint_handles: Handles,
    /// The joint that is being described.
    draft: JointSettings,
    /// The events that were last taken.
    events: Vec<Event>,
    /// The contact points that were last found.
    contacts: Vec<ContactPoint>,
    rows: rows::Rows,
    shapes: colliders::CookedShapes,
    drawing: Drawing,
    alpha: f32,
    drawn: Vec<draw::Drawn>,
    runs: Vec<draw::RunOut>,
    /// The bodies that a query ignores.
    excluded: Vec<BodyId>,
    /// What the last query found.
    hits: Vec<QueryHit>,
}

#[wasm_bindgen]
impl RawWorld {
    /// Reads its settings.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self {
            world: World::new(mailbox::read(0).settings()),
            body_handles: Handles::default(),
            collider_handles: Handles::default(),
            joint_handles: Handles::default(),
            draft: JointSettings::default(),
            events: Vec::new(),
            contacts: Vec::new(),
            rows: rows::Rows::default(),
            shapes: colliders::CookedShapes::default(),
            drawing: Drawing::default(),
            alpha: 0.0,
            drawn: Vec::new(),
            runs: Vec::new(),
            excluded: Vec::new(),
            hits: Vec::new(),
        }
    }

    /// Reads its settings.
    #[wasm_bindgen(js_name = setSettings)]
    pub fn set_settings(&mut self) {
        self.current().set_settings(mailbox::read(0).settings());
    }

    pub fn step(&mut self, stopwatch: &Stopwatch) {
        self.current();
        self.rows.apply_forces(&mut self.world);
        self.world.step(|stage| stopwatch.lap(stage as u32));
        for &body in self.world.moved_bodies() {
            self.rows.write_motion(body, self.world.pose(body), self.world.velocity(body));
            self.drawing.mark(body);
        }
    }

    /// Answers with a `StatsRecord`.
    pub fn stats(&mut self) {
        let bytes = Tape::measure(|tape| self.transfer(tape));
        mailbox::answer(&Record::from_stats(self.current().stats(), bytes));
    }

    #[wasm_bindgen(js_name = countIslands)]
    pub fn count_islands(&mut self) -> usize {
        self.current().count_islands()
    }
}

impl RawWorld {
    /// The world, after applying the queued edits to its rows. Every call starts with this, so that it sees those
    /// edits.
    #[inline]
    fn current(&mut self) -> &mut World {
        if self.rows.has_edits() {
            self.rows.apply_edits(&mut self.world, &mut self.drawing);
        }
        &mut self.world
    }

    #[inline]
    fn body(&self, handle: u32) -> Option<BodyId> {
        self.body_handles.slot(handle).map(BodyId)
    }

    fn collider(&self, handle: u32) -> Option<ColliderId> {
        self.collider_handles.slot(handle).map(ColliderId)
    }
}
