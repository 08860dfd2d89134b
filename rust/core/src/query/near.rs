//! Overlap, closest point and AABB queries, and the collision planes for a character mover.

use super::proximity::QueryPair;
use super::{Hits, PlacedShape, Proximity, QueryFilter, QueryHit};
use crate::body::Travel;
use crate::math::{Aabb, DVec3, Isometry, Pose, Quat, Vec3A, max};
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
}

impl World {
    /// Finds the colliders that a convex shape overlaps or touches. Only the `collider` of each hit means anything.
    pub fn overlap(&mut self, shape: PlacedShape<'_>, filter: QueryFilter<'_>, hits: &mut Vec<QueryHit>) {
        self.collect_overlaps(shape.bounds(), filter, hits, &|collider| shape.overlaps(collider));
    }

    /// Like [`overlap`](Self::overlap), for the colliders whose bounds touch the AABB between two corners.
    pub fn overlap_bounds(&mut self, corners: [DVec3; 2], filter: QueryFilter<'_>, hits: &mut Vec<QueryHit>) {
        self.collect_overlaps(corners, filter, hits, &|collider| {
            let [low, high] = collider.bounds();
            (low.cmple(corners[1]) & corners[0].cmple(high)).all()
        });
    }

    /// Finds each collider's nearest point to `point`. Inside a solid, that is `point`, and the normal is the way out.
    pub fn closest_points(&mut self, point: DVec3, max_distance: f32, filter: QueryFilter<'_>, hits: Hits<'_>) {
        self.sync_for_queries();
        let probe = PlacedShape { shape: &POINT, pose: Pose { position: point, rotation: Quat::IDENTITY } };
        let probe_in = |frame: Pose| frame.rotation.conjugate() * (point - frame.position).as_vec3a();
        self.search(&point.as_vec3a(), &probe_in, max_distance, filter, hits, |collider, reach| {
            let nearest = QueryPair::new(self.placed_collider(collider), probe).nearest(reach)?;
            let (distance, point) = if nearest.gap > 0.0 { (nearest.gap, nearest.point) } else { (0.0, point) };
            Some(QueryHit { collider, distance, point, normal: nearest.normal })
        });
    }

    /// Finds a plane for each solid and each triangle that a convex shape overlaps or touches, shallowest first.
    pub fn collide_mover(&mut self, shape: PlacedShape<'_>, filter: QueryFilter<'_>, planes: &mut Vec<QueryHit>) {
        let mut planes = Hits::all(planes);
        self.for_each_candidate(shape.bounds(), filter, &mut |collider, placed_collider| {
            let pair = QueryPair::new(placed_collider, shape);
            pair.for_each_touching_piece(&mut |placed, found| {
                let penetration = placed.penetration(found);
                if let (Shape::Heightfield(_), Piece::Triangle { triangle, .. }) =
                    (placed_collider.shape, placed.pair.a)
                    && triangle.area_vector().dot(penetration.normal) < 0.0
                {
                    return;
                }
                let Proximity { gap, point, normal } = pair.proximity(penetration);
                planes.take(QueryHit { collider, distance: max(0.0, -gap), point, normal }, 0.0);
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
        hits: &mut Vec<QueryHit>,
        test: &dyn Fn(PlacedShape<'_>) -> bool,
    ) {
        let mut hits = Hits::all(hits);
        self.for_each_candidate(corners, filter, &mut |collider, placed| {
            if test(placed) {
                hits.take(QueryHit { collider, distance: 0.0, point: DVec3::ZERO, normal: Vec3A::ZERO }, 0.0);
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
        self.sync_for_queries();
        // The trees' AABBs are rounded outward, so rounding this one to the nearest loses nothing.
        let bounds = Aabb { min: low.as_vec3a(), max: high.as_vec3a() };
        let mut test = |id: ColliderId| {
            if filter.accepts(&self.colliders[id]) {
                visit(id, self.placed_collider(id));
            }
        };
        self.broad.for_each_overlap(bounds, &mut |proxy| {
            let Some(body) = proxy.compound() else { return test(proxy.collider()) };
            // The AABB may be endless, and only what lies within the compound's matters.
            let (pose, near) = (self.pose(body), bounds.intersection(self.proxy_bounds(proxy, Travel::default())));
            let turn = Isometry { rotation: pose.rotation.conjugate(), translation: Vec3A::ZERO };
            let compound = self.compounds.of(body);
            compound
                .tree()
                .for_each_overlap(near.placed_at(-pose.position).transformed(turn), |key| test(compound.part(key)));
        });
    }
}
