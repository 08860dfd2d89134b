//! Geometric stiffness: how a load holds the links of a chain in line.
//!
//! A light link in a taut chain would shake faster than the substeps can follow. So each joint adds just the inertia
//! that slows its bodies to their pace (Andrews, Teichmann and Kry, 2017). It also damps its own bending, by an amount
//! that vanishes with the substep. Otherwise every vibration would last for ever. A rod or a rope counts as a link
//! without mass, with a ball joint at each end.

use super::block::{IDENTITY, Vector};
use super::graph::{BodyNode, Edge};
use super::rows::Rows;
use super::sparse::SparseMatrix;
use crate::body::Velocity;
use crate::math::{Vec3A, min};
use crate::solver::SolverBodies;

/// The inertia that is added to a link, over `h²` times the stiffness with which its load holds it in line. Below a
/// quarter, the fastest mode of a chain is unstable.
const INERTIA_SHARE: f32 = 0.5;

/// The damping of a joint's bending, over `h` times the same stiffness.
const BENDING_DAMPING: f32 = 4.0;

/// The inertia keeps a chain stable under this many times the load that it was reckoned from.
const LOAD_MARGIN: f32 = 4.0 * INERTIA_SHARE;

/// A joint's load, and the levers that it acts on.
#[derive(Clone, Copy)]
pub struct Loading {
    /// From each centre of mass to its anchor.
    pub arms: [Vec3A; 2],
    /// The linear impulse in this substep.
    pub impulse: Vec3A,
    /// The size of the angular impulse.
    pub torque: f32,
    /// For a rod or a rope, its direction over its length. Otherwise zero.
    pub curvature: Vec3A,
}

/// One joint's part of the geometric stiffness.
#[derive(Clone, Copy)]
struct LoadedJoint {
    edge: Edge,
    loading: Loading,
    /// The linear impulse that the last round found.
    found: Vec3A,
    /// The size of the linear impulse that its stiffness is reckoned from.
    assumed: f32,
    /// The angular impulse with which it resists a unit of relative spin.
    damping: f32,
}

/// A motion of a rod that is resisted in proportion to its rate, or to the change of that in the substep.
#[derive(Clone, Copy)]
struct RodRow {
    edge: Edge,
    jacobians: [Vector; 2],
    weight: f64,
    is_inertia: bool,
}

/// The matrix G, for one substep.
#[derive(Default)]
pub struct GeometricStiffness {
    joints: Vec<LoadedJoint>,
    rod_rows: Vec<RodRow>,
    /// By node, the inertia that is added about every axis.
    inertias: Vec<f32>,
}

impl GeometricStiffness {
    pub fn clear(&mut self) {
        self.joints.clear();
    }

    /// Takes in the load on the joint of this `index`. They come in order, and after the first pass only the impulse is new.
    pub fn set_loading(&mut self, index: usize, edge: Edge, loading: Loading) {
        match self.joints.get_mut(index) {
            Some(joint) => joint.loading.impulse = loading.impulse,
            None => self.joints.push(LoadedJoint {
                edge,
                loading,
                found: Vec3A::ZERO,
                assumed: loading.impulse.length(),
                damping: 0.0,
            }),
        }
    }

    /// Assumes the load that the changes in its `rows` lead to, for each joint that would otherwise be unstable under that.
    /// Returns whether there was any.
    #[inline(never)]
    pub fn assume_loads(&mut self, rows: &Rows, nodes: &[BodyNode], h: f32) -> bool {
        self.joints.iter_mut().for_each(|joint| joint.found = joint.loading.impulse);
        for (owner, [_, impulse]) in rows.impulses() {
            if let Some(joint) = self.joints.get_mut(owner) {
                joint.found += impulse.parts()[0];
            }
        }
        let mut is_changed = false;
        for joint in &mut self.joints {
            let load = joint.found.length();
            let excess = load - LOAD_MARGIN * joint.assumed;
            if excess > 0.0 && excess * h * joint.mobility(nodes) > 1.0 {
                (joint.assumed, is_changed) = (load, true);
            }
        }
        is_changed
    }

    /// Works out the inertia and the damping for the assumed loads.
    #[inline(never)]
    pub fn update(&mut self, nodes: &[BodyNode], h: f32) {
        let Self { joints, rod_rows, inertias } = self;
        inertias.clear();
        inertias.resize(nodes.len(), 0.0);
        rod_rows.clear();
        for joint in joints {
            let Loading { arms, torque, curvature, .. } = joint.loading;
            let turning = arms.map(|arm| joint.assumed * h * arm.length() + torque * h);
            for (node, turning) in joint.edge.nodes.into_iter().zip(turning) {
                if nodes.get(node).is_some_and(|node| !node.is_struck) {
                    inertias[node] += INERTIA_SHARE * turning;
                }
            }
            if curvature != Vec3A::ZERO {
                joint.add_rod_rows(turning, nodes, h, rod_rows);
            } else if joint.edge.block.is_some() {
                joint.damping = BENDING_DAMPING * min(turning[0], turning[1]);
            }
        }
    }

    /// Finds the impulse that it should have taken from each node, at the present velocities.
    #[inline(never)]
    pub fn find_due(&self, nodes: &mut [BodyNode], bodies: &SolverBodies) {
        let gained = |slot: usize| bodies.velocities[slot] - bodies.free_velocities[slot];
        for (node, inertia) in nodes.iter_mut().zip(&self.inertias) {
            node.due = Velocity { linear: Vec3A::ZERO, angular: inertia * gained(node.slot).angular };
        }
        for &LoadedJoint { edge: Edge { nodes: [a, b], slots, .. }, damping, .. } in &self.joints {
            if damping > 0.0 {
                let impulse = damping * (bodies.velocities[slots[1]] - bodies.velocities[slots[0]]).angular;
                nodes[a].due.angular -= impulse;
                nodes[b].due.angular += impulse;
            }
        }
        for RodRow { edge, jacobians, weight, is_inertia } in &self.rod_rows {
            let rate = |side: usize| {
                let slot = edge.slots[side];
                let Velocity { linear, angular } =
                    if *is_inertia { gained(slot) + bodies.forcings[slot].kick } else { bodies.velocities[slot] };
                jacobians[side].dot(Vector::new(linear, angular))
            };
            let impulse = weight * (rate(0) + rate(1));
            for (&node, &jacobian) in edge.nodes.iter().zip(jacobians) {
                if let Some(node) = nodes.get_mut(node) {
                    let [linear, angular] = (jacobian * impulse).parts();
                    node.due = node.due + Velocity { linear, angular };
                }
            }
        }
    }

    /// Adds itself to a `matrix`.
    #[inline(never)]
    pub fn add_to(&self, matrix: &mut SparseMatrix) {
        let add = |block: &mut [Vector; 6], amount: f32| {
            (3..6).for_each(|axis| block[axis] = block[axis] + IDENTITY[axis] * f64::from(amount));
        };
        matrix.diagonal.iter_mut().zip(&self.inertias).for_each(|(block, &inertia)| add(block, inertia));
        for &LoadedJoint { edge, damping, .. } in &self.joints {
            if let Some((index, _)) = edge.block {
                edge.nodes.into_iter().for_each(|node| add(&mut matrix.diagonal[node], damping));
                add(&mut matrix.blocks[index], -damping);
            }
        }
        self.rod_rows.iter().for_each(|row| row.edge.add_row(matrix, &row.jacobians, row.weight));
    }
}

impl LoadedJoint {
    /// Adds the rows of a rod or a rope. Its load resists the `turning` of each side with these stiffnesses, times `h²`.
    fn add_rod_rows(&self, turning: [f32; 2], nodes: &[BodyNode], h: f32, rows: &mut Vec<RodRow>) {
        let (edge, arms) = (self.edge, self.loading.arms);
        let (direction, inverse_length) = self.loading.curvature.normalize_and_length();
        let (own_turning, (first, second)) =
            (0.5 * (self.assumed * h) / inverse_length, direction.any_orthonormal_pair());
        let is_struck = edge.nodes.into_iter().any(|node| nodes.get(node).is_some_and(|node| node.is_struck));
        let mut add = |jacobians: [Vector; 2], weight: f32, is_inertia: bool| {
            if weight > 0.0 {
                rows.push(RodRow { edge, jacobians, weight: weight.into(), is_inertia });
            }
        };
        for across in [first, second] {
            let (shift, axis) = (across * inverse_length, direction.cross(across));
            let swing = [Vector::new(-shift, shift.cross(arms[0])), Vector::new(shift, arms[1].cross(shift))];
            if !is_struck {
                add(swing, 2.0 * INERTIA_SHARE * own_turning, true);
            }
            for side in (0..2).filter(|&side| edge.nodes[side] < nodes.len()) {
                let mut bending = swing;
                bending[side] = bending[side] + Vector::new(Vec3A::ZERO, -axis);
                // Only a rod that is short beside its lever arm makes its body shake. A long one swings slowly.
                let shortness = (turning[side] / (turning[side] + 2.0 * own_turning)).powi(4);
                add(bending, BENDING_DAMPING * shortness * min(own_turning, turning[side]), false);
            }
        }
    }

    /// A bound on the square of the frequency at which a unit force would have its bodies shake.
    fn mobility(&self, nodes: &[BodyNode]) -> f32 {
        let curvature = self.loading.curvature.length();
        let of_side = |side: usize| {
            nodes.get(self.edge.nodes[side]).map_or(0.0, |BodyNode { inverse_mass, .. }| {
                let (arm, spin) = (self.loading.arms[side].length(), inverse_mass.angular.diagonal.max_element());
                arm * spin + curvature * (inverse_mass.linear.max_element() + arm * arm * spin)
            })
        };
        of_side(0) + of_side(1)
    }
}
