//! The constraint solver, four lanes wide.
//!
//! A step is several substeps over one set of contacts. Each has a pass that corrects positions and a rigid pass that
//! takes the added speed back out. [`Method`] tells how the first of those is done.

mod bodies;
mod coloring;
mod contact;
mod graph;
mod gyroscope;
mod joint;
mod lanes;
mod method;
mod schedule;
mod softness;
mod strain;

pub use bodies::SolverBodies;
pub use contact::{Coefficients, MAX_POINTS, Manifold};
pub use graph::{Constraint, Graph, Slot};
pub use joint::{Coordinates, Drive, Freedom, JointAxis, JointLoad, JointSettings, Link, Spring, TurnDrive};
pub use method::Method;
use method::Substep;
use schedule::Schedule;
pub use strain::{Strain, Strains};

use crate::body::{Bodies, Displacement};
use crate::math::Vec3A;
use crate::parallel::Crew;
use crate::storage::{BodyId, Id};
use crate::tolerance::XPBD_ITERATIONS;
use crate::tuning::Response;

/// One kind of sweep over the constraints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// Starts from the last impulses, applying what the bodies' own warm start has not, or else from zero.
    Start,
    /// Solves for positions.
    Push,
    /// Solves rigidly, for velocities alone.
    Relax,
    /// Applies restitution, and readies the constraints for the next step.
    Finish,
}

/// The bodies that are solved together.
#[derive(Clone, Copy)]
pub struct Roster<'a> {
    /// All the world's bodies.
    pub bodies: &'a Bodies,
    /// Those that move, in the order of their solver slots, which start at 1.
    pub members: &'a [BodyId],
    /// Each body's solver slot.
    pub slots: &'a [u32],
}

impl Roster<'_> {
    #[inline(always)]
    fn slot(self, id: BodyId) -> u32 {
        self.slots[id.index()]
    }
}

/// What is solved.
pub struct Problem<'a> {
    /// The bodies.
    pub roster: Roster<'a>,
    /// The joints.
    pub links: &'a Graph<Link>,
    /// The contacts.
    pub manifolds: &'a Graph<Manifold>,
}

/// How it is solved.
#[derive(Clone, Copy)]
pub struct Conditions {
    /// In m/s².
    pub gravity: Vec3A,
    /// In seconds.
    pub timestep: f32,
    /// How many parts the step is made in.
    pub substeps: u32,
    /// How constraints are enforced.
    pub method: Method,
    /// How contacts and speeds are limited.
    pub response: Response,
}

/// Working memory for solving. Nothing in it outlasts a step.
#[derive(Default)]
pub struct Solver {
    /// The bodies, which hold the result.
    pub bodies: SolverBodies,
    joints: Schedule<Link>,
    contacts: Schedule<Manifold>,
}

impl Solver {
    /// Advances the bodies through a step. Joints go before contacts in each pass, so that they cannot pull a body
    /// through anything.
    pub fn solve(&mut self, problem: &Problem, conditions: Conditions, crew: Crew) {
        let Self { bodies, joints, contacts } = self;
        let substep = &Substep::new(conditions);
        bodies.load(problem.roster, conditions, substep.h, crew);
        joints.prepare(problem.links, problem.roster, bodies, substep, crew);
        contacts.prepare(problem.manifolds, problem.roster, bodies, substep, crew);
        for index in 0..conditions.substeps {
            crew.for_each(bodies.spans(), |mut span| {
                // Leapfrog: half a substep at either end keeps each spin in time with its rotation.
                if index == 0 {
                    span.begin_precession(0.5 * substep.h);
                }
                span.integrate_velocities(*substep);
            });
            joints.sweep(Pass::Start, bodies, substep, crew);
            if index == 0 || !substep.is_warm() {
                contacts.sweep(Pass::Start, bodies, substep, crew);
            }
            for _ in 0..if substep.is_warm() { 1 } else { XPBD_ITERATIONS } {
                joints.sweep(Pass::Push, bodies, substep, crew);
                contacts.sweep(Pass::Push, bodies, substep, crew);
            }
            crew.for_each(bodies.spans(), |mut span| {
                span.integrate_positions(substep.h);
                span.precess(if index + 1 == conditions.substeps { 0.5 * substep.h } else { substep.h });
            });
            joints.sweep(Pass::Relax, bodies, substep, crew);
            contacts.sweep(Pass::Relax, bodies, substep, crew);
        }
        // Few blocks have anything to do here, unless the method is cold.
        contacts.sweep(Pass::Finish, bodies, substep, if substep.is_warm() { Crew::SOLO } else { crew });
        crew.for_each(bodies.spans(), |mut span| span.finish());
    }

    /// Finds which bodies' constraints were too soft for their load in the last solve.
    pub fn inspect(&mut self, conditions: Conditions) {
        let substep = &Substep::new(conditions);
        self.joints.inspect(&mut self.bodies.strains, substep);
        self.contacts.inspect(&mut self.bodies.strains, substep);
    }

    /// Writes the last solve's impulses and gaps back to the constraints that it was given.
    pub fn store(&mut self, links: &mut Graph<Link>, manifolds: &mut Graph<Manifold>, timestep: f32, crew: Crew) {
        self.joints.store(links, timestep, crew);
        self.contacts.store(manifolds, timestep, crew);
    }

    /// How far the last solve moved a body.
    #[inline]
    pub fn displacement(&self, bodies: &Bodies, id: BodyId) -> Displacement {
        self.bodies.displacements[bodies.solver_slot(id) as usize]
    }
}
