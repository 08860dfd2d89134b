//! To the solver a character is kinematic, and so immovable. These exchanges give it a mass among dynamic bodies.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::mover::{Mover, Touch};
use super::tethers::Attached;
use super::{Character, Hit, MAX_HITS, Push};
use crate::body::InverseMass;
use crate::math::{DVec3, Vec3A, max, min};
use crate::query::ContactPoint;
use crate::storage::BodyId;
use crate::world::World;

/// A body bears at most this many times its own mass, or it would shoot out from under foot.
const MAX_LOAD: f32 = 10.0;

/// The most contact points whose blows a character gives way to in one step.
const MAX_KNOCKS: usize = 4 * MAX_HITS;

impl World {
    /// A body's mass. It is infinite unless the body is dynamic.
    pub(crate) fn mass_of(&self, body: BodyId) -> f32 {
        let record = &self.bodies.records[body];
        if record.is_dynamic() { record.inertia.inverse_mass.recip() } else { f32::INFINITY }
    }

    fn inverse_mass_of(&self, body: BodyId) -> InverseMass {
        let record = &self.bodies.records[body];
        if !record.is_dynamic() {
            return InverseMass::default();
        }
        record.inertia.world_inverse_mass(self.pose(body).rotation, record.properties.locks)
    }

    /// The speed that a point of a body gains along a unit vector, for each N·s along it.
    #[inline(never)]
    pub(super) fn inverse_mass_at(&self, body: BodyId, point: DVec3, along: Vec3A) -> f32 {
        let moment = (point - self.bodies.motions[body].center()).as_vec3a().cross(along);
        let response = self.inverse_mass_of(body).response(along, moment);
        response.linear.dot(along) + response.angular.dot(moment)
    }

    /// Gives back what bodies lost against a character's immovable capsule in the last step, and gives it its own share.
    /// `changed` is told of those bodies.
    pub(super) fn take_knocks(
        &mut self,
        character: &mut Character,
        attached: &mut Vec<Attached>,
        changed: &mut dyn FnMut(&Self, BodyId),
    ) {
        let &mut Character { body: own, up, build, .. } = character;
        let mut knocks = ArrayVec::<_, MAX_KNOCKS>::new();
        self.body_contact_points(own, |point| {
            if point.normal_impulse > 0.0 && !knocks.is_full() {
                knocks.push(point);
            }
        });
        if !knocks.is_empty() {
            self.find_attached((own, build.mass), attached, &mut |_, _, _| {});
        }
        for ContactPoint { colliders, point, normal, normal_impulse, .. } in knocks {
            let is_first = self.collider_body(colliders[0]) == own;
            let (collider, normal) = if is_first { (colliders[1], normal) } else { (colliders[0], -normal) };
            let (body, is_grounded) = (self.collider_body(collider), character.ground.is_some());
            if attached.iter().any(|link| link.body == body) {
                continue;
            }
            character.note_hit(Hit { body, collider, point, normal, triangle: None });
            if is_grounded && normal.dot(up).abs() >= build.slope_cosine {
                continue;
            }
            let (along, share) =
                if is_grounded { normal.reject_from_normalized(up) } else { normal }.normalize_and_length();
            let lightness = self.inverse_mass_at(body, point, along);
            let refund = along * (share * normal_impulse / (1.0 + build.mass * lightness));
            character.momentum += refund * lightness;
            let arm = (point - self.bodies.motions[body].center()).as_vec3a();
            self.set_velocity(
                body,
                self.velocity(body) + self.inverse_mass_of(body).response(refund, arm.cross(refund)),
            );
            changed(self, body);
        }
    }
}

impl Mover<'_> {
    /// Has a force applied to a body in this step.
    pub fn push(&mut self, body: BodyId, point: DVec3, force: Vec3A) {
        if !self.character.pushes.is_full() {
            self.character.pushes.push(Push { body, point, force });
        }
    }

    /// Whether a body is so small and light that it is kicked along, and not ridden.
    pub fn is_debris(&self, body: BodyId) -> bool {
        self.world.mass_of(body) * MAX_LOAD < self.build.mass && {
            let [low, high] = self.world.body_bounds(body);
            (high - low).as_vec3a().length() < 3.0 * self.build.radius
        }
    }

    /// Whether a touch is of debris that is free to be kicked away, and so is no step to climb.
    pub fn is_loose(&self, touch: &Touch) -> bool {
        self.is_debris(touch.body) && {
            let gravity = self.world.bodies.records[touch.body].properties.gravity;
            let gravity = gravity.map_or(self.world.settings().gravity, Vec3A::from);
            self.resistance_at(touch) <= self.world.mass_of(touch.body) * gravity.length()
        }
    }

    /// The force with which other bodies held one back in the last step, against the level way that a touch pushes.
    #[inline(never)]
    fn resistance_at(&self, &Touch { body, normal, .. }: &Touch) -> f32 {
        let (level, mut impulse) = (self.flatten(normal).normalize_or_zero(), 0.0);
        self.world.body_contact_points(body, |contact| {
            let sign = if self.world.collider_body(contact.colliders[0]) == body { 1.0 } else { -1.0 };
            impulse += max(sign * contact.normal.dot(level), 0.0) * contact.normal_impulse;
        });
        impulse / self.context.timestep
    }

    /// Pushes what it has `met` toward its own `velocity`, with no more than its strength.
    #[inline(never)]
    pub fn push_aside(&mut self, met: Range<usize>, velocity: Vec3A, ground: Option<BodyId>) {
        let mut strength = self.build.push_force;
        for index in met.clone() {
            let touch @ Touch { body, point, normal, .. } = self.workspace.met[index];
            let is_pushed = self.world.bodies.records[body].is_dynamic()
                && Some(body) != ground
                && normal.dot(self.up).abs() < self.build.slope_cosine
                && normal.dot(velocity) < 0.0
                && self.workspace.met[index + 1..met.end].iter().all(|later| later.body != body);
            if is_pushed {
                let lag = normal.dot(self.velocity_at(body, point) - velocity);
                let point = self.to_world(point);
                let hastening = lag / (self.world.inverse_mass_at(body, point, normal) * self.context.timestep);
                // The first of a row of light bodies has to push all the rest.
                let force = min(hastening + self.resistance_at(&touch), strength);
                if force > 0.0 && hastening.is_finite() {
                    self.push(body, point, normal * -force);
                    strength -= force;
                }
            }
        }
    }

    /// Bears down on dynamic ground, as a mass that has been rising at the character's `rise` and meets it without a bounce.
    /// That is its weight on ground that holds, and nothing on ground that falls.
    pub fn bear_down(&mut self) {
        let Some(Hit { body, point, .. }) = self.character.ground else { return };
        if self.world.bodies.records[body].is_dynamic() {
            let (up, timestep) = (self.up, self.context.timestep);
            let mass = min(self.build.mass, MAX_LOAD * self.world.mass_of(body));
            let falling = self.character.rise + self.gravity().dot(up) * timestep;
            let closing = self.velocity_at(body, self.to_local(point)).dot(up) - falling;
            let impulse = max(closing, 0.0) / (mass.recip() + self.world.inverse_mass_at(body, point, up));
            self.push(body, point, up * (-impulse / timestep));
            self.character.rise = falling + impulse / mass;
        }
    }
}
