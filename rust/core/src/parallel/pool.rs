//! A work-stealing task pool. The thread that steps a world is the *leader*. The host starts the other threads, the
//! *helpers*, and has each call [`serve`].
//!
//! A job's items are split into equal ranges, so that a thread sees the same data from one job to the next. A thread
//! that has finished its range steals from the far end of the others. So the leader never waits for a helper to arrive,
//! only for the items that helpers have begun. The leader spins and never blocks, because a browser's main thread may
//! not block.

#![expect(unsafe_code, reason = "a job borrows from the leader's stack")]

use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicUsize};
use std::sync::{Mutex, MutexGuard};

use arrayvec::ArrayVec;

use super::governor::Governor;

/// The most threads, the leader included.
pub const MAX_THREADS: usize = 32;

/// A longer list of items is run as several jobs.
const MAX_ITEMS: usize = 256;

/// How many times a helper polls for a job before it sleeps. That takes a few tenths of a millisecond, which bridges
/// the stages that the leader runs alone. If the leader waits as long for a brief item, the step has stalled.
const SPIN_COUNT: u32 = 1 << 19;

/// Keeps a value in its own cache line, to avoid false sharing.
#[repr(align(128))]
struct CachePadded<T>(T);

type Job<'a> = &'a (dyn Fn(usize) + Sync);

struct PoolState {
    /// Incremented for each job, and for any other change that waiting helpers must notice.
    serial: AtomicU32,
    /// The current job. The pointer dangles except while items are claimed and unfinished.
    job: AtomicPtr<Job<'static>>,
    /// Helpers that are numbered this or higher return from `serve` for good.
    thread_count: AtomicUsize,
    /// Helpers that are numbered this or higher sleep. It is 1 between steps.
    active_count: AtomicUsize,
    has_failed: AtomicBool,
}

static POOL: CachePadded<PoolState> = CachePadded(PoolState {
    serial: AtomicU32::new(0),
    job: AtomicPtr::new(std::ptr::null_mut()),
    thread_count: AtomicUsize::new(1),
    active_count: AtomicUsize::new(1),
    has_failed: AtomicBool::new(false),
});
/// Each thread's range of unclaimed items, with the start in the low 16 bits and the end in the high 16.
static RANGES: [CachePadded<AtomicU32>; MAX_THREADS] = [const { CachePadded(AtomicU32::new(0)) }; MAX_THREADS];
static UNFINISHED: CachePadded<AtomicUsize> = CachePadded(AtomicUsize::new(0));
/// For each helper, 1 while it is asleep or about to be.
static FUTEX_WORDS: CachePadded<[AtomicU32; MAX_THREADS]> = CachePadded([const { AtomicU32::new(0) }; MAX_THREADS]);
/// The thread that holds this lock is the leader. The lock is only ever tried, never waited for.
static GOVERNOR: Mutex<Governor> = Mutex::new(Governor::NEW);

/// Sets how many threads share the work, the leader included. Helpers beyond them return from [`serve`].
pub fn set_thread_count(count: usize) {
    POOL.0.thread_count.store(count.clamp(1, MAX_THREADS), SeqCst);
    if let Ok(mut governor) = GOVERNOR.try_lock() {
        *governor = Governor::NEW;
    }
    wake_helpers(MAX_THREADS);
}

/// Runs jobs until none comes for a while, and returns a futex word: the host must wait while that word is 1, and then
/// call again. Returns `None` once `number`, which is at least 1, is not below the thread count.
///
/// The waiting is left to the host because Node 20's baseline compiler corrupts a local around wasm's own `wait`.
pub fn serve(number: usize) -> Option<&'static AtomicU32> {
    let (pool, futex) = (&POOL.0, &FUTEX_WORDS.0[number]);
    loop {
        let serial = pool.serial.load(SeqCst);
        if number >= pool.thread_count.load(SeqCst) {
            return None;
        }
        let active_count = pool.active_count.load(Relaxed);
        if number < active_count {
            run_items(number, active_count);
        }
        let mut spins = SPIN_COUNT;
        while spins > 0 && pool.serial.load(Relaxed) == serial && number < pool.active_count.load(Relaxed) {
            spins -= 1;
        }
        if pool.serial.load(Relaxed) == serial {
            futex.store(1, SeqCst);
            if pool.serial.load(SeqCst) == serial {
                return Some(futex);
            }
        }
    }
}

/// Tells the leader that a helper has crashed, so that it does not wait for ever for that helper's item.
pub fn report_failure() {
    POOL.0.has_failed.store(true, Relaxed);
}

/// Wakes the helpers that are numbered below `thread_count`.
fn wake_helpers(thread_count: usize) {
    POOL.0.serial.fetch_add(1, SeqCst);
    for futex in FUTEX_WORDS.0[1..thread_count].iter().filter(|futex| futex.load(SeqCst) != 0) {
        futex.store(0, SeqCst);
        #[cfg(target_family = "wasm")]
        // SAFETY: it points to an aligned word.
        unsafe {
            std::arch::wasm32::memory_atomic_notify(futex.as_ptr().cast(), 1);
        }
    }
}

/// Runs items until none is unclaimed.
fn run_items(number: usize, thread_count: usize) {
    let mut finished = 0;
    for owner in (number..thread_count).chain(0..number) {
        while let Some(item) = claim(&RANGES[owner].0, owner == number) {
            // SAFETY: the claim saw the ranges that were stored after this job was posted, and the leader keeps the
            // job alive until this item is counted as finished.
            let job = unsafe { *POOL.0.job.load(Relaxed) };
            job(item);
            finished += 1;
        }
    }
    if finished > 0 {
        UNFINISHED.0.fetch_sub(finished, Release);
    }
}

#[inline]
fn claim(unclaimed: &AtomicU32, from_front: bool) -> Option<usize> {
    let shrink =
        |range: u32| (range & 0xffff < range >> 16).then(|| if from_front { range + 1 } else { range - 0x10000 });
    let range = unclaimed.fetch_update(Acquire, Relaxed, shrink).ok()?;
    Some(if from_front { range & 0xffff } else { (range >> 16) - 1 } as usize)
}

/// The sole right to post jobs, for the length of a step. It stays on its thread, and so cannot be used within a job.
pub struct PoolGuard {
    governor: MutexGuard<'static, Governor>,
    thread_count: usize,
    has_stalled: Cell<bool>,
}

impl PoolGuard {
    /// Wakes the helpers, unless there are none or they are helping another world.
    pub(crate) fn take() -> Option<Self> {
        let available = Some(POOL.0.thread_count.load(Relaxed)).filter(|&count| count > 1)?;
        let governor = GOVERNOR.try_lock().ok()?;
        let thread_count = governor.allow(available);
        POOL.0.active_count.store(thread_count, Relaxed);
        wake_helpers(thread_count);
        Some(Self { governor, thread_count, has_stalled: Cell::new(false) })
    }

    /// How many threads take part, the leader included.
    pub(crate) fn thread_count(guard: Option<&Self>) -> usize {
        guard.map_or(1, |guard| guard.thread_count)
    }

    /// See [`TaskPool::for_each`](super::TaskPool::for_each).
    #[inline]
    pub(crate) fn for_each<T: Send>(
        guard: Option<&Self>,
        is_brief: bool,
        mut items: impl Iterator<Item = T>,
        work: impl Fn(T) + Sync,
    ) {
        // Hidden from the optimiser, so that `work` is compiled once for both the serial and the parallel path.
        let work: &(dyn Fn(T) + Sync) = std::hint::black_box(&work);
        let Some(guard) = guard.filter(|guard| guard.thread_count > 1 && !guard.has_stalled.get()) else {
            return items.for_each(work);
        };
        let mut batch = ArrayVec::<Cell<Option<T>>, MAX_ITEMS>::new();
        loop {
            batch.extend(items.by_ref().take(MAX_ITEMS).map(|item| Cell::new(Some(item))));
            let (count, shared) = (batch.len(), Items(&batch));
            guard.run(count, is_brief, &|index| shared.take(index).into_iter().for_each(work));
            if count < MAX_ITEMS {
                return;
            }
            batch.clear();
        }
    }

    fn run(&self, count: usize, is_brief: bool, job: Job) {
        if count < 2 {
            return (0..count).for_each(job);
        }
        let _abort_on_unwind = AbortOnUnwind;
        POOL.0.job.store(std::ptr::from_ref(&job).cast_mut().cast(), Relaxed);
        UNFINISHED.0.store(count, Relaxed);
        let thread_count = self.thread_count;
        let range_start = |number: usize| (count * number).div_ceil(thread_count) as u32;
        for (number, unclaimed) in RANGES[..thread_count].iter().enumerate() {
            unclaimed.0.store(range_start(number) | range_start(number + 1) << 16, Release);
        }
        wake_helpers(thread_count);
        run_items(0, thread_count);
        let mut spins = SPIN_COUNT;
        while UNFINISHED.0.load(Acquire) != 0 {
            assert!(!POOL.0.has_failed.load(Relaxed), "a helper thread has crashed");
            spins = spins.saturating_sub(1);
        }
        if is_brief && spins == 0 {
            self.has_stalled.set(true);
        }
    }
}

impl Drop for PoolGuard {
    fn drop(&mut self) {
        POOL.0.active_count.store(1, Relaxed);
        self.governor.record_step(self.thread_count, self.has_stalled.get());
    }
}

/// Helpers may still be using a job, so the leader's stack must not unwind past it.
struct AbortOnUnwind;

impl Drop for AbortOnUnwind {
    fn drop(&mut self) {
        if UNFINISHED.0.load(Acquire) != 0 {
            std::process::abort();
        }
    }
}

/// The items of one job.
struct Items<'a, T>(&'a [Cell<Option<T>>]);

// SAFETY: each index is claimed by one thread, which moves its item out.
unsafe impl<T: Send> Sync for Items<'_, T> {}

impl<T> Items<'_, T> {
    fn take(&self, index: usize) -> Option<T> {
        self.0[index].take()
    }
}
