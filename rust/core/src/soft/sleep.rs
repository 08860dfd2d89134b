//! When a soft sleeps, and what wakes it.
//!
//! It has no contacts in the world to be woken through. So it keeps a hash of the poses of all that touches or holds it, and
//! wakes when that changes.

use super::Soft;
use crate::math::Vec3A;
use crate::storage::BodyId;
use crate::world::{Digest, World};

/// Whatever is within this many thicknesses may be touching.
const TOUCHING: f32 = 3.0;

/// A few particles may only be jittering in a fold or on a curve. That is up to these multiples of the speed of sleep, for the
/// fastest particle and on average…
const JITTER: [f32; 2] = [10.0, 0.25];

/// …and it must go on for this many times the usual wait.
const JITTER_PATIENCE: f32 = 5.0;

impl Soft {
    /// Whether it moved in the last step. It then keeps what it touches awake.
    pub(super) fn is_restless(&self) -> bool {
        self.memory.still_time == 0.0
    }

    pub(super) fn wake(&mut self) {
        (self.memory.still_time, self.memory.surroundings) = (0.0, 0);
    }

    /// It is never zero, and does not depend on the order in which things are found.
    #[inline(never)]
    pub(super) fn hash_surroundings(&self, world: &World) -> u32 {
        let (reach, mut sum) = (TOUCHING * self.properties.thickness, 0_u64);
        let mut add = |body: BodyId, size: f32| {
            let (mut digest, pose) = (Digest::default(), world.pose(body));
            pose.position.to_array().into_iter().for_each(|coordinate| digest.word(coordinate.to_bits()));
            digest.numbers(&pose.rotation.to_array());
            digest.numbers(&[size]);
            digest.word(world.is_awake(body).into());
            sum = sum.wrapping_add(digest.0);
        };
        self.for_each_collider_near(world, self.surface.mesh.bounds().grown(reach), &mut |id| {
            let (collider, mut is_near) = (&world.colliders[id], false);
            let bounds = collider.bounds(world.pose(collider.body), world.bodies.paths[collider.body].next);
            let bounds = bounds.placed_at(-self.origin).grown(reach);
            self.surface.for_each_element(bounds, 1, &mut |_| is_near = true);
            if is_near {
                let properties = &collider.properties;
                let traits = properties.local.translation
                    + properties.material.surface_velocity
                    + Vec3A::from(properties.local.rotation.xyz());
                add(collider.body, collider.outer_radius + properties.material.friction + traits.element_sum());
            }
        });
        self.pins.iter().filter_map(|pin| pin.body).for_each(|body| add(body, 0.0));
        sum as u32 | 1
    }

    /// Counts a step in which particles went up to the first of two distances, and the second on average. It falls asleep if
    /// it is time.
    pub(super) fn update_sleep(&mut self, world: &World, [most, mean]: [f32; 2]) {
        let (settings, properties) = (world.settings(), &world.bodies.records[self.body].properties);
        let limit = properties.sleep_speed.unwrap_or(settings.sleep_speed) * settings.timestep;
        let is_still = most < limit || most < JITTER[0] * limit && mean < JITTER[1] * limit;
        let waited = if most < limit { settings.timestep } else { JITTER_PATIENCE.recip() * settings.timestep };
        self.memory.still_time = if is_still { self.memory.still_time + waited } else { 0.0 };
        let may_sleep = properties.can_sleep && settings.tuning.sleeps && self.properties.wind.length_squared() == 0.0;
        if may_sleep && is_still && !self.pace.touches_awake && self.memory.still_time >= settings.time_to_sleep {
            self.memory.surroundings = self.hash_surroundings(world);
            self.particles.velocities.fill(Vec3A::ZERO);
        }
    }
}
