//! Generational handles, which go stale once their body, collider or joint has been removed.

use clatter_core::state::{State, Tape};

use crate::layout::Handle;

/// Set in the entry of a vacant slot. No handle has it.
const VACANT: u32 = 1 << 31;
/// A handle that is never valid.
pub const NONE: u32 = Handle::Mask as u32 + 1;
const GENERATION_STEP: u32 = Handle::SlotMask as u32 + 1;

/// The handle that each slot last had.
#[derive(Default)]
pub struct Handles(Vec<u32>);

impl State for Handles {
    fn transfer(&mut self, tape: &mut Tape) {
        tape.list(&mut self.0);
    }
}

impl Handles {
    /// A new handle for a slot that has just been filled. Slots are first used in order.
    pub fn issue(&mut self, slot: u32) -> u32 {
        match self.0.get_mut(slot as usize) {
            Some(entry) => *entry = (*entry + GENERATION_STEP) & Handle::Mask as u32,
            None => self.0.push(slot),
        }
        self.0[slot as usize]
    }

    /// The slot that `handle` names, unless it is stale.
    #[inline]
    pub fn slot(&self, handle: u32) -> Option<u32> {
        let slot = handle & Handle::SlotMask as u32;
        (self.0.get(slot as usize) == Some(&handle)).then_some(slot)
    }

    /// Makes `handle` stale, and returns its slot unless it was stale already.
    pub fn retire(&mut self, handle: u32) -> Option<u32> {
        self.slot(handle).inspect(|&slot| self.vacate(slot))
    }

    /// Makes the handle of a filled slot stale.
    pub fn vacate(&mut self, slot: u32) {
        self.0[slot as usize] |= VACANT;
    }
}
