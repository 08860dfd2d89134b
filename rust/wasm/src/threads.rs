//! What the threaded build adds. These bypass wasm-bindgen, so that one set of bindings serves both builds.

#![expect(unsafe_code, reason = "the names are exported as they are")]

use clatter_core::parallel::pool;

/// The calling thread counts as one. Workers that are numbered this or higher return from `serve`.
#[unsafe(export_name = "setThreadCount")]
extern "C" fn set_thread_count(count: usize) {
    pool::set_thread_count(count);
}

/// What a worker runs. Returns the address of its futex word, counted in 32-bit words, or 0 if it is to end.
#[unsafe(export_name = "serve")]
extern "C" fn serve(number: usize) -> usize {
    pool::serve(number).map_or(0, |futex| futex.as_ptr().expose_provenance() / size_of::<u32>())
}

/// What a worker calls if `serve` throws.
#[unsafe(export_name = "reportFailure")]
extern "C" fn report_failure() {
    pool::report_failure();
}
