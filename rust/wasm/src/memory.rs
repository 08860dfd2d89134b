//! The allocator, which notes how far the memory has grown. Shared memory grows without emptying JavaScript's views
//! of it, and asking the host for its size before every read would be slow.

#![expect(unsafe_code, reason = "it wraps the system's allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU64, Ordering};

use wasm_bindgen::prelude::*;

use crate::mailbox::address_of;

/// The end of the highest block so far, counted in 64-bit floats, and stored as the bits of an `f64`.
static HIGH_WATER: AtomicU64 = AtomicU64::new(0);

struct TrackingAllocator;

#[global_allocator]
static ALLOCATOR: TrackingAllocator = TrackingAllocator;

#[inline(never)]
fn track_block(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        // Rust would trap with no message. TypeScript turns this into a proper error.
        wasm_bindgen::throw_str("out of memory");
    }
    // Positive floats are in the order of their bits.
    HIGH_WATER.fetch_max(((block.addr() + size).div_ceil(size_of::<f64>()) as f64).to_bits(), Ordering::Relaxed);
    block
}

// SAFETY: every call is passed on as it is.
unsafe impl GlobalAlloc for TrackingAllocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        track_block(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        track_block(unsafe { System.realloc(block, layout, size) }, size)
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

/// Whether this many bytes can be allocated. A call that runs out of memory part of the way through cannot be undone.
#[wasm_bindgen(js_name = hasRoom)]
pub fn has_room(bytes: f64) -> bool {
    // Large requests are split, because Rust limits the size of one allocation.
    const PIECE: f64 = (1 << 30) as f64;
    let Ok(layout) = Layout::from_size_align(bytes.clamp(1.0, PIECE) as usize, 1) else { return false };
    // SAFETY: the size is not zero, and the block is freed as it was made.
    unsafe {
        let block = std::hint::black_box(System.alloc(layout));
        if block.is_null() {
            return false;
        }
        let has_rest = bytes <= PIECE || has_room(bytes - PIECE);
        System.dealloc(block, layout);
        has_rest
    }
}

/// Where to read how long a view of the memory must be.
#[wasm_bindgen(js_name = highWaterAddress)]
pub fn high_water_address() -> usize {
    address_of(std::slice::from_ref(&HIGH_WATER))
}
