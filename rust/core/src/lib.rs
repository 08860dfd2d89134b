//! The clatter rigid-body engine.
//!
//! Modules depend on each other in one direction: [`math`], then `bvh` and `shape`, then `broad`,
//! `compound` and `narrow`, then `solver` and `joint`, then `batch`, then `world`, then `query` and `draw`, which read a world, and last `character`, `vehicle` and `soft`.

#![cfg_attr(target_feature = "atomics", feature(stdarch_wasm_atomic_wait))]

mod batch;
mod body;
mod broad;
mod bvh;
pub mod cache;
pub mod character;
mod collider;
mod compound;
mod contact;
pub mod draw;
mod island;
mod joint;
pub mod math;
mod narrow;
pub mod parallel;
pub mod query;
pub mod shape;
pub mod soft;
mod solver;
pub mod state;
pub mod storage;
#[cfg(test)]
mod testing;
mod tolerance;
mod tuning;
pub mod vehicle;
pub mod world;
