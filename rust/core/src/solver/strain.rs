//! What a solve tells of the constraints that were too soft for their load.

use super::lanes::Slots;
use crate::math::{LANES, Lanes, max};

/// Constraints below this strain are not reported.
const NOTEWORTHY_LOAD: f32 = 0.5;

/// How a body's constraints fared, as multiples of the error that is allowed them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strain {
    /// The error that their load would settle at.
    pub load: f32,
    /// The error that they have now.
    pub error: f32,
}

/// The worst strain on each body that has a noteworthy one.
#[derive(Clone, Default)]
pub struct Strains {
    by_slot: Vec<Strain>,
    slots: Vec<u32>,
}

impl Strains {
    pub(super) fn reset(&mut self, slot_count: usize) {
        self.slots.drain(..).for_each(|slot| self.by_slot[slot as usize] = Strain::default());
        self.by_slot.resize(slot_count, Strain::default());
    }

    /// Takes in the strains of four constraints.
    #[inline(always)]
    pub(super) fn report(&mut self, slots: &Slots, load: Lanes, error: Lanes) {
        if load.simd_gt(Lanes::splat(NOTEWORTHY_LOAD)).any() {
            self.record(slots, load.to_array(), error.to_array());
        }
    }

    fn record(&mut self, slots: &Slots, load: [f32; LANES], error: [f32; LANES]) {
        for lane in (0..LANES).filter(|&lane| load[lane] > NOTEWORTHY_LOAD && slots.0[lane] != 0) {
            let worst = &mut self.by_slot[slots.0[lane] as usize];
            if worst.load == 0.0 {
                self.slots.push(slots.0[lane]);
            }
            *worst = Strain { load: max(worst.load, load[lane]), error: max(worst.error, error[lane]) };
        }
    }

    /// Each strained body's place among the bodies that were solved, and its strain.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Strain)> {
        self.slots.iter().map(|&slot| (slot as usize - 1, self.by_slot[slot as usize]))
    }
}
