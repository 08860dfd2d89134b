//! Characters among each other. All of them move at once, and each sees the others where they started, so the order in
//! which they are worked out has no effect.
//!
//! Two that near each other share the gap between them, as in reciprocal collision avoidance (van den Berg et al., 2011).
//! Nobody pushes, so two that press toward one door would jam in it for good. Of two that walk, the one behind therefore
//! gives way to where the one in front is trying to go.

use super::Character;
use super::bounds::{Bound, nearest_allowed};
use super::mover::{Mover, REACH, Scope};
use super::piece::{Capsule, Core};
use super::slide::Gait;
use super::surroundings::Form;
use crate::math::{Vec3A, max, min};
use crate::shape::Shape;
use crate::storage::{BodyId, ColliderId};
use crate::world::World;

/// How fast characters that overlap step apart, in radii a second.
const PARTING_SPEED: f32 = 10.0;

/// Successive multiples of this angle, in radians, are spread evenly round the circle.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// Two whose headings add up to less than this meet head on, and neither is in front.
const HEAD_ON: f32 = 0.2;

/// What the others know of a character.
#[derive(Clone, Copy)]
struct Member {
    core: Core,
    radius: f32,
    /// The unit vector along its walk, or zero.
    heading: Vec3A,
    intent: Vec3A,
    /// The velocities that it may have over its ground: that which it is asked for, and that which it had.
    velocities: [Vec3A; 2],
}

/// All the characters of a step, as it starts.
#[derive(Default)]
pub struct Crowd {
    members: Vec<Member>,
    /// Each one's body above its index, in order.
    keys: Vec<u64>,
    /// Whether any kinematic body moves that is not a character.
    pub has_shovers: bool,
}

impl Crowd {
    pub fn survey(&mut self, world: &World, characters: &[Character]) {
        self.members.clear();
        self.keys.clear();
        for (index, character) in characters.iter().enumerate() {
            let had = world.velocity(character.body).linear - character.ground_velocity;
            self.members.push(Member {
                core: character.core(),
                radius: character.build.radius,
                heading: character.wish.normalize_or_zero(),
                intent: character.intent,
                velocities: [character.wish + character.momentum, had],
            });
            self.keys.push(u64::from(character.body.0) << 32 | index as u64);
        }
        self.keys.sort_unstable();
        let is_shover = |&body: &BodyId| !world.bodies.records[body].is_dynamic() && self.index_of(body).is_none();
        self.has_shovers = world.awake_bodies().iter().any(is_shover);
    }

    /// The index of the character that has a body, if one has.
    pub fn index_of(&self, body: BodyId) -> Option<usize> {
        let key = self.keys.get(self.keys.partition_point(|&key| key >> 32 < body.0.into()))?;
        (key >> 32 == body.0.into()).then_some(*key as u32 as usize)
    }
}

impl Mover<'_> {
    /// If a collider is another character's capsule: that, grown by the part of the gap that the other may take.
    pub fn capsule_of(&self, id: ColliderId) -> Option<Capsule> {
        let collider = &self.world.colliders[id];
        let is_capsule = matches!(collider.shape, Shape::Capsule { .. });
        let index = self.context.crowd.index_of(collider.body).filter(|_| is_capsule)?;
        let capsule = self.true_capsule(index, collider.body);
        let nearest = capsule.nearest(self.character.core());
        let [asked, had] = self.context.crowd.members[index].velocities.map(|velocity| velocity.dot(nearest.normal));
        let share = min(max(asked, had) * self.context.timestep, 0.5 * (nearest.distance - self.build.radius));
        Some(Capsule { radius: capsule.radius + max(share, 0.0), ..capsule })
    }

    fn true_capsule(&self, index: usize, body: BodyId) -> Capsule {
        let (Member { core, radius, .. }, feet) = (self.context.crowd.members[index], self.world.pose(body).position);
        let mut capsule = Capsule { core: core.map(|end| end + self.to_local(feet)), radius, way_out: self.up };
        // Those that start at one point fan out.
        if capsule.nearest(self.character.core()).distance < 0.0 {
            let (first, second) = self.up.any_orthonormal_pair();
            let spoke = |index: usize| {
                let (sine, cosine) = libm::sincosf(GOLDEN_ANGLE * index as f32);
                first * cosine + second * sine
            };
            capsule.way_out = (spoke(self.index) - spoke(index)).normalize_or(first);
        }
        capsule
    }

    /// Steps out of the characters that it overlaps, by half of each overlap. It may step into others, who then do the same.
    pub fn step_apart(&mut self) {
        self.feel();
        let (skin, mut parting) = (self.build.skin(), Vec3A::ZERO);
        for touch in self.workspace.touches.iter().filter(|touch| touch.is_character && touch.depth > 0.5 * skin) {
            // One that is on another's head gets all the way out, as the other has the ground under it.
            let is_level = touch.normal.dot(self.up).abs() < self.build.slope_cosine;
            if is_level {
                parting += self.flatten(touch.normal).normalize_or_zero() * (0.5 * touch.depth);
            } else if self.is_walkable(touch.normal) {
                parting += touch.normal * touch.depth;
            }
        }
        let most = PARTING_SPEED * self.build.radius * self.context.timestep;
        self.slide_among(Scope::Things, parting.clamp_length_max(most), Gait::Walk);
    }

    /// The velocity that is nearest to its wish and gives way to those in front. It also sets the character's `intent`, which is
    /// what the walls leave of that.
    pub fn jostle(&mut self) -> Vec3A {
        let (crowd, wish, core) = (self.context.crowd, self.character.wish, self.core());
        self.character.intent = wish;
        if wish == Vec3A::ZERO || !self.workspace.surroundings.obstacles.iter().any(|obstacle| obstacle.is_character) {
            return wish;
        }
        self.feel();
        self.workspace.bounds.clear();
        for place in 0..self.workspace.surroundings.pieces.len() {
            let piece = self.workspace.surroundings.pieces[place];
            let body = self.workspace.surroundings.obstacles[piece.obstacle].body;
            let (Form::Capsule(_), Some(index)) = (piece.form, crowd.index_of(body)) else { continue };
            let (other, nearest) = (crowd.members[index], self.true_capsule(index, body).nearest(core));
            let (normal, common) = (self.flatten(nearest.normal), other.heading + crowd.members[self.index].heading);
            let lead = -normal.dot(common);
            let is_in_front = lead > 0.0 || lead == 0.0 && index < self.index;
            if is_in_front
                && other.heading != Vec3A::ZERO
                && common.length() > HEAD_ON
                && !self.is_walkable(nearest.normal)
            {
                let gap = max(nearest.distance - self.build.radius - REACH * self.build.skin(), 0.0);
                let normal = normal.normalize_or_zero();
                let least = max(other.intent.dot(normal), 0.0) - gap / self.context.timestep;
                self.workspace.bounds.push(Bound { normal, least });
            }
        }
        let is_yielding = self.workspace.bounds.iter().any(|bound| bound.least > 0.0);
        for index in 0..self.workspace.touches.len() {
            let touch = self.workspace.touches[index];
            if !touch.is_character && touch.normal.dot(self.up).abs() < self.build.slope_cosine {
                self.workspace.bounds.push(Bound { normal: self.flatten(touch.normal).normalize(), least: 0.0 });
            }
        }
        self.character.intent = nearest_allowed(wish, &self.workspace.bounds).clamp_length_max(wish.length());
        if is_yielding { self.character.intent } else { wish }
    }
}
