//! A simulation: its bodies, the edits that can be made to them, and the step.

mod bodies;
mod cache;
mod colliders;
mod continuous;
mod edits;
mod events;
mod exclusions;
mod ground;
mod integrate;
mod joints;
mod mid_phase;
mod narrow_phase;
mod overlap;
mod pairs;
mod passivity;
mod proxies;
mod resting;
mod rollback;
mod sensors;
mod sleep;
mod step;
mod validate;

use std::sync::Mutex;

use edits::Edits;
pub use events::Event;
use events::Events;
use exclusions::Exclusions;
use overlap::Overlaps;
pub(crate) use rollback::Digest;
use step::Pipeline;
pub use step::{Stage, Stats};

use crate::body::{Bodies, Body};
pub use crate::body::{BodyDef, BodyProperties, BodyType, Locks, RigidBody, Velocity, rotation_vector};
use crate::broad::BroadPhase;
use crate::collider::Colliders;
pub use crate::collider::{ColliderProperties, Combine, Filter, Material};
use crate::compound::Compounds;
use crate::contact::{Contacts, Scene};
use crate::island::{ConstraintGraph, Islands};
use crate::joint::Joints;
use crate::math::Vec3A;
use crate::query::QueryHit;
use crate::solver::{Conditions, Vehicle};
pub use crate::solver::{
    Coordinates, Drive, DriveTarget, Freedom, JointAxis, JointLoad, JointSettings, Method, Spring, TurnDrive,
};
use crate::state;
pub use crate::storage::{BodyId, ColliderId, JointId};
use crate::tolerance::{CAPPED_TURN, MAX_SUBSTEP_TURN};
pub use crate::tuning::Tuning;

/// A world's settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// In m/s².
    pub gravity: Vec3A,
    /// The length of a step, in seconds.
    pub timestep: f32,
    /// How many substeps a step has.
    pub substeps: u32,
    /// The most substeps that an island takes. It is at least `substeps`.
    pub max_substeps: u32,
    /// How constraints are enforced.
    pub method: Method,
    /// A body is still below this speed, in m/s…
    pub sleep_speed: f32,
    /// …and below this spin, in rad/s.
    pub sleep_spin: f32,
    /// For how many seconds all of an island must be still before it sleeps.
    pub time_to_sleep: f32,
    /// Switches and limits that most worlds leave at their defaults.
    pub tuning: Tuning,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: Vec3A::new(0.0, -9.81, 0.0),
            timestep: 1.0 / 60.0,
            substeps: 4,
            max_substeps: 64,
            method: Method::SoftStep,
            sleep_speed: 0.05,
            sleep_spin: 0.035,
            time_to_sleep: 0.5,
            tuning: Tuning::default(),
        }
    }
}

/// Rigid bodies and all that acts between them.
///
/// Its methods trust their arguments: ids must be live, and numbers finite and in range.
#[derive(Default)]
pub struct World {
    settings: Settings,
    pub(crate) bodies: Bodies,
    pub(crate) colliders: Colliders,
    pub(crate) compounds: Compounds,
    pub(crate) broad: BroadPhase,
    pub(crate) contacts: Contacts,
    pub(crate) joints: Joints,
    events: Events,
    exclusions: Exclusions,
    islands: Islands,
    overlaps: Overlaps,
    edits: Edits,
    /// The colliders that are heightfields.
    pub(crate) heightfields: Vec<ColliderId>,
    /// How many colliders have been made.
    next_serial: u32,
    /// How many islands wanted more substeps than they may have, in the last step.
    limited_islands: u32,
    /// The bodies that the last step simulated.
    moved: Vec<BodyId>,
    /// A step takes it out, so that no stage can reach another through the world. The mutex is never
    /// locked, and only lets threads share the rest of the world, for queries.
    pipeline: Mutex<Option<Box<Pipeline>>>,
    /// Working memory for each part of a list of rays.
    pub(crate) hit_lists: Vec<Vec<QueryHit>>,
    /// Those that it has been lent for a step.
    pub(crate) vehicles: Vec<Vehicle>,
}

state!(World {
    parts: [
        bodies,
        colliders,
        compounds,
        broad,
        contacts,
        joints,
        events,
        exclusions,
        islands,
        overlaps,
        edits,
        heightfields
    ],
    values: [settings, next_serial, limited_islands],
    scratch: [moved, pipeline, hit_lists, vehicles],
    after: requeue_restored
});

impl Settings {
    /// The length of a substep, in seconds.
    fn substep(&self) -> f32 {
        self.timestep / self.substeps as f32
    }

    /// The fastest that a dynamic body turns, in rad/s.
    #[inline]
    fn max_spin(&self, body: &Body) -> f32 {
        (if body.properties.caps_spin { CAPPED_TURN } else { MAX_SUBSTEP_TURN * self.max_substeps as f32 })
            / self.timestep
    }

    fn conditions(&self, reports_contacts: bool) -> Conditions {
        let Self { gravity, timestep, substeps, max_substeps, method, tuning, .. } = *self;
        Conditions {
            gravity,
            timestep,
            substeps,
            max_substeps,
            method,
            response: tuning.response(substeps as f32 / timestep),
            reports_contacts,
        }
    }

    fn scene<'a>(&'a self, bodies: &'a Bodies, colliders: &'a Colliders, compounds: &'a Compounds) -> Scene<'a> {
        let horizon = if self.tuning.is_continuous { self.timestep } else { 0.0 };
        Scene { bodies, colliders, compounds, horizon, tuning: &self.tuning }
    }
}

impl World {
    /// An empty world.
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// The current settings.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes the settings. A change of gravity, or an end to sleep, wakes every body.
    pub fn set_settings(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, settings);
        if old.gravity != settings.gravity || (old.tuning.sleeps && !settings.tuning.sleeps) {
            for id in self.bodies.records.slots() {
                if self.bodies.records[id].properties.enabled {
                    self.wake(id);
                    self.mark_edited(id);
                }
            }
        } else if old.timestep != settings.timestep {
            (0..self.bodies.awake().len()).for_each(|index| self.mark_edited(self.bodies.awake()[index]));
        }
    }

    /// How many islands there are, awake or asleep. This visits every body.
    pub fn count_islands(&mut self) -> usize {
        let (islands, graph) = self.graph();
        islands.count(&graph)
    }

    /// Lets two different bodies collide, or not.
    pub fn set_collisions_between(&mut self, a: BodyId, b: BodyId, collide: bool) {
        if self.exclusions.contains([a, b]) == collide {
            self.exclusions.set([a, b], !collide);
            self.wake_new_sleepers_near(a, Some(b));
            self.wake_new_sleepers_near(b, Some(a));
            self.refilter_pair([a, b]);
        }
    }

    /// The bodies that one was told not to collide with, in no set order.
    pub fn excluded_from(&self, id: BodyId) -> impl Iterator<Item = BodyId> {
        self.exclusions.of(id)
    }

    /// Whether two bodies were told not to collide.
    pub(crate) fn is_pair_excluded(&self, bodies: [BodyId; 2]) -> bool {
        self.exclusions.contains(bodies)
    }

    /// Sets a body's [carrier](Body::carrier).
    pub(crate) fn set_carrier(&mut self, body: BodyId, carrier: Option<BodyId>) {
        let old = self.bodies.records[body].carrier;
        if old != carrier {
            self.bodies.records[body].carrier = carrier;
            old.into_iter().chain(carrier).for_each(|other| self.refilter_pair([body, other]));
        }
    }

    pub(crate) fn scene(&self) -> Scene<'_> {
        self.settings.scene(&self.bodies, &self.colliders, &self.compounds)
    }

    fn graph(&mut self) -> (&mut Islands, ConstraintGraph<'_>) {
        (
            &mut self.islands,
            ConstraintGraph {
                bodies: &mut self.bodies,
                contacts: &mut self.contacts,
                joints: &mut self.joints,
                vehicles: &mut self.vehicles,
            },
        )
    }
}
