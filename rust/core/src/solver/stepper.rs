//! The stages that a method makes its substeps of.

use super::{Direct, JointConstraint, Manifold, Pass, Revision, Schedule, Solver, SolverBodies, Substep};
use crate::parallel::TaskPool;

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
        self.fade(true);
        let Solver { bodies, joints, contacts, direct, rebounds, .. } = self.solver;
        rebounds.reflect(contacts, bodies, substep, self.islands);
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
        // Joints expect their bodies to turn at their free spins, and a blow has left a light one's far too high.
        self.islands.inspect(|_| rebounds.swap_unstruck(bodies));
        joints.sweep(pass, bodies, substep, self.tasks);
        self.islands.inspect(|_| rebounds.swap_unstruck(bodies));
        if substep.is_direct {
            direct.start(pass);
        }
    }

    /// Has joints and dead contacts bear the blows of the impacts.
    #[inline(never)]
    pub fn solve_supports(&mut self) {
        // An island with sweeps to spare is solved alone, and keeps them for the substeps that have blows.
        let is_idle = self.solver.iteration.spare_sweeps > 0 && self.solver.rebounds.is_empty();
        if let Some(islands) = self.islands.filter(|_| !is_idle) {
            self.sweep(Pass::Hold, Pass::Hold);
            self.solver.rebounds.probe(&mut self.solver.bodies, islands);
            self.sweep(Pass::Hold, Pass::Hold);
            self.solver.rebounds.restore(&mut self.solver.bodies, islands);
            self.sweep(Pass::Hold, Pass::Hold);
            if self.solver.iteration.spare_sweeps > 0 {
                self.solver.rebounds.retract(&mut self.solver.bodies, islands);
                self.sweep(Pass::Hold, Pass::Hold);
            }
            // The soft pass would take the blows for a load, and give way under it.
            self.fade(false);
        }
        self.solver.rebounds.report(&mut self.solver.contacts, self.islands);
    }

    /// Takes any impact that repeated sweeps have solved out of the impulses. See [`Revision::is_counted`].
    #[inline(never)]
    fn fade(&mut self, is_counted: bool) {
        let Solver { bodies, joints, contacts, direct, iteration, .. } = self.solver;
        if let Some(revision) = iteration.fade(bodies) {
            revision.is_counted = is_counted;
            revise(revision, bodies, joints, contacts, self.substep.is_direct.then_some(direct));
        }
    }

    /// Makes one pass over the joints and the contacts, and repeats it until it converges if it has sweeps to spare.
    #[inline(never)]
    pub fn sweep(&mut self, for_joints: Pass, for_contacts: Pass) {
        let mut substep = *self.substep;
        let Solver { bodies, joints, contacts, direct, iteration, .. } = self.solver;
        // The pass that takes a push back out has to converge further than the push did, or it would leave speed behind.
        iteration.start_pass(bodies, if for_joints == Pass::Push { 6 } else { 2 });
        loop {
            joints.sweep(for_joints, bodies, &substep, self.tasks);
            if substep.is_direct {
                joints.solve_directly(for_joints, direct, bodies, &substep);
            }
            contacts.sweep_in_frames(for_contacts, bodies, &substep, self.tasks);
            let Some(revision) = iteration.advance(bodies, for_joints) else { return };
            revise(revision, bodies, joints, contacts, substep.is_direct.then_some(direct));
            substep.is_repeat = true;
        }
    }

    /// Makes one pass over the contacts alone.
    pub fn sweep_contacts(&mut self, pass: Pass) {
        self.solver.contacts.sweep_in_frames(pass, &mut self.solver.bodies, self.substep, self.tasks);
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

/// Revises all the impulses of a problem.
#[inline(never)]
fn revise(
    revision: &mut Revision,
    bodies: &mut SolverBodies,
    joints: &mut Schedule<JointConstraint>,
    contacts: &mut Schedule<Manifold>,
    direct: Option<&mut Direct>,
) {
    bodies.revise_frames(revision);
    joints.revise(revision);
    contacts.revise(revision);
    if let Some(direct) = direct {
        direct.revise(revision);
    }
}
