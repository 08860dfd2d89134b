//! The joints of a world, and which of them the solver sees.

mod cache;

use crate::body::Bodies;
use crate::math::{Vec3A, clamp, min};
use crate::solver::{Constraint, ConstraintSlot, DriveTarget, Graph, JointConstraint, JointSettings};
use crate::state;
use crate::storage::{Adjacency, Arena, BodyId, JointId};
use crate::tolerance::ALLOWED_GAP;

#[derive(Clone, Copy, Default)]
struct Record {
    slot: ConstraintSlot,
    /// Whether it waits in the list of stale joints.
    is_stale: bool,
    /// A copy of the setting, which the broad phase asks for often.
    collide_connected: bool,
    /// The joint's index in the list of monitored joints.
    monitored_index: Option<u32>,
}

/// A lever arm counts for no more than this many inner radii, or the joints of wide, thin planks would visibly
/// separate.
const MAX_LEVER_ARM: f32 = 10.0;

/// The joints of a world.
#[derive(Clone, Default)]
pub struct Joints {
    /// Each body's joints. A joint to the world joins its body to itself.
    pub adjacency: Adjacency<JointId>,
    /// The joints themselves.
    pub constraints: Graph<JointConstraint>,
    records: Arena<JointId, Record>,
    /// Joints that are out of the solver, and may belong in it. Each entry is `serial << 32 | id`.
    stale: Vec<u64>,
    /// The joints in the solver that are checked after each step, because they can break or have a motor.
    monitored: Vec<JointId>,
    next_serial: u32,
}

state!(Joints { parts: [adjacency, constraints, records, stale, monitored], values: [next_serial] });

impl Joints {
    /// Adds a joint, which the next step puts in the solver if it has an awake body.
    pub fn insert(&mut self, mut constraint: JointConstraint) -> JointId {
        let id = self
            .records
            .insert(Record { collide_connected: constraint.settings.collide_connected, ..Record::default() });
        (constraint.id, constraint.serial) = (id, self.next_serial);
        self.next_serial = self.next_serial.wrapping_add(1);
        self.adjacency.link(id, constraint.ends());
        self.records[id].slot = self.constraints.insert(constraint, false);
        self.mark_stale(id);
        id
    }

    /// Takes a joint out.
    pub fn remove(&mut self, id: JointId) {
        self.take(id);
        self.records[id].is_stale = false;
        self.adjacency.unlink(id);
        self.records.remove(id);
    }

    /// How many joints there are.
    pub fn count(&self) -> usize {
        self.records.count()
    }

    /// The slots of the active joints whose second body is `body`. Over an island's bodies, this gives each joint once.
    pub fn slots_owned_by(&self, body: BodyId) -> impl Iterator<Item = ConstraintSlot> {
        let mut previous = None;
        // A joint to the world comes up twice in succession.
        let ids = self.adjacency.around(body).filter(move |&(id, _)| previous.replace(id) != Some(id));
        ids.map(|(id, _)| self.records[id].slot)
            .filter(move |&slot| !slot.is_dormant() && self.constraints[slot].bodies()[1] == body)
    }

    /// One joint.
    #[inline]
    pub fn constraint(&self, id: JointId) -> &JointConstraint {
        &self.constraints[self.records[id].slot]
    }

    /// Whether a joint keeps two bodies from colliding.
    pub fn forbids_collision(&self, bodies: [BodyId; 2]) -> bool {
        self.adjacency.between(bodies).any(|id| !self.records[id].collide_connected)
    }

    /// Changes a joint's settings. It stays in the solver unless that must treat it anew.
    pub fn configure(&mut self, id: JointId, settings: &JointSettings) {
        let record = &mut self.records[id];
        record.collide_connected = settings.collide_connected;
        let constraint = &mut self.constraints[record.slot];
        let stays = !record.slot.is_dormant()
            && constraint.settings.frames == settings.frames
            && constraint.keeps_kind(settings);
        if stays { constraint } else { self.suspend(id) }.configure(settings);
        if stays {
            self.monitor(id, self.constraint(id).needs_monitoring());
        }
    }

    /// Moves the target of a drive, and touches no more of the joint than that needs.
    pub fn set_target(&mut self, id: JointId, target: DriveTarget) {
        let slot = self.records[id].slot;
        self.constraints[slot].settings.set_target(target);
        if slot.is_dormant() {
            self.mark_stale(id);
        } else if matches!(target, DriveTarget::Axis { velocity, .. } if (velocity != 0.0) != self.is_monitored(id)) {
            self.monitor(id, self.constraint(id).needs_monitoring());
        }
    }

    /// Adds a `force` on one of its bodies to a joint's load. If the solver has not had the joint, that is all of its load.
    pub fn add_load(&mut self, id: JointId, body: BodyId, force: Vec3A) -> &JointConstraint {
        let slot = self.records[id].slot;
        let constraint = &mut self.constraints[slot];
        let solved = if slot.is_dormant() && !constraint.is_dynamic.contains(&true) {
            Vec3A::ZERO
        } else {
            constraint.load.force
        };
        constraint.load.force = solved + if constraint.moving == body { force } else { -force };
        constraint
    }

    /// Takes a joint out of the solver until the next step, so that it can be changed.
    pub fn suspend(&mut self, id: JointId) -> &mut JointConstraint {
        if !self.records[id].slot.is_dormant() {
            let constraint = self.take(id);
            self.records[id].slot = self.constraints.insert(constraint, false);
        }
        self.mark_stale(id);
        &mut self.constraints[self.records[id].slot]
    }

    /// Has the next step check whether a joint belongs in the solver.
    pub fn mark_stale(&mut self, id: JointId) {
        let record = &mut self.records[id];
        if record.slot.is_dormant() && !std::mem::replace(&mut record.is_stale, true) {
            self.stale.push(u64::from(self.constraints[record.slot].serial) << 32 | u64::from(id.0));
        }
    }

    /// Sorts the stale joints by the order in which they were made. Graph colouring depends on the order of insertion,
    /// and this order is independent of other islands.
    pub fn sort_stale(&mut self) {
        self.stale.sort_unstable();
    }

    /// Takes the next stale joint that has an awake body and a dynamic one.
    pub fn next_to_solve(&mut self, bodies: &Bodies) -> Option<JointId> {
        while let Some(id) = self.stale.pop().map(|entry| JointId(entry as u32)) {
            if self.records[id].is_stale {
                let ends = self.constraint(id).ends();
                self.records[id].is_stale = false;
                let is_live = ends.iter().all(|&end| bodies.records[end].properties.enabled)
                    && ends.iter().any(|&end| bodies.records[end].is_dynamic());
                if !is_live {
                    self.constraints[self.records[id].slot].forget_impulses();
                } else if ends.iter().any(|&end| bodies.is_awake(end)) {
                    return Some(id);
                }
            }
        }
        None
    }

    /// Puts a joint in the solver. Its dynamic bodies must be awake by the time that the solver runs.
    pub fn activate(&mut self, id: JointId, bodies: &Bodies) {
        let mut constraint = self.take(id);
        let is_dynamic = |body: BodyId| bodies.records[body].is_dynamic();
        constraint.is_dynamic = [constraint.base.is_some_and(is_dynamic), is_dynamic(constraint.moving)];
        let size = |side: usize| {
            let body = &bodies.records[constraint.ends()[side]];
            let arm = constraint.settings.frames[side].position.as_vec3a().distance(body.inertia.center);
            if constraint.is_dynamic[side] {
                clamp(arm, min(body.inner_radius, body.size()), MAX_LEVER_ARM * body.inner_radius)
            } else {
                f32::INFINITY
            }
        };
        constraint.allowed_sag = ALLOWED_GAP * min(size(0), size(1));
        self.monitor(id, constraint.needs_monitoring());
        self.records[id].slot = self.constraints.insert(constraint, true);
    }

    /// The joints in the solver that can break, or have a motor.
    pub fn monitored(&self) -> &[JointId] {
        &self.monitored
    }

    fn is_monitored(&self, id: JointId) -> bool {
        self.records[id].monitored_index.is_some()
    }

    fn monitor(&mut self, id: JointId, is_monitored: bool) {
        let index = &mut self.records[id].monitored_index;
        match (*index, is_monitored) {
            (None, true) => {
                *index = Some(self.monitored.len() as u32);
                self.monitored.push(id);
            }
            (Some(place), false) => {
                *index = None;
                self.monitored.swap_remove(place as usize);
                if let Some(&moved) = self.monitored.get(place as usize) {
                    self.records[moved].monitored_index = Some(place);
                }
            }
            _ => {}
        }
    }

    fn take(&mut self, id: JointId) -> JointConstraint {
        self.monitor(id, false);
        let slot = self.records[id].slot;
        let (constraint, moved_from) = self.constraints.remove(slot);
        if moved_from.is_some() {
            self.records[self.constraints[slot].id].slot = slot;
        }
        constraint
    }
}
