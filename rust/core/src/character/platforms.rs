//! A character makes its own move in a world that stands still. These then allow for what moves during the step.

use std::ops::Range;

use super::mover::{Mover, Scope, Touch};
use super::slide::Gait;
use crate::body::BodyType;
use crate::math::{Aabb, Vec3A, max};
use crate::storage::BodyId;

/// A body keeps pace with a move if it differs from it by less than this share.
const IN_STEP: f32 = 0.1;

/// The least distance at which moving bodies are noticed, in metres.
const LOOKOUT: f32 = 1.0;

/// A correction of less than this many skins is rounding. Making it would keep what it touches awake.
pub const STILL: f32 = 0.02;

impl Mover<'_> {
    /// The velocity of the part of a body that is at `point`.
    #[inline(never)]
    pub fn velocity_at(&self, body: BodyId, point: Vec3A) -> Vec3A {
        let motion = &self.world.bodies.motions[body];
        self.world.bodies.effective_velocity(body).at(point - self.to_local(motion.center()))
    }

    /// How far the part of a body that is at `point` moves in the step, along its arc.
    #[inline(never)]
    pub fn travel_of(&self, body: BodyId, point: Vec3A) -> Vec3A {
        let (velocity, timestep) = (self.world.bodies.effective_velocity(body), self.context.timestep);
        let (axis, rate) = velocity.angular.normalize_and_length();
        if rate == 0.0 {
            return velocity.linear * timestep;
        }
        let swing = axis.cross(point - self.to_local(self.world.bodies.motions[body].center()));
        let (sine, cosine) = libm::sincosf(0.5 * rate * timestep);
        velocity.linear * timestep + (swing * cosine + axis.cross(swing) * sine) * (2.0 * sine)
    }

    pub fn keeps_pace(&self, body: BodyId, point: Vec3A, travel: Vec3A) -> bool {
        self.travel_of(body, point).distance(travel) <= IN_STEP * travel.length()
    }

    /// Catches up with a platform that is not where its velocities led: one that was struck, or is moved by its pose.
    pub fn catch_up(&mut self) {
        if let (Some(_), Some(platform)) = (self.character.ground, self.character.platform) {
            let foothold = self.world.pose(platform).rotation.as_dquat().normalize() * self.character.foothold;
            let travel = (self.world.pose(platform).position + foothold - self.character.expected).as_vec3a();
            if travel.length() > STILL * self.build.skin() {
                self.slide_among(Scope::ThingsNotCarried(platform, travel), travel, Gait::Drift);
            }
        }
    }

    /// Goes along with its platform. Returns how far that is, and what it has met.
    pub fn ride(&mut self) -> (Vec3A, Range<usize>) {
        self.character.ground_velocity = Vec3A::ZERO;
        let Some(platform) = self.character.platform else { return (Vec3A::ZERO, 0..0) };
        let mut travel = self.travel_of(platform, self.position);
        if let Some(ground) = self.character.ground {
            let (pose, feet) = (self.world.pose(platform), self.to_world(self.position));
            self.character.foothold = pose.rotation.as_dquat().normalize().conjugate() * (feet - pose.position);
            self.character.expected = feet + travel.as_dvec3();
            let belt = self.world.colliders[ground.collider].properties.material.surface_velocity;
            if belt != Vec3A::ZERO {
                let belt = self.world.collider_pose(ground.collider).rotation * belt;
                travel += belt.reject_from_normalized(ground.normal) * self.context.timestep;
            }
            self.character.ground_velocity = travel / self.context.timestep;
        }
        (travel, self.slide_among(Scope::ThingsNotCarried(platform, travel), travel, Gait::Drift))
    }

    /// The region from which a kinematic body could arrive within a step.
    fn lookout(&self) -> Aabb {
        let height = self.build.height;
        Aabb::around(self.position + self.up * (0.5 * height), Vec3A::splat(0.5 * height + max(height, LOOKOUT)))
    }

    /// Whether a body is kinematic, and so near that a jump from it is still made in its frame.
    pub fn is_within_lookout(&self, body: BodyId) -> bool {
        let [low, high] = self.world.body_bounds(body).map(|corner| self.to_local(corner));
        self.world.bodies.records[body].properties.body_type == BodyType::Kinematic
            && self.lookout().overlaps(Aabb { min: low, max: high })
    }

    /// Lists the moving kinematic bodies that are near, other characters aside.
    pub fn find_shovers(&mut self) {
        let (world, crowd, lookout) = (self.world, self.context.crowd, self.lookout().placed_at(self.origin));
        let mut shovers = std::mem::take(&mut self.workspace.shovers);
        shovers.clear();
        if crowd.has_shovers {
            world.visit_colliders_near(lookout, &mut |id| {
                let body = world.colliders[id].body;
                let is_shover = world.is_awake(body) && !world.bodies.records[body].is_dynamic();
                if is_shover
                    && !shovers.contains(&body)
                    && crowd.index_of(body).is_none()
                    && self.is_within_lookout(body)
                {
                    shovers.push(body);
                }
            });
            let age =
                |&body: &BodyId| world.colliders_of(body).next().map_or(0, |id| world.colliders[id].serial.into());
            crate::storage::sort_stably(&mut shovers, &age);
        }
        self.workspace.shovers = shovers;
    }

    /// Gets out of the way of a kinematic body that would run into the move from `start`, of which `carried` is its
    /// platform's. Returns where it struck.
    pub fn give_way(&mut self, body: BodyId, start: Vec3A, carried: Vec3A) -> Option<Touch> {
        if self.character.platform == Some(body) || self.keeps_pace(body, start, carried) {
            return None;
        }
        let (end, own) = (self.position, self.position - start);
        let relative = own - self.travel_of(body, start);
        self.set_scope(Scope::Only(body));
        self.position = start;
        let hit = self.cast(relative);
        self.position = end;
        self.set_scope(Scope::All);
        let (share, touch) = hit.filter(|&(share, _)| share > 0.0)?;
        let gap = -share * relative.dot(touch.normal) - self.build.skin();
        let overlap = (self.travel_of(body, touch.point) - own).dot(touch.normal) - gap;
        (overlap > 0.0).then(|| {
            self.slide_among(Scope::ThingsBut(body), touch.normal * overlap, Gait::Drift);
            touch
        })
    }
}
