//! A few records at a fixed address, for the arguments and the answer of one call.

use std::cell::Cell;

use clatter_core::math::{DQuat, DVec3, Vec3A};
use wasm_bindgen::prelude::*;

use crate::layout::{Field, Mailbox};

/// Scales even the smallest `f64` up to where its square does not underflow.
const UNDERFLOW_RESCALE: f64 = 1e200;

/// Some 64-bit floats, read and written by the names of their fields.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Record<const LENGTH: usize = { Mailbox::RecordLength as usize }>(pub [f64; LENGTH]);

impl<const LENGTH: usize> Record<LENGTH> {
    pub const fn blank() -> Self {
        Self([0.0; LENGTH])
    }

    #[inline(always)]
    pub fn numbers<const COUNT: usize>(&self, field: impl Field) -> [f64; COUNT] {
        let start = field.offset();
        std::array::from_fn(|index| self.0[start + index])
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
    pub fn direction(&self, field: impl Field) -> Vec3A {
        let mut vector = self.point(field);
        if vector.length_squared() < f64::MIN_POSITIVE {
            // The squares have underflowed, but the direction is still meaningful.
            vector *= UNDERFLOW_RESCALE;
        }
        // Every ray comes this way, and glam's `normalize` takes its root in software.
        let length = vector.length_squared().sqrt();
        if length > 0.0 { (vector * length.recip()).as_vec3a() } else { Vec3A::ZERO }
    }

    /// A normalised quaternion, or the identity for zero, which a quaternion can pass through when it is written one
    /// component at a time.
    pub fn rotation(&self, field: impl Field) -> DQuat {
        glam::DVec4::from_array(self.numbers(field)).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
    }

    #[inline(always)]
    pub fn put<const COUNT: usize>(&mut self, field: impl Field, numbers: [impl Into<f64>; COUNT]) -> &mut Self {
        let start = field.offset();
        self.0[start..start + COUNT].copy_from_slice(&numbers.map(Into::into));
        self
    }
}

thread_local! {
    static MAILBOX: [Cell<Record>; Mailbox::Places as usize] =
        const { [const { Cell::new(Record::blank()) }; Mailbox::Places as usize] };
}

/// One of the records that JavaScript posted for this call.
#[inline(always)]
pub fn read(place: usize) -> Record {
    MAILBOX.with(|mailbox| mailbox[place].get())
}

/// Leaves the answer to this call.
#[inline(always)]
pub fn answer(record: &Record) {
    MAILBOX.with(|mailbox| mailbox[0].set(*record));
}

/// Where some 64-bit floats are, as an index into a view of the whole memory.
pub fn address_of<T>(values: &[T]) -> usize {
    values.as_ptr().expose_provenance() / size_of::<f64>()
}

#[wasm_bindgen(js_name = mailboxAddress)]
pub fn mailbox_address() -> usize {
    MAILBOX.with(|mailbox| address_of(mailbox))
}
