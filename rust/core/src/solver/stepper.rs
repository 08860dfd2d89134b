//! The stages that a method makes its substeps of.

use super::{DirectSolver, JointConstraint, Manifold, Pass, Revision, Schedule, Solver, SolverBodies, Substep};
use crate::parallel::TaskPool;

/// A rigid pass may take one part in this many of the spare iterations, which leaves some for later passes.
const RIGID_PARTS: u32 = 2;

/// A push may take only one part in this many. The pass that takes the push back out has to converge further than the
/// push did, or it would leave speed behind.
const PUSH_PARTS: u32 = 6;

/// A solver part of the way through a step.
pub struct Stepper<'a> {
    pub(super) solver: &'a mut Solver,
    pub(super) substep: &'a Substep,
    /// The island of each slot, if the plan has supports.
    pub(super) islands: Option<&'a [u32]>,
    pub(super) tasks: TaskPool<'a>,
    /// Which substep this is, and how many there are.
    pub(super) place: [u32; 2],
}

impl Stepper<'_> {
    pub fn is_first(&self) -> bool {
        self.place[0] == 0
    }

    pub fn is_last(&self) -> bool {
        self.place[0] + 1 == self.place[1]
    }

    /// Reflects impacts, applies forces, and makes the joints' starting `pass`.
    #[inline(never)]
    pub fn start(&mut self, pass: Pass) {
        let (substep, is_first) = (self.substep, self.is_first());
        self.drop_impact_impulses(true);
        let Solver { bodies, joints, contacts, direct, restitution, .. } = self.solver;
        restitution.reflect(contacts, bodies, substep, self.islands);
        self.tasks.for_each(bodies.spans(), |mut span| {
            // Leapfrog: half a substep at either end keeps each spin in time with its rotation.
            if is_first {
                let (gyroscopes, mut spins) = span.gyroscopes();
                gyroscopes.begin(&mut spins, 0.5 * substep.h);
            }
            span.integrate_velocities(substep, pass == Pass::WarmStart);
            let (gyroscopes, mut spins) = span.gyroscopes();
            gyroscopes.predict(&mut spins, substep.h);
        });
        // Joints expect their bodies to turn at their free spins, and an impact leaves a light body's far too high.
        self.islands.inspect(|_| restitution.swap_pre_impact_velocities(bodies));
        joints.iterate(pass, bodies, substep, self.tasks);
        self.islands.inspect(|_| restitution.swap_pre_impact_velocities(bodies));
        if substep.is_direct {
            direct.start(pass, restitution.struck_slots());
        }
    }

    /// Has the supports, which are the joints and the inelastic contacts, bear the impulses of the impacts.
    #[inline(never)]
    pub fn solve_supports(&mut self) {
        // An island with spare iterations is solved alone, and saves them for the substeps that have impacts.
        let is_idle = self.solver.convergence.spare_iterations > 0 && self.solver.restitution.is_empty();
        if let Some(islands) = self.islands.filter(|_| !is_idle) {
            self.solve_pass(Pass::Support, Pass::Support);
            self.solver.restitution.probe_supports(&mut self.solver.bodies, islands);
            self.solve_pass(Pass::Support, Pass::Support);
            self.solver.restitution.compensate_supports(&mut self.solver.bodies, islands);
            self.solve_pass(Pass::Support, Pass::Support);
            if self.solver.convergence.spare_iterations > 0 {
                self.solver.restitution.retract_excess(&mut self.solver.bodies, islands);
                self.solve_pass(Pass::Support, Pass::Support);
            }
            // The soft pass would mistake the impact impulses for a steady load, and yield to them.
            self.drop_impact_impulses(false);
        }
        self.solver.restitution.record_impulses(&mut self.solver.contacts, self.islands);
    }

    /// Takes any impact that extra iterations have solved out of the impulses. See [`Revision::is_counted`].
    #[inline(never)]
    fn drop_impact_impulses(&mut self, is_counted: bool) {
        let Solver { bodies, joints, contacts, direct, convergence, .. } = self.solver;
        if let Some(revision) = convergence.drop_impact_impulses(bodies) {
            revision.is_counted = is_counted;
            revise(revision, bodies, joints, contacts, self.substep.is_direct.then_some(direct));
        }
    }

    /// Makes one pass over the joints and the contacts, and repeats it until it converges if there are iterations to
    /// spare.
    #[inline(never)]
    pub fn solve_pass(&mut self, for_joints: Pass, for_contacts: Pass) {
        let (mut substep, tasks) = (*self.substep, self.tasks);
        let Solver { bodies, joints, contacts, direct, convergence, .. } = self.solver;
        convergence.start_pass(bodies, if for_joints == Pass::Push { PUSH_PARTS } else { RIGID_PARTS });
        loop {
            joints.iterate(for_joints, bodies, &substep, tasks);
            // The iteration measures the gaps, and gives friction the impulse that it is linearised about.
            if substep.has_direct_contacts {
                contacts.iterate_in_frames(for_contacts, bodies, &substep, tasks);
            }
            if substep.is_direct {
                solve_directly([for_joints, for_contacts], direct, bodies, joints, contacts, &substep);
            }
            if !substep.has_direct_contacts {
                contacts.iterate_in_frames(for_contacts, bodies, &substep, tasks);
            }
            let Some(revision) = convergence.advance(bodies, for_joints) else { return };
            revise(revision, bodies, joints, contacts, substep.is_direct.then_some(direct));
            substep.is_repeat = true;
        }
    }

    /// Makes one pass over the contacts alone.
    pub fn iterate_contacts(&mut self, pass: Pass) {
        self.solver.contacts.iterate_in_frames(pass, &mut self.solver.bodies, self.substep, self.tasks);
    }

    /// Moves the bodies at their velocities, and lets them precess unless they are pivoted.
    #[inline(never)]
    pub fn move_bodies(&mut self) {
        // Spins lead by half a substep, until the end of the last.
        let (h, share) = (self.substep.h, if self.is_last() { 0.5 } else { 1.0 });
        self.tasks.for_each(self.solver.bodies.spans(), |mut span| {
            span.integrate_positions(h);
            let (gyroscopes, mut spins) = span.gyroscopes();
            gyroscopes.precess(&mut spins, share * h, 0.5 / share);
        });
    }

    /// Corrects the precession of the pivoted bodies.
    #[inline(never)]
    pub fn finish(&mut self) {
        if self.solver.bodies.has_pivoted() {
            let h = self.substep.h;
            self.tasks.for_each(self.solver.bodies.spans(), |mut span| {
                let (gyroscopes, mut spins) = span.gyroscopes();
                gyroscopes.correct(&mut spins, h);
            });
        }
    }
}

/// Solves the joints at once, with any contacts that are direct.
#[inline(never)]
fn solve_directly(
    [for_joints, for_contacts]: [Pass; 2],
    direct: &mut DirectSolver,
    bodies: &mut SolverBodies,
    joints: &mut Schedule<JointConstraint>,
    contacts: &mut Schedule<Manifold>,
    substep: &Substep,
) {
    direct.start_joints();
    joints.export(for_joints, &bodies.velocities, direct, substep);
    if substep.has_direct_contacts {
        direct.start_contacts(bodies);
        bodies.switch_frames(false);
        contacts.export(for_contacts, &bodies.velocities, direct, substep);
        bodies.switch_frames(true);
    }
    let changes = &mut direct.solve(bodies, substep.h);
    joints.import(for_joints, changes);
    if substep.has_direct_contacts {
        contacts.import(for_contacts, changes);
    }
}

/// Revises all the impulses of a problem.
#[inline(never)]
fn revise(
    revision: &mut Revision,
    bodies: &mut SolverBodies,
    joints: &mut Schedule<JointConstraint>,
    contacts: &mut Schedule<Manifold>,
    direct: Option<&mut DirectSolver>,
) {
    bodies.revise_frames(revision);
    joints.revise(revision);
    contacts.revise(revision);
    if let Some(direct) = direct {
        direct.revise(revision);
    }
}
