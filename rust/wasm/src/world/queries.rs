//! Queries. Each reads a `QueryRecord`, and then a `ShapeRecord` if it takes a shape. It returns how many hits it
//! found, and answers with the first as a `HitRecord`. Unless `all` is set, it finds only the nearest.

use clatter_core::query::{Blast, Hits, QueryFilter, QueryHit, Ray, ShapeCast, Wind};
use clatter_core::storage::TrackedTable;
use clatter_core::world::{BodyId, ColliderId, World};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::layout::{HitRecord, QueryRecord, ShapeKind, WindRecord};
use crate::mailbox::{self, Record, address_of, answer_vectors};
use crate::records::face_fields;
use crate::shapes::TemporaryShape;

impl Record {
    #[inline(always)]
    pub fn slide(&self, allowed_depth: f32) -> ShapeCast {
        let (direction, max_distance) = (self.direction(QueryRecord::Direction), self.float(QueryRecord::MaxDistance));
        ShapeCast { direction, max_distance, allowed_depth }
    }

    /// A query's filter, which ignores the first few of the `excluded` bodies.
    #[inline(always)]
    fn filter<'a>(&self, excluded: &'a [BodyId]) -> QueryFilter<'a> {
        QueryFilter {
            collides_with: self.integer(QueryRecord::CollidesWith),
            include_sensors: self.flag(QueryRecord::IncludeSensors),
            excluded: excluded.get(..self.integer(QueryRecord::Excluded) as usize).unwrap_or(&[]),
        }
    }
}

pub type HitCells = Record<{ HitRecord::Length as usize }>;

/// Fills the start of `cells` as a `HitRecord`.
#[inline(never)]
fn write_hit(cells: &mut [f64], world: &World, definitions: &TrackedTable<ColliderId, u32>, hit: &QueryHit) {
    let mut record = HitCells::blank();
    record
        .put(HitRecord::Collider, [world.collider_body(hit.collider).0, definitions[hit.collider]])
        .put(HitRecord::Distance, [hit.distance])
        .put(HitRecord::Point, hit.point.to_array())
        .put(HitRecord::Normal, hit.normal.to_array())
        .put(HitRecord::Face, face_fields(world.face_of_hit(hit)));
    cells[..record.0.len()].copy_from_slice(&record.0);
}

#[inline(always)]
fn hit_collector(all: bool, hits: &mut Vec<QueryHit>) -> Hits<'_> {
    if all { Hits::all(hits) } else { Hits::nearest(hits) }
}

#[wasm_bindgen]
impl RawWorld {
    /// Puts a body at `index` in the list of those that a query ignores. The list ends there.
    pub fn exclude(&mut self, index: usize, body: u32) {
        self.scratch.excluded.truncate(index);
        self.scratch.excluded.push(BodyId(body));
    }

    #[wasm_bindgen(js_name = castRay)]
    pub fn cast_ray(&mut self, all: bool) -> usize {
        self.query(|world, record, filter, hits| {
            let ShapeCast { direction, max_distance, .. } = record.slide(0.0);
            let ray = Ray { origin: record.point(QueryRecord::Origin), direction, max_distance };
            world.cast_ray(ray, filter, hit_collector(all, hits));
        })
    }

    /// Makes room for `count` rays, and returns where. Each is a `HitRecord` that starts as a `QueryRecord` does, with an origin
    /// and a direction.
    #[wasm_bindgen(js_name = raysAddress)]
    pub fn rays_address(&mut self, count: usize) -> usize {
        self.scratch.rays.resize(count, Record::blank());
        address_of(&self.scratch.rays)
    }

    /// Overwrites each of those rays with its nearest hit. A miss is at an infinite distance.
    #[wasm_bindgen(js_name = castRays)]
    pub fn cast_rays(&mut self) {
        self.current();
        let (record, definitions) = (mailbox::read(0), &self.definitions.of);
        let max_distance = record.float(QueryRecord::MaxDistance);
        self.world.cast_rays(
            &mut self.scratch.rays,
            record.filter(&self.scratch.excluded),
            |ray| Ray {
                origin: ray.point(QueryRecord::Origin),
                direction: ray.direction(QueryRecord::Direction),
                max_distance,
            },
            |world, ray, hit| match hit {
                Some(hit) => write_hit(&mut ray.0, world, definitions, hit),
                None => ray.0[HitRecord::Distance as usize] = f64::INFINITY,
            },
        );
    }

    #[wasm_bindgen(js_name = castShape)]
    pub fn cast_shape(&mut self, kind: ShapeKind, points: &[f64], allowed_depth: f32, all: bool) -> usize {
        let shape = TemporaryShape::read(1, kind, points);
        self.query(|world, record, filter, hits| {
            world.cast_shape(shape.placed(), record.slide(allowed_depth), filter, hit_collector(all, hits));
        })
    }

    pub fn overlap(&mut self, kind: ShapeKind, points: &[f64]) -> usize {
        let shape = TemporaryShape::read(1, kind, points);
        self.query(|world, _, filter, hits| world.overlap(shape.placed(), filter, hits))
    }

    /// The second record holds the AABB's lowest corner, then its highest.
    #[wasm_bindgen(js_name = overlapBounds)]
    pub fn overlap_bounds(&mut self) -> usize {
        let corners = [0, 3].map(|start| mailbox::read(1).point(start));
        self.query(|world, _, filter, hits| world.overlap_bounds(corners, filter, hits))
    }

    #[wasm_bindgen(js_name = closestPoints)]
    pub fn closest_points(&mut self, all: bool) -> usize {
        self.query(|world, record, filter, hits| {
            let (point, reach) = (record.point(QueryRecord::Origin), record.float(QueryRecord::MaxDistance));
            world.closest_points(point, reach, filter, hit_collector(all, hits));
        })
    }

    /// Each hit is a plane, and its distance is the depth.
    #[wasm_bindgen(js_name = collideMover)]
    pub fn collide_mover(&mut self, kind: ShapeKind, points: &[f64]) -> usize {
        let shape = TemporaryShape::read(1, kind, points);
        self.query(|world, _, filter, hits| world.collide_mover(shape.placed(), filter, hits))
    }

    /// Each hit's normal is an impulse, which is yet to be applied.
    pub fn blast(&mut self, radius: f32, falloff: f32, impulse_per_area: f32) -> usize {
        self.query(|world, record, filter, hits| {
            let center = record.point(QueryRecord::Origin);
            world.blast(Blast { center, radius, falloff, impulse_per_area }, filter, hits);
        })
    }

    /// Answers with one of the last query's hits.
    #[wasm_bindgen(js_name = readHit)]
    pub fn read_hit(&self, index: usize) {
        if let Some(hit) = self.scratch.hits.get(index) {
            let mut record = Record::blank();
            write_hit(&mut record.0, &self.world, &self.definitions.of, hit);
            mailbox::answer(&record);
        }
    }

    /// Answers with the lowest corner, then the highest.
    #[wasm_bindgen(js_name = bodyBounds)]
    pub fn body_bounds(&mut self, body: u32) {
        answer_vectors(self.current().body_bounds(BodyId(body)));
    }

    /// Reads a `WindRecord`. Answers with the force, then the torque.
    #[wasm_bindgen(js_name = windLoad)]
    pub fn wind_load(&mut self, body: u32) {
        let record = mailbox::read(0);
        let wind = Wind {
            velocity: record.vector(WindRecord::Velocity),
            density: record.float(WindRecord::Density),
            drag: record.float(WindRecord::Drag),
            lift: record.float(WindRecord::Lift),
            max_speed: record.float(WindRecord::MaxSpeed),
        };
        answer_vectors(self.current().wind_load(BodyId(body), wind));
    }
}

impl RawWorld {
    #[inline(always)]
    fn query(&mut self, run: impl FnOnce(&mut World, &Record, QueryFilter<'_>, &mut Vec<QueryHit>)) -> usize {
        self.current();
        let record = mailbox::read(0);
        run(&mut self.world, &record, record.filter(&self.scratch.excluded), &mut self.scratch.hits);
        self.read_hit(0);
        self.scratch.hits.len()
    }
}
