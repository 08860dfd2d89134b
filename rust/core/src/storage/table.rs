//! Arrays indexed by a typed id.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::parallel::Shared;
use crate::state::{CustomState, State, Tape};

/// A typed array index.
pub trait Id: Copy {
    /// The id of the slot at `index`.
    fn from_index(index: usize) -> Self;
    /// The position of this id's slot.
    fn index(self) -> usize;
}

/// One value for each id, where something else hands the ids out.
#[derive(Clone, Debug)]
pub struct Table<I, T> {
    values: Vec<T>,
    id: PhantomData<I>,
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self { values: Vec::new(), id: PhantomData }
    }
}

impl<I: Id, T: Clone> Table<I, T> {
    /// The values, by index.
    pub fn as_slice(&self) -> &[T] {
        &self.values
    }

    /// Shares the values among the threads of a task pool.
    pub fn share(&mut self) -> Shared<'_, T> {
        Shared::new(&mut self.values)
    }

    /// Sets the value for `id`, growing the table to reach it.
    pub fn put(&mut self, id: I, value: T) {
        match self.values.get_mut(id.index()) {
            Some(entry) => *entry = value,
            None => self.values.resize(id.index() + 1, value),
        }
    }
}

impl<I, T: Copy> State for Table<I, T> {
    fn transfer(&mut self, tape: &mut Tape) {
        tape.list(&mut self.values);
    }
}

impl<I, T: CustomState> Table<I, T> {
    /// Saves or restores values that are not plain data.
    pub fn transfer_each(&mut self, tape: &mut Tape) {
        tape.each(&mut self.values);
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.values[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.values[id.index()]
    }
}

/// A table that hands out its own ids and reuses the freed ones.
#[derive(Clone, Debug)]
pub struct Arena<I, T> {
    table: Table<I, T>,
    free: Vec<I>,
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self { table: Table::default(), free: Vec::new() }
    }
}

impl<I: Id, T: Clone> Arena<I, T> {
    /// Stores `value` in a free slot.
    pub fn insert(&mut self, value: T) -> I {
        let id = self.free.pop().unwrap_or_else(|| I::from_index(self.table.values.len()));
        self.table.put(id, value);
        id
    }

    /// Shares the values among the threads of a task pool.
    pub fn share(&mut self) -> Shared<'_, T> {
        self.table.share()
    }

    /// Frees a slot. Its value stays there until the slot is reused.
    pub fn remove(&mut self, id: I) {
        self.free.push(id);
    }

    /// How many slots are in use.
    pub fn count(&self) -> usize {
        self.table.values.len() - self.free.len()
    }

    /// Every id handed out so far, in use or not.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = I> + use<I, T> {
        (0..self.table.values.len()).map(I::from_index)
    }
}

impl<I: Id, T: Copy> State for Arena<I, T> {
    fn transfer(&mut self, tape: &mut Tape) {
        self.table.transfer(tape);
        tape.list(&mut self.free);
    }
}

impl<I: Id, T: CustomState> Arena<I, T> {
    /// Saves or restores values that are not plain data.
    pub fn transfer_each(&mut self, tape: &mut Tape) {
        self.table.transfer_each(tape);
        tape.list(&mut self.free);
    }
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.table[id]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.table[id]
    }
}
