//! Saving and restoring. JavaScript keeps the bytes, so that a state needs no freeing.

use std::cell::RefCell;

use clatter_core::shape::Shape;
use clatter_core::state::{Buffer, Direction, PAGE_SIZE, Page, State, Tape};
use clatter_core::world::{BodyId, ColliderId};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::layout::ShapeKind;
use crate::mailbox::{self, Record};

#[wasm_bindgen]
extern "C" {
    /// The pages of one state. Addresses and lengths are counted in 64-bit floats.
    #[wasm_bindgen(
        typescript_type = "Record<'keep' | 'recall', (page: number, address: number, length: number) => void>"
    )]
    pub type Pages;

    #[wasm_bindgen(method)]
    fn keep(this: &Pages, page: usize, address: usize, length: usize);

    #[wasm_bindgen(method)]
    fn recall(this: &Pages, page: usize, address: usize, length: usize);
}

thread_local! {
    static BUFFER: RefCell<Box<Buffer>> = RefCell::new(Box::new(Buffer::BLANK));
}

#[wasm_bindgen]
impl RawWorld {
    /// Returns how many bytes it wrote.
    pub fn save(&mut self, pages: &Pages) -> usize {
        self.current();
        self.run_tape(Direction::Save, pages)
    }

    /// `pages` must have been saved from this world. The tables may move.
    pub fn restore(&mut self, pages: &Pages) {
        self.current();
        self.former_poses.clear();
        self.former_poses.extend(self.world.poses());
        self.run_tape(Direction::Restore, pages);
        for body in self.body_handles.filled().map(BodyId) {
            if self.world.is_awake(body) || self.former_poses.get(body.0 as usize) != Some(&self.world.pose(body)) {
                self.drawing.mark(body);
            }
        }
    }

    /// Gives a restored collider its shape: the one that was `cooked`, or else a primitive whose dimensions it reads.
    #[wasm_bindgen(js_name = restoreShape)]
    pub fn restore_shape(&mut self, slot: u32, kind: ShapeKind, cooked: Option<usize>) {
        let shape = cooked.map_or_else(|| mailbox::read(0).primitive(kind), |id| self.shapes.get(id));
        self.world.restore_shape(ColliderId(slot), shape.unwrap_or(Shape::Plane));
    }

    /// Answers with its high 32 bits, then its low.
    #[wasm_bindgen(js_name = stateHash)]
    pub fn state_hash(&mut self) {
        let hash = self.current().state_hash();
        mailbox::answer(Record::blank().put(0, [(hash >> 32) as u32, hash as u32]));
    }
}

impl RawWorld {
    #[expect(unsafe_code, reason = "only TypeScript can vouch for the pages")]
    fn run_tape(&mut self, direction: Direction, pages: &Pages) -> usize {
        let mut store = |number, page: &mut Page| {
            let (address, length) = (std::ptr::from_mut(page).expose_provenance() / 8, PAGE_SIZE / 8);
            match direction {
                Direction::Save => pages.keep(number, address, length),
                Direction::Restore => pages.recall(number, address, length),
            }
        };
        // SAFETY: TypeScript hides a state's pages from users, and refuses one that another world saved.
        BUFFER.with_borrow_mut(|buffer| unsafe { Tape::run(direction, buffer, &mut store, |tape| self.transfer(tape)) })
    }
}
