//! Ray casts. Each reads a `RayRecord`.

use clatter_core::query::{QueryFilter, QueryHit, Ray};
use clatter_core::world::BodyId;
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::layout::{HitRecord, RayRecord};
use crate::mailbox::{self, Record};

#[inline(always)]
fn read_ray(excluded: &[BodyId]) -> (Ray, QueryFilter<'_>) {
    let record = mailbox::read(0);
    let ray = Ray {
        origin: record.point(RayRecord::Origin),
        direction: record.direction(RayRecord::Direction),
        max_distance: record.float(RayRecord::MaxDistance),
    };
    let collides_with = record.integer(RayRecord::CollidesWith);
    (ray, QueryFilter { collides_with, include_sensors: record.flag(RayRecord::IncludeSensors), excluded })
}

fn answer(hit: &QueryHit) {
    mailbox::answer(
        Record::blank()
            .put(HitRecord::Collider, [hit.collider.0])
            .put(HitRecord::Distance, [hit.distance])
            .put(HitRecord::Point, hit.point.to_array())
            .put(HitRecord::Normal, hit.normal.to_array()),
    );
}

#[wasm_bindgen]
impl RawWorld {
    /// Has the next query look through a body.
    pub fn exclude(&mut self, handle: u32) {
        self.excluded.extend(self.body(handle));
    }

    /// Returns whether the ray meets anything, and answers with the nearest `HitRecord`.
    #[wasm_bindgen(js_name = castRay)]
    pub fn cast_ray(&mut self) -> bool {
        self.current();
        let (ray, filter) = read_ray(&self.excluded);
        let hit = self.world.cast_ray(ray, filter);
        self.excluded.clear();
        hit.inspect(answer).is_some()
    }

    /// Returns how many colliders the ray meets, for `readHit` to give nearest first.
    #[wasm_bindgen(js_name = castRayAll)]
    pub fn cast_ray_all(&mut self) -> usize {
        self.current();
        let (ray, filter) = read_ray(&self.excluded);
        self.hits.clear();
        self.world.cast_ray_all(ray, filter, &mut self.hits);
        self.excluded.clear();
        self.hits.len()
    }

    /// Answers with a `HitRecord`.
    #[wasm_bindgen(js_name = readHit)]
    pub fn read_hit(&self, index: usize) {
        if let Some(hit) = self.hits.get(index) {
            answer(hit);
        }
    }
}
