//! Finds which colliders are near each other.

mod tree;

pub use tree::Tree;
