//! The allocator, which notes how far the memory has grown. Shared memory grows without emptying JavaScript's views
//! of it, and asking the host for its size before every read would be slow.

#![expect(unsafe_code, reason = "it wraps the system's allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU64, Ordering};

use wasm_bindgen::prelude::*;

use crate::mailbox::address_of;

/// The bits of a 64-bit float: how many such floats reach to the end of the highest block so far.
static HIGH_WATER: AtomicU64 = AtomicU64::new(0);

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

#[inline(never)]
fn noted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        // Rust would trap, and say nothing. TypeScript words the error.
        wasm_bindgen::throw_str("out of memory");
    }
    // Positive floats are in the order of their bits.
    HIGH_WATER.fetch_max(((block.addr() + size).div_ceil(size_of::<f64>()) as f64).to_bits(), Ordering::Relaxed);
    block
}

// SAFETY: every call is passed on as it is.
unsafe impl GlobalAlloc for Watched {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        noted(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        noted(unsafe { System.realloc(block, layout, size) }, size)
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

/// Whether so many bytes can be had. A call that runs out part of the way through cannot be undone.
#[wasm_bindgen(js_name = hasRoom)]
pub fn has_room(bytes: f64) -> bool {
    // In several pieces where one would be beyond the largest that Rust allows.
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
