//! Finding the ground under a wheel.
//!
//! A wheel is cast down where it is, and again where it will be at the end of the step. The plane that it is given is the
//! chord between the two, so that it rises as the road does, however the triangles between them happen to lean.

use super::Ground;
use crate::math::{DVec3, Pose, Quat, Vec3A, clamp, max, min};
use crate::query::{Hits, PlacedShape, QueryFilter, QueryHit, Ray, ShapeCast};
use crate::shape::Shape;
use crate::solver::{Patch, STEEPEST, Wheel};
use crate::tolerance::ONE_WAY_ALIGNMENT;
use crate::world::{BodyId, World};

/// The friction of a collider on which a tyre has all its grip: the default.
const ORDINARY_FRICTION: f32 = 0.5;

/// A cylinder starts this many radii above the bump stop, so that it is clear of ground that has pushed it past that.
const HEADROOM: f32 = 0.5;

/// A wheel that goes less than this many radii in a step keeps the plane that it is on. Its chord would be mostly rounding.
const SHORTEST_CHORD: f32 = 0.1;

/// The most that a chord slopes against the plane that the wheel is on. Any more is a step, which a ray just jumps.
const STEEPEST_CHORD: f32 = 0.5;

/// Casts the wheels of one chassis.
pub struct Prober<'a> {
    pub world: &'a World,
    pub chassis: BodyId,
    /// Along the struts, in the world.
    pub up: Vec3A,
    pub hits: &'a mut Vec<QueryHit>,
}

impl Prober<'_> {
    /// A wheel's compression, its ground, and the plane that stands for that through the step.
    #[inline(never)]
    pub fn find(&mut self, wheel: &Wheel) -> Option<(f32, Ground, Patch)> {
        let (world, up, mount) = (self.world, self.up, &wheel.mount);
        let motion = &world.bodies.motions[self.chassis];
        let reach = motion.pose.rotation * mount.position;
        let (hub, to_hub) = (motion.pose.position + reach.as_dvec3(), reach - motion.center_offset);
        let here = self.cast(wheel, hub);
        let ground_velocity = here.map_or(Vec3A::ZERO, |(_, hit)| {
            let body = world.collider_body(hit.collider);
            world.bodies.effective_velocity(body).at((hub - world.bodies.motions[body].center()).as_vec3a())
        });
        let travel = (motion.velocity.at(to_hub) - ground_velocity) * world.settings().timestep;
        let shortest = SHORTEST_CHORD * mount.radius;
        let ahead = if travel.length() > shortest { self.cast(wheel, hub + travel.as_dvec3()) } else { None };
        let (compression, hit) = here.or_else(|| {
            // It is about to land.
            ahead.map(|(later, hit)| (min(later + travel.dot(hit.normal) / up.dot(hit.normal), -mount.travel), hit))
        })?;
        let mut normal = hit.normal;
        if let Some((later, _)) = ahead {
            let chord = travel + up * (later - compression);
            let run = chord.reject_from_normalized(normal);
            let (length, rise) = (run.length(), chord.dot(normal));
            let tilted = (normal - run * (clamp(rise / length, -STEEPEST_CHORD, STEEPEST_CHORD) / length)).normalize();
            if length > shortest && tilted.dot(up) > STEEPEST {
                normal = tilted;
            }
        }

        let (collider, face) = (&world.colliders[hit.collider], world.face_of_hit(&hit));
        let (body, material) = (collider.body, &collider.properties.material);
        let of_face = face.and_then(|face| collider.shape.materials().get(face.material as usize));
        let friction = of_face.map(|&[friction, _]| friction).filter(|&it| it >= 0.0).unwrap_or(material.friction);
        // A cylinder's hit may be anywhere across its tread.
        let spoke = if mount.width > 0.0 { hit.normal.reject_from_normalized(wheel.axle).normalize_or(up) } else { up };
        let arm = to_hub + up * compression - spoke * mount.radius;
        let patch = Patch {
            body,
            is_dynamic: world.bodies.records[body].is_dynamic(),
            slot: 0,
            velocity: world.bodies.effective_velocity(body),
            belt: (world.collider_pose(hit.collider).rotation * material.surface_velocity).reject_from_normalized(normal),
            offset: (motion.center() - world.bodies.motions[body].center()).as_vec3a(),
            arm,
            normal,
            friction: mount.grip * min(friction / ORDINARY_FRICTION, 1.0).sqrt(),
            is_new: wheel.state.compression <= -mount.travel,
        };
        let point = motion.center() + arm.as_dvec3();
        Some((compression, Ground { body, collider: hit.collider, point, normal: hit.normal, face }, patch))
    }

    /// How far above `hub` the wheel would be on the ground, and the hit there.
    #[inline(never)]
    fn cast(&mut self, wheel: &Wheel, hub: DVec3) -> Option<(f32, QueryHit)> {
        let (world, up, mount) = (self.world, self.up, &wheel.mount);
        let filter = QueryFilter { excluded: &[self.chassis], ..QueryFilter::default() };
        let mut swept = None;
        if mount.width > 0.0 {
            let (shape, top) =
                (Shape::Cylinder { radius: mount.radius, half_height: 0.5 * mount.width }, mount.travel + HEADROOM * mount.radius);
            let pose = Pose { position: hub + (up * top).as_dvec3(), rotation: Quat::from_rotation_arc(Vec3A::Y.into(), wheel.axle.into()) };
            let slide = ShapeCast { direction: -up, max_distance: top + mount.travel, allowed_depth: 0.0 };
            world.sweep(PlacedShape { shape: &shape, pose }, slide, filter, Hits::all(self.hits));
            // A wheel rolls over nothing that is higher than its axle.
            let is_low = |hit: &QueryHit| (hit.point - hub).as_vec3a().dot(up) < max(wheel.state.strut, 0.0);
            let first = self.hits.iter().position(|hit| self.bears(hit) && is_low(hit));
            swept = first.map(|place| (top - self.hits[place].distance, self.hits[place]));
            // Otherwise a wall may have hidden the floor of the same mesh, which the ray finds.
            if self.hits.is_empty() || first == Some(0) {
                return swept;
            }
        }
        let origin = hub + (up * mount.travel).as_dvec3();
        let ray = Ray { origin, direction: -up, max_distance: 2.0 * mount.travel + mount.radius };
        world.search_along(ray, filter, Hits::all(self.hits));
        let found = self.hits.iter().find(|hit| self.bears(hit));
        let found = found.map(|hit| (mount.travel + mount.radius - hit.distance, *hit));
        found.filter(|found| swept.is_none_or(|swept| found.0 > swept.0)).or(swept)
    }

    /// Whether a wheel can stand there. It meets what the chassis's colliders can.
    #[inline(never)]
    fn bears(&self, hit: &QueryHit) -> bool {
        let (world, properties) = (self.world, &self.world.colliders[hit.collider].properties);
        let solid_side = properties.material.one_way;
        let mut own = world.colliders_of(self.chassis).peekable();
        hit.distance > 0.0
            && hit.normal.dot(self.up) >= STEEPEST
            && (solid_side == Vec3A::ZERO
                || (world.collider_pose(hit.collider).rotation * solid_side).dot(hit.normal) >= ONE_WAY_ALIGNMENT)
            && (own.peek().is_none() || own.any(|id| world.colliders[id].properties.filter.matches(properties.filter)))
    }
}
