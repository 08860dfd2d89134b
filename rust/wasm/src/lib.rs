//! The exports through which TypeScript drives the engine.
//!
//! A call takes a few plain numbers. Anything larger crosses as a record of 64-bit floats, either in the
//! [`mailbox`] or in a table that JavaScript views directly, and [`layout`] says where each field lies. Cold answers
//! are [`plain`] objects. No hot call allocates, and none runs the user's code.
//!
//! TypeScript has checked every value, and writes every error message. It also passes only slots that are in
//! use. This side normalises rotations and directions.

mod format;
mod geometry;
mod joint;
mod layout;
mod mailbox;
mod mass;
mod mechanics;
mod memory;
mod plain;
mod records;
mod shapes;
#[cfg(target_feature = "atomics")]
mod threads;
mod world;

#[cfg(any(fuzzing, clippy))]
pub use world::fuzzing::load_and_step;
