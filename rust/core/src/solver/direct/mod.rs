//! The direct solver: all the rows of a problem's joints at once, whatever their bodies' masses.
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
//! A light link in a taut chain would shake faster than the substeps can follow. G adds just the inertia that slows it
//! to their pace (Andrews, Teichmann and Kry, 2017), and t is the torque that this inertia has yet to take. G also
//! damps the bending of loaded joints, by an amount that vanishes with the substep. Otherwise every vibration would
//! last for ever.

mod block;
mod sparse;

use block::{IDENTITY, MatrixBlock, Vector, add_outer};
use glam::Vec3Swizzles;
use sparse::SparseMatrix;

use super::lanes::{BodyPair, Spatial, invert_or_zero};
use super::{Entry, Pass, Revision, SolverBodies};
use crate::body::{InverseMass, Velocity};
use crate::math::{LANES, Lanes, Symmetric, Vec3A, Vec3Lanes, clamp, transpose};
use crate::storage::sort_by_rank;
use crate::tolerance::DIRECT_COMPLIANCE;

/// The inertia that is added to a link, over `h²` times the stiffness with which its load holds it in line. Below a
/// quarter, the fastest mode of a chain is unstable.
const GEOMETRIC_SHARE: f32 = 0.5;

/// The damping of a joint's bending, over `h` times the same stiffness.
const BENDING_DAMPING: f32 = 4.0;

/// For how many rounds a row may leave its bound. After that rows can only reach theirs, so the rounds come to an end.
const PIVOTING_ROUNDS: usize = 12;

/// The inverse mass of a locked axis, as a share of the sum over the body's axes.
const LOCKED_INVERSE_MASS: f64 = 1e-13;

/// A row is left out if its inverse effective mass is less than this share of what the bodies have in their freest
/// direction.
const LEAST_INVERSE_MASS: f32 = 1e-8;

/// The node of a body that cannot be moved.
const FIXED: usize = usize::MAX;

/// One row of each of four joints. It is met when `rate + compliance × impulse = 0`.
pub struct RowLanes {
    /// With any bias included.
    pub rate: Lanes,
    pub compliance: Lanes,
    /// Whether that compliance acts in this pass. If not, it only damps the change of impulse.
    pub is_soft: bool,
    pub impulse: Lanes,
    /// The least and the greatest impulse. They are equal in the lanes that lack the row.
    pub bounds: [Lanes; 2],
}

#[derive(Clone, Copy)]
struct DirectRow {
    jacobians: [Vector; 2],
    joint: JointEdge,
    /// Its index among the changes of impulse.
    place: usize,
    /// One over its compliance.
    weight: f64,
    /// Its residual, times its weight.
    weighted_residual: f64,
    /// How far its impulse may change, down and up.
    room: [f32; 2],
    /// Whether it is solved for. If not, its impulse stays at a bound.
    is_active: bool,
    /// Whether it was active when the matrix was factored.
    is_factored: bool,
}

#[derive(Clone, Copy)]
struct JointEdge {
    nodes: [usize; 2],
    /// Where the block between them is, if both can move, and whether it is in the row of the second.
    block: Option<(usize, bool)>,
}

#[derive(Clone, Copy, Default)]
struct BodyNode {
    slot: usize,
    /// As the body is turned in this substep.
    inverse_mass: InverseMass,
    /// The inertia that is added about every axis.
    added_inertia: f32,
    /// The mass that is added along every axis.
    added_mass: f32,
    /// The impulse that the added mass, the added inertia and the damping have taken, which the bodies' warm start
    /// repeats.
    taken: Velocity,
}

/// Working memory for solving one problem's joints.
#[derive(Default)]
pub struct DirectSolver {
    /// In the order of the problem's entries.
    joints: Vec<JointEdge>,
    /// For each joint, the angular impulse with which it resists a unit of relative spin.
    dampings: Vec<f32>,
    nodes: Vec<BodyNode>,
    /// Each solver slot's node.
    node_of: Vec<usize>,
    rows: Vec<DirectRow>,
    matrix: SparseMatrix,
    /// Whether the rows have yet to be taken in for this substep.
    is_new: bool,
    /// The first joint of the bundle that is being taken in, and the next row.
    cursor: [usize; 2],
    /// The change of impulse for each [`RowLanes`], in the order in which they were taken in.
    pub changes: Vec<Lanes>,
    /// The change of velocity for each node.
    solution: Vec<Vector>,
}

impl DirectSolver {
    /// Lays out the matrix for a step. `rank` puts the entries in an order that does not depend on other islands.
    #[inline(never)]
    pub fn prepare(&mut self, entries: &[Entry], rank: &dyn Fn(u64) -> u64, bodies: &SolverBodies) {
        let mut order: Vec<u64> = (0..entries.len() as u64).collect();
        sort_by_rank(&mut order, rank);
        self.nodes.clear();
        self.node_of.clear();
        self.node_of.resize(bodies.inverse_masses.len(), FIXED);
        for slot in order.iter().flat_map(|&index| entries[index as usize].bodies).map(|slot| slot as usize) {
            let inverse_mass = &bodies.inverse_masses[slot];
            if self.node_of[slot] == FIXED && inverse_mass.linear + inverse_mass.angular.diagonal != Vec3A::ZERO {
                self.node_of[slot] = self.nodes.len();
                self.nodes.push(BodyNode { slot, ..BodyNode::default() });
            }
        }
        self.matrix.reset(self.nodes.len());
        let nodes = |entry: &Entry| [self.node_of[entry.bodies[0] as usize], self.node_of[entry.bodies[1] as usize]];
        for [a, b] in order.iter().map(|&index| nodes(&entries[index as usize])).filter(|nodes| !nodes.contains(&FIXED))
        {
            self.matrix.connect(a, b);
        }
        self.matrix.analyse();
        self.joints.clear();
        for nodes in entries.iter().map(nodes) {
            let block = (!nodes.contains(&FIXED)).then(|| self.matrix.locate(nodes[0], nodes[1]));
            self.joints.push(JointEdge { nodes, block });
        }
    }

    /// Forgets the last substep's rows.
    pub fn start(&mut self, pass: Pass) {
        self.rows.clear();
        self.dampings.clear();
        self.is_new = true;
        for node in &mut self.nodes {
            (node.added_inertia, node.added_mass) = (0.0, 0.0);
            node.taken = if pass == Pass::WarmStart { node.taken } else { Velocity::ZERO };
        }
    }

    /// Revises the impulses that it keeps itself.
    pub fn revise(&mut self, revision: &mut Revision) {
        for node in &mut self.nodes {
            revision.apply_to_vector(&mut node.taken.linear);
            revision.apply_to_vector(&mut node.taken.angular);
        }
    }

    /// Prepares to take in the rows of a pass.
    pub fn rewind(&mut self) {
        self.cursor = [0, 0];
        self.changes.clear();
    }

    /// Takes in one row of a bundle. Its `direction` is what a unit impulse applies to the second side.
    #[inline(never)]
    pub fn take_row(&mut self, pair: &BodyPair<1>, row: &RowLanes, direction: &dyn Fn() -> Spatial) {
        let first_place = LANES * self.changes.len();
        self.changes.push(Lanes::ZERO);
        if self.is_new {
            self.add_rows(pair, row, direction(), first_place);
        }
        let lanes = transpose([row.rate, row.impulse, row.bounds[0] - row.impulse, row.bounds[1] - row.impulse]);
        while let Some(own) = self.rows.get_mut(self.cursor[1]).filter(|own| own.place < first_place + LANES) {
            let [rate, impulse, down, up] = lanes[own.place % LANES].to_array();
            own.weighted_residual = -(own.weight * f64::from(rate) + if row.is_soft { impulse.into() } else { 0.0 });
            (own.room, own.is_active) = ([down, up], down < 0.0 && up > 0.0);
            self.cursor[1] += 1;
        }
    }

    fn add_rows(
        &mut self,
        pair: &BodyPair<1>,
        row: &RowLanes,
        Spatial { linear, angular }: Spatial,
        first_place: usize,
    ) {
        let moments = [-(pair.a[0].arm.cross(linear) + angular), pair.b.arm.cross(linear) + angular];
        let inverse_mass = linear.dot(linear.scale(pair.inverse_mass()))
            + moments[0].dot(pair.a[0].inverse_inertia * moments[0])
            + moments[1].dot(pair.b.inverse_inertia * moments[1]);
        let weights = invert_or_zero(row.compliance.fast_max(inverse_mass * DIRECT_COMPLIANCE));
        // A row that the bodies' own locks already hold has only rounding errors to act on.
        let (Vec3Lanes { x, y, z }, spin) = (pair.inverse_mass(), pair.inverse_inertia().diagonal);
        let scale = linear.dot(linear) * (x + y + z)
            + (moments[0].dot(moments[0]) + moments[1].dot(moments[1])) * (spin.x + spin.y + spin.z);
        let is_movable = inverse_mass.simd_gt(scale * LEAST_INVERSE_MASS);
        let weights = (row.bounds[0].simd_lt(row.bounds[1]) & is_movable & weights).to_array();
        let (linear, moments) = (linear.to_rows(), [moments[0].to_rows(), moments[1].to_rows()]);
        for lane in (0..LANES).filter(|&lane| weights[lane] > 0.0) {
            self.rows.push(DirectRow {
                jacobians: [Vector::new(-linear[lane], moments[0][lane]), Vector::new(linear[lane], moments[1][lane])],
                joint: self.joints[self.cursor[0] + lane],
                place: first_place + lane,
                weight: weights[lane].into(),
                weighted_residual: 0.0,
                room: [0.0; 2],
                is_active: false,
                is_factored: false,
            });
        }
    }

    /// Ends a bundle of `count` joints. Their loads resist the `turning` of each side, and the `shifting` of either,
    /// with these stiffnesses, times `h²`.
    #[inline(never)]
    pub fn take_bodies(&mut self, pair: &BodyPair<1>, count: usize, turning: [Lanes; 2], shifting: Lanes) {
        let first = self.cursor[0];
        self.cursor[0] += count;
        if !self.is_new {
            return;
        }
        let dampings = (turning[0].fast_min(turning[1]) * BENDING_DAMPING).to_array();
        self.dampings.extend_from_slice(&dampings[..count]);
        for (index, side) in [&pair.a[0], &pair.b].into_iter().enumerate() {
            let added = (turning[index] * GEOMETRIC_SHARE).to_array();
            let [linear, diagonal, mixed] = [
                side.inverse_mass().to_rows(),
                side.inverse_inertia.diagonal.to_rows(),
                side.inverse_inertia.mixed.to_rows(),
            ];
            for (lane, joint) in self.joints[first..first + count].iter().enumerate() {
                if let Some(node) = self.nodes.get_mut(joint.nodes[index]) {
                    node.added_inertia += added[lane];
                    node.added_mass += 2.0 * GEOMETRIC_SHARE * shifting.as_array()[lane];
                    let angular = Symmetric { diagonal: diagonal[lane], mixed: mixed[lane] };
                    node.inverse_mass = InverseMass { linear: linear[lane], angular };
                }
            }
        }
    }

    /// Meets the rows that were taken in, changes the velocities, and leaves the changes of impulse.
    ///
    /// A row that would pass a bound is held there, one that would leave its bound is set free, and all are solved
    /// again. That is block principal pivoting (Júdice and Pires, 1994).
    pub fn solve(&mut self, bodies: &mut SolverBodies) {
        let mut is_stale =
            std::mem::take(&mut self.is_new) || self.rows.iter().any(|row| row.is_active != row.is_factored);
        self.add_taken(bodies, -1.0);
        for round in 0.. {
            if is_stale {
                self.factor();
            }
            self.find_velocities();
            is_stale = self.find_impulses(round < PIVOTING_ROUNDS);
            if !is_stale {
                break;
            }
        }
        for (node, change) in self.nodes.iter_mut().zip(&self.solution) {
            let [linear, angular] = change.parts();
            let linear = Vec3A::select(node.inverse_mass.linear.cmpgt(Vec3A::ZERO), linear, Vec3A::ZERO);
            let angular = Vec3A::select(node.inverse_mass.angular.diagonal.cmpgt(Vec3A::ZERO), angular, Vec3A::ZERO);
            let velocity = &mut bodies.velocities[node.slot];
            *velocity = *velocity + Velocity { linear, angular };
            node.taken = Velocity::ZERO;
        }
        self.add_taken(bodies, 1.0);
    }

    /// Adds `sign` times what the added inertia and the damping should have taken, at the present spins.
    #[inline(never)]
    fn add_taken(&mut self, bodies: &SolverBodies, sign: f32) {
        let Self { nodes, joints, dampings, .. } = self;
        let spin = |node: &BodyNode| bodies.velocities[node.slot].angular;
        for node in nodes.iter_mut() {
            let gained = bodies.velocities[node.slot] - bodies.free_velocities[node.slot];
            node.taken.linear += (sign * node.added_mass) * (gained.linear + bodies.forcings[node.slot].kick.linear);
            node.taken.angular += (sign * node.added_inertia) * gained.angular;
        }
        for (&JointEdge { nodes: [a, b], .. }, damping) in joints.iter().zip(dampings).filter(|it| it.0.block.is_some())
        {
            let impulse = (sign * *damping) * (spin(&nodes[b]) - spin(&nodes[a]));
            nodes[a].taken.angular -= impulse;
            nodes[b].taken.angular += impulse;
        }
    }

    #[inline(never)]
    fn factor(&mut self) {
        let Self { joints, dampings, nodes, rows, matrix, .. } = self;
        matrix.clear_blocks();
        matrix.diagonal.iter_mut().zip(nodes).for_each(|(block, node)| *block = node.mass());
        for (joint, &mut damping) in joints.iter().zip(dampings) {
            let Some((index, _)) = joint.block else { continue };
            for (axis, unit) in IDENTITY.into_iter().enumerate().skip(3) {
                let entry = unit * f64::from(damping);
                joint
                    .nodes
                    .into_iter()
                    .for_each(|node| matrix.diagonal[node][axis] = matrix.diagonal[node][axis] + entry);
                matrix.blocks[index][axis] = matrix.blocks[index][axis] + entry * -1.0;
            }
        }
        for row in rows {
            row.is_factored = row.is_active;
            if !row.is_active {
                continue;
            }
            for (&node, jacobian) in row.joint.nodes.iter().zip(&row.jacobians) {
                if let Some(block) = matrix.diagonal.get_mut(node) {
                    add_outer(block, jacobian, *jacobian * row.weight);
                }
            }
            if let Some((index, is_swapped)) = row.joint.block {
                let (first, second) =
                    (&row.jacobians[usize::from(is_swapped)], row.jacobians[usize::from(!is_swapped)]);
                add_outer(&mut matrix.blocks[index], first, second * row.weight);
            }
        }
        matrix.factor();
    }

    #[inline(never)]
    fn find_velocities(&mut self) {
        self.solution.clear();
        self.solution.extend(self.nodes.iter().map(|node| Vector::new(node.taken.linear, node.taken.angular)));
        let changes: &[f32] = bytemuck::cast_slice(&self.changes);
        for row in &self.rows {
            let impulse = if row.is_active { row.weighted_residual } else { changes[row.place].into() };
            for (&node, &jacobian) in row.joint.nodes.iter().zip(&row.jacobians) {
                if let Some(sum) = self.solution.get_mut(node) {
                    *sum = *sum + jacobian * impulse;
                }
            }
        }
        self.matrix.solve(&mut self.solution);
    }

    /// Returns whether any row reached a bound, or left one.
    #[inline(never)]
    fn find_impulses(&mut self, may_free: bool) -> bool {
        let (changes, mut is_stale): (&mut [f32], _) = (bytemuck::cast_slice_mut(&mut self.changes), false);
        for row in self.rows.iter_mut().filter(|row| row.is_active || may_free) {
            let rate =
                |side: usize| self.solution.get(row.joint.nodes[side]).map_or(0.0, |&it| row.jacobians[side].dot(it));
            let (wanted, [down, up]) = ((row.weighted_residual - row.weight * (rate(0) + rate(1))) as f32, row.room);
            let change = &mut changes[row.place];
            if row.is_active {
                (*change, row.is_active) = (clamp(wanted, down, up), !(wanted < down || wanted > up));
            } else {
                row.is_active = if wanted > *change { *change < up } else { wanted < *change && *change > down };
            }
            is_stale |= row.is_active != row.is_factored;
        }
        is_stale
    }
}

impl BodyNode {
    /// Its mass matrix, with the added inertia.
    #[inline(always)]
    fn mass(&self) -> MatrixBlock {
        let InverseMass { linear, angular: Symmetric { diagonal, mixed } } = self.inverse_mass;
        let least = LOCKED_INVERSE_MASS * f64::from((linear + diagonal).element_sum());
        let (mass, diagonal, mixed) = (
            (linear.as_dvec3() + least).recip() + f64::from(self.added_mass),
            diagonal.as_dvec3() + least,
            mixed.as_dvec3(),
        );
        let own = diagonal.yzx() * diagonal.zxy() - mixed * mixed;
        let across = mixed.yzx() * mixed.zxy() - mixed * diagonal;
        let scale = 1.0 / (diagonal.x * own.x + mixed.z * across.z + mixed.y * across.y);
        let (own, across) = (own * scale + f64::from(self.added_inertia), across * scale);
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
