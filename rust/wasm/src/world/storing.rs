//! Writing a world in the stored [format](crate::format).

use bytemuck::cast_slice;
use clatter_core::math::{Pose, Quat};
use clatter_core::world::{BodyDef, BodyId, BodyType};
use serde_bytes::Bytes;
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::format::{self, File, Table, Tables, columns};
use crate::layout::{BodyRecord, ColliderRecord, JointRecord, WorldRecord};
use crate::mailbox::{self, Record};
use crate::records::BodyCells;

/// Answers with the high 32 bits of a hash of some bytes, then its low.
#[wasm_bindgen(js_name = hashBytes)]
pub fn hash_bytes(bytes: &[u8]) {
    let hash = format::hash(0, bytes);
    mailbox::answer(Record::blank().put(0, [(hash >> 32) as u32, hash as u32]));
}

#[wasm_bindgen]
impl RawWorld {
    /// The slots of the definitions, in the order of their rows.
    #[wasm_bindgen(js_name = definitionOrder)]
    pub fn definition_order(&self) -> Vec<u32> {
        self.number_definitions(&mut Vec::new())
    }

    /// Keeps the details, or one of the arrays that follow them, for `toBytes`.
    #[wasm_bindgen(js_name = addPart)]
    pub fn add_part(&mut self, bytes: Vec<u8>) {
        self.scratch.parts.push(bytes);
    }

    /// `shapes` is that of [`Tables`].
    #[wasm_bindgen(js_name = toBytes)]
    pub fn write_file(&mut self, shapes: Vec<u32>, has_cache: bool) -> Vec<u8> {
        let parts = std::mem::take(&mut self.scratch.parts);
        self.current();
        let tables = self.tables(shapes).to_bytes();
        let shown = |body: BodyId| self.bodies.records[body].shown();
        // Without its cache, a world whose numbers have overflowed can still be opened.
        let cache = has_cache.then(|| self.world.write_cache(self.bodies.order(), &shown).ok()).flatten();
        let mut file = File {
            tables: Bytes::new(&tables),
            build: Bytes::new(if cache.is_some() { File::BUILD } else { &[] }),
            cache: Bytes::new(cache.as_deref().unwrap_or_default()),
            parts: Vec::new(),
        };
        parts.iter().for_each(|part| file.parts.push(Bytes::new(part)));
        file.to_bytes()
    }
}

impl RawWorld {
    /// The definitions in the order of their first use. It also lists the `attachments` of [`Tables`].
    #[inline(never)]
    fn number_definitions(&self, attachments: &mut Vec<u32>) -> Vec<u32> {
        let (mut slots, mut numbers) = (Vec::new(), vec![u32::MAX; self.definitions.records.slots().len()]);
        for (row, &body) in (0..).zip(self.bodies.order()) {
            for slot in self.world.colliders_of(body).map(|collider| self.definitions.of[collider]) {
                if numbers[slot as usize] == u32::MAX {
                    numbers[slot as usize] = slots.len() as u32;
                    slots.push(slot);
                }
                attachments.extend_from_slice(&[row, numbers[slot as usize]]);
            }
        }
        slots
    }

    fn tables(&self, shapes: Vec<u32>) -> Tables {
        let (order, joints, mut attachments) = (self.bodies.order(), self.joint_order(None), Vec::new());
        let definitions = self.number_definitions(&mut attachments);
        let (bodies, colliders) = (self.bodies.records.as_slice(), self.definitions.records.table().as_slice());
        let mut tables = Tables {
            settings: Table::of(&columns::settings(), &self.record.0, WorldRecord::Length as usize, &[0]),
            bodies: Table::of(&columns::bodies(), cast_slice(bodies), BodyRecord::Length as usize, cast_slice(order)),
            colliders: Table::of(
                &columns::colliders(),
                cast_slice(colliders),
                ColliderRecord::Length as usize,
                &definitions,
            ),
            joints: Table::of(
                &columns::joints(),
                cast_slice(self.joints.as_slice()),
                JointRecord::Length as usize,
                &joints,
            ),
            shapes,
            attachments,
            ..Tables::default()
        };
        let row_of = |body: BodyId| self.bodies.records[body].integer(BodyRecord::Place);
        for &joint in cast_slice(&joints) {
            tables.joint_bodies.extend_from_slice(&self.world.joint_bodies(joint).map(row_of));
        }
        let mut exclusions = Vec::new();
        for (row, &body) in (0..).zip(order) {
            let others = self.world.excluded_from(body).map(row_of).filter(|&other| other > row);
            others.for_each(|other| exclusions.push(u64::from(row) << 32 | u64::from(other)));
            let properties = self.world.body_properties(body);
            if properties.body_type == BodyType::Dynamic && properties.enabled && !self.world.is_awake(body) {
                tables.sleepers.push(row);
            }
        }
        exclusions.sort_unstable();
        exclusions
            .into_iter()
            .for_each(|pair| tables.exclusions.extend_from_slice(&[(pair >> 32) as u32, pair as u32]));
        tables
    }
}

impl BodyCells {
    /// Its rotation and its velocity, just as they are written.
    pub(super) fn shown(&self) -> BodyDef {
        let rotation = Quat::from_array(self.numbers(BodyRecord::Quaternion).map(|number| number as f32));
        BodyDef { pose: Pose { rotation, ..Pose::default() }, velocity: self.velocity(), ..BodyDef::default() }
    }
}
