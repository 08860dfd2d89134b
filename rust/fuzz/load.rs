//! Loads whatever libFuzzer makes of some stored worlds.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| clatter_fuzz::load_and_step(bytes));
