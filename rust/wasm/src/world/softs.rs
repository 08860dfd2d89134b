//! Cloths, ropes and soft bodies. JavaScript keeps their records and their particles, and wasm has working copies.
//!
//! These are free functions, whose bindings a bundler can drop.

use bytemuck::{cast_slice, from_bytes};
use clatter_core::soft::{Bundles, Guard, Memory, Pin, Properties, Soft, Stepper};
use clatter_core::world::{BodyId, Velocity};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use super::stats::Extension;
use crate::layout::{BundleKind, Field, GuardRecord, PinRecord, SoftRecord};
use crate::mailbox::{Record, address_of};

type SoftCells = Record<{ SoftRecord::Length as usize }>;
type PinCells = Record<{ PinRecord::Length as usize }>;
type GuardCells = Record<{ GuardRecord::Length as usize }>;

#[derive(Default)]
pub struct SoftBatch {
    /// By id. Those of a step are taken out for it.
    kept: Vec<Option<Soft>>,
    taken: Vec<Soft>,
    /// Where the record of each of those starts.
    starts: Vec<usize>,
    records: Vec<f64>,
    stepper: Stepper,
}

impl SoftBatch {
    #[inline(never)]
    fn get(&mut self, id: usize) -> &mut Soft {
        self.kept[id].as_mut().expect("the id is in use")
    }
}

/// A negative slot stands for none.
fn body_at(slot: f64) -> Option<BodyId> {
    (slot >= 0.0).then_some(BodyId(slot as u32))
}

impl SoftCells {
    fn properties(&self) -> Properties {
        Properties {
            thickness: self.float(SoftRecord::Thickness),
            spacing: self.float(SoftRecord::Spacing),
            substep_rate: self.float(SoftRecord::SubstepRate),
            damping: self.float(SoftRecord::Damping),
            internal_damping: self.float(SoftRecord::InternalDamping),
            drag: self.float(SoftRecord::Drag),
            gustiness: self.float(SoftRecord::Gustiness),
            volume: self.float(SoftRecord::Volume),
            compliance: self.float(SoftRecord::Compliance),
            wind: self.vector(SoftRecord::Wind),
            has_soft_contacts: self.flag(SoftRecord::HasSoftContacts),
            wearer: body_at(self.number(SoftRecord::Wearer)),
        }
    }

    fn memory(&self) -> Memory {
        Memory {
            substeps: self.integer(SoftRecord::Substeps),
            easy_time: self.float(SoftRecord::EasyTime),
            still_time: self.float(SoftRecord::StillTime),
            surroundings: self.integer(SoftRecord::Surroundings),
            gust_travel: self.float(SoftRecord::GustTravel),
        }
    }
}

impl PinCells {
    fn pin(&self) -> Pin {
        Pin {
            particle: self.integer(PinRecord::Particle),
            body: body_at(self.number(PinRecord::Body)),
            anchor: self.point(PinRecord::Anchor),
            max_force: self.float(PinRecord::MaxForce),
        }
    }
}

impl GuardCells {
    fn guard(&self) -> Guard {
        Guard {
            pose: self.pose(GuardRecord::Position),
            velocity: Velocity {
                linear: self.vector(GuardRecord::Velocity),
                angular: self.vector(GuardRecord::AngularVelocity),
            },
            radius: self.float(GuardRecord::Radius),
            half_length: self.float(GuardRecord::HalfLength),
        }
    }
}

/// Takes the arguments of [`Soft::new`], and returns an id.
#[wasm_bindgen(js_name = makeSoft)]
pub fn make_soft(raw: &mut RawWorld, rest: &[f32], triangles: &[u32]) -> usize {
    let kept = &mut raw.softs.kept;
    let id = kept.iter().position(Option::is_none).unwrap_or_else(|| {
        kept.push(None);
        kept.len() - 1
    });
    kept[id] = Some(Soft::new(rest.as_chunks().0, triangles.as_chunks().0));
    id
}

#[wasm_bindgen(js_name = freeSoft)]
pub fn free_soft(raw: &mut RawWorld, id: usize) {
    raw.softs.kept[id] = None;
}

#[wasm_bindgen(js_name = setBundles)]
pub fn set_bundles(raw: &mut RawWorld, id: usize, kind: BundleKind, words: &[u32]) {
    let Bundles { edges, hinges, cells, tethers } = &mut raw.softs.get(id).bundles;
    *[edges, hinges, cells, tethers][kind as usize] = Bundles::list(words);
}

/// Where its velocities are, or else its positions. Each has four 32-bit floats.
#[wasm_bindgen(js_name = particlesAddress)]
pub fn particles_address(raw: &mut RawWorld, id: usize, is_velocities: bool) -> usize {
    let particles = &raw.softs.get(id).particles;
    if is_velocities { address_of(&particles.velocities) } else { address_of(&particles.positions) }
}

/// Makes room for so many numbers of `SoftRecord`s and what follows each, and returns where.
#[wasm_bindgen(js_name = softsAddress)]
pub fn softs_address(raw: &mut RawWorld, length: usize) -> usize {
    raw.softs.records.resize(length, 0.0);
    address_of(&raw.softs.records)
}

/// Reads those records, and gives the colliders of the stale ones their shapes. If it `steps`, it then moves them all through
/// the step that must follow.
#[wasm_bindgen(js_name = runSofts)]
pub fn run_softs(raw: &mut RawWorld, steps: bool) {
    let time = raw.stopwatch.extension_clock(true);
    raw.current();
    raw.take_softs();
    let SoftBatch { kept, taken, starts, records, stepper } = &mut raw.softs;
    if steps {
        raw.bodies.apply_forces(&mut raw.world);
        stepper.step(&mut raw.world, taken);
    }
    for (soft, start) in taken.drain(..).zip(starts.drain(..)) {
        let Memory { substeps, easy_time, still_time, surroundings, gust_travel } = soft.memory;
        let (record, has_moved) = (&mut records[start..], steps && soft.has_moved());
        let results = [substeps.into(), easy_time.into(), still_time.into(), surroundings.into(), gust_travel.into()];
        record[SoftRecord::Substeps.offset()..][..results.len()].copy_from_slice(&results);
        record[SoftRecord::HasMoved.offset()] = has_moved.into();
        if has_moved {
            raw.bodies.write_motion(soft.body, raw.world.pose(soft.body), Velocity::ZERO);
        }
        kept[record[SoftRecord::Id.offset()] as usize] = Some(soft);
    }
    if steps {
        raw.stopwatch.add(Extension::Soft, true, time);
    }
}

impl RawWorld {
    fn take_softs(&mut self) {
        let mut start = 0;
        while let Some(cells) = self.softs.records[start..].first_chunk() {
            let record: SoftCells = Record(*cells);
            let body = record.integer(SoftRecord::Body);
            let collider = self.collider_on(body, record.integer(SoftRecord::Collider)).expect("it is on its body");
            let SoftBatch { kept, taken, starts, records, .. } = &mut self.softs;
            let mut soft = kept[record.integer(SoftRecord::Id) as usize].take().expect("the id is in use");
            (soft.body, soft.collider) = (BodyId(body), collider);
            (soft.properties, soft.memory) = (record.properties(), record.memory());
            starts.push(start);
            start += SoftRecord::Length.offset();
            soft.pins.clear();
            for _ in 0..record.integer(SoftRecord::PinCount) {
                soft.pins.push(next::<{ PinRecord::Length as usize }>(records, &mut start).pin());
            }
            soft.guards.clear();
            for _ in 0..record.integer(SoftRecord::GuardCount) {
                soft.guards.push(next::<{ GuardRecord::Length as usize }>(records, &mut start).guard());
            }
            if record.flag(SoftRecord::IsStale) {
                soft.show(&mut self.world);
            }
            taken.push(soft);
        }
    }
}

/// The record at a `start`, which is moved past it.
fn next<'a, const LENGTH: usize>(records: &'a [f64], start: &mut usize) -> &'a Record<LENGTH> {
    *start += LENGTH;
    from_bytes(cast_slice(&records[*start - LENGTH..*start]))
}
