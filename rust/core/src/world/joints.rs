//! Adding, editing and removing joints, and their part in a step.

use super::{BodyId, DriveTarget, Event, JointId, JointLoad, JointSettings, Velocity, World};
use crate::batch::Batches;
use crate::math::Vec3A;
use crate::parallel::TaskPool;
use crate::solver::{Constraint, JointConstraint};

/// Beyond this many times its strength, a joint that bore nothing in a step is nearer the truth than one that bore it all.
const SMASHING_LOAD: f32 = 2.0;

impl World {
    /// Joins `moving` to another body, or to the world, and wakes both. Remove it before either body.
    pub fn add_joint(&mut self, base: Option<BodyId>, moving: BodyId, settings: JointSettings) -> JointId {
        let constraint = JointConstraint::new(base, moving, &settings);
        let id = self.joints.insert(constraint);
        base.into_iter().chain([moving]).for_each(|body| self.bodies.records[body].joint_count += 1);
        self.after_joint_edit(constraint.ends(), !settings.collide_connected);
        id
    }

    /// Changes a joint's settings, and wakes its bodies.
    pub fn set_joint(&mut self, id: JointId, settings: JointSettings) {
        let constraint = self.joints.constraint(id);
        let (ends, changes_collisions) =
            (constraint.ends(), constraint.settings.collide_connected != settings.collide_connected);
        self.joints.configure(id, &settings);
        self.after_joint_edit(ends, changes_collisions);
    }

    /// Moves the target of a joint's drive, and wakes its bodies. It is much quicker than [`set_joint`](Self::set_joint).
    pub fn set_drive_target(&mut self, id: JointId, target: DriveTarget) {
        self.joints.set_target(id, target);
        self.after_joint_edit(self.joints.constraint(id).ends(), false);
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) {
        let constraint = self.joints.constraint(id);
        let (ends, changes_collisions) = (constraint.ends(), !constraint.settings.collide_connected);
        constraint
            .base
            .into_iter()
            .chain([constraint.moving])
            .for_each(|body| self.bodies.records[body].joint_count -= 1);
        self.joints.remove(id);
        self.after_joint_edit(ends, changes_collisions);
    }

    /// A body's joints, or else all of the world's, in the order that they were added.
    pub fn joints_in_order(&self, body: Option<BodyId>) -> impl Iterator<Item = JointId> {
        let mut keys = Vec::new();
        let mut list = |joint: &JointConstraint| keys.push(u64::from(joint.serial) << 32 | u64::from(joint.id.0));
        match body {
            Some(body) => self.joints.adjacency.around(body).for_each(|(id, _)| list(self.joints.constraint(id))),
            None => self.joints.constraints.all().for_each(list),
        }
        keys.sort_unstable();
        // A joint to the world has its body at both ends.
        keys.dedup();
        keys.into_iter().map(|key| JointId(key as u32))
    }

    /// A joint's base and its moving body. A joint to the world has its body twice.
    pub fn joint_bodies(&self, id: JointId) -> [BodyId; 2] {
        self.joints.constraint(id).ends()
    }

    /// A joint's force and torque in the last step that solved it.
    pub fn joint_load(&self, id: JointId) -> JointLoad {
        self.joints.constraint(id).load
    }

    /// The force or torque of the first or second drive on one axis of a joint, as the last step ended.
    pub fn drive_load(&self, id: JointId, axis: usize, drive: usize) -> f32 {
        self.joints.constraint(id).row_impulses[2 * axis + drive] / self.settings.substep()
    }

    /// The torque of the first or second turn drive as the last step ended, along the world's axes.
    pub fn turn_drive_load(&self, id: JointId, drive: usize) -> Vec3A {
        self.joints.constraint(id).turn_impulses[drive] / self.settings.substep()
    }

    /// Whether any solid colliders of two bodies overlap or touch, whatever their filters say.
    pub fn bodies_overlap(&self, a: BodyId, b: BodyId) -> bool {
        let solid = |body: BodyId| self.colliders_of(body).filter(|&id| !self.colliders[id].properties.filter.sensor);
        solid(a).flat_map(|first| solid(b).map(move |second| self.scene().order([first, second]))).any(|pair| {
            let swept_pair = self.scene().collider_pair(pair, |_| Velocity::ZERO).swept_pair;
            swept_pair.b.is_convex() && swept_pair.gap_at(0.0) < swept_pair.tolerance().slop()
        })
    }

    fn after_joint_edit(&mut self, ends: [BodyId; 2], changes_collisions: bool) {
        ends.into_iter().for_each(|body| self.wake(body));
        if changes_collisions && ends[0] != ends[1] {
            self.refilter_pair(ends);
        }
    }

    /// Puts the joints of awake bodies in the solver, and wakes their other ends.
    pub(super) fn update_joints(&mut self) {
        self.joints.sort_stale();
        while let Some(id) = self.joints.next_to_solve(&self.bodies) {
            self.joints.activate(id, &self.bodies);
            for body in self.joints.constraint(id).ends() {
                if !self.is_awake(body) {
                    self.wake(body);
                }
            }
        }
    }

    /// Breaks the joints that the solve has loaded far past their strength, and solves their islands again without them.
    /// Otherwise a weak fence would stop a lorry before it broke.
    #[inline(never)]
    pub(super) fn break_smashed_joints(&mut self, solver: &mut Batches, tasks: TaskPool) {
        let mut freed = Vec::new();
        for place in (0..self.joints.monitored().len()).rev() {
            let joint = self.joints.monitored()[place];
            let constraint = self.joints.constraint(joint);
            if constraint.is_overloaded(SMASHING_LOAD) {
                freed.extend(constraint.ends().into_iter().filter(|&body| self.bodies.records[body].is_dynamic()));
                self.break_joint(joint);
            }
        }
        if !freed.is_empty() {
            solver.results.resize(self.bodies.awake().len());
            self.solve_again(&mut freed, solver, tasks);
        }
    }

    fn break_joint(&mut self, joint: JointId) {
        self.events.joints.push(Event::JointBreak { joint, load: self.joints.constraint(joint).load });
        self.remove_joint(joint);
    }

    /// After a step, gives the joints of a kinematic body the `forces` that they have put on it outside the solver, and breaks
    /// those that cannot bear them.
    pub(crate) fn load_joints(&mut self, body: BodyId, forces: &[(JointId, Vec3A)]) {
        for id in self.joints_in_order(Some(body)).collect::<Vec<_>>() {
            let force: Vec3A = forces.iter().filter(|&&(joint, _)| joint == id).map(|&(_, force)| force).sum();
            if self.joints.add_load(id, body, force).is_overloaded(1.0) {
                self.break_joint(id);
            }
        }
    }

    /// Breaks overloaded joints, and keeps the bodies of running motors awake.
    pub(super) fn inspect_joints(&mut self) {
        let h = self.settings.substep();
        // Iterate backwards, because removing a joint moves the last one into its place.
        for place in (0..self.joints.monitored().len()).rev() {
            let joint = self.joints.monitored()[place];
            let constraint = self.joints.constraint(joint);
            if constraint.is_overloaded(1.0) {
                self.break_joint(joint);
            } else if constraint.is_running(h) {
                constraint.ends().into_iter().for_each(|body| self.wake(body));
            }
        }
    }
}
