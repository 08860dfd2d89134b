//! A tracked table against plain copies of it, through any order of edits, saves and restores.

#![expect(unsafe_code, reason = "each state is restored into the table that it was saved from")]

use std::collections::BTreeMap;
use std::mem::MaybeUninit;
use std::rc::Rc;

use proptest::prelude::*;

use super::*;
use crate::storage::{BodyId, TrackedTable};

type Bases = BTreeMap<usize, Rc<[MaybeUninit<u8>]>>;
type Numbers = TrackedTable<BodyId, [u32; 3]>;

#[derive(Clone, Default)]
struct Saved {
    pages: BTreeMap<usize, Box<Page>>,
    bases: Bases,
}

/// A store for one table, with the bases that it has now.
struct Memory<'a> {
    direction: Direction,
    saved: &'a mut Saved,
    bases: &'a mut Bases,
}

impl Store for Memory<'_> {
    fn page(&mut self, number: usize, page: &mut Page) {
        match self.direction {
            Direction::Restore => *page = *self.saved.pages[&number],
            _ => drop(self.saved.pages.insert(number, Box::new(*page))),
        }
    }

    fn base(&mut self, _: usize, block: usize, bytes: &mut Bytes) {
        match self.direction {
            Direction::Restore => bytes[..self.saved.bases[&block].len()].copy_from_slice(&self.saved.bases[&block]),
            _ => drop(self.bases.insert(block, bytes.into())),
        }
    }

    fn has_same_base(&self, _: usize, block: Option<usize>) -> bool {
        let is_same = |block| self.bases.get(block).map(Rc::as_ptr) == self.saved.bases.get(block).map(Rc::as_ptr);
        block.as_ref().map_or_else(|| self.bases.keys().chain(self.saved.bases.keys()).all(is_same), is_same)
    }
}

fn run(direction: Direction, table: &mut Numbers, saved: &mut Saved, bases: &mut Bases) -> usize {
    let (mut buffer, mut store) = (Buffer::BLANK, Memory { direction, saved, bases });
    let bytes = unsafe { Tape::run(direction, &mut buffer, &mut store, |tape| table.transfer(tape)) };
    match direction {
        Direction::Restore => bases.clone_from(&saved.bases),
        _ => saved.bases.clone_from(bases),
    }
    bytes
}

#[derive(Clone, Debug)]
enum Action {
    Write { first: u32, count: u32 },
    Save,
    Restore(prop::sample::Index),
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let write = (0..300_u32, 1..90_u32).prop_map(|(first, count)| Action::Write { first, count });
    prop::collection::vec(
        prop_oneof![write, Just(Action::Save), any::<prop::sample::Index>().prop_map(Action::Restore)],
        0..80,
    )
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn a_restore_gives_back_every_entry_and_names_all_that_it_changed(actions in actions()) {
        let (mut table, mut bases, mut history) = (Numbers::default(), Bases::new(), Vec::new());
        for (turn, action) in (0..).zip(actions) {
            match action {
                Action::Write { first, count } => (first..first + count).for_each(|id| table.put(BodyId(id), [turn, id, 7])),
                Action::Save => {
                    let mut saved = Saved::default();
                    run(Direction::Save, &mut table, &mut saved, &mut bases);
                    history.push((saved, table.as_slice().to_vec()));
                }
                Action::Restore(_) if history.is_empty() => {}
                Action::Restore(choice) => {
                    let ((saved, expected), before) = (choice.get_mut(&mut history), table.as_slice().to_vec());
                    run(Direction::Restore, &mut table, saved, &mut bases);
                    prop_assert_eq!(table.as_slice(), &expected[..]);
                    let mut named = Vec::new();
                    table.for_each_restored(|id| named.push(id.0 as usize));
                    for index in 0..before.len().max(expected.len()) {
                        prop_assert!(before.get(index) == expected.get(index) || named.contains(&index));
                    }
                }
            }
        }
    }
}

#[test]
fn a_state_comes_to_hold_only_what_keeps_changing() {
    let (mut table, mut bases) = (Numbers::default(), Bases::new());
    table.put(BodyId(9999), [0; 3]);
    let mut size_after_writing = |stride| {
        (0..10_000).step_by(stride).for_each(|id| table[BodyId(id)][0] += 1);
        run(Direction::Save, &mut table, &mut Saved::default(), &mut bases)
    };
    assert!(size_after_writing(1) >= 120_000);
    assert!(size_after_writing(1000) < 400);
    assert!(size_after_writing(1) >= 120_000);
    assert!((0..10).map(|_| size_after_writing(1000)).last() < Some(400));
}
