//! Reading a world in the stored [format](crate::format) into an empty one. After a refusal, that is fit only to be freed.

use clatter_core::cache::{Checked, Invalid, Stream, require};
use clatter_core::shape::{MassProperties, Shape};
use clatter_core::world::{BodyId, BodyType};
use js_sys::{Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::format::columns::{self, Column};
use crate::format::{File, Tables};
use crate::joint::JointCells;
use crate::layout::{BodyRecord, ColliderRecord, JointKind, JointRecord, Refusal, ShapeKind, WorldRecord};
use crate::mailbox::{self, Record};
use crate::memory::has_room;
use crate::records::{BodyCells, ColliderCells};

/// The limits of the API.
const MAX_BODIES: usize = 1_000_000;
const LEAST_HALF_SIZE: f64 = 5e-7;
const MASSES: [f64; 2] = [1e-12, 1e18];

/// Those of the API, with room for rounding.
const MOMENTS: [f64; 2] = [5e-25, 4e30];

/// The memory that a row of a table or an attachment may take, with room to step, in bytes.
const BYTES_PER_ROW: f64 = 2000.0;

/// The memory that a byte of a cache usually takes.
const BYTES_PER_CACHED_BYTE: f64 = 8.0;

impl From<Invalid> for Refusal {
    fn from(_: Invalid) -> Self {
        Self::Malformed
    }
}

/// The value, or `None` after answering with the `Refusal`.
fn accepted<T>(result: Result<T, Refusal>) -> Option<T> {
    result.map_err(|refusal| mailbox::answer(Record::blank().put(0, [refusal as u32]))).ok()
}

#[wasm_bindgen]
impl RawWorld {
    /// Keeps some bytes for `load`, and returns the start and the end of each of their parts. If it returns nothing, it
    /// answers with a `Refusal`.
    pub fn open(&mut self, bytes: Vec<u8>) -> Option<Vec<u32>> {
        let mut bounds = Vec::new();
        for part in accepted(File::check(&bytes).and_then(|()| File::from_bytes(&bytes)))?.parts {
            let start = part.as_ptr().addr() - bytes.as_ptr().addr();
            bounds.extend_from_slice(&[start as u32, (start + part.len()) as u32]);
        }
        self.scratch.opened = bytes;
        Some(bounds)
    }

    /// Loads those bytes, given the ids of their `cooked` shapes. The definitions' slots are the numbers of their rows. It
    /// returns the `shapes`, the `attachments` and the `joint_bodies` of [`Tables`] and the slot of each joint, or else
    /// answers with a `Refusal`.
    pub fn load(&mut self, cooked: &[u32]) -> Option<Array> {
        let bytes = std::mem::take(&mut self.scratch.opened);
        let (tables, joints) = accepted(File::from_bytes(&bytes).and_then(|file| self.load_file(&file, cooked)))?;
        let lists = Array::new();
        for list in [&tables.shapes, &tables.attachments, &tables.joint_bodies, &joints] {
            lists.push(&Uint32Array::from(&list[..]));
        }
        Some(lists)
    }

    /// Shares a shape that another world has cooked, and returns its id here.
    #[wasm_bindgen(js_name = shareShape)]
    pub fn share_shape(&mut self, other: &Self, shape: u32) -> u32 {
        self.cooked.insert(other.cooked[shape].clone())
    }

    /// Turns contact events on. If they were off when it was stored, the contacts that it has are taken as begun.
    #[wasm_bindgen(js_name = resumeContactEvents)]
    pub fn resume_contact_events(&mut self) {
        self.world.resume_contact_events();
    }
}

impl RawWorld {
    /// Returns the tables, and the slot of each joint.
    pub(super) fn load_file(&mut self, file: &File, cooked: &[u32]) -> Result<(Tables, Vec<u32>), Refusal> {
        let tables = Tables::from_bytes(file.tables)?;
        let body_count = tables.bodies.row_count();
        let rows = body_count + tables.joints.row_count() + (tables.attachments.len() + tables.shapes.len()) / 4;
        if body_count > MAX_BODIES
            || !has_room(rows as f64 * BYTES_PER_ROW + file.cache.len() as f64 * BYTES_PER_CACHED_BYTE)
        {
            return Err(Refusal::TooLarge);
        }
        let mut cache = (**file.build == *File::BUILD).then(|| Stream::reader(file.cache));
        self.load_settings(&tables)?;
        self.reserve(body_count);
        if let Some(stream) = &mut cache {
            self.world.arrange(stream)?;
        }
        self.load_bodies(&tables)?;
        // A joint or an exclusion has each of its body's colliders look for neighbours again, so those come last.
        for pair in tables.exclusions.as_chunks().0 {
            let [a, b] = self.bodies_at(pair)?;
            require(a != b)?;
            self.world.set_collisions_between(a, b, false);
        }
        let joints = self.load_joints(&tables)?;
        self.load_colliders(&tables, cooked)?;
        self.load_attachments(&tables)?;
        for &row in &tables.sleepers {
            let [body, _] = self.bodies_at(&[row; 2])?;
            cache.is_none().then(|| self.world.sleep(body));
        }
        if let Some(stream) = cache {
            self.world.resume(self.bodies.order(), &|body| self.bodies.records[body].shown(), stream)?;
        }
        Ok((tables, joints))
    }

    fn load_settings(&mut self, tables: &Tables) -> Checked {
        require(tables.settings.row_count() == 1)?;
        tables.settings.read(&columns::settings(), WorldRecord::Length as usize, &mut |record| {
            self.record.0.copy_from_slice(record);
            self.apply_settings();
            Ok(())
        })
    }

    fn load_bodies(&mut self, tables: &Tables) -> Checked {
        let (mut ids, mut vetted) = (Vec::new(), [0.0; 13]);
        tables.bodies.read(&columns::bodies(), BodyRecord::Length as usize, &mut |cells| {
            let record: &BodyCells = bytemuck::from_bytes(bytemuck::cast_slice(cells));
            if !record.flag(BodyRecord::Mass) {
                require(record.properties().body_type != BodyType::Dynamic)?;
            } else if record.numbers(BodyRecord::Mass) != vetted {
                require(is_rigid_body(&record.mass(BodyRecord::Mass)))?;
                vetted = record.numbers(BodyRecord::Mass);
            }
            ids.push(record.number(BodyRecord::Id) as u64);
            self.insert_body(*record);
            Ok(())
        })?;
        check_ids(&mut ids, self.record.number(WorldRecord::LastId))
    }

    fn load_joints(&mut self, tables: &Tables) -> Checked<Vec<u32>> {
        let (mut ids, mut slots, mut ends) = (Vec::new(), Vec::new(), tables.joint_bodies.as_chunks().0.iter());
        tables.joints.read(&columns::joints(), JointRecord::Length as usize, &mut |cells| {
            let record: &JointCells = bytemuck::from_bytes(bytemuck::cast_slice(cells));
            let ([a, b], kind) = (self.bodies_at(ends.next().ok_or(Invalid)?)?, record.integer(JointRecord::Kind));
            require(record.flag(JointRecord::ToWorld) == (a == b) && (a == b || kind != JointKind::Target as u32))?;
            require(kind < JointKind::Count as u32 && Column::all_allow(&columns::own_to(kind), cells))?;
            ids.push(record.number(JointRecord::Id) as u64);
            slots.push(self.insert_joint((a != b).then_some(a), b, record));
            Ok(())
        })?;
        check_ids(&mut ids, self.record.number(WorldRecord::LastJointId)).map(|()| slots)
    }

    fn load_colliders(&mut self, tables: &Tables, cooked: &[u32]) -> Checked {
        let mut shapes = tables.shapes.iter();
        tables.colliders.read(&columns::colliders(), ColliderRecord::Length as usize, &mut |cells| {
            let record: &ColliderCells = bytemuck::from_bytes(bytemuck::cast_slice(cells));
            let number = (*shapes.next().ok_or(Invalid)? as usize).checked_sub(1);
            let shape = number.map(|number| cooked.get(number).copied().ok_or(Invalid)).transpose()?;
            let [x, y, z] = record.numbers(ColliderRecord::Size).map(|size| size >= LEAST_HALF_SIZE);
            require(match (record.shape_kind(), shape.map(|id| &self.cooked[id])) {
                (ShapeKind::Sphere | ShapeKind::Capsule, None) => x,
                (ShapeKind::Cylinder | ShapeKind::Cone, None) => x && y,
                (ShapeKind::Box, None) => x && y && z,
                (ShapeKind::Plane, None)
                | (ShapeKind::Hull, Some(Shape::Hull(_)))
                | (ShapeKind::Mesh, Some(Shape::Mesh(_)))
                | (ShapeKind::Heightfield, Some(Shape::Heightfield(_))) => true,
                _ => false,
            })?;
            let definition = self.definitions.records.insert(*record);
            shape.into_iter().for_each(|shape| self.set_cooked(definition, shape));
            Ok(())
        })?;
        require(shapes.next().is_none())
    }

    /// Each collider must be used, in the order of its row, and no more than once by a body.
    fn load_attachments(&mut self, tables: &Tables) -> Checked {
        let (mut last_users, mut last_row) = (Vec::new(), 0);
        for &[row, definition] in tables.attachments.as_chunks().0 {
            let [body, _] = self.bodies_at(&[row; 2])?;
            let record = self.definitions.records.table().get(definition).ok_or(Invalid)?;
            let is_dynamic = self.world.body_properties(body).body_type == BodyType::Dynamic;
            require(row >= last_row && !(is_dynamic && matches!(record.shape_kind(), ShapeKind::Mesh)))?;
            if definition as usize == last_users.len() {
                last_users.push(u32::MAX);
            }
            require(last_users.get_mut(definition as usize).is_some_and(|last| std::mem::replace(last, row) != row))?;
            last_row = row;
            self.attach_collider(body.0, definition);
        }
        require(last_users.len() == tables.shapes.len())
    }

    #[inline(never)]
    fn bodies_at(&self, &[a, b]: &[u32; 2]) -> Checked<[BodyId; 2]> {
        let body = |row: u32| self.bodies.order().get(row as usize).copied().ok_or(Invalid);
        Ok([body(a)?, body(b)?])
    }
}

/// Refuses ids that are repeated, or that their world has yet to give.
#[inline(never)]
fn check_ids(ids: &mut [u64], last: f64) -> Checked {
    ids.sort_unstable();
    let mut previous = 0;
    require(ids.iter().all(|&id| std::mem::replace(&mut previous, id) < id) && previous <= last as u64)
}

fn is_rigid_body(mass: &MassProperties) -> bool {
    let (moments, axes) = mass.principal();
    let is_within = |value: f64, [least, greatest]: [f64; 2]| (least..=greatest).contains(&value);
    is_within(mass.mass, MASSES)
        && moments.to_array().into_iter().all(|moment| is_within(moment, MOMENTS))
        && axes.is_normalized()
}
