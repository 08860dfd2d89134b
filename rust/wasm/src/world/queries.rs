//! Queries. Each reads a `QueryRecord`, and then a `ShapeRecord` if it takes a shape. It returns how many hits it
//! found, and answers with the first as a `HitRecord`. Unless `all` is set, it finds only the nearest.

use clatter_core::query::{Blast, Hits, QueryFilter, QueryHit, Ray, ShapeCast, Wind};
use clatter_core::world::{BodyId, World};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::layout::{HitRecord, QueryRecord, ShapeKind, WindRecord};
use crate::mailbox::{self, Record, answer_vectors};
use crate::records::face_fields;
use crate::shapes::TemporaryShape;

impl Record {
    #[inline(always)]
    pub fn slide(&self, allowed_depth: f32) -> ShapeCast {
        let (direction, max_distance) = (self.direction(QueryRecord::Direction), self.float(QueryRecord::MaxDistance));
        ShapeCast { direction, max_distance, allowed_depth }
    }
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
            mailbox::answer(
                Record::blank()
                    .put(HitRecord::Collider, self.slots_of(hit.collider))
                    .put(HitRecord::Distance, [hit.distance])
                    .put(HitRecord::Point, hit.point.to_array())
                    .put(HitRecord::Normal, hit.normal.to_array())
                    .put(HitRecord::Face, face_fields(self.world.face_of_hit(hit))),
            );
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
        let excluded: &[BodyId] =
            self.scratch.excluded.get(..record.integer(QueryRecord::Excluded) as usize).unwrap_or(&[]);
        let (collides_with, include_sensors) =
            (record.integer(QueryRecord::CollidesWith), record.flag(QueryRecord::IncludeSensors));
        run(&mut self.world, &record, QueryFilter { collides_with, include_sensors, excluded }, &mut self.scratch.hits);
        self.read_hit(0);
        self.scratch.hits.len()
    }
}
