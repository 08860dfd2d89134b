//! The direct solver's rows, as bundles hand them over and as pivoting changes them.

use super::block::Vector;
use super::graph::{BodyGraph, Edge};
use super::sparse::SparseMatrix;
use crate::math::{LANES, Lanes, Vec3Lanes, clamp, transpose};
use crate::solver::lanes::{BodyPair, Spatial, invert_or_zero};
use crate::tolerance::DIRECT_COMPLIANCE;

/// A row is left out if its inverse effective mass is less than this share of what the bodies have in their freest
/// direction.
const LEAST_INVERSE_MASS: f32 = 1e-8;

/// One row of each of four constraints. It is met when `rate + compliance × impulse = 0`.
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
    edge: Edge,
    /// The index of that edge.
    owner: usize,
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

/// The rows of the joints, which last for a substep, and then those of the contacts, which last for a pass.
#[derive(Default)]
pub struct Rows {
    rows: Vec<DirectRow>,
    /// The change of impulse for each [`RowLanes`], in the order in which they were taken in.
    pub changes: Vec<Lanes>,
    /// The first edge of the bundle that is being taken in.
    pub first_edge: usize,
    /// The next row to be taken in.
    next: usize,
    /// Whether the rows that are being taken in are new.
    is_adding: bool,
    /// The least compliance of the rows that are being taken in, if they are those of contacts.
    contact_compliance: Option<f32>,
}

impl Rows {
    /// Prepares to take in the rows of the joints, which may be new.
    pub fn start_joints(&mut self, is_new: bool) {
        if is_new {
            self.rows.clear();
        }
        self.changes.clear();
        (self.next, self.is_adding, self.contact_compliance) = (0, is_new, None);
    }

    /// Goes on to those of the contacts, which have at least this `compliance`.
    pub fn start_contacts(&mut self, compliance: f32) {
        self.rows.truncate(self.next);
        (self.is_adding, self.contact_compliance) = (true, Some(compliance));
    }

    /// Takes in one row of a bundle. Its `direction` is what a unit impulse applies to the second side.
    #[inline(never)]
    pub fn take(&mut self, graph: &BodyGraph, pair: &BodyPair<1>, row: &RowLanes, direction: &dyn Fn() -> Spatial) {
        let first_place = LANES * self.changes.len();
        if self.is_adding {
            self.add(graph, pair, row, direction());
        }
        self.changes.push(Lanes::ZERO);
        let lanes = transpose([row.rate, row.impulse, row.bounds[0] - row.impulse, row.bounds[1] - row.impulse]);
        while let Some(own) = self.rows.get_mut(self.next).filter(|own| own.place < first_place + LANES) {
            let [rate, impulse, down, up] = lanes[own.place % LANES].to_array();
            own.weighted_residual = -(own.weight * f64::from(rate) + if row.is_soft { impulse.into() } else { 0.0 });
            (own.room, own.is_active) = ([down, up], down < 0.0 && up > 0.0);
            self.next += 1;
        }
    }

    fn add(&mut self, graph: &BodyGraph, pair: &BodyPair<1>, row: &RowLanes, Spatial { linear, angular }: Spatial) {
        let moments = [-(pair.a[0].arm.cross(linear) + angular), pair.b.arm.cross(linear) + angular];
        let inverse_mass = linear.dot(linear.scale(pair.inverse_mass()))
            + moments[0].dot(pair.a[0].inverse_inertia * moments[0])
            + moments[1].dot(pair.b.inverse_inertia * moments[1]);
        let least_compliance = self.contact_compliance.map_or(inverse_mass * DIRECT_COMPLIANCE, Lanes::splat);
        let weights = invert_or_zero(row.compliance.fast_max(least_compliance));
        // A row that the bodies' own locks already hold has only rounding errors to act on.
        let (Vec3Lanes { x, y, z }, spin) = (pair.inverse_mass(), pair.inverse_inertia().diagonal);
        let scale = linear.dot(linear) * (x + y + z)
            + (moments[0].dot(moments[0]) + moments[1].dot(moments[1])) * (spin.x + spin.y + spin.z);
        let is_movable = inverse_mass.simd_gt(scale * LEAST_INVERSE_MASS);
        let weights = (row.bounds[0].simd_lt(row.bounds[1]) & is_movable & weights).to_array();
        let (linear, moments) = (linear.to_rows(), [moments[0].to_rows(), moments[1].to_rows()]);
        for lane in (0..LANES).filter(|&lane| weights[lane] > 0.0) {
            let owner = self.first_edge + lane;
            let Some(edge) = graph.edges[owner] else { continue };
            let moment = |side: usize| {
                let node = graph.nodes.get(edge.nodes[side]).filter(|_| owner >= graph.joint_count);
                node.and_then(|node| node.contact_frame).map_or(moments[side][lane], |it| it * moments[side][lane])
            };
            self.rows.push(DirectRow {
                jacobians: [Vector::new(-linear[lane], moment(0)), Vector::new(linear[lane], moment(1))],
                edge,
                owner,
                place: LANES * self.changes.len() + lane,
                weight: weights[lane].into(),
                weighted_residual: 0.0,
                room: [0.0; 2],
                is_active: false,
                is_factored: false,
            });
        }
    }

    /// Whether the matrix that was last factored has other rows than the active ones.
    pub fn is_stale(&self) -> bool {
        self.is_adding || self.rows.iter().any(|row| row.is_active != row.is_factored)
    }

    /// Adds `Jᵀ E⁻¹ J` for the active rows to the `matrix`.
    pub fn add_to(&mut self, matrix: &mut SparseMatrix) {
        for row in &mut self.rows {
            row.is_factored = row.is_active;
            if row.is_active {
                row.edge.add_row(matrix, &row.jacobians, row.weight);
            }
        }
    }

    /// Adds each node's part of `Jᵀ E⁻¹ r` to the `sums`, with the impulses of the rows that are held at a bound.
    pub fn add_residuals(&self, sums: &mut [Vector]) {
        let changes: &[f32] = bytemuck::cast_slice(&self.changes);
        for row in &self.rows {
            let impulse = if row.is_active { row.weighted_residual } else { changes[row.place].into() };
            for (&node, &jacobian) in row.edge.nodes.iter().zip(&row.jacobians) {
                if let Some(sum) = sums.get_mut(node) {
                    *sum = *sum + jacobian * impulse;
                }
            }
        }
    }

    /// Finds the changes of impulse that go with a `solution`. Returns whether any row reached a bound, or left one.
    #[inline(never)]
    pub fn find_impulses(&mut self, solution: &[Vector], may_free: bool) -> bool {
        let (changes, mut is_stale): (&mut [f32], _) = (bytemuck::cast_slice_mut(&mut self.changes), false);
        for row in self.rows.iter_mut().filter(|row| row.is_active || may_free) {
            let rate = |side: usize| solution.get(row.edge.nodes[side]).map_or(0.0, |&it| row.jacobians[side].dot(it));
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

    /// For each row, the index of its edge, and the impulses that its change applies to the two sides.
    pub fn impulses(&self) -> impl Iterator<Item = (usize, [Vector; 2])> {
        let changes: &[f32] = bytemuck::cast_slice(&self.changes);
        self.rows.iter().map(|row| {
            let change = f64::from(changes[row.place]);
            (row.owner, [row.jacobians[0] * change, row.jacobians[1] * change])
        })
    }
}
