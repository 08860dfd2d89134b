//! Overlap, closest point and AABB queries, and the collision planes for a character mover.

use super::proximity::QueryPair;
use super::{Hits, PlacedShape, Proximity, QueryFilter, QueryHit};
use crate::math::{Aabb, DVec3, Pose, Quat, Vec3A, max};
use crate::narrow::Piece;
use crate::shape::Shape;
use crate::storage::{BodyId, ColliderId};
use crate::world::World;

const POINT: Shape = Shape::Sphere { radius: 0.0 };

impl PlacedShape<'_> {
    /// Whether this convex shape overlaps or touches `other`. A mesh is only its triangles.
    pub fn overlaps(self, other: Self) -> bool {
        let mut is_touching = false;
        QueryPair::new(other, self).for_each_touching_piece(&mut |_, _| is_touching = true);
        is_touching
    }

    /// Whether `ground` is a heightfield, and this convex shape's centre or one of its outermost points lies beneath it.
    #[inline(never)]
    fn is_under(self, ground: Self) -> bool {
        let Shape::Heightfield(field) = ground.shape else { return false };
        let origin = ground.pose.position;
        let frame = ground.pose.relative_to(origin).to_local(self.pose.relative_to(origin));
        let center = frame.transform_point(self.shape.center());
        let is_beneath = |point: Vec3A| field.surface_height(point.x, point.z).is_some_and(|height| point.y < height);
        let outermost = |axis: Vec3A| {
            frame.transform_point(self.shape.support(frame.rotation.conjugate() * axis)) + axis * self.shape.rounding()
        };
        field.spans((center.abs() - self.shape.outer_radius()).max(Vec3A::ZERO))
            && (is_beneath(center)
                || [Vec3A::X, Vec3A::NEG_X, Vec3A::Z, Vec3A::NEG_Z].into_iter().map(outermost).any(is_beneath))
    }
}

impl World {
    /// Finds the colliders that a convex shape overlaps or touches. Only the `collider` of each hit means anything.
    pub fn overlap(&mut self, shape: PlacedShape<'_>, filter: QueryFilter<'_>, hits: &mut Vec<QueryHit>) {
        let mut hits = Hits::all(hits);
        // The ground has no underside here, so no AABB would hold it.
        for &id in &self.heightfields {
            let collider = &self.colliders[id];
            let is_enabled = self.bodies.records[collider.body].properties.enabled;
            if is_enabled && filter.accepts(collider) && shape.is_under(self.placed_collider(id)) {
                hits.take(QueryHit::of(id), 0.0);
            }
        }
        self.collect_overlaps(shape.bounds(), filter, hits, &|collider| {
            !shape.is_under(collider) && shape.overlaps(collider)
        });
    }

    /// Like [`overlap`](Self::overlap), for the colliders whose bounds touch the AABB between two corners.
    pub fn overlap_bounds(&mut self, corners: [DVec3; 2], filter: QueryFilter<'_>, hits: &mut Vec<QueryHit>) {
        self.collect_overlaps(corners, filter, Hits::all(hits), &|collider| {
            let [low, high] = collider.bounds();
            (low.cmple(corners[1]) & corners[0].cmple(high)).all()
        });
    }

    /// Finds each collider's nearest point to `point`. Inside a solid, that is `point`, and the normal is the way out.
    pub fn closest_points(&mut self, point: DVec3, max_distance: f32, filter: QueryFilter<'_>, hits: Hits<'_>) {
        self.sync_for_queries();
        let probe = PlacedShape { shape: &POINT, pose: Pose { position: point, rotation: Quat::IDENTITY } };
        let around = |point: Vec3A| Aabb::around(point, Vec3A::ZERO);
        let probe_in = |frame: Pose| around(frame.rotation.conjugate() * (point - frame.position).as_vec3a());
        self.search(&around(point.as_vec3a()), &probe_in, max_distance, filter, hits, |collider, reach| {
            let nearest = QueryPair::new(self.placed_collider(collider), probe).nearest(reach)?;
            let (distance, point) = if nearest.gap > 0.0 { (nearest.gap, nearest.point) } else { (0.0, point) };
            Some(QueryHit { collider, distance, point, normal: nearest.normal, triangle: None })
        });
    }

    /// Finds a plane for each solid and each triangle that a convex shape overlaps or touches, shallowest first.
    pub fn collide_mover(&mut self, shape: PlacedShape<'_>, filter: QueryFilter<'_>, planes: &mut Vec<QueryHit>) {
        let mut planes = Hits::all(planes);
        self.for_each_candidate(shape.bounds(), filter, &mut |collider, placed_collider| {
            let pair = QueryPair::new(placed_collider, shape);
            pair.for_each_touching_piece(&mut |placed, found| {
                let penetration = placed.penetration(found);
                if let Piece::Triangle { triangle, thickness: f32::MIN_POSITIVE.. } = placed.pair.a
                    && triangle.area_vector().dot(penetration.normal) < 0.0
                {
                    return;
                }
                let Proximity { gap, point, normal } = pair.proximity(penetration);
                planes.take(QueryHit { collider, distance: max(0.0, -gap), point, normal, triangle: None }, 0.0);
            });
        });
        planes.finish();
    }

    /// The lowest and highest corners of the AABB around a body's colliders. It is inside out if there are none.
    pub fn body_bounds(&self, id: BodyId) -> [DVec3; 2] {
        self.colliders_of(id).fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |all, collider| {
            let [low, high] = self.placed_collider(collider).bounds();
            [all[0].min(low), all[1].max(high)]
        })
    }

    fn collect_overlaps(
        &mut self,
        corners: [DVec3; 2],
        filter: QueryFilter<'_>,
        mut hits: Hits<'_>,
        test: &dyn Fn(PlacedShape<'_>) -> bool,
    ) {
        self.for_each_candidate(corners, filter, &mut |collider, placed| {
            if test(placed) {
                hits.take(QueryHit::of(collider), 0.0);
            }
        });
        hits.finish();
    }

    fn for_each_candidate(
        &mut self,
        [low, high]: [DVec3; 2],
        filter: QueryFilter<'_>,
        visit: &mut dyn FnMut(ColliderId, PlacedShape<'_>),
    ) {
        // The trees' AABBs are rounded outward, so rounding this one to the nearest loses nothing.
        self.for_each_collider_near(Aabb { min: low.as_vec3a(), max: high.as_vec3a() }, &mut |world, id| {
            if filter.accepts(&world.colliders[id]) {
                visit(id, world.placed_collider(id));
            }
        });
    }
}
