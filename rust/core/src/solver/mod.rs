//! The soft-step solver, four lanes wide.
//!
//! The scheme is Erin Catto's, from Box2D and Box3D: several substeps over one set of contacts, each with a soft
//! pass that corrects positions and a rigid pass that takes the added speed back out.

mod bodies;
mod coloring;
mod contact;
mod graph;
mod gyroscope;
mod lanes;
mod softness;

pub use bodies::SolverBodies;
use contact::ContactSolver;
pub use contact::{Coefficients, MAX_POINTS, Manifold};
pub use graph::{Constraint, Graph, Slot};

use crate::body::Bodies;
use crate::math::Vec3A;

/// The length of a substep.
#[derive(Clone, Copy)]
pub struct Substep {
    /// In seconds.
    pub h: f32,
    /// Substeps per second.
    pub rate: f32,
}

/// One kind of sweep over the constraints.
#[derive(Clone, Copy)]
enum Pass {
    /// Applies the impulses that the last step ended with.
    WarmStart,
    /// Solves softly, correcting position errors.
    Push,
    /// Solves rigidly, for velocities alone.
    Relax,
}

/// Working memory for solving. Nothing in it outlasts a step.
#[derive(Clone, Default)]
pub struct Solver {
    /// The awake bodies, which hold the result.
    pub bodies: SolverBodies,
    contacts: ContactSolver,
}

impl Solver {
    /// Advances the awake bodies by `timestep` seconds.
    pub fn solve(
        &mut self,
        world: &Bodies,
        manifolds: &mut Graph<Manifold>,
        gravity: Vec3A,
        timestep: f32,
        substeps: u32,
    ) {
        let Self { bodies, contacts } = self;
        let substep = Substep { h: timestep / substeps as f32, rate: substeps as f32 / timestep };
        bodies.load(world, gravity, substep.h);
        contacts.prepare(manifolds, world, bodies, substep);
        for index in 0..substeps {
            // Leapfrog: half a substep at either end keeps each spin in time with its rotation.
            bodies.precess(if index == 0 { 0.5 * substep.h } else { substep.h });
            bodies.integrate_velocities(substep);
            if index == 0 {
                contacts.sweep(Pass::WarmStart, bodies, substep);
            }
            contacts.sweep(Pass::Push, bodies, substep);
            bodies.integrate_positions(substep);
            contacts.sweep(Pass::Relax, bodies, substep);
        }
        bodies.precess(0.5 * substep.h);
        contacts.bounce(bodies);
        contacts.store(manifolds);
    }
}
