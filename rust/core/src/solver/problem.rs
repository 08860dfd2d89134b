//! What the solver is given, and where its results go.

use super::graph::SharedGraph;
use super::{ConstraintSlot, JointConstraint, Manifold, SolverBodies, Vehicle};
use crate::body::{Bodies, Displacement, Travel, Velocity};
use crate::math::{Quat, Vec3A};
use crate::parallel::Shared;
use crate::storage::{BodyId, ContactId};

/// How a problem is solved.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Plan {
    /// The number of substeps.
    pub substeps: u32,
    /// Whether its joints are solved all at once, after each iteration over them.
    pub is_direct: bool,
    /// Whether the contacts between its mechanisms and their loads are solved with those joints.
    pub has_direct_contacts: bool,
    /// Whether each of its islands has one joint and no other constraint, so that an iteration solves it exactly.
    pub is_lone: bool,
    /// Whether its loads may oscillate on its joints.
    pub is_sprung: bool,
    /// Whether it expects an impact that other constraints may have to bear, which takes more iterations.
    pub has_supports: bool,
    /// How many times a pass may be repeated until it converges, to begin with.
    pub spare_iterations: u32,
}

impl Plan {
    /// Whether it is for one island alone. The others would bear on its convergence, or on its contacts' compliance.
    pub fn is_solitary(self) -> bool {
        self.spare_iterations > 0 || self.has_direct_contacts
    }
}

/// One constraint of a problem.
#[derive(Clone, Copy)]
pub struct Entry {
    /// Where it is stored.
    pub slot: ConstraintSlot,
    /// The slots of its two sides among the problem's bodies.
    pub bodies: [u32; 2],
}

/// Bodies and constraints that are solved together.
#[derive(Default)]
pub struct Problem {
    /// The bodies that move, in the order of their slots, which start at 1.
    pub members: Vec<BodyId>,
    /// How many of the members are its own. The rest are kinematic, and get their results from another problem.
    pub own_count: usize,
    /// The number of the island of each slot, among the problem's, if its plan has supports.
    pub islands: Vec<u32>,
    /// The joints and the manifolds, each in solving order.
    pub constraints: [Vec<Entry>; 2],
    /// The indices of the vehicles whose chassis are among its members.
    pub vehicles: Vec<u32>,
}

impl Problem {
    /// Empties it.
    pub fn clear(&mut self) {
        self.members.clear();
        self.islands.clear();
        self.islands.push(0);
        self.constraints.iter_mut().for_each(Vec::clear);
    }

    /// Adds a body, and returns its slot.
    #[inline]
    pub fn add_body(&mut self, body: BodyId) -> u32 {
        self.members.push(body);
        self.members.len() as u32
    }
}

/// What a step made of each awake body, by its solver slot in the world.
#[derive(Default)]
pub struct Results {
    /// Its velocity at the end.
    pub velocities: Vec<Velocity>,
    /// The integral of its velocity.
    pub displacements: Vec<Displacement>,
    /// Its rotation.
    pub turns: Vec<Quat>,
    /// If it precesses on a pivot, its angular acceleration at the end.
    pub angular_accelerations: Vec<Vec3A>,
}

impl Results {
    /// Makes room for `count` bodies. Those that it gains, as when they are woken after the solve, have not moved.
    pub fn resize(&mut self, count: usize) {
        self.velocities.resize(count + 1, Velocity::ZERO);
        self.displacements.resize(count + 1, Displacement::ZERO);
        self.turns.resize(count + 1, Quat::IDENTITY);
        self.angular_accelerations.resize(count + 1, Vec3A::ZERO);
    }

    /// How far a body has moved.
    #[inline]
    pub fn displacement(&self, bodies: &Bodies, id: BodyId) -> Displacement {
        self.displacements[bodies.solver_slot(id) as usize]
    }

    /// A summary of that.
    #[inline]
    pub fn travel(&self, bodies: &Bodies, id: BodyId) -> Travel {
        Travel::new(self.displacement(bodies, id), bodies.records[id].swing_radius)
    }

    /// Lends them to a task pool.
    pub fn share(&mut self) -> SharedResults<'_> {
        SharedResults {
            velocities: Shared::new(&mut self.velocities),
            displacements: Shared::new(&mut self.displacements),
            turns: Shared::new(&mut self.turns),
            angular_accelerations: Shared::new(&mut self.angular_accelerations),
        }
    }
}

/// Results that several threads write at once.
pub struct SharedResults<'a> {
    velocities: Shared<'a, Velocity>,
    displacements: Shared<'a, Displacement>,
    turns: Shared<'a, Quat>,
    angular_accelerations: Shared<'a, Vec3A>,
}

/// The parts of a world that all of a step's problems refer to.
pub struct Stores<'a> {
    /// The bodies.
    pub bodies: &'a Bodies,
    /// The joints.
    pub joints: SharedGraph<'a, JointConstraint>,
    /// The contacts.
    pub manifolds: SharedGraph<'a, Manifold>,
    /// The vehicles.
    pub vehicles: Shared<'a, Vehicle>,
    /// How many contacts were made before a given one.
    pub contact_serial: &'a (dyn Fn(ContactId) -> u32 + Sync),
    /// Where the results go.
    pub results: SharedResults<'a>,
}

impl Stores<'_> {
    /// Copies out the results of a problem's own bodies.
    ///
    /// # Safety
    ///
    /// No other thread may be using those results.
    #[expect(unsafe_code, reason = "it passes on the terms of `Shared::entry`")]
    pub(super) unsafe fn publish(&self, problem: &Problem, solved: &SolverBodies) {
        let SharedResults { velocities, displacements, turns, angular_accelerations } = &self.results;
        for (from, &id) in (1..).zip(&problem.members[..problem.own_count]) {
            let to = self.bodies.solver_slot(id) as usize;
            // SAFETY: the caller's promise.
            unsafe {
                // A lane may add zero for its neighbour's sake, which must not show even in the sign of a zero.
                *velocities.entry(to) = solved.velocities[from] + Velocity::ZERO;
                *displacements.entry(to) = solved.displacements[from];
                *turns.entry(to) = solved.turns[from];
                *angular_accelerations.entry(to) = Vec3A::ZERO;
            }
        }
        solved.pivoted().for_each(|(from, acceleration)| {
            let to = self.bodies.solver_slot(problem.members[from - 1]) as usize;
            // SAFETY: a pivoted body is dynamic, and so is the problem's own.
            unsafe { *angular_accelerations.entry(to) = acceleration + Vec3A::ZERO };
        });
    }
}
