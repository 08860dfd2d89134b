//! Explosions and wind. Both act on a shape's projected area, and no shape shelters another.
//!
//! Wind gives each facet the force ½ ρ v² A, times a coefficient of drag or lift.

use super::{Hits, PlacedShape, QueryFilter, QueryHit};
use crate::math::{DVec3, Vec3A, min};
use crate::storage::BodyId;
use crate::world::World;

/// An explosion.
#[derive(Clone, Copy, Debug)]
pub struct Blast {
    /// Where it goes off.
    pub center: DVec3,
    /// How far it has its full strength, in metres.
    pub radius: f32,
    /// Over how many metres more it fades to nothing.
    pub falloff: f32,
    /// In N·s/m².
    pub impulse_per_area: f32,
}

/// Moving air.
#[derive(Clone, Copy, Debug)]
pub struct Wind {
    /// In m/s.
    pub velocity: Vec3A,
    /// In kg/m³.
    pub density: f32,
    /// The coefficient of the force along the flow.
    pub drag: f32,
    /// The coefficient of the force across it, on faces that it meets at a slant.
    pub lift: f32,
    /// Air that passes a shape faster than this, in m/s, pushes no harder.
    pub max_speed: f32,
}

impl PlacedShape<'_> {
    fn center(&self) -> DVec3 {
        self.pose.transform_point(self.shape.center())
    }
}

impl World {
    /// Finds the convex colliders of the bodies, other than static ones, that a blast reaches. The `normal` of each hit is the impulse
    /// that acts at its `point`.
    pub fn blast(&mut self, blast: Blast, filter: QueryFilter<'_>, hits: &mut Vec<QueryHit>) {
        let Blast { center, radius, falloff, impulse_per_area } = blast;
        self.closest_points(center, radius + falloff, filter, Hits::all(hits));
        hits.retain_mut(|hit| {
            let placed = self.placed_collider(hit.collider);
            let mut flow = -hit.normal;
            if hit.distance == 0.0 {
                hit.point = placed.center();
                flow = (hit.point - center).normalize_or(DVec3::Y).as_vec3a();
            }
            let mut area = 0.0;
            placed.shape.for_each_facing(placed.pose.rotation.conjugate() * flow, &mut |facet| area += facet.area);
            let strength = if hit.distance > radius { 1.0 - (hit.distance - radius) / falloff } else { 1.0 };
            area *= self.colliders[hit.collider].properties.material.explosion_scale;
            hit.normal = flow * (impulse_per_area * area * strength);
            area * strength != 0.0 && !self.bodies.records[self.collider_body(hit.collider)].is_static()
        });
    }

    /// The force of a wind on a body's solid convex colliders, and its torque about the centre of mass.
    pub fn wind_load(&self, id: BodyId, wind: Wind) -> [DVec3; 2] {
        let (motion, mut load) = (&self.bodies.motions[id], [DVec3::ZERO; 2]);
        for collider in self.bodies.colliders.of(id) {
            if self.colliders[collider].properties.filter.sensor {
                continue;
            }
            let placed = self.placed_collider(collider);
            let passing = wind.velocity - motion.velocity.at((placed.center() - motion.center()).as_vec3a());
            let speed = f64::from(min(passing.length(), wind.max_speed));
            let pressure = 0.5 * f64::from(wind.density) * speed * speed;
            let flow = placed.pose.rotation.conjugate() * passing.normalize_or_zero();
            placed.shape.for_each_facing(flow, &mut |facet| {
                let push = flow * wind.drag - facet.normal.reject_from_normalized(flow) * wind.lift;
                let force = (placed.pose.rotation * push).as_dvec3() * (pressure * f64::from(facet.area));
                load[0] += force;
                load[1] += (placed.pose.transform_point(facet.center) - motion.center()).cross(force);
            });
        }
        load
    }
}
