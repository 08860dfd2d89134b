//! Ray casts.

use super::{Hits, QueryFilter, QueryHit, box_cast_in};
use crate::bvh::BoxCast;
use crate::math::{DVec3, Vec3A};
use crate::parallel::{PoolGuard, TaskPool};
use crate::shape::Shape;
use crate::storage::ColliderId;
use crate::world::World;

/// A ray from more than this many of a shape's radii away is brought closer before it is narrowed to 32 bits.
const FAR_RADII: f32 = 128.0;

/// Such a ray restarts this many of the shape's radii short of it, which is surely outside.
const CLEARANCE_RADII: f32 = 2.0;

/// With fewer rays than this, waking other threads costs more than they save.
const MIN_PARALLEL_RAYS: usize = 256;

/// How many rays a thread takes at a time, at least.
const RAYS_PER_PART: usize = 32;

/// A half line, or the first part of one.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// A unit vector.
    pub direction: Vec3A,
    /// How far it reaches, in metres. It may be infinite.
    pub max_distance: f32,
}

impl World {
    /// Finds the first hit on each collider along a ray.
    pub fn cast_ray(&mut self, ray: Ray, filter: QueryFilter<'_>, hits: Hits<'_>) {
        self.sync_for_queries();
        self.search_along(ray, filter, hits);
    }

    /// Finds the nearest hit of the ray that each of the `items` gives, and has `answer` take it. Threads share a long list.
    pub fn cast_rays<Item: Send>(
        &mut self,
        items: &mut [Item],
        filter: QueryFilter<'_>,
        ray_of: impl Fn(&Item) -> Ray + Sync,
        answer: impl Fn(&Self, &mut Item, Option<&QueryHit>) + Sync,
    ) {
        self.sync_for_queries();
        let guard = if items.len() >= MIN_PARALLEL_RAYS { PoolGuard::take() } else { None };
        let mut lists = std::mem::take(&mut self.hit_lists);
        TaskPool(guard.as_ref()).scatter(items, RAYS_PER_PART, &mut lists, |_, items, hits| {
            for item in items {
                self.search_along(ray_of(item), filter, Hits::nearest(hits));
                answer(self, item, hits.first());
            }
        });
        self.hit_lists = lists;
    }

    #[inline(never)]
    fn search_along(&self, ray: Ray, filter: QueryFilter<'_>, hits: Hits<'_>) {
        let probe = BoxCast::new(ray.origin.as_vec3a(), ray.direction, Vec3A::ZERO);
        let probe_in = |frame| box_cast_in(frame, ray.origin, ray.direction, Vec3A::ZERO);
        self.search(&probe, &probe_in, ray.max_distance, filter, hits, |id, max_distance| {
            self.ray_hit(id, Ray { max_distance, ..ray })
        });
    }

    /// Where a ray meets one collider.
    #[inline]
    pub(crate) fn ray_hit(&self, id: ColliderId, ray: Ray) -> Option<QueryHit> {
        let (collider, pose) = (&self.colliders[id], self.collider_pose(id));
        let (offset, direction) = (ray.origin - pose.position, ray.direction.as_dvec3());
        let (mut origin, mut skipped, mut reach) = (offset.as_vec3a(), 0.0, ray.max_distance);
        let far = FAR_RADII * collider.outer_radius;
        if origin.length_squared() > far * far {
            skipped = skippable_distance(&collider.shape, offset, direction);
            (origin, reach) = ((offset + direction * skipped).as_vec3a(), f32::INFINITY);
        }
        let undo = pose.rotation.conjugate();
        let hit = collider.shape.cast_ray(undo * origin, undo * ray.direction, reach)?;
        let distance = skipped + f64::from(hit.distance);
        (distance as f32 <= ray.max_distance).then(|| QueryHit {
            collider: id,
            distance: distance as f32,
            point: ray.origin + direction * distance,
            normal: pose.rotation * hit.normal,
            triangle: hit.triangle,
        })
    }
}

/// How far a ray that starts at `offset` from a shape's origin can go and still be well short of the shape.
#[cold]
fn skippable_distance(shape: &Shape, offset: DVec3, direction: DVec3) -> f64 {
    let clearance = CLEARANCE_RADII * (shape.center().length() + shape.outer_radius());
    let run = -offset.dot(direction) / direction.length_squared() - f64::from(clearance);
    if run > 0.0 { run } else { 0.0 }
}
