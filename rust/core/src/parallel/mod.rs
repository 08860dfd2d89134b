//! Sharing a step's work among threads.
//!
//! Each item of work writes only its own data, and results are merged in the items' order. So the results are
//! bit-identical whichever thread ran which item.

#[cfg(any(not(target_family = "wasm"), target_feature = "atomics"))]
mod governor;
#[cfg(any(not(target_family = "wasm"), target_feature = "atomics"))]
pub mod pool;
mod shared;

pub(crate) use shared::Shared;

/// Stands in for the pool in a build that has no threads.
#[cfg(all(target_family = "wasm", not(target_feature = "atomics")))]
mod pool {
    pub struct PoolGuard;

    impl PoolGuard {
        pub fn take() -> Option<Self> {
            None
        }

        pub fn thread_count(_: Option<&Self>) -> usize {
            1
        }

        #[inline(always)]
        pub fn for_each<T>(_: Option<&Self>, _is_brief: bool, items: impl Iterator<Item = T>, work: impl Fn(T)) {
            items.for_each(work);
        }
    }
}

pub(crate) use pool::PoolGuard;

/// A list is scattered in at most this many parts.
pub(crate) const MAX_PARTS: usize = 64;

/// The threads that may take part in a job.
#[derive(Clone, Copy)]
pub(crate) struct TaskPool<'a>(pub Option<&'a PoolGuard>);

impl TaskPool<'_> {
    /// The calling thread alone.
    pub const SERIAL: Self = Self(None);

    /// How many threads take part.
    #[inline(always)]
    pub fn size(self) -> usize {
        PoolGuard::thread_count(self.0)
    }

    /// Does the `work` for each item, in any order, and returns when all is done. An item takes microseconds.
    #[inline(always)]
    pub fn for_each<T: Send>(self, items: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        PoolGuard::for_each(self.0, true, items, work);
    }

    /// Splits a list into parts of at least `least` entries, and gives each part its own output. `work` also gets the
    /// index at which its part starts. Returns the outputs that were used.
    #[inline(always)]
    pub fn scatter<'o, T: Send, Output: Default + Send>(
        self,
        list: &mut [T],
        least: usize,
        outputs: &'o mut Vec<Output>,
        work: impl Fn(usize, &mut [T], &mut Output) + Sync,
    ) -> &'o mut [Output] {
        let size = list.len().div_ceil(MAX_PARTS).max(1).next_multiple_of(least);
        let count = list.len().div_ceil(size);
        outputs.resize_with(outputs.len().max(count), Output::default);
        let parts = list.chunks_mut(size).zip(&mut *outputs).enumerate();
        PoolGuard::for_each(self.0, false, parts, |(index, (part, output))| work(index * size, part, output));
        &mut outputs[..count]
    }
}
