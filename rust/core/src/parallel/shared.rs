//! An array that several threads write at once, each to entries that no other uses.

#![expect(unsafe_code, reason = "which entries a thread may use is known only at run time")]

use std::cell::Cell;

/// An array that is shared among the threads of a task pool.
pub struct Shared<'a, T>(&'a [Cell<T>]);

// SAFETY: the only ways to the entries are unsafe, and make their callers keep the threads apart.
unsafe impl<T: Send + Sync> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    /// Borrows an array for as long as it is shared.
    #[inline(always)]
    pub fn new(entries: &'a mut [T]) -> Self {
        Self(Cell::from_mut(entries).as_slice_of_cells())
    }

    /// One entry.
    ///
    /// # Safety
    ///
    /// Nothing else may use the entry while the reference lasts.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "the entries are cells")]
    pub unsafe fn entry(&self, index: usize) -> &mut T {
        // SAFETY: the pointer is valid for `'a`, and the caller has the entry to itself.
        unsafe { &mut *self.0[index].as_ptr() }
    }

    /// All the entries.
    ///
    /// # Safety
    ///
    /// No entry that is set through these cells may be read or set by another thread while they are in use.
    #[inline(always)]
    pub unsafe fn cells(&self) -> &[Cell<T>] {
        self.0
    }
}
