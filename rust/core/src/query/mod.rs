//! Spatial queries on a world: ray casts, shape casts, overlaps and closest points. Every query sees all edits made
//! before it.

mod air;
mod cast;
mod contacts;
mod near;
mod pair;
mod proximity;
mod ray;
#[cfg(test)]
mod tests;

pub use air::{Blast, Wind};
pub use cast::ShapeCast;
pub use contacts::{ContactPoint, ManifoldPoint};
pub use pair::{MovingShape, PairManifold};
pub use proximity::{PlacedShape, Proximity};
pub use ray::Ray;

use crate::broad::Tree;
use crate::bvh::{BoxCast, Probe};
use crate::collider::Collider;
use crate::math::{DVec3, Mat3A, Pose, Vec3A, max, ordered_bits};
use crate::shape::Face;
use crate::storage::{BodyId, ColliderId, sort_stably};
use crate::world::World;

/// A bound on the relative error of turning a vector in 32 bits.
const TURNING_ERROR: f32 = 16.0 * f32::EPSILON;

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

/// Where a query meets a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QueryHit {
    /// What it meets.
    pub collider: ColliderId,
    /// How far it goes first, in metres. For a [mover's plane](World::collide_mover), the depth.
    pub distance: f32,
    /// The point on the collider's surface, or the cast's origin if that is inside it.
    pub point: DVec3,
    /// The surface's unit normal, which faces the cast.
    pub normal: Vec3A,
    /// The index of the triangle there, if the query knows it. See [`World::face_of_hit`].
    pub(crate) triangle: Option<u32>,
}

impl QueryHit {
    /// A hit that only names a collider.
    fn of(collider: ColliderId) -> Self {
        Self { collider, distance: 0.0, point: DVec3::ZERO, normal: Vec3A::ZERO, triangle: None }
    }

    /// Orders hits by distance, then by collider.
    #[inline]
    fn rank(&self) -> u64 {
        u64::from(ordered_bits(self.distance)) << 32 | u64::from(self.collider.0)
    }
}

/// What a query does with the hits that it finds.
pub struct Hits<'a> {
    found: &'a mut Vec<QueryHit>,
    keeps_all: bool,
}

impl<'a> Hits<'a> {
    /// Leaves every hit in `found`, ordered by distance and then by collider.
    pub fn all(found: &'a mut Vec<QueryHit>) -> Self {
        found.clear();
        Self { found, keeps_all: true }
    }

    /// Leaves only the first of those.
    pub fn nearest(found: &'a mut Vec<QueryHit>) -> Self {
        Self { keeps_all: false, ..Self::all(found) }
    }

    /// Takes a hit within `reach`, and returns the query's new reach.
    /// A negative distance puts it ahead of others at 0.
    fn take(&mut self, hit: QueryHit, reach: f32) -> f32 {
        match self.found.first_mut() {
            Some(nearest) if !self.keeps_all => *nearest = std::cmp::min_by_key(*nearest, hit, QueryHit::rank),
            _ => self.found.push(hit),
        }
        if self.keeps_all { reach } else { max(hit.distance, 0.0) }
    }

    fn finish(self) {
        // Only the triangles of one mesh can tie, and those are always visited in the same order.
        sort_stably(self.found, &QueryHit::rank);
        self.found.iter_mut().for_each(|hit| hit.distance = max(0.0, hit.distance));
    }
}

impl World {
    /// Calls `test` for each collider that passes `filter` and whose AABB a probe meets, with the reach that is left.
    /// `probe_in` gives the probe as it is seen from a frame.
    #[inline]
    fn search<P: Probe>(
        &self,
        probe: &P,
        probe_in: &dyn Fn(Pose) -> P,
        max_distance: f32,
        filter: QueryFilter<'_>,
        mut hits: Hits<'_>,
        test: impl Fn(ColliderId, f32) -> Option<QueryHit>,
    ) {
        let mut reach = max_distance;
        let mut visit = |id: ColliderId, reach: f32| {
            let hit = if filter.accepts(&self.colliders[id]) { test(id, reach) } else { None };
            hit.map_or(reach, |hit| hits.take(hit, reach))
        };
        for tree in self.broad.collider_trees() {
            tree.search(probe, reach, |key, _| {
                reach = visit(ColliderId(key), reach);
                reach
            });
        }
        if !self.broad.compound_tree().is_empty() {
            self.search_compounds(probe, probe_in, reach, &mut visit);
        }
        hits.finish();
    }

    #[inline(never)]
    fn search_compounds<P: Probe>(
        &self,
        probe: &P,
        probe_in: &dyn Fn(Pose) -> P,
        mut reach: f32,
        visit: &mut dyn FnMut(ColliderId, f32) -> f32,
    ) {
        search_tree(self.broad.compound_tree(), probe, reach, &mut |key| {
            let (compound, probe) = (self.compounds.of(BodyId(key)), probe_in(self.pose(BodyId(key))));
            search_tree(compound.tree(), &probe, reach, &mut |key| {
                reach = visit(compound.part(key), reach);
                reach
            });
            reach
        });
    }

    /// The face that a hit is on, if it is on a mesh or a heightfield and has a normal.
    #[inline]
    pub fn face_of_hit(&self, hit: &QueryHit) -> Option<Face> {
        let shape = &self.colliders[hit.collider].shape;
        match hit.triangle {
            Some(triangle) => Some(shape.face(triangle)),
            None if shape.has_triangles() && hit.normal != Vec3A::ZERO => {
                self.face_at(hit.collider, hit.point, hit.normal)
            }
            None => None,
        }
    }

    /// The face of a mesh or a heightfield that is nearest to a point of the world, where it has that `normal`.
    #[inline(never)]
    pub fn face_at(&self, id: ColliderId, point: DVec3, normal: Vec3A) -> Option<Face> {
        let PlacedShape { shape, pose } = self.placed_collider(id);
        let inverse = pose.rotation.conjugate();
        shape
            .triangle_at(inverse * (point - pose.position).as_vec3a(), inverse * normal)
            .map(|triangle| shape.face(triangle))
    }

    fn placed_collider(&self, id: ColliderId) -> PlacedShape<'_> {
        PlacedShape { shape: &self.colliders[id].shape, pose: self.collider_pose(id) }
    }
}

/// [`Tree::search`], in one copy for each kind of probe.
#[inline(never)]
fn search_tree(tree: &Tree, probe: &impl Probe, reach: f32, visit: &mut dyn FnMut(u32) -> f32) {
    tree.search(probe, reach, |key, _| visit(key));
}

/// An AABB that slides from `center` along `direction`, as it is seen from a `frame`.
#[inline(never)]
fn box_cast_in(frame: Pose, center: DVec3, direction: Vec3A, half_extents: Vec3A) -> BoxCast {
    let (inverse, offset) = (Mat3A::from_quat(frame.rotation.conjugate()), (center - frame.position).as_vec3a());
    let rounding = TURNING_ERROR * offset.length();
    BoxCast::new(inverse * offset, inverse * direction, inverse.abs() * half_extents + rounding)
}
