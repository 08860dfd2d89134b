//! Character controllers: capsules that walk, jump, climb steps, ride platforms and push bodies.
//!
//! A character has a kinematic body. Before a step, its move is worked out against a world that stands still, and the body is
//! given the velocity that makes it. The caller keeps each [`Character`], and hands those that are to move to [`Characters`].

mod bounds;
mod crowd;
mod exchange;
mod footing;
mod hanging;
mod locomotion;
mod mover;
mod piece;
mod platforms;
mod slide;
mod surroundings;
mod tethers;
mod walk;

use arrayvec::ArrayVec;
use crowd::Crowd;
use mover::{Context, Mover, Workspace};

use crate::math::{DVec3, Vec3A};
use crate::parallel::{PoolGuard, TaskPool};
use crate::shape::Face;
use crate::world::{BodyId, ColliderId, JointId, Velocity, World};

/// The most surfaces that a character reports having met in one step.
pub const MAX_HITS: usize = 8;

/// Hits on one collider whose normals agree to this cosine (8°) are on one surface.
const SAME_SURFACE: f32 = 0.99;

/// A grounded character that rises from its ground more slowly than this, in m/s, is moving along it.
const LEAST_STEP_UP: f32 = 0.005;

/// With fewer characters than this, waking other threads costs more than they save.
const MIN_PARALLEL_CHARACTERS: usize = 64;

/// How many characters a thread takes at a time, at least.
const CHARACTERS_PER_PART: usize = 8;

/// A character's size and strength.
#[derive(Clone, Copy, Debug, Default)]
pub struct Build {
    /// From tip to tip, in metres.
    pub height: f32,
    /// In metres.
    pub radius: f32,
    /// Its height while it crouches.
    pub crouch_height: f32,
    /// The tallest step that it climbs, and the deepest that it follows down.
    pub step_height: f32,
    /// In kg.
    pub mass: f32,
    /// The most that it pushes with, in N.
    pub push_force: f32,
    /// Of the steepest slope that it stands on.
    pub slope_cosine: f32,
    /// Of the same slope.
    pub slope_sine: f32,
}

impl Build {
    /// How far the capsule may sink into things, in metres. It rests clear of that, so that it can slide.
    fn skin(&self) -> f32 {
        0.01 * self.radius
    }
}

/// A surface that a character has met.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hit {
    /// Whose it is.
    pub body: BodyId,
    /// Which of that body's colliders.
    pub collider: ColliderId,
    /// Where.
    pub point: DVec3,
    /// The unit vector toward the character. For the ground on the edge of a step, it is the tread's normal.
    pub normal: Vec3A,
    /// The index of the triangle there, if there is one.
    pub triangle: Option<u32>,
}

impl Hit {
    /// The face of that triangle.
    pub fn face(&self, world: &World) -> Option<Face> {
        self.triangle.map(|triangle| world.colliders[self.collider].shape.face(triangle))
    }
}

/// A force that a character puts on a body for one step.
#[derive(Clone, Copy, Debug)]
pub struct Push {
    body: BodyId,
    point: DVec3,
    force: Vec3A,
}

/// All of a character but its body.
#[derive(Clone, Debug, Default)]
pub struct Character {
    /// A kinematic body, whose origin is at the feet.
    pub body: BodyId,
    /// Its size and strength.
    pub build: Build,
    /// The unit vector that it stands along.
    pub up: Vec3A,
    /// The level velocity that it is asked to walk at.
    pub wish: Vec3A,
    /// Whether it is asked to crouch.
    pub wants_to_crouch: bool,
    /// Whether it does, by choice or for want of room. The caller fits the body's capsule to that.
    pub is_crouching: bool,
    /// Its velocity apart from walking: through the air, or over the ground while it is on some.
    pub momentum: Vec3A,
    /// Whether an impulse has sent it into the air, so that it is to skid when it lands.
    pub is_thrown: bool,
    /// What it stands on.
    pub ground: Option<Hit>,
    /// The velocity of the ground under its feet.
    pub ground_velocity: Vec3A,
    /// The vertical speed of its weight on dynamic ground.
    pub rise: f32,
    /// What it rides, or has jumped from and is still near.
    pub platform: Option<BodyId>,
    /// Its feet in the platform's frame.
    pub foothold: DVec3,
    /// Where the platform's velocities should have taken the foothold.
    pub expected: DVec3,
    /// The velocity that it would have walked at, but for the characters behind it.
    pub intent: Vec3A,
    /// How far its joints were beyond their limits as the last step began, in metres.
    pub stretch: f32,
    /// What it met in the last step.
    pub hits: ArrayVec<Hit, MAX_HITS>,
    /// The velocities that make its move.
    pub velocity: Velocity,
    /// The forces that go with it.
    pub pushes: ArrayVec<Push, MAX_HITS>,
    /// The forces that its joints have put on it.
    pub loads: ArrayVec<(JointId, Vec3A), MAX_HITS>,
}

impl Character {
    /// The ends of its capsule's core, measured from its feet.
    fn core(&self) -> piece::Core {
        let Build { height, radius, crouch_height, .. } = self.build;
        [self.up * radius, self.up * (if self.is_crouching { crouch_height } else { height } - radius)]
    }

    /// The last hit on a surface stands for all the others there. If there is no room, it replaces the last of all.
    #[inline(never)]
    fn note_hit(&mut self, hit: Hit) {
        let is_same = |known: &Hit| known.collider == hit.collider && known.normal.dot(hit.normal) > SAME_SURFACE;
        match self.hits.iter().position(is_same).or(self.hits.is_full().then_some(MAX_HITS - 1)) {
            Some(place) => self.hits[place] = hit,
            None => self.hits.push(hit),
        }
    }
}

/// Whether the program has declared a body's collider no obstacle to the character of some index.
pub type Rejections<'a> = &'a (dyn Fn(usize, BodyId, ColliderId) -> bool + Sync);

/// The characters that move in one step, with the working memory for that.
#[derive(Default)]
pub struct Characters {
    /// Their order breaks ties between them.
    pub list: Vec<Character>,
    crowd: Crowd,
    workspaces: Vec<Workspace>,
    attached: Vec<tethers::Attached>,
}

impl Characters {
    /// Works out each one's move, and sets the bodies going for the step that follows. Threads share a long list.
    pub fn start_step(&mut self, world: &mut World, is_rejected: Rejections) {
        self.for_each_mover(world, is_rejected, &|mover| mover.advance());
        for character in &mut self.list {
            if world.velocity(character.body) != character.velocity {
                world.set_velocity(character.body, character.velocity);
            }
            // Dynamic ground feels the character's weight, and must not meet an immovable capsule as well.
            let carrier = character.ground.map(|ground| ground.body);
            world.set_carrier(character.body, carrier.filter(|&body| world.bodies.records[body].is_dynamic()));
            for Push { body, point, force } in character.pushes.drain(..) {
                let arm = (point - world.bodies.motions[body].center()).as_vec3a();
                world.apply_force(body, force, arm.cross(force));
            }
        }
    }

    /// Has each give way to what struck it in that step, and load its joints. `changed` is told of the bodies whose velocities that changes.
    pub fn finish_step(&mut self, world: &mut World, changed: &mut dyn FnMut(&World, BodyId)) {
        for character in &mut self.list {
            if let Some(ground) = character.ground {
                // A step up is over as soon as it is made. As a velocity, it would be a jump to whatever copied or scaled it.
                let mut velocity = world.velocity(character.body);
                let rise =
                    (velocity.linear - character.ground_velocity).dot(ground.normal) / character.up.dot(ground.normal);
                if rise > LEAST_STEP_UP {
                    velocity.linear -= character.up * rise;
                    world.set_velocity(character.body, velocity);
                    changed(world, character.body);
                }
            }
            world.take_knocks(character, &mut self.attached, changed);
            if world.bodies.records[character.body].joint_count > 0 {
                world.load_joints(character.body, &character.loads);
            }
            character.loads.clear();
        }
    }

    /// Has each stand on the ground that it touches, if there is any. Nothing in the world changes.
    pub fn find_ground(&mut self, world: &mut World, is_rejected: Rejections) {
        self.for_each_mover(world, is_rejected, &|mover| mover.find_ground());
    }

    #[inline(never)]
    fn for_each_mover(&mut self, world: &mut World, is_rejected: Rejections, work: &(dyn Fn(&mut Mover) + Sync)) {
        world.sync_for_queries();
        self.crowd.survey(world, &self.list);
        let context = &Context { world, crowd: &self.crowd, is_rejected, timestep: world.settings().timestep };
        let guard = if self.list.len() >= MIN_PARALLEL_CHARACTERS { PoolGuard::take() } else { None };
        let tasks = TaskPool(guard.as_ref());
        // One thread keeps to one workspace, which then stays in its cache.
        let least = if tasks.size() > 1 { CHARACTERS_PER_PART } else { self.list.len().max(1) };
        tasks.scatter(&mut self.list, least, &mut self.workspaces, |first, characters, workspace| {
            for (index, character) in (first..).zip(characters) {
                work(&mut Mover::new(context, index, character, workspace));
            }
        });
    }
}
