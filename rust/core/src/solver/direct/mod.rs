//! The direct solver: all the rows of a problem's joints at once, whatever their bodies' masses, and with them those of
//! the contacts that a load rests on.
//!
//! With mass M, Jacobian J and compliance E, rows whose residuals are r are met by
//!
//! ```text
//! (M + G + Jᵀ E⁻¹ J) Δv = Jᵀ E⁻¹ r + t,    Δλ = E⁻¹ (r − J Δv)
//! ```
//!
//! That matrix has the pattern of the bodies' own graph. So a joint to the world, a hub or a redundant row adds no
//! fill, and a limit or a drive can come and go without a change of pattern. Its price is 64-bit arithmetic, as E is
//! tiny.
//!
//! G is the [geometric stiffness](geometric), and t is the impulse that it has yet to take.

mod block;
mod geometric;
mod graph;
mod rows;
mod sparse;

use std::slice::Iter;

use block::Vector;
use geometric::{GeometricStiffness, Loading};
use graph::BodyGraph;
pub use rows::RowLanes;
use rows::Rows;
use sparse::SparseMatrix;

use super::lanes::{BodyPair, Spatial};
use super::{Entry, Pass, Revision, SolverBodies};
use crate::body::Velocity;
use crate::math::{Lanes, Vec3A, Vec3Lanes, min};

/// For how many rounds a row may leave its bound. After that rows can only reach theirs, so the rounds come to an end.
const PIVOTING_ROUNDS: usize = 12;

/// The compliance of a contact, as a share of the heaviest body's inverse mass. Less would have the redundant points of
/// a face take turns to bear the load.
const CONTACT_COMPLIANCE: f32 = 0.01;

/// Working memory for solving one problem directly.
#[derive(Default)]
pub struct DirectSolver {
    graph: BodyGraph,
    rows: Rows,
    geometric: GeometricStiffness,
    matrix: SparseMatrix,
    /// Whether the joints' rows have yet to be taken in for this substep.
    is_new: bool,
    /// The change of velocity for each node.
    solution: Vec<Vector>,
}

impl DirectSolver {
    /// Lays out the matrix for a step. See [`BodyGraph::build`].
    pub fn prepare(&mut self, constraints: [&[Entry]; 2], rank: &dyn Fn(u64) -> u64, bodies: &SolverBodies) {
        self.graph.build(constraints, rank, bodies, &mut self.matrix);
    }

    /// Forgets the last substep's rows. Elastic impacts have just `struck` the bodies in some solver slots.
    pub fn start(&mut self, pass: Pass, struck: impl Iterator<Item = u32>) {
        self.geometric.clear();
        self.is_new = true;
        for node in &mut self.graph.nodes {
            node.taken = if pass == Pass::WarmStart { node.taken } else { Velocity::ZERO };
            node.is_struck = false;
        }
        for slot in struck {
            if let Some(node) = self.graph.node(slot as usize) {
                node.is_struck = true;
            }
        }
    }

    /// Revises the impulses that it keeps itself.
    pub fn revise(&mut self, revision: &mut Revision) {
        for node in &mut self.graph.nodes {
            revision.apply_to_vector(&mut node.taken.linear);
            revision.apply_to_vector(&mut node.taken.angular);
        }
    }

    /// Prepares to take in the joints' rows for a pass.
    pub fn start_joints(&mut self) {
        self.rows.start_joints(self.is_new);
    }

    /// Goes on to those of the contacts.
    pub fn start_contacts(&mut self, bodies: &SolverBodies) {
        let inverse_masses = self.graph.nodes.iter().map(|node| node.inverse_mass.linear.max_element());
        self.rows.start_contacts(CONTACT_COMPLIANCE * inverse_masses.filter(|&it| it > 0.0).fold(f32::MAX, min));
        for (slot, matrix) in bodies.frame_matrices() {
            if let Some(node) = self.graph.node(slot) {
                node.contact_frame = Some(matrix.transpose());
            }
        }
    }

    /// Starts on the bundle whose first joint has this `index`.
    pub fn start_joint_bundle(&mut self, index: usize) {
        self.rows.first_edge = index;
    }

    /// Starts on the bundle whose first manifold has this `index`.
    pub fn start_contact_bundle(&mut self, index: usize) {
        self.rows.first_edge = self.graph.joint_count + index;
    }

    /// Takes in one row of the bundle. Its `direction` is what a unit impulse applies to the second side.
    pub fn take_row(&mut self, pair: &BodyPair<1>, row: &RowLanes, direction: &dyn Fn() -> Spatial) {
        self.rows.take(&self.graph, pair, row, direction);
    }

    /// Ends a bundle of `count` joints. See [`Loading`].
    #[inline(never)]
    pub fn take_loads(
        &mut self,
        pair: &BodyPair<1>,
        count: usize,
        [impulse, curvature]: [Vec3Lanes; 2],
        torque: Lanes,
    ) {
        let (first, sides) = (self.rows.first_edge, [&pair.a[0], &pair.b]);
        let [arm_a, arm_b, impulse, curvature] =
            [sides[0].arm.to_rows(), sides[1].arm.to_rows(), impulse.to_rows(), curvature.to_rows()];
        for (lane, &edge) in self.graph.edges[first..first + count].iter().flatten().enumerate() {
            let (arms, torque) = ([arm_a[lane], arm_b[lane]], torque.as_array()[lane]);
            let loading = Loading { arms, impulse: impulse[lane], torque, curvature: curvature[lane] };
            self.geometric.set_loading(first + lane, edge, loading);
        }
        if self.is_new {
            sides.into_iter().for_each(|side| self.graph.turn_nodes(side));
        }
    }

    /// Meets the rows that were taken in, changes the velocities, and returns each row's change of impulse.
    ///
    /// A row that would pass a bound is held there, one that would leave its bound is set free, and all are solved
    /// again. That is block principal pivoting (Júdice and Pires, 1994). They are also solved again if they find a load
    /// that is too great for the geometric stiffness, as when a chain is jerked taut.
    pub fn solve(&mut self, bodies: &mut SolverBodies, h: f32) -> Iter<'_, Lanes> {
        if std::mem::take(&mut self.is_new) {
            self.geometric.update(&self.graph.nodes, h);
        }
        self.geometric.find_due(&mut self.graph.nodes, bodies);
        let mut is_stale = self.rows.is_stale();
        for may_free in (0..).map(|round| round < PIVOTING_ROUNDS) {
            if is_stale {
                self.factor();
            }
            self.find_velocities();
            is_stale = self.rows.find_impulses(&self.solution, may_free);
            if may_free && self.geometric.assume_loads(&self.rows, &self.graph.nodes, h) {
                self.geometric.update(&self.graph.nodes, h);
                self.geometric.find_due(&mut self.graph.nodes, bodies);
            } else if !is_stale {
                break;
            }
            is_stale = true;
        }
        for (node, change) in self.graph.nodes.iter().zip(&self.solution) {
            let [linear, angular] = change.parts();
            let linear = Vec3A::select(node.inverse_mass.linear.cmpgt(Vec3A::ZERO), linear, Vec3A::ZERO);
            let angular = Vec3A::select(node.inverse_mass.angular.diagonal.cmpgt(Vec3A::ZERO), angular, Vec3A::ZERO);
            let velocity = &mut bodies.velocities[node.slot];
            *velocity = *velocity + Velocity { linear, angular };
        }
        self.geometric.find_due(&mut self.graph.nodes, bodies);
        self.graph.nodes.iter_mut().for_each(|node| node.taken = node.due);
        if self.graph.nodes.iter().any(|node| node.contact_frame.is_some()) {
            self.note_contact_spins(bodies);
        }
        self.rows.changes.iter()
    }

    #[inline(never)]
    fn factor(&mut self) {
        let Self { graph, geometric, rows, matrix, .. } = self;
        matrix.clear_blocks();
        matrix.diagonal.iter_mut().zip(&graph.nodes).for_each(|(block, node)| *block = node.mass());
        geometric.add_to(matrix);
        rows.add_to(matrix);
        matrix.factor();
    }

    #[inline(never)]
    fn find_velocities(&mut self) {
        let excesses = self.graph.nodes.iter().map(|node| node.taken - node.due);
        self.solution.clear();
        self.solution.extend(excesses.map(|excess| Vector::new(excess.linear, excess.angular)));
        self.rows.add_residuals(&mut self.solution);
        self.matrix.solve(&mut self.solution);
    }

    /// Tells the bodies' contact frames of the spins that the contacts' changes of impulse have added.
    #[inline(never)]
    fn note_contact_spins(&self, bodies: &mut SolverBodies) {
        let BodyGraph { nodes, edges, joint_count, .. } = &self.graph;
        let mut spins = vec![Vec3A::ZERO; bodies.inverse_masses.len()];
        for (owner, impulses) in self.rows.impulses().filter(|&(owner, _)| owner >= *joint_count) {
            for (node, impulse) in edges[owner].iter().flat_map(|edge| edge.nodes).zip(impulses) {
                spins[nodes[node].slot] += nodes[node].inverse_mass.response(Vec3A::ZERO, impulse.parts()[1]).angular;
            }
        }
        bodies.note_contact_spins(&spins);
    }
}
