//! The threads that help whichever thread is stepping a world. The host starts them, and has each call [`serve`].
//!
//! A job is dealt out in equal shares, so that a thread meets the same data from one job to the next. A thread that
//! has finished its share takes from the far end of the others'. So the leader never waits for a helper to arrive,
//! only for the items that helpers have begun. Nor does it ever block, which a browser's main thread may not.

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

/// How often a helper looks for a job before it sleeps. It comes to a few tenths of a millisecond, which bridges the
/// stages that the leader runs alone. A leader that waits as long for a brief item has met a stall.
const SPIN_COUNT: u32 = 1 << 19;

/// In a cache line of its own.
#[repr(align(128))]
struct CachePadded<T>(T);

type Job<'a> = &'a (dyn Fn(usize) + Sync);

struct PoolState {
    /// Counts the jobs, and the other events that helpers must look up from waiting for.
    serial: AtomicU32,
    /// It dangles except while items are claimed and unfinished.
    job: AtomicPtr<Job<'static>>,
    /// Helpers that are numbered this or higher go home.
    thread_count: AtomicUsize,
    /// Helpers that are numbered this or higher sleep. It is 1 between steps.
    on_duty: AtomicUsize,
    has_failed: AtomicBool,
}

static POOL: CachePadded<PoolState> = CachePadded(PoolState {
    serial: AtomicU32::new(0),
    job: AtomicPtr::new(std::ptr::null_mut()),
    thread_count: AtomicUsize::new(1),
    on_duty: AtomicUsize::new(1),
    has_failed: AtomicBool::new(false),
});
/// Each thread's unclaimed items: the first in the low half, and the end in the high.
static SHARES: [CachePadded<AtomicU32>; MAX_THREADS] = [const { CachePadded(AtomicU32::new(0)) }; MAX_THREADS];
static UNFINISHED: CachePadded<AtomicUsize> = CachePadded(AtomicUsize::new(0));
/// For each helper, 1 while it is asleep or about to be.
static FUTEX_WORDS: CachePadded<[AtomicU32; MAX_THREADS]> = CachePadded([const { AtomicU32::new(0) }; MAX_THREADS]);
/// Whoever holds this leads. It is only ever tried, never waited for.
static GOVERNOR: Mutex<Governor> = Mutex::new(Governor::NEW);

/// Sets how many threads share the work, the leader included. Helpers beyond them return from [`serve`].
pub fn set_thread_count(count: usize) {
    POOL.0.thread_count.store(count.clamp(1, MAX_THREADS), SeqCst);
    if let Ok(mut governor) = GOVERNOR.try_lock() {
        *governor = Governor::NEW;
    }
    announce(MAX_THREADS);
}

/// Helps with jobs until there is a lull, and returns a bell: the host must then wait while that is 1, and call again.
/// Returns nothing once `number`, which is at least 1, is not below the thread count.
///
/// The waiting is left to the host because Node 20's baseline compiler corrupts a local around wasm's own `wait`.
pub fn serve(number: usize) -> Option<&'static AtomicU32> {
    let (pool, futex) = (&POOL.0, &FUTEX_WORDS.0[number]);
    loop {
        let serial = pool.serial.load(SeqCst);
        if number >= pool.thread_count.load(SeqCst) {
            return None;
        }
        let on_duty = pool.on_duty.load(Relaxed);
        if number < on_duty {
            help(number, on_duty);
        }
        let mut spins = SPIN_COUNT;
        while spins > 0 && pool.serial.load(Relaxed) == serial && number < pool.on_duty.load(Relaxed) {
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
fn announce(thread_count: usize) {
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
fn help(number: usize, thread_count: usize) {
    let mut finished = 0;
    for owner in (number..thread_count).chain(0..number) {
        while let Some(item) = claim(&SHARES[owner].0, owner == number) {
            // SAFETY: the claim saw the shares that were dealt after this job was posted, and the leader keeps the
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
fn claim(share: &AtomicU32, from_front: bool) -> Option<usize> {
    let shrink =
        |range: u32| (range & 0xffff < range >> 16).then(|| if from_front { range + 1 } else { range - 0x10000 });
    let range = share.fetch_update(Acquire, Relaxed, shrink).ok()?;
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
        POOL.0.on_duty.store(thread_count, Relaxed);
        announce(thread_count);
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
        // Kept apart, so that the work is compiled once for both ways of running it.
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
        let border = |number: usize| (count * number).div_ceil(thread_count) as u32;
        for (number, share) in SHARES[..thread_count].iter().enumerate() {
            share.0.store(border(number) | border(number + 1) << 16, Release);
        }
        announce(thread_count);
        help(0, thread_count);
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
        POOL.0.on_duty.store(1, Relaxed);
        self.governor.review(self.thread_count, self.has_stalled.get());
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
