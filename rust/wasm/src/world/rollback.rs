//! Saving and restoring. JavaScript keeps the bytes, so that a state needs no freeing.

use std::cell::RefCell;
use std::mem::MaybeUninit;

use clatter_core::state::{Buffer, Bytes, Direction, PAGE_SIZE, Page, State, Store, Tape};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::layout::BodyRecord;
use crate::mailbox::{self, Record};

#[wasm_bindgen]
extern "C" {
    /// The bytes of one state. A page goes by its address, in 64-bit floats, as a view of it would be garbage.
    #[wasm_bindgen(typescript_type = "object")]
    pub type Pages;

    #[wasm_bindgen(method)]
    fn keep(this: &Pages, page: usize, address: usize, length: usize);

    #[wasm_bindgen(method)]
    fn recall(this: &Pages, page: usize, address: usize);

    #[wasm_bindgen(method, js_name = keepBase)]
    fn keep_base(this: &Pages, table: usize, block: usize, bytes: &[MaybeUninit<u8>]);

    #[wasm_bindgen(method, js_name = recallBase)]
    fn recall_base(this: &Pages, table: usize, block: usize, bytes: &mut [MaybeUninit<u8>]);

    #[wasm_bindgen(method, js_name = hasSameBase)]
    fn has_same_base(this: &Pages, table: usize, block: Option<usize>) -> bool;
}

struct ScriptStore<'a>(&'a Pages, Direction);

impl Store for ScriptStore<'_> {
    fn page(&mut self, number: usize, page: &mut Page) {
        let address = page.as_mut_ptr().expose_provenance() / size_of::<f64>();
        match self.1 {
            Direction::Restore => self.0.recall(number, address),
            _ => self.0.keep(number, address, PAGE_SIZE / size_of::<f64>()),
        }
    }

    fn base(&mut self, table: usize, block: usize, bytes: &mut Bytes) {
        match self.1 {
            Direction::Restore => self.0.recall_base(table, block, bytes),
            _ => self.0.keep_base(table, block, bytes),
        }
    }

    fn has_same_base(&self, table: usize, block: Option<usize>) -> bool {
        self.0.has_same_base(table, block)
    }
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
        self.run_tape(Direction::Restore, pages);
    }

    /// Answers with its high 32 bits, then its low.
    #[wasm_bindgen(js_name = stateHash)]
    pub fn state_hash(&mut self) {
        let hash = self.current().state_hash();
        mailbox::answer(Record::blank().put(0, [(hash >> 32) as u32, hash as u32]));
    }
}

impl State for RawWorld {
    /// TypeScript puts the cooked shapes and the drawing's targets back.
    fn transfer(&mut self, tape: &mut Tape) {
        let Self {
            world,
            record,
            bodies,
            definitions,
            joints,
            drawing,
            characters: _,
            vehicles: _,
            softs: _,
            cooked: _,
            scratch: _,
            stopwatch: _,
        } = self;
        world.transfer(tape);
        if tape.direction() == Direction::Restore {
            // The records still hold the poses from before.
            world.for_each_restored_pose(|body, pose| {
                if bodies.records.get(body).is_none_or(|former| former.pose(BodyRecord::Position) != pose) {
                    drawing.mark(body);
                }
            });
            world.awake_bodies().iter().for_each(|&body| drawing.mark(body));
        }
        tape.value(record);
        bodies.transfer(tape);
        definitions.transfer(tape);
        joints.transfer(tape);
    }
}

impl RawWorld {
    #[expect(unsafe_code, reason = "only TypeScript can vouch for the pages")]
    fn run_tape(&mut self, direction: Direction, pages: &Pages) -> usize {
        let mut store = ScriptStore(pages, direction);
        // SAFETY: TypeScript hides a state's pages from users, and refuses one that another world saved.
        BUFFER.with_borrow_mut(|buffer| unsafe { Tape::run(direction, buffer, &mut store, |tape| self.transfer(tape)) })
    }
}
