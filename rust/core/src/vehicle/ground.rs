//! Finding the ground under a wheel.
//!
//! A wheel is cast down where it is, and again where it will be at the end of the step. The plane that it is given is the
//! chord between the two, so that it rises as the road does, however the triangles between them happen to lean.

use super::Ground;
use super::cast::{Hit, Prober};
use crate::math::{Vec3A, max, min};
use crate::solver::{Patch, STEEPEST, Wheel};

/// The friction of a collider on which a tyre has all its grip: the default.
const ORDINARY_FRICTION: f32 = 0.5;

/// A wheel that goes less than this many radii in a step keeps the plane that it is on. Its chord would be mostly rounding.
const SHORTEST_CHORD: f32 = 0.1;

/// The most that a chord slopes beyond the ground at its ends. Any more is a step, which the wheel just jumps.
const STEEPEST_CHORD: f32 = 0.3;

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
        let normal = if travel.length() > shortest {
            let chord = travel + up * self.rise(wheel, travel, (compression, hit), ahead);
            let tilted = hit.normal.reject_from(chord).normalize_or_zero();
            if chord.length() > shortest && tilted.dot(up) > STEEPEST { tilted } else { hit.normal }
        } else {
            hit.normal
        };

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
            mass: world.mass_of(body),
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

    /// How much more compressed a wheel is to be after some `travel`, given its casts before and after that.
    fn rise(&self, wheel: &Wheel, travel: Vec3A, (compression, hit): (f32, Hit), ahead: Option<(f32, Hit)>) -> f32 {
        let along = |normal: Vec3A| -travel.dot(normal) / self.up.dot(normal);
        let level = along(self.up);
        let Some((later, next)) = ahead else { return min(along(hit.normal), level) };
        // A slope that is not there at both ends is over within the step, as a kerb's is. If it took the wheel to its bump
        // stop, the chassis would leave at the speed of a ramp that went on.
        let (lasting, step) =
            (min(along(hit.normal), along(next.normal)), STEEPEST_CHORD * (travel + self.up * level).length());
        let most = min(max(lasting, level) + step, max(lasting, wheel.mount.travel - compression));
        max(min(later - compression, most), min(lasting, level) - step)
    }
}
