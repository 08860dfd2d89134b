//! Arrays indexed by a typed id.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::with_room;
use crate::parallel::Shared;
use crate::state::{Changes, Direction, State, Tape};

/// A typed array index.
pub trait Id: Copy {
    /// The id of the slot at `index`.
    fn from_index(index: usize) -> Self;
    /// The position of this id's slot.
    fn index(self) -> usize;
}

/// One value for each id, where something else hands the ids out.
#[derive(Clone, Debug)]
pub struct Table<I, T, const TRACKED: bool = false> {
    values: Vec<T>,
    /// Empty unless it is tracked.
    changes: Changes,
    id: PhantomData<I>,
}

/// A table that notes every write, so that a saved state need not copy what stays as it is. Scenery has entries in
/// every table of bodies or colliders, so those are all tracked.
pub type TrackedTable<I, T> = Table<I, T, true>;

/// An arena whose table is [tracked](TrackedTable).
pub type TrackedArena<I, T> = Arena<I, T, true>;

impl<I, T, const TRACKED: bool> Default for Table<I, T, TRACKED> {
    fn default() -> Self {
        Self { values: Vec::new(), changes: Changes::default(), id: PhantomData }
    }
}

impl<I: Id, T: Clone, const TRACKED: bool> Table<I, T, TRACKED> {
    /// The values, by index.
    pub fn as_slice(&self) -> &[T] {
        &self.values
    }

    /// The value for `id`, if the table reaches that far.
    #[inline(always)]
    pub fn get(&self, id: I) -> Option<&T> {
        self.values.get(id.index())
    }

    /// Grows the table with copies of `value`, if that is needed to reach `id`.
    #[inline]
    pub fn reach(&mut self, id: I, value: T) {
        if id.index() >= self.values.len() {
            if TRACKED {
                self.changes.extend(self.values.len(), id.index() + 1);
            }
            with_room(&mut self.values, id.index() + 1).resize(id.index() + 1, value);
        }
    }

    /// Makes room for so many more values at once, which saves copying the table as it doubles.
    pub fn reserve(&mut self, count: usize) {
        self.values.reserve(count);
    }

    /// Sets the value for `id`, growing the table to reach it.
    pub fn put(&mut self, id: I, value: T) {
        if id.index() < self.values.len() { self[id] = value } else { self.reach(id, value) }
    }
}

impl<I: Id, T> TrackedTable<I, T> {
    /// Shares the values among the threads of a task pool, which may write only those of `ids`.
    pub fn share(&mut self, ids: &[I]) -> Shared<'_, T> {
        self.changes.mark_each(ids.iter().copied().map(I::index));
        Shared::new(&mut self.values)
    }

    /// Notes a change to a value that was not made through this table, and returns the value.
    pub fn touch(&mut self, id: I) -> &T {
        &mut self[id]
    }

    /// Visits every id whose value the last restore may have changed, or has cut off.
    pub fn for_each_restored(&self, mut visit: impl FnMut(I)) {
        self.changes.for_each_restored(&mut |index| visit(I::from_index(index)));
    }
}

impl<I, T: Copy, const TRACKED: bool> State for Table<I, T, TRACKED> {
    fn transfer(&mut self, tape: &mut Tape) {
        if TRACKED { tape.table(&mut self.values, &mut self.changes) } else { tape.list(&mut self.values) }
    }
}

impl<I: Id, T, const TRACKED: bool> Index<I> for Table<I, T, TRACKED> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.values[id.index()]
    }
}

impl<I: Id, T, const TRACKED: bool> IndexMut<I> for Table<I, T, TRACKED> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        if TRACKED {
            self.changes.mark(id.index());
        }
        &mut self.values[id.index()]
    }
}

/// A table that hands out its own ids and reuses the freed ones.
#[derive(Clone, Debug)]
pub struct Arena<I, T, const TRACKED: bool = false> {
    pub(super) table: Table<I, T, TRACKED>,
    pub(super) free: Vec<I>,
}

impl<I, T, const TRACKED: bool> Default for Arena<I, T, TRACKED> {
    fn default() -> Self {
        Self { table: Table::default(), free: Vec::new() }
    }
}

impl<I: Id, T: Clone, const TRACKED: bool> Arena<I, T, TRACKED> {
    /// Stores `value` in a free slot.
    pub fn insert(&mut self, value: T) -> I {
        let id = self.free.pop().unwrap_or_else(|| I::from_index(self.table.values.len()));
        self.table.put(id, value);
        id
    }

    /// See [`Table::reserve`].
    pub fn reserve(&mut self, count: usize) {
        self.table.reserve(count.saturating_sub(self.free.len()));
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
    pub fn slots(&self) -> impl ExactSizeIterator<Item = I> + use<I, T, TRACKED> {
        (0..self.table.values.len()).map(I::from_index)
    }

    /// The values of every slot, in use or not.
    pub fn table(&self) -> &Table<I, T, TRACKED> {
        &self.table
    }
}

impl<I: Id, T> Arena<I, T> {
    /// Shares the values among the threads of a task pool.
    pub fn share(&mut self) -> Shared<'_, T> {
        Shared::new(&mut self.table.values)
    }
}

impl<I: Id, T: Clone> TrackedArena<I, T> {
    /// See [`TrackedTable::share`].
    pub fn share(&mut self, ids: &[I]) -> Shared<'_, T> {
        self.table.share(ids)
    }

    /// See [`TrackedTable::touch`].
    pub fn touch(&mut self, id: I) -> &T {
        self.table.touch(id)
    }

    /// Saves or restores values that are not plain data, by way of a `mirror` of their plain parts.
    pub fn transfer_through<Plain: Copy>(
        &mut self,
        tape: &mut Tape,
        mirror: &mut TrackedTable<I, Plain>,
        plain: impl Fn(&T) -> Plain,
        restored: impl Fn(Plain) -> T,
    ) {
        let Table { values, changes, .. } = &mut self.table;
        if tape.direction() == Direction::Measure {
            return tape.measure_only(size_of_val(&values[..]));
        }
        changes.drain(values.len(), &mut |index| mirror.put(I::from_index(index), plain(&values[index])));
        mirror.transfer(tape);
        tape.list(&mut self.free);
        if tape.direction() == Direction::Restore {
            values.truncate(mirror.values.len());
            mirror.for_each_restored(|id| match (mirror.get(id), values.get_mut(id.index())) {
                (Some(&saved), Some(value)) => *value = restored(saved),
                (Some(&saved), None) => values.push(restored(saved)),
                (None, _) => {}
            });
        }
    }
}

impl<I: Id, T: Copy, const TRACKED: bool> State for Arena<I, T, TRACKED> {
    fn transfer(&mut self, tape: &mut Tape) {
        self.table.transfer(tape);
        tape.list(&mut self.free);
    }
}

impl<I: Id, T, const TRACKED: bool> Index<I> for Arena<I, T, TRACKED> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.table[id]
    }
}

impl<I: Id, T, const TRACKED: bool> IndexMut<I> for Arena<I, T, TRACKED> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.table[id]
    }
}
