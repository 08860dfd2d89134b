//! One world, with the tables of records that JavaScript's handles read and write.

mod bodies;
mod body_table;
mod characters;
mod colliders;
mod draw;
mod events;
#[cfg(any(fuzzing, clippy))]
pub mod fuzzing;
mod joints;
mod loading;
mod queries;
mod rollback;
mod shapes;
mod softs;
mod stats;
mod storing;
mod vehicles;

use clatter_core::draw::Drawing;
use clatter_core::query::{ContactPoint, QueryHit};
use clatter_core::shape::Shape;
use clatter_core::storage::{Arena, TrackedTable};
use clatter_core::world::{BodyId, ColliderId, Event, JointId, World};
use wasm_bindgen::prelude::*;

use crate::joint::JointCells;
use crate::mailbox::{self, address_of};
use crate::records::WorldCells;

#[wasm_bindgen]
#[derive(Default)]
pub struct RawWorld {
    world: World,
    /// Its settings and its clock.
    record: WorldCells,
    bodies: body_table::BodyTable,
    definitions: colliders::Definitions,
    joints: TrackedTable<JointId, JointCells>,
    /// The hulls, meshes and heightfields that definitions can share.
    cooked: Arena<u32, Shape>,
    drawing: Drawing,
    characters: characters::CharacterBatch,
    vehicles: vehicles::VehicleBatch,
    softs: softs::SoftBatch,
    scratch: Scratch,
    stopwatch: stats::Stopwatch,
}

/// What one call leaves for the next few to read.
#[derive(Default)]
struct Scratch {
    /// The events that were last taken.
    events: Vec<Event>,
    /// The contact points that were last found.
    contacts: Vec<ContactPoint>,
    alpha: f32,
    drawn: Vec<draw::Drawn>,
    runs: Vec<draw::RunOut>,
    /// The bodies that a query ignores.
    excluded: Vec<BodyId>,
    /// A list of rays, and then their hits.
    rays: Vec<queries::HitCells>,
    /// What the last query found.
    hits: Vec<QueryHit>,
    /// The bytes that are about to be loaded.
    opened: Vec<u8>,
    /// The parts of those that are about to be written.
    parts: Vec<Vec<u8>>,
}

#[wasm_bindgen]
impl RawWorld {
    /// Reads its record.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        let mut raw = Self { record: mailbox::read_long(), ..Self::default() };
        raw.apply_settings();
        raw
    }

    #[wasm_bindgen(js_name = recordAddress)]
    pub fn record_address(&self) -> usize {
        address_of(&self.record.0)
    }

    /// Takes up an edit to the settings in its record.
    #[wasm_bindgen(js_name = applySettings)]
    pub fn apply_settings(&mut self) {
        let settings = self.record.settings();
        self.current().set_settings(settings);
    }

    pub fn step(&mut self) {
        self.stopwatch.start();
        self.current();
        self.bodies.apply_forces(&mut self.world);
        self.world.step(|stage| self.stopwatch.lap(stage));
        for &body in self.world.moved_bodies() {
            self.bodies.write_motion(body, self.world.pose(body), self.world.velocity(body));
            self.drawing.mark(body);
        }
    }

    #[wasm_bindgen(js_name = countIslands)]
    pub fn count_islands(&mut self) -> usize {
        self.current().count_islands()
    }
}

impl RawWorld {
    /// The world, after applying the queued edits to its bodies. Every call starts with this, so that it sees those
    /// edits.
    #[inline]
    fn current(&mut self) -> &mut World {
        if self.bodies.has_edits() {
            self.bodies.apply_edits(&mut self.world, &mut self.drawing);
        }
        &mut self.world
    }

    /// A collider as JavaScript knows it: the slot of its body, then that of its definition.
    #[inline(never)]
    fn slots_of(&self, collider: ColliderId) -> [u32; 2] {
        [self.world.collider_body(collider).0, self.definitions.of[collider]]
    }
}
