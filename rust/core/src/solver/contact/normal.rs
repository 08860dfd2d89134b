//! The non-penetration rows, which keep a manifold's points apart: `opening speed ≥ −bias`, with impulses that only
//! push.
//!
//! One Gauss–Seidel iteration keeps up with a resting load, but not with an impact: the first corner of a box that
//! lands flat would take the whole impulse, and set the box spinning. So when an iteration makes a large change, the
//! points are solved together as a block, by the active-set method.

use bytemuck::Zeroable;

use crate::math::{Lanes, SymmetricLanes, Vec3Lanes};
use crate::solver::lanes::invert_or_zero;

/// A change of speed above this, in m/s, is an impact. It is a few times what gravity adds in a substep.
const BLOCK_SOLVE_SPEED: f32 = 0.15;

/// A body is slender when more than this share of the inverse effective mass at each of its points is translation, not
/// tipping. Iterations begin to leave such a body whirling on its base at a share of about 0.85.
const SLENDER: f32 = 0.75;

/// Each round of the active-set method can release one point.
const BLOCK_ROUNDS: usize = 3;

/// The share added to the block's diagonal. Four points on one plane are one more than can be independent.
const REGULARIZATION: f32 = 1e-3;

/// A bias, in m/s, that lets a point close at any speed, so that it gets no impulse.
const DISABLED_BIAS: f32 = 1e9;

/// One point of each of four manifolds.
#[derive(Clone, Copy, Zeroable)]
pub struct Point {
    pub x: Lanes,
    pub y: Lanes,
    /// The change in the opening rates from a unit impulse here.
    pub response: Vec3Lanes,
    pub mass: Lanes,
    pub separation: Lanes,
    pub impulse: Lanes,
    pub initial_separation: Lanes,
    pub step_impulse: Lanes,
    /// The squared distance from the middle of the patch, by which friction here resists twisting.
    pub lever_squared: Lanes,
}

impl Point {
    /// Works out its response and effective mass, as one of `POINTS`, from how the opening rows act on each other.
    #[inline(always)]
    pub fn prepare_mass<const POINTS: usize>(&mut self, opening_matrix: SymmetricLanes) {
        if POINTS > 1 {
            self.lever_squared = self.x * self.x + self.y * self.y;
            self.response = opening_matrix * Vec3Lanes { x: Lanes::ONE, y: self.x, z: self.y };
        } else {
            self.response.x = opening_matrix.diagonal.x;
        }
        self.mass = invert_or_zero(NormalSolve::<POINTS>::at(self, self.response));
    }
}

/// The mass scale and the bias that a pass solves one point with. See [`Softness`](crate::solver::softness::Softness).
#[derive(Clone, Copy, Zeroable)]
pub struct NormalTarget {
    pub mass_scale: Lanes,
    pub bias: Lanes,
}

impl NormalTarget {
    /// A rigid row: the point may close at `speed` where `applies`, and elsewhere gets no impulse.
    #[inline(always)]
    pub fn rigid(speed: Lanes, applies: Lanes) -> Self {
        Self { mass_scale: Lanes::ONE, bias: applies.select(speed, Lanes::splat(DISABLED_BIAS)) }
    }
}

/// The state of the normal rows during one visit to a bundle of manifolds with `POINTS` points.
#[derive(Clone, Copy)]
pub struct NormalSolve<const POINTS: usize> {
    /// The opening rates.
    pub rates: Vec3Lanes,
    /// The impulse added in this visit, and its moments about the y and x axes.
    pub added: Vec3Lanes,
}

impl<const POINTS: usize> NormalSolve<POINTS> {
    #[inline(always)]
    pub fn new(rates: Vec3Lanes) -> Self {
        Self { rates, added: Vec3Lanes::ZERO }
    }

    /// How fast one point opens at the given rates. A lone point lies at the middle.
    #[inline(always)]
    pub fn at(point: &Point, rates: Vec3Lanes) -> Lanes {
        if POINTS > 1 { rates.x + (rates.y * point.x + rates.z * point.y) } else { rates.x }
    }

    /// Takes in an impulse at one point.
    #[inline(always)]
    pub fn add_impulse(&mut self, point: &Point, impulse: Lanes) {
        if POINTS > 1 {
            self.rates += point.response * impulse;
            self.added += Vec3Lanes { x: impulse, y: impulse * point.x, z: impulse * point.y };
        } else {
            self.added.x += impulse;
        }
    }

    /// The change of impulse beyond which the points are solved together.
    #[inline(always)]
    pub fn block_threshold(center_inverse_mass: Lanes) -> Lanes {
        BLOCK_SOLVE_SPEED * invert_or_zero(center_inverse_mass)
    }

    /// The lanes of slender bodies on their ends. Their `points` act so much alike that iterations would never stop
    /// them rocking.
    #[inline(always)]
    pub fn is_slender(points: &[Point; POINTS], linear_inverse_mass: Lanes) -> Lanes {
        let least_mass = points.iter().fold(Lanes::splat(f32::MAX), |least, point| least.fast_min(point.mass));
        (linear_inverse_mass * least_mass).simd_gt(Lanes::splat(SLENDER))
    }

    /// Brings each point's impulse to what its target needs.
    #[inline(always)]
    pub fn solve(
        mut self,
        points: &mut [Point; POINTS],
        block_threshold: Lanes,
        target: impl Fn(usize, &Point) -> NormalTarget,
    ) -> Self {
        self.iterate(points, &target, None);
        let is_in_impact = self.added.x.abs().simd_gt(block_threshold);
        if POINTS > 1 && is_in_impact.any() {
            return self.block_solve(points, &std::array::from_fn(|index| target(index, &points[index])), is_in_impact);
        }
        self
    }

    /// Meets each point's target in turn, in all lanes or in the `chosen` ones.
    #[inline(always)]
    fn iterate(
        &mut self,
        points: &mut [Point; POINTS],
        target: impl Fn(usize, &Point) -> NormalTarget,
        chosen: Option<Lanes>,
    ) {
        for (index, point) in points.iter_mut().enumerate() {
            let impulse = self.wanted(point, target(index, point)).fast_max(Lanes::ZERO);
            let impulse = chosen.map_or(impulse, |chosen| chosen.select(impulse, point.impulse));
            self.add_impulse(point, impulse - point.impulse);
            point.impulse = impulse;
        }
    }

    /// The impulse that would meet a point's target if no other point changed.
    #[inline(always)]
    fn wanted(&self, point: &Point, NormalTarget { mass_scale, bias }: NormalTarget) -> Lanes {
        (mass_scale * point.impulse - point.mass * bias) - mass_scale * point.mass * Self::at(point, self.rates)
    }

    /// Solves the points together, in the lanes that are `unsettled`.
    #[inline(never)]
    fn block_solve(
        mut self,
        points: &mut [Point; POINTS],
        targets: &[NormalTarget; POINTS],
        mut unsettled: Lanes,
    ) -> Self {
        for _ in 0..BLOCK_ROUNDS {
            let changes = self.block_changes(points, targets);
            // Go only as far as the first point that would start to pull.
            let mut share = Lanes::ONE;
            for (point, &change) in points.iter().zip(&changes) {
                share = change.simd_lt(Lanes::ZERO).select((point.impulse / -change).fast_min(share), share);
            }
            for (point, change) in points.iter_mut().zip(changes) {
                let impulse = (point.impulse + (unsettled & (change * share))).fast_max(Lanes::ZERO);
                self.add_impulse(point, impulse - point.impulse);
                point.impulse = impulse;
            }
            self.iterate(points, |index, _| targets[index], Some(unsettled));
            unsettled &= share.simd_lt(Lanes::ONE);
            if unsettled.none() {
                break;
            }
        }
        self
    }

    /// The changes of impulse that meet the targets of all the points that push or need to, by Gaussian elimination.
    #[inline(always)]
    fn block_changes(&self, points: &[Point; POINTS], targets: &[NormalTarget; POINTS]) -> [Lanes; POINTS] {
        let (mut matrix, mut changes) = ([[Lanes::ZERO; POINTS]; POINTS], [Lanes::ZERO; POINTS]);
        for (row, (point, &target)) in points.iter().zip(targets).enumerate() {
            let wanted = self.wanted(point, target);
            let is_active = point.impulse.fast_max(wanted).simd_gt(Lanes::ZERO);
            let weight = is_active & (target.mass_scale * point.mass);
            for (entry, other) in matrix[row].iter_mut().zip(points) {
                *entry = weight * Self::at(point, other.response);
            }
            matrix[row][row] = Lanes::splat(1.0 + REGULARIZATION);
            changes[row] = is_active & (wanted - point.impulse);
        }
        for pivot in 0..POINTS {
            let scale = invert_or_zero(matrix[pivot][pivot]);
            matrix[pivot][pivot + 1..].iter_mut().for_each(|entry| *entry *= scale);
            changes[pivot] *= scale;
            for row in (0..POINTS).filter(|&row| row != pivot) {
                let (factor, pivot_row, pivot_change) = (matrix[row][pivot], matrix[pivot], changes[pivot]);
                for column in pivot + 1..POINTS {
                    matrix[row][column] -= factor * pivot_row[column];
                }
                changes[row] -= factor * pivot_change;
            }
        }
        changes
    }
}
