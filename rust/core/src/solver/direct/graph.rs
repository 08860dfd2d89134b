//! The graph whose pattern the direct solver's matrix has: bodies for nodes, and constraints for edges.

use glam::Vec3Swizzles;

use super::block::{IDENTITY, MatrixBlock, Vector, add_outer};
use super::sparse::SparseMatrix;
use crate::body::{InverseMass, Velocity};
use crate::math::{Mat3A, Symmetric, Vec3A};
use crate::solver::lanes::Side;
use crate::solver::{Entry, SolverBodies};
use crate::storage::{UnionFind, sort_by_rank};

/// The inverse mass of a locked axis, as a share of the sum over the body's axes.
const LOCKED_INVERSE_MASS: f64 = 1e-13;

/// The node of a body that the solve does not move.
const FIXED: usize = usize::MAX;

/// A joint or a manifold.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The solver slots of its bodies.
    pub slots: [usize; 2],
    pub nodes: [usize; 2],
    /// Where the block between them is, if both can move, and whether it is in the row of the second.
    pub block: Option<(usize, bool)>,
}

/// A body that the solve moves.
#[derive(Clone, Copy, Default)]
pub struct BodyNode {
    pub slot: usize,
    /// As the body is turned in this substep.
    pub inverse_mass: InverseMass,
    /// The impulse that the geometric stiffness has taken, which the bodies' warm start repeats.
    pub taken: Velocity,
    /// The impulse that it should have taken by now.
    pub due: Velocity,
    /// Whether an elastic impact has just changed its velocity. Inertia that was added now would add energy with it.
    pub is_struck: bool,
    /// If contacts see its spin in a frame of their own, the matrix that takes their moments to the world's.
    pub contact_frame: Option<Mat3A>,
}

/// One problem's graph, for a step.
#[derive(Default)]
pub struct BodyGraph {
    pub nodes: Vec<BodyNode>,
    /// The problem's joints and then its manifolds, each in solving order. Those that are only iterated have none.
    pub edges: Vec<Option<Edge>>,
    pub joint_count: usize,
    /// Each solver slot's node.
    node_of: Vec<usize>,
    mechanisms: UnionFind,
}

impl BodyGraph {
    /// Builds itself and the pattern of the `matrix`. `rank` puts the joints and the manifolds, numbered as the edges
    /// are, in an order that does not depend on other islands.
    ///
    /// A manifold has an edge if it is between a mechanism and a dynamic body outside it. Any other could contradict
    /// the joints, and would be met with boundless force.
    #[inline(never)]
    pub fn build(
        &mut self,
        [joints, manifolds]: [&[Entry]; 2],
        rank: &dyn Fn(u64) -> u64,
        bodies: &SolverBodies,
        matrix: &mut SparseMatrix,
    ) {
        let Self { nodes, edges, node_of, mechanisms, .. } = self;
        let (slot_count, entries) = (bodies.inverse_masses.len(), [joints, manifolds].concat());
        let is_movable = |slot: u32| {
            let inverse_mass = &bodies.inverse_masses[slot as usize];
            inverse_mass.linear + inverse_mass.angular.diagonal != Vec3A::ZERO
        };
        let mut is_jointed = vec![false; slot_count];
        mechanisms.resize(slot_count);
        (0..slot_count as u32).for_each(|slot| mechanisms.isolate(slot));
        let mut order = Vec::new();
        for (index, &Entry { bodies: ends @ [a, b], .. }) in entries.iter().enumerate() {
            let is_mutual = is_movable(a) && is_movable(b);
            if index < joints.len() {
                (is_jointed[a as usize], is_jointed[b as usize]) = (true, true);
                if is_mutual {
                    mechanisms.join(ends);
                }
                order.push(index as u64);
            } else if is_mutual
                && (is_jointed[a as usize] || is_jointed[b as usize])
                && mechanisms.root(a) != mechanisms.root(b)
            {
                order.push(index as u64);
            }
        }
        sort_by_rank(&mut order, rank);

        nodes.clear();
        node_of.clear();
        node_of.resize(slot_count, FIXED);
        let slots = |index: u64| entries[index as usize].bodies.map(|slot| slot as usize);
        for slot in order.iter().flat_map(|&index| slots(index)) {
            if node_of[slot] == FIXED && is_movable(slot as u32) {
                node_of[slot] = nodes.len();
                nodes.push(BodyNode { slot, inverse_mass: bodies.inverse_masses[slot], ..BodyNode::default() });
            }
        }
        let ends = |index: u64| slots(index).map(|slot| node_of[slot]);
        matrix.reset(nodes.len());
        for [a, b] in order.iter().map(|&index| ends(index)).filter(|nodes| !nodes.contains(&FIXED)) {
            matrix.connect(a, b);
        }
        matrix.analyse();
        edges.clear();
        edges.resize(entries.len(), None);
        for index in order {
            let nodes = ends(index);
            let block = (!nodes.contains(&FIXED)).then(|| matrix.locate(nodes[0], nodes[1]));
            edges[index as usize] = Some(Edge { slots: slots(index), nodes, block });
        }
        self.joint_count = joints.len();
    }

    /// The node of the body in a solver slot, if it has one.
    pub fn node(&mut self, slot: usize) -> Option<&mut BodyNode> {
        self.nodes.get_mut(self.node_of[slot])
    }

    /// Takes the inertia of the bodies on one side of four joints, as they are turned now.
    #[inline(never)]
    pub fn turn_nodes(&mut self, side: &Side) {
        let Side { slots, inverse_inertia, .. } = side;
        let (diagonal, mixed) = (inverse_inertia.diagonal.to_rows(), inverse_inertia.mixed.to_rows());
        for (lane, slot) in slots.0.into_iter().enumerate() {
            if let Some(node) = self.node(slot as usize) {
                node.inverse_mass.angular = Symmetric { diagonal: diagonal[lane], mixed: mixed[lane] };
            }
        }
    }
}

impl Edge {
    /// Adds `weight` times the square of a row to the `matrix`.
    #[inline(never)]
    pub fn add_row(&self, matrix: &mut SparseMatrix, jacobians: &[Vector; 2], weight: f64) {
        for (&node, jacobian) in self.nodes.iter().zip(jacobians) {
            if let Some(block) = matrix.diagonal.get_mut(node) {
                add_outer(block, jacobian, *jacobian * weight);
            }
        }
        if let Some((index, is_swapped)) = self.block {
            let (first, second) = (&jacobians[usize::from(is_swapped)], jacobians[usize::from(!is_swapped)]);
            add_outer(&mut matrix.blocks[index], first, second * weight);
        }
    }
}

impl BodyNode {
    /// Its mass matrix.
    #[inline(always)]
    pub fn mass(&self) -> MatrixBlock {
        let InverseMass { linear, angular: Symmetric { diagonal, mixed } } = self.inverse_mass;
        let least = LOCKED_INVERSE_MASS * f64::from((linear + diagonal).element_sum());
        let (mass, diagonal, mixed) =
            ((linear.as_dvec3() + least).recip(), diagonal.as_dvec3() + least, mixed.as_dvec3());
        let own = diagonal.yzx() * diagonal.zxy() - mixed * mixed;
        let across = mixed.yzx() * mixed.zxy() - mixed * diagonal;
        let scale = 1.0 / (diagonal.x * own.x + mixed.z * across.z + mixed.y * across.y);
        let (own, across) = (own * scale, across * scale);
        [
            IDENTITY[0] * mass.x,
            IDENTITY[1] * mass.y,
            IDENTITY[2] * mass.z,
            Vector::from_array([0.0, 0.0, 0.0, own.x, across.z, across.y]),
            Vector::from_array([0.0, 0.0, 0.0, across.z, own.y, across.x]),
            Vector::from_array([0.0, 0.0, 0.0, across.y, across.x, own.z]),
        ]
    }
}
