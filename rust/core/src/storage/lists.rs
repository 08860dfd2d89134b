//! Doubly linked lists in flat arrays, such as that of each body's colliders.

use std::marker::PhantomData;

use super::{Id, TrackedTable};
use crate::state::{State, Tape};

const NONE: u32 = u32::MAX;

/// The items before and after one item, or the last and the first of a list.
#[derive(Clone, Copy, Debug)]
struct Links {
    previous: u32,
    next: u32,
}

const UNLINKED: Links = Links { previous: NONE, next: NONE };

/// [`Lists`] without the types, so that all of them share one copy of the code.
#[derive(Clone, Debug, Default)]
struct Untyped {
    ends: TrackedTable<u32, Links>,
    links: TrackedTable<u32, Links>,
}

impl Untyped {
    /// The links of an item, or those that close the list if there is none.
    fn around(&mut self, owner: u32, item: u32) -> &mut Links {
        if item == NONE { &mut self.ends[owner] } else { &mut self.links[item] }
    }

    #[inline(never)]
    fn push(&mut self, owner: u32, item: u32) {
        self.ends.reach(owner, UNLINKED);
        let previous = std::mem::replace(&mut self.ends[owner].previous, item);
        self.links.put(item, Links { previous, next: NONE });
        self.around(owner, previous).next = item;
    }

    #[inline(never)]
    fn remove(&mut self, owner: u32, item: u32) {
        let Links { previous, next } = self.links[item];
        debug_assert_eq!(self.around(owner, previous).next, item, "the item is not in that list");
        self.around(owner, previous).next = next;
        self.around(owner, next).previous = previous;
    }
}

/// A list of items for each owner, in the order that they were added. An item is in one list at most.
#[derive(Clone, Debug, Default)]
pub struct Lists<Owner, Item>(Untyped, PhantomData<(Owner, Item)>);

impl<Owner, Item> State for Lists<Owner, Item> {
    fn transfer(&mut self, tape: &mut Tape) {
        self.0.ends.transfer(tape);
        self.0.links.transfer(tape);
    }
}

impl<Owner: Id, Item: Id> Lists<Owner, Item> {
    /// Adds an item at the end.
    pub fn push(&mut self, owner: Owner, item: Item) {
        self.0.push(owner.index() as u32, item.index() as u32);
    }

    /// Takes an item out. [`after`](Self::after) still leads on from it.
    pub fn remove(&mut self, owner: Owner, item: Item) {
        self.0.remove(owner.index() as u32, item.index() as u32);
    }

    /// The start of a list, for a walk that changes things as it goes.
    #[inline]
    pub fn first(&self, owner: Owner) -> Option<Item> {
        self.0.ends.get(owner.index() as u32).and_then(Self::next)
    }

    /// The item that follows one.
    #[inline]
    pub fn after(&self, item: Item) -> Option<Item> {
        Self::next(&self.0.links[item.index() as u32])
    }

    /// An owner's items.
    #[inline]
    pub fn of(&self, owner: Owner) -> impl Iterator<Item = Item> {
        std::iter::successors(self.first(owner), |&item| self.after(item))
    }

    #[inline(always)]
    fn next(links: &Links) -> Option<Item> {
        (links.next != NONE).then(|| Item::from_index(links.next as usize))
    }
}
