//! Adding, changing and removing colliders.
//!
//! What users call a collider may sit on many bodies. Here it is a *definition*, with one of the core's colliders for
//! each of those bodies.

use std::sync::Arc;

use clatter_core::shape::{HeightEdit, Shape};
use clatter_core::state;
use clatter_core::storage::{Lists, Table, TrackedArena, TrackedTable};
use clatter_core::world::{BodyId, ColliderId};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::layout::ColliderRecord;
use crate::mailbox::{self, address_of};
use crate::records::{ColliderCells, primitive};

#[derive(Default)]
pub struct Definitions {
    pub records: TrackedArena<u32, ColliderCells>,
    uses: Lists<u32, ColliderId>,
    /// The definition of each collider. It outlasts the collider, for the events of its removal.
    pub of: TrackedTable<ColliderId, u32>,
    /// The id of each one's cooked shape, if it has one.
    cooked: Table<u32, u32>,
}

// A shape that has left the world is cooked again under another id, which TypeScript supplies.
state!(Definitions { parts: [records, uses, of], scratch: [cooked] });

impl Definitions {
    /// A definition's colliders, in the order of their slots.
    pub fn colliders(&self, definition: u32) -> impl Iterator<Item = ColliderId> + use<> {
        let mut slots: Vec<u64> = self.uses.of(definition).map(|collider| collider.0.into()).collect();
        slots.sort_unstable();
        slots.into_iter().map(|slot| ColliderId(slot as u32))
    }
}

#[wasm_bindgen]
impl RawWorld {
    /// Reads a definition's record, and returns its slot. The table may move.
    #[wasm_bindgen(js_name = defineCollider)]
    pub fn define_collider(&mut self) -> u32 {
        self.definitions.records.insert(mailbox::read_long())
    }

    /// Gives a hull, a mesh or a heightfield its shape.
    #[wasm_bindgen(js_name = setCooked)]
    pub fn set_cooked(&mut self, definition: u32, shape: u32) {
        self.definitions.cooked.put(definition, shape);
    }

    #[wasm_bindgen(js_name = collidersAddress)]
    pub fn colliders_address(&self) -> usize {
        address_of(self.definitions.records.table().as_slice())
    }

    #[wasm_bindgen(js_name = attachCollider)]
    pub fn attach_collider(&mut self, body: u32, definition: u32) {
        let (shape, properties) = (self.shape_of(definition), self.definitions.records[definition].properties());
        let collider = self.current().add_collider(BodyId(body), shape, properties);
        self.definitions.uses.push(definition, collider);
        self.definitions.of.put(collider, definition);
    }

    /// Returns whether that was the definition's last use, which frees its slot.
    #[wasm_bindgen(js_name = detachCollider)]
    pub fn detach_collider(&mut self, body: u32, definition: u32) -> bool {
        let Some(collider) = self.collider_on(body, definition) else { return false };
        self.current().remove_collider(collider);
        self.definitions.uses.remove(definition, collider);
        let is_unused = self.definitions.uses.first(definition).is_none();
        if is_unused {
            // It may be edited elsewhere before a restore brings it back.
            self.definitions.records.touch(definition);
            self.definitions.records.remove(definition);
        }
        is_unused
    }

    /// Takes up an edit to a record: to its size, or else to the rest.
    #[wasm_bindgen(js_name = applyCollider)]
    pub fn apply_collider(&mut self, definition: u32, is_resized: bool) {
        self.current();
        let properties = self.definitions.records.touch(definition).properties();
        for collider in self.definitions.colliders(definition) {
            if is_resized {
                self.world.resize_collider(collider, self.shape_of(definition));
            } else {
                self.world.set_collider_properties(collider, properties);
            }
        }
    }

    /// Rewrites a rectangle of a heightfield whose cooked shape is its own. `place` holds the first row and column, and the
    /// count of columns. Unless it `disturbs`, the world is taken to have been restored to fit the new heights.
    #[wasm_bindgen(js_name = setHeights)]
    pub fn set_heights(&mut self, definition: u32, place: &[u32], heights: &[f32], range: &[f32], disturbs: bool) {
        self.current();
        let [row, column, columns] = [0, 1, 2].map(|index| place[index] as usize);
        let edit = HeightEdit { start: [row, column], columns, heights, range: [range[0], range[1]] };
        let Shape::Heightfield(field) = &mut self.cooked[self.definitions.cooked[definition]] else { return };
        let region = field.region_of(edit).filter(|_| disturbs);
        for collider in self.definitions.colliders(definition) {
            region.into_iter().for_each(|region| self.world.disturb_ground(collider, region));
        }
        // Once its colliders have let go of it, it is edited in place.
        self.definitions.colliders(definition).for_each(|collider| self.world.restore_shape(collider, Shape::Plane));
        Arc::make_mut(field).apply(edit);
        for collider in self.definitions.colliders(definition) {
            let shape = Shape::Heightfield(field.clone());
            if disturbs {
                self.world.reshape_ground(collider, shape)
            } else {
                self.world.restore_shape(collider, shape)
            }
        }
    }

    /// Ends a restore, once every definition has its cooked shape again.
    #[wasm_bindgen(js_name = restoreShapes)]
    pub fn restore_shapes(&mut self) {
        for collider in self.world.restored_colliders() {
            self.world.restore_shape(collider, self.shape_of(self.definitions.of[collider]));
        }
    }

    /// The slots of the records that the last restore may have changed.
    #[wasm_bindgen(js_name = restoredDefinitions)]
    pub fn restored_definitions(&self) -> Vec<u32> {
        let mut slots = Vec::new();
        self.definitions.records.table().for_each_restored(|slot| slots.push(slot));
        slots
    }
}

impl RawWorld {
    pub(super) fn collider_on(&self, body: u32, definition: u32) -> Option<ColliderId> {
        // It is in both lists or in neither, so the shorter bounds the search.
        let candidates = self.world.colliders_of(BodyId(body)).zip(self.definitions.uses.of(definition));
        candidates.flat_map(<[ColliderId; 2]>::from).find(|&collider| {
            self.definitions.of[collider] == definition && self.world.collider_body(collider) == BodyId(body)
        })
    }

    fn shape_of(&self, definition: u32) -> Shape {
        let record = &self.definitions.records[definition];
        primitive(record.shape_kind(), record.vector(ColliderRecord::Size))
            .unwrap_or_else(|| self.cooked[self.definitions.cooked[definition]].clone())
    }
}
