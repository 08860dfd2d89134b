//! The soft-step solver, four lanes wide.
//!
//! The scheme is Erin Catto's, from Box2D and Box3D: several substeps over one set of contacts, each with a soft
//! pass that corrects positions and a rigid pass that takes the added speed back out.

mod bodies;
mod coloring;
mod contact;
mod graph;
mod gyroscope;
mod joint;
mod lanes;
mod schedule;
mod softness;

pub use bodies::SolverBodies;
use contact::ContactKinds;
pub use contact::{Coefficients, MAX_POINTS, Manifold};
pub use graph::{Constraint, Graph, Slot};
use joint::JointKinds;
pub use joint::{Coordinates, Drive, Freedom, JointAxis, JointLoad, JointSettings, Link, Spring, TurnDrive};
use schedule::Schedule;

use crate::body::{Bodies, Displacement};
use crate::math::Vec3A;
use crate::storage::BodyId;

/// The length of a substep.
#[derive(Clone, Copy)]
pub struct Substep {
    /// In seconds.
    pub h: f32,
    /// Substeps per second.
    pub rate: f32,
}

/// One kind of sweep over the constraints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// Applies whatever part of the accumulated impulses the bodies' own warm start has not.
    WarmStart,
    /// Solves softly, correcting position errors.
    Push,
    /// Solves rigidly, for velocities alone.
    Relax,
    /// Applies restitution.
    Bounce,
}

/// What a step solves.
pub struct Problem<'a> {
    /// The bodies, of which the awake ones move.
    pub bodies: &'a Bodies,
    /// The joints.
    pub links: &'a mut Graph<Link>,
    /// The contacts.
    pub manifolds: &'a mut Graph<Manifold>,
    /// In m/s².
    pub gravity: Vec3A,
}

/// Working memory for solving. Nothing in it outlasts a step.
#[derive(Clone, Default)]
pub struct Solver {
    /// The awake bodies, which hold the result.
    pub bodies: SolverBodies,
    joints: Schedule<JointKinds>,
    contacts: Schedule<ContactKinds>,
}

impl Solver {
    /// Advances the awake bodies by `timestep` seconds. Joints go before contacts in each pass, so that they cannot
    /// pull a body through anything.
    pub fn solve(&mut self, problem: Problem, timestep: f32, substeps: u32) {
        let Self { bodies, joints, contacts } = self;
        let substep = Substep { h: timestep / substeps as f32, rate: substeps as f32 / timestep };
        bodies.load(problem.bodies, problem.gravity, substep.h);
        joints.prepare(problem.links, problem.bodies, bodies, substep);
        contacts.prepare(problem.manifolds, problem.bodies, bodies, substep);
        for index in 0..substeps {
            // Leapfrog: half a substep at either end keeps each spin in time with its rotation.
            bodies.precess(if index == 0 { 0.5 * substep.h } else { substep.h });
            bodies.integrate_velocities(substep);
            joints.sweep(Pass::WarmStart, bodies, substep);
            if index == 0 {
                contacts.sweep(Pass::WarmStart, bodies, substep);
            }
            joints.sweep(Pass::Push, bodies, substep);
            contacts.sweep(Pass::Push, bodies, substep);
            bodies.integrate_positions(substep);
            joints.sweep(Pass::Relax, bodies, substep);
            contacts.sweep(Pass::Relax, bodies, substep);
        }
        bodies.precess(0.5 * substep.h);
        contacts.sweep(Pass::Bounce, bodies, substep);
        joints.store(problem.links, timestep);
        contacts.store(problem.manifolds, timestep);
    }

    /// How far the last solve moved a body.
    #[inline]
    pub fn displacement(&self, bodies: &Bodies, id: BodyId) -> Displacement {
        self.bodies.displacements[bodies.solver_slot(id) as usize]
    }
}
