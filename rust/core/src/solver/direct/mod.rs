//! The direct solver: all the rows of a problem's joints at once, whatever their bodies' masses.
//!
//! With mass M, Jacobian J and compliance E, rows whose residuals are r are met by
//!
//! ```text
//! (M + G + Jᵀ E⁻¹ J) Δv = Jᵀ E⁻¹ r + t,    Δλ = E⁻¹ (r − J Δv)
//! ```
//!
//! That matrix has the pattern of the bodies' own graph. So a joint to the world, a hub or a redundant row adds no fill,
//! and a limit or a drive can come and go without a change of pattern. Its price is 64-bit arithmetic, as E is tiny.
//!
//! A light link in a taut chain would shake faster than the substeps can follow. G adds just the inertia that slows it to
//! their pace (Andrews, Teichmann and Kry, 2017), and t is the torque that this inertia has yet to take.

mod block;
mod sparse;

use block::{Block, Vector, add_outer, add_scaled, dot, invert};
use sparse::SparseMatrix;

use super::lanes::{Pair, Spatial};
use super::{Entry, SolverBodies, Substep};
use crate::body::Velocity;
use crate::math::{LANES, Lanes, Vec3A};
use crate::storage::sort_by_rank;
use crate::tolerance::DIRECT_COMPLIANCE;

/// The inertia that is added to a link, over `h²` times the stiffness with which its load holds it in line. Below a
/// quarter, the fastest mode of a chain is unstable.
const GEOMETRIC_SHARE: f32 = 0.5;

/// The inverse mass of a locked axis, as a share of the sum over the body's axes.
const LOCKED_MOBILITY: f64 = 1e-13;

/// The node of a body that cannot be moved.
const FIXED: usize = usize::MAX;

/// One row of each of four joints. It is met when `rate + compliance × impulse = 0`.
pub struct RowLanes {
    /// What a unit impulse applies to the second side.
    pub direction: Spatial,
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
struct Row {
    jacobians: [Vector; 2],
    joint: usize,
    /// Its place among the changes of impulse.
    place: usize,
    /// One over its compliance.
    weight: f64,
    residual: f64,
    /// How far its impulse may change, down and up.
    room: [f32; 2],
    /// Whether it is solved for. If not, its impulse stays at a bound.
    is_active: bool,
    /// Whether it was active when the matrix was factored.
    is_factored: bool,
}

#[derive(Clone, Copy)]
struct Joint {
    nodes: [usize; 2],
    /// Where the block between them is, if both can move, and whether it is in the row of the second.
    block: Option<(usize, bool)>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    slot: usize,
    inverse_mass: Block,
    mass: Block,
    /// The inertia that is added about every axis.
    added_inertia: f32,
    /// The angular impulse that this inertia has taken, which the bodies' warm start repeats.
    taken: Vec3A,
}

/// Working memory for solving one problem's joints.
#[derive(Default)]
pub struct Direct {
    /// In the order of the problem's entries.
    joints: Vec<Joint>,
    nodes: Vec<Node>,
    /// Each solver slot's node.
    node_of: Vec<usize>,
    rows: Vec<Row>,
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

impl Direct {
    /// Lays out the matrix for a step. `rank` puts the entries in an order that other islands have no say in.
    pub fn prepare(&mut self, entries: &[Entry], rank: &dyn Fn(u64) -> u64, bodies: &SolverBodies) {
        let mut order: Vec<u64> = (0..entries.len() as u64).collect();
        sort_by_rank(&mut order, rank);
        self.nodes.clear();
        self.node_of.clear();
        self.node_of.resize(bodies.mobilities.len(), FIXED);
        for slot in order.iter().flat_map(|&index| entries[index as usize].bodies).map(|slot| slot as usize) {
            let mobility = &bodies.mobilities[slot];
            if self.node_of[slot] == FIXED && mobility.linear + mobility.angular.diagonal != Vec3A::ZERO {
                self.node_of[slot] = self.nodes.len();
                self.nodes.push(Node { slot, ..Node::default() });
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
            self.joints.push(Joint { nodes, block });
        }
    }

    /// Forgets the last substep's rows.
    pub fn start(&mut self, substep: &Substep) {
        self.rows.clear();
        self.is_new = true;
        for node in &mut self.nodes {
            node.added_inertia = 0.0;
            node.taken = if substep.is_warm() { node.taken } else { Vec3A::ZERO };
        }
    }

    /// Readies it to take in the rows of a pass.
    pub fn rewind(&mut self) {
        self.cursor = [0, 0];
        self.changes.clear();
    }

    /// Takes in one row of a bundle.
    #[inline(never)]
    pub fn take_row(&mut self, pair: &Pair<1>, row: &RowLanes) {
        let Spatial { linear, angular } = row.direction;
        let moments = [-(pair.a[0].arm.cross(linear) + angular), pair.b.arm.cross(linear) + angular];
        let mobility = linear.dot(linear.scale(pair.inverse_mass()))
            + moments[0].dot(pair.a[0].inverse_inertia * moments[0])
            + moments[1].dot(pair.b.inverse_inertia * moments[1]);
        let compliance = row.compliance.fast_max(mobility * DIRECT_COMPLIANCE);
        let residual = -row.rate - if row.is_soft { compliance * row.impulse } else { Lanes::ZERO };
        let (linear, moments) = (linear.to_rows(), [moments[0].to_rows(), moments[1].to_rows()]);
        let is_present = row.bounds[0].simd_lt(row.bounds[1]) & mobility.simd_gt(Lanes::splat(f32::MIN_POSITIVE));
        for lane in (0..LANES).filter(|lane| is_present.to_bitmask() >> lane & 1 != 0) {
            if self.is_new {
                self.rows.push(Row {
                    jacobians: [widen(-linear[lane], moments[0][lane]), widen(linear[lane], moments[1][lane])],
                    joint: self.cursor[0] + lane,
                    place: LANES * self.changes.len() + lane,
                    weight: 1.0 / f64::from(compliance.as_array()[lane]),
                    residual: 0.0,
                    room: [0.0; 2],
                    is_active: false,
                    is_factored: false,
                });
            }
            let (own, impulse) = (&mut self.rows[self.cursor[1]], row.impulse.as_array()[lane]);
            own.residual = residual.as_array()[lane].into();
            own.room = [row.bounds[0].as_array()[lane] - impulse, row.bounds[1].as_array()[lane] - impulse];
            own.is_active = own.room[0] < 0.0 && own.room[1] > 0.0;
            self.cursor[1] += 1;
        }
        self.changes.push(Lanes::ZERO);
    }

    /// Ends a bundle of `count` joints, which bear the linear impulse `load`.
    #[inline(never)]
    pub fn take_bodies(&mut self, pair: &Pair<1>, count: usize, load: Lanes, h: f32) {
        let first = self.cursor[0];
        self.cursor[0] += count;
        for (index, side) in [&pair.a[0], &pair.b].into_iter().enumerate().filter(|_| self.is_new) {
            let added = (load * side.arm.length() * (GEOMETRIC_SHARE * h)).to_array();
            let [linear, diagonal, mixed] = [
                side.inverse_mass().to_rows(),
                side.inverse_inertia.diagonal.to_rows(),
                side.inverse_inertia.mixed.to_rows(),
            ];
            for (lane, joint) in self.joints[first..first + count].iter().enumerate() {
                if let Some(node) = self.nodes.get_mut(joint.nodes[index]) {
                    node.added_inertia += added[lane];
                    node.set_inverse_mass(linear[lane], diagonal[lane], mixed[lane]);
                }
            }
        }
    }

    /// Meets the rows that were taken in, changes the velocities, and leaves the changes of impulse.
    ///
    /// A row that would pass a bound is held there, and the rest are solved again. One that is held, and should not be,
    /// is set free by the sweeps between these solves.
    pub fn solve(&mut self, bodies: &mut SolverBodies) {
        let mut is_stale = std::mem::take(&mut self.is_new);
        self.nodes.iter_mut().filter(|_| is_stale).for_each(Node::find_mass);
        is_stale |= self.rows.iter().any(|row| row.is_active != row.is_factored);
        loop {
            if is_stale {
                self.factor();
            }
            self.find_velocities(bodies);
            is_stale = self.find_impulses();
            if !is_stale {
                break;
            }
        }
        for (node, change) in self.nodes.iter_mut().zip(&self.solution) {
            let part = |index: usize| if node.inverse_mass[index][index] > 0.0 { change[index] as f32 } else { 0.0 };
            let [linear, angular] = [0, 3].map(|first| Vec3A::new(part(first), part(first + 1), part(first + 2)));
            let velocity = &mut bodies.velocities[node.slot];
            *velocity = *velocity + Velocity { linear, angular };
            node.taken = node.added_inertia * (velocity.angular - bodies.free_velocities[node.slot].angular);
        }
    }

    fn factor(&mut self) {
        let Self { joints, nodes, rows, matrix, .. } = self;
        matrix.clear_blocks();
        matrix.diagonal.iter_mut().zip(nodes).for_each(|(block, node)| *block = node.mass);
        for row in rows {
            row.is_factored = row.is_active;
            if !row.is_active {
                continue;
            }
            let Joint { nodes, block } = joints[row.joint];
            for (node, jacobian) in nodes.into_iter().zip(&row.jacobians).filter(|&(node, _)| node != FIXED) {
                add_outer(&mut matrix.diagonal[node], jacobian, jacobian, row.weight);
            }
            if let Some((index, is_swapped)) = block {
                let [first, second] = [is_swapped, !is_swapped].map(|side| &row.jacobians[usize::from(side)]);
                add_outer(&mut matrix.blocks[index], first, second, row.weight);
            }
        }
        matrix.factor();
    }

    fn find_velocities(&mut self, bodies: &SolverBodies) {
        self.solution.clear();
        for node in &self.nodes {
            let gained = bodies.velocities[node.slot].angular - bodies.free_velocities[node.slot].angular;
            self.solution.push(widen(Vec3A::ZERO, node.taken - node.added_inertia * gained));
        }
        let changes: &[f32] = bytemuck::cast_slice(&self.changes);
        for row in &self.rows {
            let impulse = if row.is_active { row.weight * row.residual } else { changes[row.place].into() };
            for (node, jacobian) in self.joints[row.joint].nodes.into_iter().zip(&row.jacobians) {
                if let Some(sum) = self.solution.get_mut(node) {
                    add_scaled(sum, jacobian, impulse);
                }
            }
        }
        self.matrix.solve(&mut self.solution);
    }

    /// Returns whether any row reached a bound.
    fn find_impulses(&mut self) -> bool {
        let (changes, mut is_bounded): (&mut [f32], _) = (bytemuck::cast_slice_mut(&mut self.changes), false);
        for row in self.rows.iter_mut().filter(|row| row.is_active) {
            let mut left = row.residual;
            for (node, jacobian) in self.joints[row.joint].nodes.into_iter().zip(&row.jacobians) {
                left -= self.solution.get(node).map_or(0.0, |change| dot(jacobian, change));
            }
            let change = (row.weight * left) as f32;
            changes[row.place] = crate::math::clamp(change, row.room[0], row.room[1]);
            row.is_active = !(change < row.room[0] || change > row.room[1]);
            is_bounded |= !row.is_active;
        }
        is_bounded
    }
}

impl Node {
    fn set_inverse_mass(&mut self, linear: Vec3A, diagonal: Vec3A, mixed: Vec3A) {
        let (entries, mixed) = (widen(linear, diagonal), mixed.as_dvec3());
        (0..6).for_each(|index| self.inverse_mass[index][index] = entries[index]);
        for (row, column, entry) in [(4, 5, mixed.x), (3, 5, mixed.y), (3, 4, mixed.z)] {
            (self.inverse_mass[row][column], self.inverse_mass[column][row]) = (entry, entry);
        }
    }

    fn find_mass(&mut self) {
        self.mass = self.inverse_mass;
        let least = LOCKED_MOBILITY * (0..6).map(|index| self.mass[index][index]).sum::<f64>();
        (0..6).for_each(|index| self.mass[index][index] += least);
        invert(&mut self.mass);
        (3..6).for_each(|index| self.mass[index][index] += f64::from(self.added_inertia));
    }
}

#[inline(always)]
fn widen(linear: Vec3A, angular: Vec3A) -> Vector {
    [linear.x.into(), linear.y.into(), linear.z.into(), angular.x.into(), angular.y.into(), angular.z.into()]
}
