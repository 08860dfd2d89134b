//! A bounding volume hierarchy (BVH) of AABBs. Each node has four children, which are tested at once with SIMD.
//!
//! Meshes build one and keep it. The broad phase edits its nodes and rebuilds parts of it.

mod build;
mod node;
mod traverse;

pub use build::{Builder, Item};
pub use node::{Child, Node, half_area};
pub use traverse::{BoxCast, Probe, cast, for_each_overlap, for_each_unculled, take_lane};

/// Where the root is, in a list of nodes that is not empty.
pub const ROOT: u32 = 0;
