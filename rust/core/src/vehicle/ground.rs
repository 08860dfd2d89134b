//! Finding the ground under a wheel.
//!
//! A wheel is cast down where it is, and again where it will be at the end of the step. The plane that it is given is the
//! chord between the two, so that it rises as the road does, however the triangles between them happen to lean.

use super::Ground;
use super::cast::Prober;
use crate::math::{Vec3A, clamp, min};
use crate::solver::{Patch, STEEPEST, Wheel};

/// The friction of a collider on which a tyre has all its grip: the default.
const ORDINARY_FRICTION: f32 = 0.5;

/// A wheel that goes less than this many radii in a step keeps the plane that it is on. Its chord would be mostly rounding.
const SHORTEST_CHORD: f32 = 0.1;

/// The most that a chord slopes against the plane that the wheel is on. Any more is a step, which a ray just jumps.
const STEEPEST_CHORD: f32 = 0.5;

impl Prober<'_> {
    /// A wheel's compression, its ground, and the plane that stands for that through the step.
    #[inline(never)]
    pub fn find(&self, wheel: &Wheel) -> Option<(f32, Ground, Patch)> {
        let (world, up, mount) = (self.world, self.up, &wheel.mount);
        let motion = &world.bodies.motions[self.chassis];
        let reach = motion.pose.rotation * mount.position;
        let (hub, to_hub) = (motion.pose.position + reach.as_dvec3(), reach - motion.center_offset);
        let here = self.cast(wheel, hub);
        let ground_velocity = here.map_or(Vec3A::ZERO, |(_, hit)| {
            let body = world.collider_body(hit.collider);
            world.bodies.effective_velocity(body).at((hub - world.bodies.motions[body].center()).as_vec3a())
        });
        let travel =
            ((motion.velocity.at(to_hub) - ground_velocity) * world.settings().timestep).clamp_length_max(self.lookout);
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

        let collider = &world.colliders[hit.collider];
        let face = hit.triangle.map(|triangle| collider.shape.face(triangle));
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
            belt: (world.collider_pose(hit.collider).rotation * material.surface_velocity)
                .reject_from_normalized(normal),
            offset: (motion.center() - world.bodies.motions[body].center()).as_vec3a(),
            arm,
            normal,
            friction: mount.grip * min(friction / ORDINARY_FRICTION, 1.0).sqrt(),
            is_new: wheel.state.compression <= -mount.travel,
        };
        let point = motion.center() + arm.as_dvec3();
        Some((compression, Ground { body, collider: hit.collider, point, normal: hit.normal, face }, patch))
    }
}
