//! The stored format of a world, which `docs/world-format.md` specifies. Every release must read all that an earlier one
//! wrote, so nothing here may change its meaning.

pub mod columns;
mod file;
mod table;

use clatter_core::cache::{Checked, Invalid};
pub use file::{File, hash};
use serde::{Deserialize, Serialize};
pub use table::Table;

/// What a world is. A body, a collider or a joint is named by the number of its row, from 0.
#[derive(Default, Serialize, Deserialize)]
pub struct Tables {
    /// One row, with the clock.
    pub settings: Table,
    /// In the order that users see.
    pub bodies: Table,
    /// In the order of their first use.
    pub colliders: Table,
    /// In the order that they were added.
    pub joints: Table,
    /// For each collider, one more than the number of its shape in the details, or 0 for a primitive.
    pub shapes: Vec<u32>,
    /// A body, then one of its colliders, for each that it has, in the order of the bodies.
    pub attachments: Vec<u32>,
    /// For each joint, its body A and then its body B. A joint to the world has A twice.
    pub joint_bodies: Vec<u32>,
    /// The pairs of bodies that do not collide.
    pub exclusions: Vec<u32>,
    /// The bodies that are asleep.
    pub sleepers: Vec<u32>,
}

impl Tables {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("every list has a length")
    }

    pub fn from_bytes(bytes: &[u8]) -> Checked<Self> {
        match postcard::take_from_bytes(bytes) {
            Ok((tables, [])) => Ok(tables),
            _ => Err(Invalid),
        }
    }
}
