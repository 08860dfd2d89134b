//! What the broad phase knows of a compound.

use super::Obb;
use crate::body::{Motion, Travel};
use crate::cache::Stream;
use crate::collider::{Collider, Filter};
use crate::math::{Aabb, Isometry, Vec3A, max, min};
use crate::tolerance::Tolerance;

/// Bounds on the places and the filters of some colliders on one body. It is not shrunk at once when one goes.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    /// Their AABB, in the body's frame.
    pub bounds: Aabb,
    /// How far they reach from the body's centre of mass.
    pub radius: f32,
    /// Their filters.
    pub filter: FilterUnion,
}

/// All that several filters might let through.
#[derive(Clone, Copy, Debug)]
pub struct FilterUnion {
    /// The union of their groups, whether any is a sensor, and their group index if they agree on one.
    union: Filter,
    has_positive_index: bool,
}

impl FilterUnion {
    /// That of one filter.
    pub fn of(filter: Filter) -> Self {
        Self { union: filter, has_positive_index: filter.group_index > 0 }
    }

    /// Whether one of these filters may match one of the `other`'s.
    pub fn may_match(self, other: Self) -> bool {
        self.union.matches(other.union) || self.has_positive_index && other.has_positive_index
    }

    /// Whether any is a sensor's.
    pub fn has_sensor(self) -> bool {
        self.union.sensor
    }
}

impl Envelope {
    /// That of one measured collider.
    pub fn of(collider: &Collider) -> Self {
        Self {
            bounds: collider.shape.bounds(collider.properties.local),
            radius: collider.swing_radius + collider.shape.rounding(),
            filter: FilterUnion::of(collider.properties.filter),
        }
    }

    /// That of the colliders of both.
    pub fn union(self, other: Self) -> Self {
        let [a, b] = [self.filter.union, other.filter.union];
        let union = Filter {
            groups: a.groups | b.groups,
            collides_with: a.collides_with | b.collides_with,
            group_index: if a.group_index == b.group_index { a.group_index } else { 0 },
            sensor: a.sensor || b.sensor,
            is_soft: false,
        };
        let has_positive_index = self.filter.has_positive_index || other.filter.has_positive_index;
        Self {
            bounds: self.bounds.union(other.bounds),
            radius: max(self.radius, other.radius),
            filter: FilterUnion { union, has_positive_index },
        }
    }

    /// Transfers it to or from a world's cache. What is read must hold all that this one does, so it is widened to that.
    pub fn transfer(self, stream: &mut Stream) -> Self {
        let Self { mut bounds, mut radius, filter: FilterUnion { mut union, mut has_positive_index } } = self;
        stream.vectors(&mut [&mut bounds.min, &mut bounds.max]);
        stream.numbers(std::slice::from_mut(&mut radius));
        let [groups, collides_with, index, _] =
            stream.words([union.groups, union.collides_with, union.group_index as u32, 0]);
        stream.flags(&mut [&mut union.sensor, &mut has_positive_index]);
        let union = Filter { groups, collides_with, group_index: index as i32, ..union };
        self.union(Self { bounds, radius, filter: FilterUnion { union, has_positive_index } })
    }

    /// Like [`Collider::bounds`], for all the colliders.
    #[inline(never)]
    pub fn world_bounds(&self, motion: &Motion, travel: Travel) -> Aabb {
        let turned = self.bounds.transformed(Isometry { rotation: motion.pose.rotation, translation: Vec3A::ZERO });
        let ball = Aabb::around(motion.center_offset, Vec3A::splat(self.radius));
        let swept = turned.grown(min(travel.arc(), 2.0 * self.radius)).intersection(ball);
        let growth = 0.5 * Tolerance::for_radius(self.radius).margin;
        swept.grown(growth).swept(travel.translation()).placed_at(motion.pose.position)
    }

    /// Its bounds, as an OBB.
    pub fn obb(&self) -> Obb {
        Obb::new(Isometry::IDENTITY, self.bounds)
    }
}
