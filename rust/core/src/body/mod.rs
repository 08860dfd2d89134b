//! The bodies of a world, in parallel arrays so that each stage reads only what it needs.

mod cache;
mod definition;
mod inertia;
mod mechanics;

pub use definition::{BodyDef, BodyProperties, BodyType, Displacement, Locks, Velocity};
pub use inertia::{Inertia, InverseMass};
pub use mechanics::{RigidBody, rotation_vector};

use glam::Vec3;

use crate::math::{DVec3, Pose, Quat, Vec3A, Vec4, max};
use crate::state;
use crate::storage::{BodyId, ColliderId, Lists, TrackedArena, TrackedTable};

/// The size of a body that has neither colliders nor a mass to judge by, in metres.
const FALLBACK_SIZE: f32 = 1.0;

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// The pose of its origin.
    pub pose: Pose,
    /// Its velocity.
    pub velocity: Velocity,
    /// From its origin to its centre of mass, along the world's axes.
    pub center_offset: Vec3A,
}

impl Motion {
    /// The centre of mass in the world.
    #[inline]
    pub fn center(&self) -> DVec3 {
        self.pose.position + self.center_offset.as_dvec3()
    }

    /// Moves the centre of mass by `translation`, and turns the body about it to `rotation`.
    #[inline]
    pub fn advance(&mut self, translation: Vec3A, rotation: Quat, local_center: Vec3A) {
        let center_offset = rotation * local_center;
        self.pose.position += (translation + (self.center_offset - center_offset)).as_dvec3();
        self.pose.rotation = rotation;
        self.center_offset = center_offset;
    }
}

/// A summary of one step's motion: the translation, and a bound on how far turning moves the surface.
#[derive(Clone, Copy, Debug, Default)]
pub struct Travel(Vec4);

impl Travel {
    /// The travel of a body with the given swing radius.
    #[inline]
    pub fn new(displacement: Displacement, swing_radius: f32) -> Self {
        Self(displacement.linear.extend(displacement.angular.length() * swing_radius))
    }

    /// The translation of the centre of mass.
    #[inline]
    pub fn translation(self) -> Vec3A {
        Vec3A::from_vec4(self.0)
    }

    /// How far turning moves the surface, at most.
    #[inline]
    pub fn arc(self) -> f32 {
        self.0.w
    }

    /// The translation of `other` relative to this one, with the sum of their arcs in w.
    #[inline(always)]
    pub fn relative(self, other: Self) -> Vec4 {
        other.0 + self.0 * Vec4::new(-1.0, -1.0, -1.0, 1.0)
    }

    /// How far the two bodies' surfaces move against each other, at most.
    #[inline]
    pub fn against(self, other: Self) -> f32 {
        self.translation().distance(other.translation()) + self.arc() + other.arc()
    }
}

/// How a body moved in the last step and is expected to in the next. Both are zero unless it is awake.
#[derive(Clone, Copy, Debug, Default)]
pub struct Path {
    /// The motion in the last step.
    pub last: Travel,
    /// The motion that the velocity predicts for the next step.
    pub next: Travel,
}

/// How a still body's velocity is changing, which tells slow toppling from rest.
#[derive(Clone, Copy, Default)]
pub struct VelocityTrend {
    /// The last sample: the sum of the linear and angular velocities, each as a share of its sleep threshold.
    pub sample: Vec3,
    /// The last sample minus the one before it.
    pub change: Vec3,
    /// For how many steps the trend has been tracked.
    pub steps: u32,
    /// How many samples predicted that the body will move again, less those since that did not. The body sleeps only at
    /// zero.
    pub evidence: u32,
}

/// How long a body has stayed in one place, however much it jitters there. Only XPBD tracks this.
#[derive(Clone, Copy, Default)]
pub struct Dwell {
    /// The sum of the body's translation and rotation since it arrived, with the rotation as an arc at its size.
    pub drift: Vec3,
    /// The time in this place, in seconds.
    pub time: f32,
    /// For how many seconds it has done no more than creep from place to place.
    pub calm_time: f32,
    /// Whether `calm_time` is long enough for the rest of the island to sleep without this body.
    pub is_calm: bool,
    /// Whether `time` is so long that any speed that the body has is only jitter.
    pub is_long: bool,
}

/// How many colliders a body has.
#[derive(Clone, Copy, Default)]
pub struct Census {
    /// All of them.
    pub colliders: u32,
    /// Those that are not convex.
    pub surfaces: u32,
    /// How many have been changed or removed since the body's radii were computed from all of them.
    pub edits: u32,
}

/// A body's mass, settings and bookkeeping.
#[derive(Clone, Copy, Default)]
pub struct Body {
    /// Its mass. It keeps this while it is not dynamic.
    pub inertia: Inertia,
    /// The force for the next step.
    pub force: Vec3A,
    /// The torque for the next step, about the centre of mass.
    pub torque: Vec3A,
    /// If it precesses on a pivot, how fast its spin changed as the last step ended, in rad/s².
    pub angular_acceleration: Vec3A,
    /// Its settings.
    pub properties: BodyProperties,
    /// The largest swing radius of its colliders.
    pub swing_radius: f32,
    /// The smallest inner radius of its convex colliders.
    pub inner_radius: f32,
    /// If it [is jointed and anisotropic](Self::is_jointed_and_anisotropic) and has new contacts, the most that any would
    /// close by in this step, in metres.
    pub closing: Option<f32>,
    /// How many of its contacts are with dynamic bodies that it started inside, and is still in.
    pub overlap_count: u32,
    /// For a character, the dynamic body that it stands on. The two do not collide.
    pub carrier: Option<BodyId>,
    /// How many joints it has.
    pub joint_count: u32,
    /// For how many seconds it has been still.
    pub still_time: f32,
    /// How its velocity has changed in that time.
    pub trend: VelocityTrend,
    /// While it spins, how far its energy has risen since it was least, in J/kg.
    pub energy_drift: f32,
    /// How long it has stayed in one place.
    pub dwell: Dwell,
    /// For how many more steps, this one included, it is known to be buried in ground that has been raised.
    pub buried_steps: u8,
    /// Whether it is a [compound](crate::compound).
    pub is_compound: bool,
    /// Whether it spins on a tip in this step.
    pub is_top: bool,
    /// Whether it stands on wheels in this step, or is under one.
    pub feels_wheels: bool,
    /// Whether it may have to pass through the bodies that it started inside, to get out of them.
    pub is_tangled: bool,
    /// Whether its contacts were renewed when it last came to rest, and it has hardly moved since.
    pub has_settled: bool,
    /// Whether it has been still long enough to sleep, once all that it touches has too.
    pub is_sleep_candidate: bool,
    /// Whether it is still simulated in an island that is otherwise asleep. It is woken like the rest.
    pub is_lingering: bool,
    /// Whether it waits in the world's list of edited bodies.
    pub is_edited: bool,
    /// Whether it waits in the world's list of bodies whose AABBs are out of date for queries.
    pub is_stale_for_queries: bool,
    /// Whether it was moved or reshaped by hand since the last step, and so wakes what it now touches.
    pub is_displaced: bool,
    /// Whether it was put to sleep by hand since the last step, so that what it rests on may not be known yet.
    pub is_newly_asleep: bool,
}

impl Body {
    /// Whether forces and contacts move it.
    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.properties.body_type == BodyType::Dynamic
    }

    /// Whether a body that is not dynamic keeps what it touches awake, at this velocity.
    #[inline]
    pub fn is_driven(&self, velocity: Velocity) -> bool {
        velocity != Velocity::ZERO || !self.properties.can_sleep
    }

    /// Records a contact that may close by this many metres in the step.
    pub fn expect_impact(&mut self, closing: f32) {
        self.closing = Some(max(self.closing.unwrap_or(0.0), closing));
    }

    /// Whether the sleep candidates of this body's island may sleep.
    #[inline]
    pub fn allows_sleep(&self) -> bool {
        self.is_sleep_candidate || self.dwell.is_calm || self.is_lingering
    }

    /// Restarts the wait for sleep.
    pub fn reset_sleep_timer(&mut self) {
        (self.still_time, self.is_sleep_candidate, self.dwell) = (0.0, false, Dwell::default());
    }

    /// Roughly the body's radius. Without colliders, it is the radius of a ball with the same mass and greatest moment.
    pub fn size(&self) -> f32 {
        if self.inner_radius.is_finite() {
            return self.swing_radius + self.inner_radius;
        }
        // A solid ball has I = 2/5 m r².
        let squared = 2.5 * self.inertia.inverse_mass / self.inertia.inverse_moments.min_element();
        if squared.is_normal() { squared.sqrt() } else { FALLBACK_SIZE }
    }

    /// Whether it has joints, and an inertia that depends on how it is turned.
    #[inline]
    pub fn is_jointed_and_anisotropic(&self) -> bool {
        self.joint_count > 0 && !self.inertia.is_isotropic
    }

    /// Whether nothing moves it.
    #[inline]
    pub fn is_static(&self) -> bool {
        self.properties.body_type == BodyType::Static
    }
}

/// All the bodies of a world.
#[derive(Clone, Default)]
pub struct Bodies {
    /// Settings, mass and bookkeeping.
    pub records: TrackedArena<BodyId, Body>,
    /// Poses and velocities.
    pub motions: TrackedTable<BodyId, Motion>,
    /// The poses before the last step, for interpolation.
    pub previous_poses: TrackedTable<BodyId, Pose>,
    /// The velocities before the last step.
    pub previous_velocities: TrackedTable<BodyId, Velocity>,
    /// Each body's colliders.
    pub colliders: Lists<BodyId, ColliderId>,
    /// Their counts.
    pub censuses: TrackedTable<BodyId, Census>,
    /// Each body's last and predicted motion, for contact recycling.
    pub paths: TrackedTable<BodyId, Path>,
    awake: Vec<BodyId>,
    solver_slots: TrackedTable<BodyId, u32>,
}

state!(Bodies {
    parts: [records, motions, previous_poses, previous_velocities, colliders, censuses, paths, awake, solver_slots]
});

impl Bodies {
    /// The solver slot of every body that is not awake. Nothing can move it.
    pub const RESTING_SLOT: u32 = 0;

    /// Adds a body that is not awake.
    pub fn insert(&mut self, definition: &BodyDef) -> BodyId {
        let BodyDef { properties, mass, .. } = *definition;
        let inertia = mass.as_ref().map(Inertia::new).unwrap_or_default();
        let id = self.records.insert(Body { inertia, properties, inner_radius: f32::INFINITY, ..Body::default() });
        self.reset_motion(id, definition, inertia.center);
        id
    }

    /// Fills a body's entries in the other tables, given its `center` of mass.
    #[inline(never)]
    fn reset_motion(&mut self, id: BodyId, &BodyDef { pose, velocity, .. }: &BodyDef, center: Vec3A) {
        self.motions.put(id, Motion { pose, velocity, center_offset: pose.rotation * center });
        self.previous_poses.put(id, pose);
        self.previous_velocities.put(id, Velocity::ZERO);
        self.censuses.put(id, Census::default());
        self.paths.put(id, Path::default());
        self.solver_slots.put(id, Self::RESTING_SLOT);
    }

    /// Frees a body's slot.
    pub fn remove(&mut self, id: BodyId) {
        debug_assert!(self.records[id].joint_count == 0, "{id:?} is being removed before its joints");
        self.deactivate(id);
        self.records[id] = Body::default();
        self.records[id].properties.enabled = false;
        self.records.remove(id);
    }

    /// The awake bodies, in the order of their solver slots, which start at 1.
    #[inline]
    pub fn awake(&self) -> &[BodyId] {
        &self.awake
    }

    /// Where the solver keeps a body during a step.
    #[inline]
    pub fn solver_slot(&self, id: BodyId) -> u32 {
        self.solver_slots[id]
    }

    /// Whether the next step simulates this body.
    #[inline]
    pub fn is_awake(&self, id: BodyId) -> bool {
        self.solver_slots[id] != Self::RESTING_SLOT
    }

    /// Whether it is awake, and not merely lingering.
    #[inline]
    pub fn is_fully_awake(&self, id: BodyId) -> bool {
        self.is_awake(id) && !self.records[id].is_lingering
    }

    /// The velocity that the next step starts with: a body that is not awake stays where it is.
    #[inline]
    pub fn effective_velocity(&self, id: BodyId) -> Velocity {
        if self.is_awake(id) { self.motions[id].velocity } else { Velocity::ZERO }
    }

    /// Adds a body to the awake list, and says whether it was missing or lingering.
    pub fn activate(&mut self, id: BodyId) -> bool {
        debug_assert!(!self.records[id].is_static(), "{id:?} is static, and cannot wake");
        let was_resting = !self.is_awake(id);
        if was_resting {
            self.awake.push(id);
            self.solver_slots[id] = self.awake.len() as u32;
        }
        std::mem::take(&mut self.records[id].is_lingering) || was_resting
    }

    /// Takes a body off the awake list.
    pub fn deactivate(&mut self, id: BodyId) {
        let slot = std::mem::replace(&mut self.solver_slots[id], Self::RESTING_SLOT);
        let Some(index) = (slot as usize).checked_sub(1) else { return };
        self.awake.swap_remove(index);
        if let Some(&moved) = self.awake.get(index) {
            self.solver_slots[moved] = slot;
        }
        self.records[id].is_lingering = false;
        self.paths[id] = Path::default();
        self.previous_velocities[id] = Velocity::ZERO;
        self.previous_poses[id] = self.motions[id].pose;
    }
}
