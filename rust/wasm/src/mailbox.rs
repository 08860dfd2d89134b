//! A few records at a fixed address, for the arguments and the answer of one call.

use std::cell::RefCell;

use bytemuck::{Pod, Zeroable};
use clatter_core::math::{DQuat, DVec3, Pose, Vec3A};
use wasm_bindgen::prelude::*;

use crate::layout::{Field, JointRecord, Mailbox};

/// Scales even the smallest `f64` up to where its square does not underflow.
const UNDERFLOW_RESCALE: f64 = 1e200;

/// Some 64-bit floats, read and written by the names of their fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Record<const LENGTH: usize = { Mailbox::RecordLength as usize }>(pub [f64; LENGTH]);

impl<const LENGTH: usize> Record<LENGTH> {
    pub const fn blank() -> Self {
        Self([0.0; LENGTH])
    }

    #[inline(always)]
    pub fn numbers<const COUNT: usize>(&self, field: impl Field) -> [f64; COUNT] {
        *self.slice(field)
    }

    #[inline(always)]
    pub fn number(&self, field: impl Field) -> f64 {
        self.0[field.offset()]
    }

    #[inline(always)]
    pub fn float(&self, field: impl Field) -> f32 {
        self.number(field) as f32
    }

    /// A negative speed stands for none.
    #[inline(always)]
    pub fn speed(&self, field: impl Field) -> Option<f32> {
        Some(self.float(field)).filter(|&speed| speed >= 0.0)
    }

    #[inline(always)]
    pub fn integer(&self, field: impl Field) -> u32 {
        self.number(field) as u32
    }

    #[inline(always)]
    pub fn flag(&self, field: impl Field) -> bool {
        self.number(field) != 0.0
    }

    #[inline(always)]
    pub fn point(&self, field: impl Field) -> DVec3 {
        DVec3::from_array(self.numbers(field))
    }

    #[inline(always)]
    pub fn vector(&self, field: impl Field) -> Vec3A {
        self.point(field).as_vec3a()
    }

    /// A vector, normalised unless it is zero.
    #[inline(always)]
    pub fn direction(&self, field: impl Field) -> Vec3A {
        direction(self.point(field))
    }

    /// A normalised quaternion, or the identity for zero, which a quaternion can pass through when it is written one
    /// component at a time.
    #[inline(always)]
    pub fn rotation(&self, field: impl Field) -> DQuat {
        rotation(self.slice(field))
    }

    /// A position, then a quaternion.
    #[inline(always)]
    pub fn pose(&self, field: impl Field) -> Pose {
        pose(self.slice(field))
    }

    /// A record within this one.
    #[inline(always)]
    pub fn part<const COUNT: usize>(&self, field: impl Field) -> Record<COUNT> {
        Record(self.numbers(field))
    }

    #[inline(always)]
    fn slice<const COUNT: usize>(&self, field: impl Field) -> &[f64; COUNT] {
        self.0[field.offset()..].first_chunk().expect("the field is in the record")
    }

    #[inline(always)]
    pub fn put<const COUNT: usize>(&mut self, field: impl Field, numbers: [impl Into<f64>; COUNT]) -> &mut Self {
        let start = field.offset();
        self.0[start..start + COUNT].copy_from_slice(&numbers.map(Into::into));
        self
    }
}

impl<const LENGTH: usize> Default for Record<LENGTH> {
    fn default() -> Self {
        Self::blank()
    }
}

fn direction(mut vector: DVec3) -> Vec3A {
    if vector.length_squared() < f64::MIN_POSITIVE {
        // The squares have underflowed, but the direction is still meaningful.
        vector *= UNDERFLOW_RESCALE;
    }
    // Every ray comes this way, and glam's `normalize` takes its root in software.
    let length = vector.length_squared().sqrt();
    if length > 0.0 { (vector * length.recip()).as_vec3a() } else { Vec3A::ZERO }
}

#[inline(never)]
fn rotation(numbers: &[f64; 4]) -> DQuat {
    glam::DVec4::from_array(*numbers).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

#[inline(never)]
fn pose([x, y, z, turn @ ..]: &[f64; 7]) -> Pose {
    Pose { position: DVec3::new(*x, *y, *z), rotation: rotation(turn).as_quat() }
}

const SHORT: usize = Mailbox::RecordLength as usize;

thread_local! {
    /// No record is longer than a joint's.
    static MAILBOX: RefCell<Record<{ SHORT + JointRecord::Length as usize }>> = const { RefCell::new(Record::blank()) };
}

/// One of the short records that JavaScript posted for this call.
#[inline(always)]
pub fn read(place: usize) -> Record {
    MAILBOX.with_borrow(|mailbox| mailbox.part(place * SHORT))
}

/// The record of a world, a body, a collider or a joint, which comes second.
#[inline(always)]
pub fn read_long<const LENGTH: usize>() -> Record<LENGTH> {
    MAILBOX.with_borrow(|mailbox| mailbox.part(SHORT))
}

/// Leaves the answer to this call.
#[inline(never)]
pub fn answer(record: &Record) {
    MAILBOX.with_borrow_mut(|mailbox| mailbox.0[..SHORT].copy_from_slice(&record.0));
}

#[inline(never)]
pub fn answer_vectors([first, second]: [DVec3; 2]) {
    answer(Record::blank().put(0, first.to_array()).put(3, second.to_array()));
}

/// Where some 64-bit floats are, as an index into a view of the whole memory.
pub fn address_of<T>(values: &[T]) -> usize {
    values.as_ptr().expose_provenance() / size_of::<f64>()
}

#[wasm_bindgen(js_name = mailboxAddress)]
pub fn mailbox_address() -> usize {
    MAILBOX.with_borrow(|mailbox| address_of(&mailbox.0))
}
