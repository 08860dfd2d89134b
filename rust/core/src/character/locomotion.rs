//! Where a character goes in one step.

use std::ops::Range;

use super::Hit;
use super::bounds::{Bound, nearest_allowed};
use super::mover::{Mover, REACH, Touch};
use super::platforms::STILL;
use super::slide::Gait;
use super::walk::Walked;
use crate::body::Velocity;
use crate::math::{Aabb, Vec3A, max, min};

/// How fast its feet stop it after a knock, in m/s².
const BRAKING: f32 = 10.0;

impl Mover<'_> {
    /// Works out the step's move, and the velocities that make it.
    pub fn advance(&mut self) {
        let timestep = self.context.timestep;
        self.look_around();
        self.bear_down();
        self.catch_up();
        self.recover();
        self.step_apart();
        self.change_stance();
        self.find_shovers();
        let start = self.position;
        self.take_drives();
        match self.character.ground {
            Some(ground) => self.go_on_foot(&ground),
            None => self.fly(),
        }
        let (carried, met) = self.ride();
        self.strike(met, carried);
        for index in 0..self.workspace.shovers.len() {
            if let Some(touch) = self.give_way(self.workspace.shovers[index], start, carried) {
                self.workspace.met.push(touch);
                self.strike(self.workspace.met.len() - 1..self.workspace.met.len(), -touch.normal);
            }
        }
        self.hold(start);

        let character = &mut *self.character;
        let is_resting = character.ground.is_some() && character.wish == Vec3A::ZERO && carried == Vec3A::ZERO;
        let is_still = is_resting && self.position.length() < STILL * self.build.skin();
        let platform = character.ground.and(character.platform);
        let spin = platform.map_or(Vec3A::ZERO, |platform| self.world.bodies.effective_velocity(platform).angular);
        character.velocity = Velocity {
            linear: if is_still { Vec3A::ZERO } else { self.position / timestep },
            angular: spin.project_onto_normalized(self.up),
        };
        if let Some(ground) = character.ground {
            character.note_hit(ground);
        }
    }

    /// Finds the ground that it touches, if there is any, without moving.
    pub fn find_ground(&mut self) {
        let ground = self.settle(REACH * self.build.skin(), Vec3A::ZERO);
        self.position = Vec3A::ZERO;
        self.stand_on(ground.map(|touch| self.hit_of(&touch)));
        // The platform has yet to move, so there is nothing to catch up with.
        self.ride();
        self.character.expected = self.origin;
    }

    /// Its acceleration in free fall.
    pub fn gravity(&self) -> Vec3A {
        self.world.bodies.records[self.character.body].properties.acceleration(self.world.settings().gravity)
    }

    /// Gathers all that an ordinary step could meet.
    fn look_around(&mut self) {
        let (character, build) = (&*self.character, self.build);
        let travel = (character.wish + character.momentum) * self.context.timestep;
        // Another character may come as far as this one goes.
        let capsule =
            Aabb::of_points(self.core()).swept(travel).grown(build.radius + min(travel.length(), build.radius));
        self.cover(
            capsule
                .swept(self.up * -(build.step_height + min(travel.length(), build.height)))
                .grown(0.3 * build.radius),
        );
    }

    /// Lands, changes ground, or takes off with the velocity of the ground that it leaves.
    #[inline(never)]
    pub fn stand_on(&mut self, ground: Option<Hit>) {
        let platform = ground.map(|ground| Some(ground.body).filter(|&body| !self.is_debris(body)));
        let under_foot = ground.filter(|_| self.character.is_thrown).map(|it| self.velocity_at(it.body, self.position));
        let skid = self.flatten(self.character.momentum - under_foot.unwrap_or_default());
        let character = &mut *self.character;
        match (std::mem::replace(&mut character.ground, ground), ground) {
            (Some(_), None) => character.momentum += std::mem::take(&mut character.ground_velocity),
            (None, Some(_)) => {
                character.rise = character.momentum.dot(self.up);
                character.momentum = if std::mem::take(&mut character.is_thrown) { skid } else { Vec3A::ZERO };
            }
            (Some(before), Some(after)) if before.body != after.body => {
                character.rise = character.ground_velocity.dot(self.up)
            }
            _ => {}
        }
        character.platform = platform.unwrap_or(character.platform);
    }

    fn change_stance(&mut self) {
        let headroom = self.up * (self.build.height - self.build.crouch_height);
        let wants_to_crouch = self.character.wants_to_crouch;
        if wants_to_crouch != self.character.is_crouching && (wants_to_crouch || self.cast(headroom).is_none()) {
            self.character.is_crouching = wants_to_crouch;
        }
    }

    fn go_on_foot(&mut self, from: &Hit) {
        let (timestep, start, momentum) = (self.context.timestep, self.position, self.character.momentum);
        let momentum = momentum.clamp_length_max(max(momentum.length() - BRAKING * timestep, 0.0));
        let wish = self.jostle();
        let stride = self.restrain((wish + momentum) * timestep);
        let Walked { ground, met } = self.walk(stride, from);
        if wish != Vec3A::ZERO {
            self.push_aside(met.clone(), wish + self.character.ground_velocity, ground.map(|ground| ground.body));
        }
        self.note_hits(met, stride);
        // What a wall has stopped is gone.
        let is_stopped = (self.position - start - wish * timestep).dot(momentum) <= 0.0;
        self.character.momentum = if is_stopped { Vec3A::ZERO } else { momentum };
        self.stand_on(ground.map(|touch| self.hit_of(&touch)));
    }

    /// Flies as its platform sees it, so that a jump in a lift or on a train is like any other.
    fn fly(&mut self) {
        let (timestep, wish, gravity) = (self.context.timestep, self.character.wish, self.gravity());
        self.character.platform = self.character.platform.filter(|&platform| self.is_within_lookout(platform));
        self.character.intent = Vec3A::ZERO;
        // A wall must not stop the part of the walk that the momentum undoes, and then let the momentum act in full.
        let opposed = -self.character.momentum.dot(wish) / wish.length_squared();
        let undone = if opposed > 0.0 { wish * min(opposed, 1.0) } else { Vec3A::ZERO };
        let walls = self.slide((wish - undone) * timestep, Gait::Walk);
        self.push_aside(walls.clone(), wish, None);
        self.note_hits(walls, wish);

        let carried = self.character.platform.map_or(Vec3A::ZERO, |platform| self.travel_of(platform, self.position));
        let fall = (self.character.momentum + undone + gravity * (0.5 * timestep)) * timestep - carried;
        let momentum =
            (self.character.momentum + gravity * timestep).clamp_length_max(self.world.settings().tuning.max_speed);
        self.character.momentum = momentum;
        let met = self.slide(fall, Gait::Fall);
        let is_landing = self.workspace.met[met.clone()].iter().any(|&Touch { body, point, normal, .. }| {
            normal.dot(self.up) > 0.0 && (self.velocity_at(body, point) - momentum).dot(normal) >= 0.0
        });
        let ground = if is_landing { self.settle(2.0 * REACH * self.build.skin(), Vec3A::ZERO) } else { None };
        if let Some(touch) = ground {
            self.stand_on(Some(self.hit_of(&touch)));
        }
        self.strike(met, fall);
    }

    /// Notes what a move has `met`. In the air, it also takes out of its momentum whatever goes into those surfaces.
    #[inline(never)]
    fn strike(&mut self, met: Range<usize>, translation: Vec3A) {
        if self.character.ground.is_none() {
            self.workspace.bounds.clear();
            for index in met.clone() {
                let Touch { body, point, normal, is_character, .. } = self.workspace.met[index];
                let (speed, yields) =
                    (self.velocity_at(body, point).dot(normal), self.world.bodies.records[body].is_dynamic());
                self.workspace
                    .bounds
                    .push(Bound { normal, least: if yields || is_character { min(speed, 0.0) } else { speed } });
            }
            self.character.momentum = nearest_allowed(self.character.momentum, &self.workspace.bounds);
        }
        self.note_hits(met, translation);
    }

    /// Adds to the character's hits those of the surfaces that a `translation` has `met` and gone against.
    #[inline(never)]
    pub fn note_hits(&mut self, met: Range<usize>, translation: Vec3A) {
        let least = 1e-3 * translation.length();
        for index in met {
            let touch = self.workspace.met[index];
            if touch.normal.dot(translation) < -least {
                self.character.note_hit(self.hit_of(&touch));
            }
        }
    }
}
