//! The constraint solver: sequential impulses (projected Gauss–Seidel) with substeps, four SIMD lanes wide.
//!
//! A step is several substeps over one set of contacts. Each substep has a pass that corrects positions and a rigid
//! pass that takes the added speed back out. [`Method`] tells how positions are corrected.

mod bodies;
mod coloring;
mod contact;
mod convergence;
mod direct;
mod graph;
mod gyroscope;
mod joint;
mod lanes;
mod method;
mod problem;
mod restitution;
mod revision;
mod schedule;
mod softness;
mod stepper;
mod substep;
mod vehicle;

use bodies::SolverBodies;
pub use contact::{Coefficients, MAX_POINTS, Manifold};
use convergence::Convergence;
use direct::DirectSolver;
pub use graph::{Constraint, ConstraintSlot, Graph};
pub use joint::{
    Coordinates, Drive, DriveTarget, Freedom, JointAxis, JointConstraint, JointLoad, JointSettings, Spring, TurnDrive,
};
pub use method::Method;
pub use problem::{Entry, Plan, Problem, Results, Stores};
use restitution::Restitution;
use revision::Revision;
use schedule::Schedule;
use stepper::Stepper;
use substep::{Strain, Substep};
pub use vehicle::{Build, Controls, Frame, Lean, Mount, Patch, STEEPEST, SlipTyre, Vehicle, Wheel, WheelState};

use crate::math::{Vec3A, Vec4};
use crate::parallel::TaskPool;
use crate::storage::ContactId;
use crate::tuning::Response;

/// After each substep, an island gains its plan's spare iterations divided by this, rounded down.
const REFILL_SUBSTEPS: u32 = 32;

/// One kind of iteration over the constraints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// Starts from the last impulses, applying what the bodies' own warm start has not.
    WarmStart,
    /// Starts from zero impulses.
    ColdStart,
    /// Has joints and inelastic contacts bear the impulses of elastic impacts rigidly, before anything moves.
    Support,
    /// Solves for positions.
    Push,
    /// XPBD's `Push` for contacts, which also takes out the slip that friction can hold.
    Project,
    /// Solves rigidly, for velocities alone.
    Relax,
    /// XPBD's `Relax` for contacts, which follows `Project`.
    RelaxProjected,
    /// Moves XPBD's friction anchors on to where the next step starts.
    CarryAnchors,
}

impl Pass {
    /// Whether it follows the move, and solves for velocities alone.
    fn relaxes(self) -> bool {
        matches!(self, Self::Relax | Self::RelaxProjected)
    }

    /// Whether contacts solve their friction in it.
    fn has_friction(self) -> bool {
        self.relaxes() || self == Self::Project
    }
}

/// What a world asks of the solver.
#[derive(Clone, Copy)]
pub struct Conditions {
    /// In m/s².
    pub gravity: Vec3A,
    /// In seconds.
    pub timestep: f32,
    /// The usual number of substeps.
    pub substeps: u32,
    /// The most substeps that an island may take.
    pub max_substeps: u32,
    /// How constraints are enforced.
    pub method: Method,
    /// How contacts and speeds are limited.
    pub response: Response,
    /// Whether the contacts that may have begun or ceased to push are to be listed.
    pub reports_contacts: bool,
}

/// Working memory for solving. Nothing in it outlasts a step.
#[derive(Default)]
pub struct Solver {
    bodies: SolverBodies,
    joints: Schedule<JointConstraint>,
    contacts: Schedule<Manifold>,
    direct: DirectSolver,
    restitution: Restitution,
    convergence: Convergence,
    kicks: vehicle::Kicks,
    /// By slot, whether any constraint bears on a body.
    is_constrained: Vec<bool>,
    /// The contacts that may have begun or ceased to push, if they are to be listed. The caller empties it.
    pub unsteady: Vec<ContactId>,
}

impl Solver {
    /// Advances the bodies through a step.
    ///
    /// # Safety
    ///
    /// No other thread may be using the problem's constraints or vehicles, or the results of its own bodies.
    #[expect(unsafe_code, reason = "problems are solved side by side, in one set of stores")]
    pub unsafe fn solve(
        &mut self,
        problem: &Problem,
        stores: &Stores,
        conditions: Conditions,
        plan: Plan,
        tasks: TaskPool,
    ) {
        let substep = &Substep::new(conditions, plan);
        let joints = (&problem.constraints[0][..], &stores.joints);
        let manifolds = (&problem.constraints[1][..], &stores.manifolds);
        self.bodies.load(stores.bodies, &problem.members, conditions, substep.h, tasks);
        // SAFETY: the caller's promise.
        unsafe {
            self.shift_velocity_lag(problem, stores, substep, 1.0);
            self.joints.prepare(joints, stores.bodies, &mut self.bodies, substep, tasks);
            self.contacts.prepare(manifolds, stores.bodies, &mut self.bodies, substep, tasks);
            if plan.is_direct {
                let rank = |index: u64| match joints.0.get(index as usize) {
                    Some(entry) => stores.joints.entry(entry.slot).serial.into(),
                    None => {
                        let manifold = stores.manifolds.entry(manifolds.0[index as usize - joints.0.len()].slot);
                        1 << 32 | u64::from((stores.contact_serial)(manifold.contact))
                    }
                };
                let constraints = [joints.0, if plan.has_direct_contacts { manifolds.0 } else { &[] }];
                self.direct.prepare(constraints, &rank, &self.bodies);
            }
            self.convergence.spare_iterations = plan.spare_iterations;
            self.convergence.may_fade = !plan.is_direct || problem.constraints[0].len() == 1;
            let vehicles = || problem.vehicles.iter().map(|&index| stores.vehicles.entry(index as usize));
            vehicles().for_each(Vehicle::rewind);
            for index in 0..plan.substeps {
                vehicles().for_each(|it| it.start_substep(&mut self.bodies, (index, substep.h), &mut self.kicks));
                let (islands, place) = (plan.has_supports.then_some(&problem.islands[..]), [index, plan.substeps]);
                let stepper = &mut Stepper { solver: self, substep, islands, tasks, place };
                substep.scheme.substep(stepper);
                stepper.finish();
                self.kicks.drain(..).rev().for_each(|(slot, kick)| self.bodies.forcings[slot].kick = kick);
                vehicles().for_each(|it| it.finish_substep(&self.bodies, substep.h));
                // Otherwise many substeps that each repeat a little would leave no iterations for a late impact.
                self.convergence.spare_iterations += plan.spare_iterations / REFILL_SUBSTEPS;
            }
            tasks.for_each(self.bodies.spans(), |mut span| {
                let (gyroscopes, mut spins) = span.gyroscopes();
                gyroscopes.finish(&mut spins);
            });
            let kept = self.convergence.take_lasting_share(&self.bodies);
            self.joints.store(joints, &self.bodies.displacements, substep, kept, tasks);
            self.contacts.store(manifolds, &self.bodies.displacements, substep, kept, tasks);
            self.contacts
                .for_each_unsteady(|index| self.unsteady.push(stores.manifolds.entry(manifolds.0[index].slot).contact));
            self.shift_velocity_lag(problem, stores, substep, -1.0);
            stores.publish(problem, &self.bodies);
        }
    }

    /// A velocity lags its position by half a substep, and between steps that is half of the world's usual substep.
    /// This shifts the bodies in free flight to the lag of the plan's shorter substeps, or with a negative `sign`,
    /// back. Extra substeps then leave a trajectory as it was, and take no energy from a bounce.
    #[expect(unsafe_code, reason = "it has the terms of `solve`")]
    #[inline(never)]
    unsafe fn shift_velocity_lag(&mut self, problem: &Problem, stores: &Stores, substep: &Substep, sign: f32) {
        if substep.share == 1.0 {
            return;
        }
        self.is_constrained.clear();
        self.is_constrained.resize(problem.members.len() + 1, false);
        let [joints, manifolds] = &problem.constraints;
        // SAFETY: the caller's promise.
        let loaded =
            manifolds.iter().filter(|entry| unsafe { stores.manifolds.entry(entry.slot) }.impulses != Vec4::ZERO);
        joints
            .iter()
            .chain(loaded)
            .for_each(|entry| entry.bodies.iter().for_each(|&slot| self.is_constrained[slot as usize] = true));
        for &index in &problem.vehicles {
            // SAFETY: the caller's promise.
            let vehicle = unsafe { stores.vehicles.entry(index as usize) };
            for patch in vehicle.wheels.iter().filter_map(|wheel| wheel.patch.as_ref()) {
                (self.is_constrained[vehicle.slot], self.is_constrained[patch.slot]) = (true, true);
            }
        }
        for slot in (1..self.is_constrained.len()).filter(|&slot| !self.is_constrained[slot]) {
            self.bodies.kick(slot, sign * 0.5 * (1.0 / substep.share - 1.0));
        }
    }
}
