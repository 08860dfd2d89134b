//! Four manifolds solved at once.
//!
//! A manifold is solved in its own small space. With relative velocity v and spin ω at the middle of the patch, in
//! the frame of normal n and tangents t and b, the point at (x, y) opens at the speed
//!
//! ```text
//! (1, x, y) · (v·n, −ω·b, ω·t)
//! ```
//!
//! so three *opening rates* serve all four points, and three *slip rates* (v·t, v·b, ω·n) serve friction. Each
//! sweep projects the bodies' velocities once, solves every row against those six numbers, and applies one impulse.
//! Gaps follow from displacements through the same projection, which is exact for a rolling ball.

use bytemuck::Zeroable;

use super::friction::{Friction, Rolling};
use crate::body::{Displacement, Velocity};
use crate::math::{Lanes, Vec3Lanes};
use crate::solver::Substep;
use crate::solver::lanes::{Pair, Spatial};
use crate::solver::softness::Softness;
use crate::tolerance::{LANDED_GAP, MAX_PUSH_SPEED};

/// Rounds of solving a bounce. The points of a face push on each other, so one round would set a box spinning.
const BOUNCE_ROUNDS: usize = 8;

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
    /// The distance from the middle of the patch, by which friction here resists twisting.
    pub lever: Lanes,
}

/// Four manifolds with room for `POINTS` points each.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Bundle<const POINTS: usize, const MOVING: usize> {
    pub pair: Pair<MOVING>,
    pub normal: Vec3Lanes,
    pub tangent: Vec3Lanes,
    pub bitangent: Vec3Lanes,
    pub softness: Softness,
    pub points: [Point; POINTS],
    pub friction: Friction,
    pub rolling: Rolling,
}

/// The state of the normal rows during one visit to a bundle.
struct Pressing {
    rates: Vec3Lanes,
    /// The impulse added in this visit, and its moments about the y and x axes.
    added: Vec3Lanes,
}

impl<const POINTS: usize, const MOVING: usize> Bundle<POINTS, MOVING> {
    /// Whether the points can resist tipping and twisting. A lone point lies at the middle.
    pub const HAS_AREA: bool = POINTS > 1;

    /// The opening rates of a relative motion.
    #[inline(always)]
    pub fn opening(&self, relative: Spatial) -> Vec3Lanes {
        let Spatial { linear, angular } = relative;
        Vec3Lanes { x: linear.dot(self.normal), y: -angular.dot(self.bitangent), z: angular.dot(self.tangent) }
    }

    /// The slip rates of a relative motion.
    #[inline(always)]
    pub fn slip(&self, relative: Spatial) -> Vec3Lanes {
        let Spatial { linear, angular } = relative;
        Vec3Lanes { x: linear.dot(self.tangent), y: linear.dot(self.bitangent), z: angular.dot(self.normal) }
    }

    /// How fast one point opens.
    #[inline(always)]
    pub fn at(point: &Point, rates: Vec3Lanes) -> Lanes {
        if Self::HAS_AREA { rates.x + (rates.y * point.x + rates.z * point.y) } else { rates.x }
    }

    #[inline(always)]
    fn begin(&self, relative: Spatial) -> Pressing {
        Pressing { rates: self.opening(relative), added: Vec3Lanes::ZERO }
    }

    #[inline(always)]
    fn press(pressing: &mut Pressing, point: &Point, impulse: Lanes) {
        if Self::HAS_AREA {
            pressing.rates += point.response * impulse;
            pressing.added += Vec3Lanes { x: impulse, y: impulse * point.x, z: impulse * point.y };
        } else {
            pressing.rates.x += point.response.x * impulse;
            pressing.added.x += impulse;
        }
    }

    /// Applies impulses that are given along the opening rows and the slip rows.
    #[inline(always)]
    fn apply(&self, velocities: &mut [Velocity], pressed: Vec3Lanes, rubbed: Option<Vec3Lanes>) {
        let mut linear = self.normal * pressed.x;
        let mut angular = self.tangent * pressed.z - self.bitangent * pressed.y;
        if let Some(rubbed) = rubbed {
            linear += self.tangent * rubbed.x + self.bitangent * rubbed.y;
            angular += self.normal * rubbed.z;
        }
        self.pair.apply(velocities, linear, Self::HAS_AREA.then_some(angular));
    }

    /// Applies the impulses that the last step ended with.
    #[inline(always)]
    pub fn warm_start(&self, velocities: &mut [Velocity]) {
        let mut pressing = Pressing { rates: Vec3Lanes::ZERO, added: Vec3Lanes::ZERO };
        for point in &self.points {
            Self::press(&mut pressing, point, point.impulse);
        }
        self.apply(velocities, pressing.added, Some(self.friction.impulse));
        self.rolling.warm_start(&self.pair, velocities);
    }

    /// Lets gaps close but no more, and pushes overlap out softly. Friction sits this pass out: it would
    /// react to the push, which topples tall stacks.
    #[inline(always)]
    pub fn push(&mut self, velocities: &mut [Velocity], substep: Substep) {
        let mut pressing = self.begin(self.pair.relative(velocities));
        for point in &mut self.points {
            let is_open = point.separation.simd_gt(Lanes::ZERO);
            let firmness = (is_open & Lanes::ONE).fast_max(self.softness.firmness);
            let rate = (is_open & Lanes::splat(substep.rate)).fast_max(self.softness.bias_rate);
            let bias = (point.separation * rate).fast_max(Lanes::splat(-MAX_PUSH_SPEED));
            let unopposed = firmness * point.impulse - point.mass * bias;
            let impulse = (unopposed - firmness * point.mass * Self::at(point, pressing.rates)).fast_max(Lanes::ZERO);
            Self::press(&mut pressing, point, impulse - point.impulse);
            point.impulse = impulse;
        }
        self.apply(velocities, pressing.added, None);
    }

    /// After the bodies have moved: measures the gaps, takes back the speed that pushing added, and applies friction.
    #[inline(always)]
    pub fn relax(&mut self, velocities: &mut [Velocity], displacements: &[Displacement], substep: Substep) {
        if self.rolling.is_active {
            let load = self.points.iter().fold(Lanes::ZERO, |load, point| load + point.impulse);
            self.rolling.solve(&self.pair, velocities, load);
        }
        let opened = self.opening(self.pair.relative(displacements));
        let relative = self.pair.relative(velocities);
        let slip = self.slip(relative);
        let mut pressing = self.begin(relative);
        let (mut load, mut twist_load) = (Lanes::ZERO, Lanes::ZERO);
        for point in &mut self.points {
            point.separation = point.initial_separation + Self::at(point, opened);
            let bias = point.separation.fast_max(Lanes::ZERO) * substep.rate;
            let has_landed = point.separation.simd_lt(Lanes::splat(LANDED_GAP));
            let wanted = (point.impulse - point.mass * bias) - point.mass * Self::at(point, pressing.rates);
            let impulse = has_landed & wanted.fast_max(Lanes::ZERO);
            Self::press(&mut pressing, point, impulse - point.impulse);
            point.impulse = impulse;
            point.step_impulse += impulse;
            load += impulse;
            twist_load += impulse * point.lever;
        }
        let rubbed = self.friction.solve(slip, pressing.added, load, Self::HAS_AREA.then_some(twist_load));
        self.apply(velocities, pressing.added, Some(rubbed));
    }

    /// Brings the points that were struck in this step up to their `rebounds`. These impulses are over and done
    /// with, so they stay out of the warm start.
    pub fn bounce(&mut self, velocities: &mut [Velocity], rebounds: &[Lanes]) {
        let mut pressing = self.begin(self.pair.relative(velocities));
        let mut impulses = [Lanes::ZERO; POINTS];
        for _ in 0..if Self::HAS_AREA { BOUNCE_ROUNDS } else { 1 } {
            for ((point, total), &rebound) in self.points.iter().zip(&mut impulses).zip(rebounds) {
                let bounces = point.step_impulse.simd_gt(Lanes::ZERO) & rebound.simd_gt(Lanes::ZERO);
                let wanted = *total + point.mass * (rebound - Self::at(point, pressing.rates));
                let impulse = bounces & wanted.fast_max(Lanes::ZERO);
                Self::press(&mut pressing, point, impulse - *total);
                *total = impulse;
            }
        }
        for (point, impulse) in self.points.iter_mut().zip(impulses) {
            point.step_impulse += impulse;
        }
        self.apply(velocities, pressing.added, None);
    }
}
