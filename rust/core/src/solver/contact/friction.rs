//! The rows that resist sliding, twisting and rolling. Each is bounded by the load on the normal rows.

use std::cell::Cell;

use bytemuck::Zeroable;

use super::normal::Point;
use crate::body::Velocity;
use crate::math::{Lanes, Vec3Lanes};
use crate::solver::lanes::{BodyPair, Spatial, invert_or_zero};

/// The share of its trace that is added to the sliding matrix, which a locked axis would make singular.
const REGULARIZATION: f32 = 1e-5;

/// Ratios are capped here, so that a patch without area multiplies no infinity by zero.
const HUGE: f32 = 1e15;

/// Coulomb friction over a patch, as one impulse and one twist. They share the load, through an ellipsoidal limit
/// surface:
///
/// ```text
/// |impulse|² + (twist / ρ)² ≤ (μ Σ λᵢ)²
/// ```
///
/// The twist there is about the centre of pressure, and ρ is the load's radius of gyration about that.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Friction {
    pub coefficient: Lanes,
    /// Along x, along y, and twisting about the middle of the patch.
    pub impulse: Vec3Lanes,
    /// The sliding speed along x and y at which nothing slips.
    pub surface_velocity: [Lanes; 2],
    /// The xx, xy and yy entries of the effective mass for sliding.
    sticking_mass: Vec3Lanes,
    /// The smaller eigenvalue of that mass.
    sliding_mass: Lanes,
    /// The change in each slip rate from impulses along the opening rows.
    pub coupling: [Vec3Lanes; 3],
    /// The change in the sliding rates from a unit twist.
    pub twist_coupling: [Lanes; 2],
    pub twist_mass: Lanes,
    /// For XPBD: how far the surfaces had slipped from where they stuck, when the step began.
    pub initial_creep: Vec3Lanes,
    /// For XPBD: that slip when the substep began.
    pub creep: Vec3Lanes,
}

impl Friction {
    /// Sets the sliding masses from the entries of their inverse.
    #[inline(always)]
    pub fn set_mass(&mut self, xx: Lanes, xy: Lanes, yy: Lanes) {
        // Scaled to a trace of 1, so that the determinant stays in range for any mass.
        let scale = invert_or_zero(xx + yy);
        let (xx, xy, yy) = (xx * scale + REGULARIZATION, xy * scale, yy * scale + REGULARIZATION);
        self.sticking_mass = Vec3Lanes { x: yy, y: -xy, z: xx } * (scale * invert_or_zero(xx * yy - xy * xy));
        let half_difference = 0.5 * (xx - yy);
        self.sliding_mass = scale / (0.5 + (half_difference * half_difference + xy * xy).sqrt());
    }

    /// Finds how far the surfaces are from their friction anchor, now that they have `slipped` since the step began. If
    /// that is more than friction could take back at `bias_rate` under the last substep's load, they have slid, and the
    /// anchor moves too.
    #[inline(always)]
    pub fn measure_creep(&mut self, slipped: Vec3Lanes, load: Lanes, twist_load: Lanes, bias_rate: Lanes, h: f32) {
        let (whole, reach) = (self.initial_creep + slipped, self.coefficient / bias_rate);
        let most_twist = reach * twist_load * invert_or_zero(self.twist_mass);
        let sliding =
            Vec3Lanes { z: Lanes::ZERO, ..whole }.clamp_length(reach * load * invert_or_zero(self.sliding_mass));
        self.creep = Vec3Lanes { z: whole.z.fast_max(-most_twist).fast_min(most_twist), ..sliding };
        self.initial_creep = self.creep
            - slipped
            - Vec3Lanes { x: self.surface_velocity[0] * h, y: self.surface_velocity[1] * h, z: Lanes::ZERO };
    }

    /// Returns the impulse to add, given the `slip` rates from before the normal rows of these `points` added
    /// `normal_impulse`.
    #[inline(always)]
    pub fn solve<const POINTS: usize>(
        &mut self,
        slip: Vec3Lanes,
        normal_impulse: Vec3Lanes,
        points: &[Point; POINTS],
    ) -> Vec3Lanes {
        let before = self.impulse;
        let (x, y) = (slip.x - self.surface_velocity[0], slip.y - self.surface_velocity[1]);
        if POINTS > 1 {
            let [along_x, along_y, twisting] = self.coupling;
            let slip = Vec3Lanes {
                x: x + along_x.dot(normal_impulse),
                y: y + along_y.dot(normal_impulse),
                z: slip.z + twisting.dot(normal_impulse),
            };
            self.solve_patch(slip, LoadDistribution::new(points, self.coefficient, self.twist_mass));
        } else {
            let (x, y) = (x + self.coupling[0].x * normal_impulse.x, y + self.coupling[1].x * normal_impulse.x);
            self.solve_point(x, y, self.coefficient * points[0].impulse);
        }
        self.impulse - before
    }

    /// [`solve`](Self::solve) for a `slip` that is current, as a call, which keeps the download down.
    #[inline(never)]
    pub fn solve_out_of_line<const POINTS: usize>(&mut self, slip: Vec3Lanes, points: &[Point; POINTS]) -> Vec3Lanes {
        self.solve(slip, Vec3Lanes::ZERO, points)
    }

    /// Three impulses that are orthonormal once the limit surface is scaled to a sphere, of which the first lies along
    /// the present impulse; the size of the present impulse on that scale; and the sphere's radius.
    #[inline(never)]
    pub fn linearise(&self, points: &[Point]) -> ([Vec3Lanes; 3], Lanes, Lanes) {
        let distribution = LoadDistribution::new(points, self.coefficient, self.twist_mass);
        let (Vec3Lanes { x, y, z }, radius) = (self.impulse, distribution.spread.sqrt());
        let scaled = Vec3Lanes { x, y, z: (z - distribution.moment(x, y)) * invert_or_zero(radius) };
        let size = scaled.length();
        let unit_x = Vec3Lanes { x: Lanes::ONE, ..Vec3Lanes::ZERO };
        let along @ Vec3Lanes { x, y, z } =
            Vec3Lanes::select(size.simd_gt(Lanes::splat(1.0 / HUGE)), scaled * (1.0 / size), unit_x);
        // A reflection that takes the z axis to `along` takes the other axes across it.
        let mirror = Vec3Lanes { x, y, z: z + z.simd_lt(Lanes::ZERO).select(-Lanes::ONE, Lanes::ONE) };
        let across = unit_x - mirror * (x / mirror.z.abs());
        let unscaled = |Vec3Lanes { x, y, z }| Vec3Lanes { x, y, z: z * radius + distribution.moment(x, y) };
        ([unscaled(along), unscaled(across), unscaled(along.cross(across))], size, distribution.limit)
    }

    /// The impulse along x and y that would stop this slip outright.
    #[inline(always)]
    fn stick(&self, x: Lanes, y: Lanes) -> [Lanes; 2] {
        let (old, mass) = (self.impulse, self.sticking_mass);
        [old.x - (mass.x * x + mass.y * y), old.y - (mass.y * x + mass.z * y)]
    }

    /// Stops the slip outright if that is within the limit. Otherwise the step uses one mass for both axes: the
    /// full matrix would settle on a force that does not quite oppose the slip.
    #[inline(always)]
    fn solve_point(&mut self, x: Lanes, y: Lanes, limit: Lanes) {
        let (old, stick) = (self.impulse, self.stick(x, y));
        let sticks = (stick[0] * stick[0] + stick[1] * stick[1]).simd_lt(limit * limit);
        if sticks.all() {
            [self.impulse.x, self.impulse.y] = stick;
            return;
        }
        let slide = [old.x - self.sliding_mass * x, old.y - self.sliding_mass * y];
        let length = (slide[0] * slide[0] + slide[1] * slide[1]).sqrt();
        let scale = limit / length.fast_max(limit).fast_max(Lanes::splat(f32::MIN_POSITIVE));
        self.impulse.x = sticks.select(stick[0], slide[0] * scale);
        self.impulse.y = sticks.select(stick[1], slide[1] * scale);
    }

    /// Sticks or slides as [`solve_point`](Self::solve_point) does, for a patch, which also twists.
    #[inline(always)]
    fn solve_patch(&mut self, slip: Vec3Lanes, distribution: LoadDistribution) {
        let turned = self.twist_mass * slip.z;
        let [x, y] = self.stick(slip.x - self.twist_coupling[0] * turned, slip.y - self.twist_coupling[1] * turned);
        let stick = Vec3Lanes { x, y, z: self.impulse.z - turned };
        let (twist, room) =
            (stick.z - distribution.moment(x, y), distribution.limit * distribution.limit - (x * x + y * y));
        let sticks = room.simd_gt(Lanes::ZERO) & (twist * twist).simd_le(distribution.spread * room);
        let held = Vec3Lanes::select(sticks, stick, Vec3Lanes::ZERO);
        let slides = !sticks & distribution.limit.simd_gt(Lanes::ZERO);
        self.impulse =
            if slides.any() { Vec3Lanes::select(slides, self.slide(slip, distribution), held) } else { held };
    }

    /// The impulse within the ellipsoid that opposes the slip, as far as one step finds it.
    ///
    /// Sliding and twisting each take a step with their own mass m. The nearest point of the ellipsoid then has each
    /// divided by `1 + k m`, where k is the speed of slipping over the limit once the steps have converged.
    #[inline(always)]
    fn slide(&self, slip: Vec3Lanes, distribution: LoadDistribution) -> Vec3Lanes {
        let (LoadDistribution { limit, center, spread }, old, tiny) =
            (distribution, self.impulse, Lanes::splat(f32::MIN_POSITIVE));
        let (x, y) = (slip.x - slip.z * center[1], slip.y + slip.z * center[0]);
        // A push there turns the bodies more readily than one at the middle.
        let arm = [
            self.twist_mass * self.twist_coupling[0] - center[1],
            self.twist_mass * self.twist_coupling[1] + center[0],
        ];
        let inertia = self.twist_mass.fast_max(tiny);
        let mass = self.sliding_mass * (inertia / (inertia + self.sliding_mass * (arm[0] * arm[0] + arm[1] * arm[1])));
        let (force, twist) = (
            [old.x - mass * x, old.y - mass * y],
            old.z - distribution.moment(old.x, old.y) - self.twist_mass * slip.z,
        );

        let speed = (x * x + y * y + spread * slip.z * slip.z).sqrt();
        let weight = ((limit + speed * mass) / (limit * spread + speed * self.twist_mass).fast_max(tiny))
            .fast_min(Lanes::splat(HUGE));
        // The twist shrinks by this factor more than the force does.
        let share = spread * weight;
        let length = (force[0] * force[0] + force[1] * force[1] + share * twist * twist * weight).sqrt();
        let scale = (limit / length.fast_max(tiny)).fast_min(Lanes::splat(HUGE));
        let [x, y] = [force[0] * scale.fast_min(Lanes::ONE), force[1] * scale.fast_min(Lanes::ONE)];
        Vec3Lanes { x, y, z: twist * (share * scale).fast_min(Lanes::ONE) + distribution.moment(x, y) }
    }
}

/// How a patch's load is spread.
#[derive(Clone, Copy)]
struct LoadDistribution {
    /// The most impulse against sliding.
    limit: Lanes,
    /// The centre of pressure, from the middle of the patch.
    center: [Lanes; 2],
    /// The load's mean squared distance from the centre of pressure.
    spread: Lanes,
}

impl LoadDistribution {
    #[inline(always)]
    fn new(points: &[Point], coefficient: Lanes, twist_mass: Lanes) -> Self {
        let terms = |point: &Point| {
            [point.impulse, point.impulse * point.x, point.impulse * point.y, point.impulse * point.lever_squared]
        };
        let [mut load, mut x, mut y, mut squares] = terms(&points[0]);
        for point in &points[1..] {
            let terms = terms(point);
            (load, x, y, squares) = (load + terms[0], x + terms[1], y + terms[2], squares + terms[3]);
        }
        // Where nothing can twist, a lock takes the moment, and the patch is as good as a point.
        let share = twist_mass.simd_gt(Lanes::ZERO) & invert_or_zero(load);
        let center = [x * share, y * share];
        let spread = (squares * share - (center[0] * center[0] + center[1] * center[1])).fast_max(Lanes::ZERO);
        Self { limit: coefficient * load, center, spread }
    }

    /// The twist about the middle of the patch that an impulse has at the centre of pressure.
    #[inline(always)]
    fn moment(&self, x: Lanes, y: Lanes) -> Lanes {
        self.center[0] * y - self.center[1] * x
    }
}

/// Rolling resistance: `|angular impulse| ≤ arm × Σ λᵢ`, against the relative spin.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Rolling {
    /// Whether any lane has rolling resistance. The other fields mean nothing otherwise.
    pub is_active: bool,
    pub arm: Lanes,
    pub mass: Lanes,
    pub impulse: Vec3Lanes,
}

impl Rolling {
    #[inline(always)]
    pub fn warm_start<const MOVING: usize>(&self, pair: &BodyPair<MOVING>, velocities: &[Cell<Velocity>]) {
        if self.is_active {
            turn(pair, velocities, self.impulse);
        }
    }

    #[inline(never)]
    pub fn solve<const MOVING: usize>(&mut self, pair: &BodyPair<MOVING>, velocities: &[Cell<Velocity>], load: Lanes) {
        let before = self.impulse;
        self.impulse =
            (before - pair.relative_out_of_line(velocities).angular * self.mass).clamp_length(self.arm * load);
        turn(pair, velocities, self.impulse - before);
    }
}

#[inline(always)]
fn turn<const MOVING: usize>(pair: &BodyPair<MOVING>, velocities: &[Cell<Velocity>], angular: Vec3Lanes) {
    pair.apply_out_of_line(velocities, Spatial { linear: Vec3Lanes::ZERO, angular });
}
