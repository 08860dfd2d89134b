//! The scalar rows of a joint: drives, limits and the cone.
//!
//! Each is `λ ← clamp(mass_scale × (λ − mass × rate) − bias)` along one direction among the free coordinates. Its mass
//! is taken with the locked coordinates held, so a door's motor feels the door's inertia about its hinge.

use std::f32::consts::{PI, TAU};

use bytemuck::Zeroable;

use super::constraint::{CONE, FIRST_FAR_STOP, FIRST_LIMIT, JointConstraint, TWIST};
use super::definition::{Freedom, Spring};
use super::form::Form;
use super::frames::TINY;
use super::matrix::{Column, Matrix, add_scaled, column, dot};
use crate::math::{Lanes, max, transpose};
use crate::solver::direct::RowLanes;
use crate::solver::lanes::{each_lane, invert_or_zero};
use crate::solver::softness::Softness;
use crate::solver::{Pass, Substep};
use crate::tolerance::{MAX_DRIVE_CORRECTION, MAX_JOINT_CORRECTION};

/// A drive's gain is capped here, where it is rigid to within rounding.
const RIGID_GAIN: f32 = 1e9;

/// The share of a substep at which a spring's force is taken, over `(ω h)²`. A spring is fully implicit from
/// `(ω h)² = 1 / 2`, well before an explicit one would be unstable.
const IMPLICIT_SLOPE: f32 = 2.0;

/// How near to a limit, on either side, counts as on it, in metres or radians.
const ON_STOP: f32 = 0.002;

/// The narrowest cone, in radians.
const LEAST_CONE: f32 = 1e-3;

/// `angle`, brought within half a turn of zero.
#[inline(always)]
pub fn wrap(angle: Lanes) -> Lanes {
    angle - (angle * (1.0 / TAU)).round_ties_even() * TAU
}

/// `angle`, on the turn of the circle that is centred on its limits.
#[inline(always)]
fn wrap_about(angle: Lanes, [lower, upper]: [Lanes; 2]) -> Lanes {
    let middle = 0.5 * (lower + upper);
    middle + wrap(angle - middle)
}

/// Where a drive's `target` lies on the turn that is centred on its limits. A target beyond the limits presses on the
/// stop that it was written beside, even if the other stop is nearer round the circle.
#[inline(never)]
fn wrap_target(target: Lanes, [lower, upper]: [Lanes; 2]) -> Lanes {
    let excess = |angle: Lanes| (lower - angle).fast_max(angle - upper);
    let wrapped = wrap_about(target, [lower, upper]);
    (excess(wrapped).simd_gt(Lanes::splat(ON_STOP)) & excess(target).simd_lt(Lanes::splat(PI))).select(target, wrapped)
}

/// Four springs: their stiffness and damping, and the same per unit of mass.
#[inline(always)]
pub fn spring_lanes(spring: impl Fn(usize) -> Spring) -> [Lanes; 4] {
    transpose(each_lane(|lane| {
        let Spring { stiffness, damping, stiffness_per_mass, damping_per_mass } = spring(lane);
        [stiffness, damping, stiffness_per_mass, damping_per_mass]
    }))
}

/// A joint's state in the current substep, as its rows see it.
pub struct JointContext<'a, F, const N: usize> {
    pub form: &'a F,
    pub coordinates: Column<N>,
    pub is_locked: &'a Column<N>,
    /// The inverse effective mass matrix, pivoted on the locked coordinates.
    pub pivoted: &'a Matrix<N>,
    pub softness: Softness,
    /// How far a rope's limit may stay overshot. See [`ErrorHistory`](super::history::ErrorHistory).
    pub tolerated: Lanes,
    pub substep: Substep,
}

#[derive(Clone, Copy)]
enum Role {
    Drive {
        axis: usize,
        spring: [Lanes; 4],
        position: Lanes,
        velocity: Lanes,
        stops: Option<[Lanes; 2]>,
        force_bounds: [Lanes; 2],
    },
    Limit {
        axis: usize,
        lower: Lanes,
        upper: Lanes,
    },
    Cone {
        radii: [Lanes; 2],
    },
}

#[derive(Clone, Copy, Zeroable)]
struct RowSoftness {
    mass_scale: Lanes,
    bias: Lanes,
}

/// One row of each of four joints. Its bounds are zero in the lanes that lack it.
#[derive(Clone, Copy)]
pub struct Row<const N: usize> {
    /// Which of a joint's rows this is.
    pub number: usize,
    role: Role,
    bounds: [Lanes; 2],
    pub impulse: Lanes,
    pub direction: Column<N>,
    /// The change in the free rates from a unit impulse, and in the locked entries, what the locks take away.
    pub response: Column<N>,
    mass: Lanes,
    /// For pushing and for relaxing.
    softnesses: [RowSoftness; 2],
    /// The lanes in which it is a drive that holds itself on a limit.
    pub is_stopped: Lanes,
}

impl<const N: usize> Row<N> {
    /// Reads one row of up to four joints.
    pub fn new(number: usize, joints: &[&JointConstraint], h: f32) -> Self {
        let joint = |lane: usize| joints.get(lane).filter(|joint| joint.rows >> number & 1 != 0);
        let is_present = Lanes::from_array(each_lane(|lane| f32::from(joint(lane).is_some()))).simd_gt(Lanes::ZERO);
        let mut bounds = [Lanes::ZERO, is_present & Lanes::splat(f32::INFINITY)];
        let role = if number < FIRST_LIMIT {
            let drive = |lane: usize| joint(lane).and_then(|joint| joint.settings.axes[number / 2].drives[number % 2]);
            let [position, velocity, least, most] = transpose(each_lane(|lane| {
                drive(lane).map_or([0.0; 4], |it| [it.target_position, it.target_velocity, it.min_force, it.max_force])
            }));
            bounds = [least * h, most * h];
            let spring = spring_lanes(|lane| drive(lane).map(|drive| drive.spring).unwrap_or_default());
            let is_limited = |joint: &&JointConstraint| joint.rows >> (FIRST_LIMIT + number / 2) & 1 != 0;
            let stops = joints.iter().any(is_limited).then(|| {
                let limits = |lane: usize| match joint(lane)
                    .filter(|joint| is_limited(joint))
                    .map(|joint| joint.settings.axes[number / 2].freedom)
                {
                    Some(Freedom::Limited { lower, upper }) => [lower, upper, 0.0, 0.0],
                    _ => [-RIGID_GAIN, RIGID_GAIN, 0.0, 0.0],
                };
                let [lower, upper, ..] = transpose(each_lane(limits));
                [lower, upper]
            });
            Role::Drive { axis: number / 2, spring, position, velocity, stops, force_bounds: bounds }
        } else {
            let axis = number - if number > CONE { FIRST_FAR_STOP } else { FIRST_LIMIT };
            let [first, second, ..] = transpose(each_lane(|lane| match joint(lane).map(|joint| &joint.settings) {
                Some(settings) if number == CONE => {
                    settings.cone.map_or([1.0; 4], |cone| [max(cone.x, LEAST_CONE), max(cone.y, LEAST_CONE), 0.0, 0.0])
                }
                Some(settings) if let Freedom::Limited { lower, upper } = settings.axes[axis].freedom => {
                    [lower, upper, 0.0, 0.0]
                }
                _ => [1.0; 4],
            }));
            match number {
                CONE => Role::Cone { radii: [first, second] },
                _ => Role::Limit { axis, lower: first, upper: second },
            }
        };
        let impulse = Lanes::from_array(each_lane(|lane| joint(lane).map_or(0.0, |joint| joint.row_impulses[number])));
        let is_stopped =
            each_lane(|lane| f32::from(joint(lane).is_some_and(|joint| joint.stopped_rows >> number & 1 != 0)));
        let is_stopped = Lanes::from_array(is_stopped).simd_gt(Lanes::ZERO);
        let (direction, response, mass, softnesses) = Zeroable::zeroed();
        Self {
            number,
            role,
            bounds,
            impulse: impulse.fast_max(bounds[0]).fast_min(bounds[1]),
            direction,
            response,
            mass,
            softnesses,
            is_stopped,
        }
    }

    /// Sets the row up for a substep.
    #[inline]
    pub fn update<F: Form<N>>(&mut self, context: &JointContext<F, N>) {
        let JointContext { form, coordinates, .. } = context;
        let offset = |axis: usize, from: Lanes| {
            if axis < TWIST { coordinates[axis] - from } else { wrap(coordinates[axis] - from) }
        };
        let gaps = |axis: usize, [lower, upper]: [Lanes; 2]| {
            let value = if axis < TWIST { coordinates[axis] } else { wrap_about(coordinates[axis], [lower, upper]) };
            [value - lower, upper - value]
        };
        let (gradient, error) = match self.role {
            Role::Drive { axis, position, stops: Some(stops), .. } if axis >= TWIST => {
                // Between limits there is only one way to the target, which may be the long way round.
                let is_limited = stops[1].simd_lt(Lanes::splat(RIGID_GAIN));
                let error = wrap_about(coordinates[axis], stops) - wrap_target(position, stops);
                (form.gradient(axis), is_limited.select(error, offset(axis, position)))
            }
            Role::Drive { axis, position, .. } => (form.gradient(axis), offset(axis, position)),
            Role::Limit { axis, lower, upper } => {
                let ([below, above], gradient) = (gaps(axis, [lower, upper]), form.gradient(axis));
                let is_lower = if self.number > CONE { below.simd_gt(above) } else { below.simd_le(above) };
                let side = is_lower.select(Lanes::ONE, -Lanes::ONE);
                (
                    column(|index| gradient[index] * side),
                    is_lower.select(below, above).fast_min(Lanes::splat(RIGID_GAIN)),
                )
            }
            Role::Cone { radii } => cone_row(radii, *form),
        };
        self.direction = column(|index| !context.is_locked[index] & gradient[index]);
        self.response = context.pivoted.times(&self.direction);
        let inverse_mass = dot(&self.direction, &self.response);
        self.mass = invert_or_zero(inverse_mass);
        self.softnesses = match self.role {
            Role::Drive { axis, spring, velocity, stops, force_bounds, .. } => {
                let drive = self.drive_softness(spring, error, velocity, inverse_mass, context.substep);
                stops.map_or([drive; 2], |stops| {
                    self.stop(drive, force_bounds, gaps(axis, stops), context.softness, context.substep)
                })
            }
            _ => self.limit_softnesses(error, context),
        };
    }

    /// The spring's force is taken part of the way through the substep. At its start, a slow spring loses no energy;
    /// at its end, any stiffness is stable. The share follows the stiffness.
    #[inline(always)]
    fn drive_softness(
        &self,
        spring: [Lanes; 4],
        error: Lanes,
        velocity: Lanes,
        inverse_mass: Lanes,
        substep: Substep,
    ) -> RowSoftness {
        let (h, cap) = (substep.h, Lanes::splat(RIGID_GAIN));
        let per_mass =
            |absolute: Lanes, relative: Lanes| absolute.fast_min(Lanes::splat(f32::MAX)) * inverse_mass + relative;
        let stiffness = (per_mass(spring[0], spring[2]) * (h * h)).fast_min(cap);
        let damping = (per_mass(spring[1], spring[3]) * h).fast_min(cap);
        let gain = damping + stiffness * (IMPLICIT_SLOPE * stiffness).fast_min(Lanes::ONE);
        let impulse_scale = 1.0 / (1.0 + gain);
        let correction = (stiffness * impulse_scale * error)
            .fast_max(Lanes::splat(-MAX_DRIVE_CORRECTION))
            .fast_min(Lanes::splat(MAX_DRIVE_CORRECTION));
        RowSoftness {
            mass_scale: gain * impulse_scale,
            bias: self.mass * (correction * substep.rate - damping * impulse_scale * velocity),
        }
    }

    /// A soft limit yields to a drive that is strong enough, and the two would build up ever greater opposing impulses.
    /// So such a drive stops on the limit by itself, and holds there like a lock, with no more than its own strength.
    #[inline(never)]
    fn stop(
        &mut self,
        drive: RowSoftness,
        force_bounds: [Lanes; 2],
        gaps: [Lanes; 2],
        softness: Softness,
        substep: Substep,
    ) -> [RowSoftness; 2] {
        let is_up = drive.bias.simd_lt(Lanes::ZERO);
        let (gap, toward) = (is_up.select(gaps[1], gaps[0]), is_up.select(-self.mass, self.mass));
        let stalled = drive.bias.abs() / (1.0 - drive.mass_scale).fast_max(Lanes::splat(1.0 / RIGID_GAIN));
        let strength = stalled.fast_min(is_up.select(force_bounds[1], -force_bounds[0]));
        let is_on = gap.simd_lt(Lanes::splat(ON_STOP)) | (self.is_stopped & gap.simd_le(gaps[0].fast_min(gaps[1])));
        let speed = gap * is_on.select(softness.bias_rate, Lanes::splat(substep.rate));
        let speed = speed.fast_max(Lanes::splat(-MAX_JOINT_CORRECTION));
        let stops =
            strength.simd_gt(self.mass * (ON_STOP * substep.rate)) & drive.bias.abs().simd_gt(self.mass * speed);
        self.is_stopped = stops & is_on;
        self.bounds =
            [(stops & !is_up).select(-strength, force_bounds[0]), (stops & is_up).select(strength, force_bounds[1])];
        let or_own = |mass_scale: Lanes, bias: Lanes| RowSoftness {
            mass_scale: stops.select(mass_scale, drive.mass_scale),
            bias: stops.select(bias, drive.bias),
        };
        [or_own(is_on.select(softness.mass_scale, Lanes::ONE), toward * speed), or_own(Lanes::ONE, Lanes::ZERO)]
    }

    /// Like a speculative contact: a gap may close within the substep, and overshoot is pushed back softly.
    #[inline(always)]
    fn limit_softnesses<F>(&self, gap: Lanes, context: &JointContext<F, N>) -> [RowSoftness; 2] {
        let &JointContext { softness, tolerated, substep, .. } = context;
        let gap = if N == 1 { gap.fast_max((gap + tolerated).fast_min(Lanes::ZERO)) } else { gap };
        let relax = RowSoftness { mass_scale: Lanes::ONE, bias: self.mass * gap.fast_max(Lanes::ZERO) * substep.rate };
        let correction = (gap * softness.bias_rate).fast_max(Lanes::splat(-MAX_JOINT_CORRECTION));
        let is_open = gap.simd_gt(Lanes::ZERO);
        let push = RowSoftness {
            mass_scale: is_open.select(Lanes::ONE, softness.mass_scale),
            bias: is_open.select(relax.bias, self.mass * correction),
        };
        [push, relax]
    }

    /// Whether it is on an angle, and where it holds a limit: the speed that its load adds in a substep, and the speed
    /// at which it takes its error out.
    pub fn limit_strain(&self) -> (bool, Lanes, Lanes) {
        let inverse_mass = invert_or_zero(self.mass);
        let (load, correction) = (self.impulse.abs() * inverse_mass, -self.softnesses[0].bias * inverse_mass);
        // A lane that lacks a limit has the row only for its neighbours' sake.
        let overshoot = self.bounds[1].simd_gt(Lanes::ZERO) & correction;
        match self.role {
            Role::Drive { axis, .. } => (axis >= TWIST, self.is_stopped & load, self.is_stopped & correction.abs()),
            Role::Limit { axis, .. } => (axis >= TWIST, load, overshoot),
            Role::Cone { .. } => (true, load, overshoot),
        }
    }

    /// If it is a limit, how far a `length` lies beyond that.
    pub fn overshoot(&self, length: Lanes) -> Lanes {
        let Role::Limit { lower, upper, .. } = self.role else { return Lanes::ZERO };
        self.bounds[1].simd_gt(Lanes::ZERO) & (lower - length).fast_max(length - upper)
    }

    #[inline(always)]
    fn softness_in(&self, pass: Pass) -> RowSoftness {
        let RowSoftness { mass_scale, mut bias } = self.softnesses[usize::from(pass != Pass::Push)];
        if pass != Pass::Push && self.number >= FIRST_LIMIT {
            // A limit that had to push has been reached, and its gap is gone.
            bias &= self.impulse.simd_le(Lanes::ZERO);
        }
        RowSoftness { mass_scale, bias }
    }

    /// If it is a cone, its impulse times the cone's curvature. That turns the impulse as the joint slides along it.
    pub fn curving_impulse(&self) -> Lanes {
        if let Role::Cone { radii: [y, z] } = self.role {
            self.impulse / y.fast_min(z).fast_max(Lanes::splat(ON_STOP))
        } else {
            Lanes::ZERO
        }
    }

    /// The row as the direct solver takes it, given its present `rate`.
    pub fn export(&self, pass: Pass, rate: Lanes) -> RowLanes {
        let (RowSoftness { mass_scale, bias }, push_mass_scale) =
            (self.softness_in(pass), self.softnesses[0].mass_scale);
        let is_present = (push_mass_scale * self.mass).simd_gt(Lanes::splat(f32::MIN_POSITIVE));
        RowLanes {
            rate: rate + bias * invert_or_zero(mass_scale * self.mass),
            compliance: (1.0 - push_mass_scale) * invert_or_zero(push_mass_scale * self.mass),
            is_soft: pass == Pass::Push || self.number < FIRST_LIMIT,
            impulse: self.impulse,
            bounds: [is_present & self.bounds[0], is_present & self.bounds[1]],
        }
    }

    /// Solves the row against `state`, and adds its change of impulse to `added`.
    #[inline(always)]
    pub fn solve(&mut self, pass: Pass, state: &mut Column<N>, added: &mut Column<N>) {
        let RowSoftness { mass_scale, bias } = self.softness_in(pass);
        let wanted = mass_scale * (self.impulse - self.mass * dot(&self.direction, state)) - bias;
        let impulse = wanted.fast_max(self.bounds[0]).fast_min(self.bounds[1]);
        add_scaled(state, &self.response, impulse - self.impulse);
        add_scaled(added, &self.direction, impulse - self.impulse);
        self.impulse = impulse;
    }
}

/// The inward gradient and the gap of the ellipse `(y / radius y)² + (z / radius z)² = 1` in the plane of swings.
#[inline(always)]
fn cone_row<F: Form<N>, const N: usize>(radii: [Lanes; 2], form: &F) -> (Column<N>, Lanes) {
    let Some(frames) = form.as_frames() else { return Zeroable::zeroed() };
    let (y, z) = ((frames.swing[0] + TINY) / radii[0], frames.swing[1] / radii[1]);
    let fullness = (y * y + z * z).sqrt();
    let (y, z) = (y / radii[0], z / radii[1]);
    let scale = 1.0 / (y * y + z * z).sqrt().fast_max(Lanes::splat(TINY * TINY));
    let inward = frames.swing_gradient([-y * scale, -z * scale]);
    let gradient = column(|index| if index > TWIST { inward[index - TWIST - 1] } else { Lanes::ZERO });
    (gradient, (1.0 - fullness) * fullness * scale)
}
