//! The stages that a method makes its substeps of.

use super::{Pass, Solver, Substep};
use crate::parallel::Crew;

/// A solver part of the way through a step.
pub struct Stepper<'a> {
    pub(super) solver: &'a mut Solver,
    pub(super) substep: &'a Substep,
    /// The island of each slot, if the plan has supports.
    pub(super) islands: Option<&'a [u32]>,
    pub(super) crew: Crew<'a>,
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
        let Solver { bodies, joints, contacts, direct, rebounds, .. } = self.solver;
        rebounds.reflect(contacts, bodies, substep, self.islands);
        self.crew.for_each(bodies.spans(), |mut span| {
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
        joints.sweep(pass, bodies, substep, self.crew);
        self.islands.inspect(|_| rebounds.swap_unstruck(bodies));
        if substep.is_direct {
            direct.start(pass);
        }
    }

    /// Has joints and dead contacts bear the blows of the impacts.
    #[inline(never)]
    pub fn bear_blows(&mut self) {
        if let Some(islands) = self.islands {
            self.sweep(Pass::Hold, Pass::Hold);
            self.solver.rebounds.probe(&mut self.solver.bodies, islands);
            self.sweep(Pass::Hold, Pass::Hold);
            self.solver.rebounds.restore(&mut self.solver.bodies, islands);
            self.sweep(Pass::Hold, Pass::Hold);
        }
        self.solver.rebounds.report(&mut self.solver.contacts, self.islands);
    }

    /// Makes one pass over the joints, and then one over the contacts.
    #[inline(never)]
    pub fn sweep(&mut self, for_joints: Pass, for_contacts: Pass) {
        let Solver { bodies, joints, direct, .. } = self.solver;
        joints.sweep(for_joints, bodies, self.substep, self.crew);
        if self.substep.is_direct {
            joints.solve_directly(for_joints, direct, bodies, self.substep);
        }
        self.sweep_contacts(for_contacts);
    }

    pub fn sweep_contacts(&mut self, pass: Pass) {
        let Solver { bodies, contacts, .. } = self.solver;
        bodies.switch_frames(false);
        contacts.sweep(pass, bodies, self.substep, self.crew);
        bodies.switch_frames(true);
    }

    /// Moves the bodies at their velocities, and lets them precess unless they are pivoted.
    #[inline(never)]
    pub fn move_bodies(&mut self) {
        // Spins lead by half a substep, until the end of the last.
        let (h, share) = (self.substep.h, if self.is_last() { 0.5 } else { 1.0 });
        self.crew.for_each(self.solver.bodies.spans(), |mut span| {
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
            self.crew.for_each(self.solver.bodies.spans(), |mut span| {
                let (gyroscopes, mut spins) = span.gyroscopes();
                gyroscopes.correct(&mut spins, h);
            });
        }
    }
}
