//! The clatter rigid-body engine.
//!
//! Modules depend on each other in one direction: [`math`], then `bvh` and `shape`, then `broad`
//! and `narrow`, then `solver` and `joint`, then `world`, and last `query` and `draw`, which read a world.

pub mod broad;
mod bvh;
pub mod math;
pub mod shape;
#[cfg(test)]
mod testing;
