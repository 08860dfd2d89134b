//! Questions about where things are in a world. Every query sees all edits made before it.

mod contacts;
mod ray;
#[cfg(test)]
mod tests;

pub use contacts::ContactPoint;
pub use ray::Ray;

use crate::collider::Collider;
use crate::math::{DVec3, Vec3A};
use crate::storage::{BodyId, ColliderId};

/// Which colliders a query may find.
#[derive(Clone, Copy, Debug)]
pub struct QueryFilter<'a> {
    /// A collider must belong to one of these groups.
    pub collides_with: u32,
    /// Whether sensors count.
    pub include_sensors: bool,
    /// Bodies whose colliders do not count.
    pub excluded: &'a [BodyId],
}

impl Default for QueryFilter<'_> {
    /// Finds every solid collider that is in any group.
    fn default() -> Self {
        Self { collides_with: u32::MAX, include_sensors: false, excluded: &[] }
    }
}

impl QueryFilter<'_> {
    #[inline]
    fn accepts(&self, collider: &Collider) -> bool {
        let filter = collider.properties.filter;
        filter.groups & self.collides_with != 0
            && (self.include_sensors || !filter.sensor)
            && !self.excluded.contains(&collider.body)
    }
}

/// Where a cast meets a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QueryHit {
    /// What it meets.
    pub collider: ColliderId,
    /// How far it goes first, in metres.
    pub distance: f32,
    /// The point on the collider's surface, or the cast's origin if that is inside it.
    pub point: DVec3,
    /// The surface's unit normal, which faces the cast.
    pub normal: Vec3A,
}

impl QueryHit {
    /// Orders hits by distance, then by collider. Numbers that are not negative order as their bits do.
    #[inline]
    fn rank(&self) -> u64 {
        u64::from(self.distance.to_bits()) << 32 | u64::from(self.collider.0)
    }
}
