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
use super::normal::{Goal, Point, Pressing};
use crate::body::{Displacement, Velocity};
use crate::math::{Lanes, Vec3Lanes};
use crate::solver::Substep;
use crate::solver::lanes::{Pair, Spatial};
use crate::solver::softness::Softness;
use crate::tolerance::{LANDED_GAP, MAX_PUSH_SPEED};

/// Four manifolds with room for `POINTS` points each.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Bundle<const POINTS: usize, const MOVING: usize> {
    pub pair: Pair<MOVING>,
    pub normal: Vec3Lanes,
    pub tangent: Vec3Lanes,
    pub bitangent: Vec3Lanes,
    pub softness: Softness,
    /// See [`Pressing::blow`].
    pub blow: Lanes,
    pub points: [Point; POINTS],
    pub friction: Friction,
    pub rolling: Rolling,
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
        let mut pressing = Pressing::<POINTS>::new(Vec3Lanes::ZERO);
        for point in &self.points {
            pressing.press(point, point.impulse);
        }
        self.apply(velocities, pressing.added, Some(self.friction.impulse));
        self.rolling.warm_start(&self.pair, velocities);
    }

    /// Lets gaps close but no more, and pushes overlap out softly. Friction sits this pass out: it would
    /// react to the push, which topples tall stacks.
    #[inline(always)]
    pub fn push(&mut self, velocities: &mut [Velocity], substep: Substep) {
        let softness = &self.softness;
        let pressing = Pressing::new(self.opening(self.pair.relative(velocities))).solve(
            &mut self.points,
            self.blow,
            |_, point| {
                let is_open = point.separation.simd_gt(Lanes::ZERO);
                let rate = (is_open & Lanes::splat(substep.rate)).fast_max(softness.bias_rate);
                Goal {
                    firmness: (is_open & Lanes::ONE).fast_max(softness.firmness),
                    bias: (point.separation * rate).fast_max(Lanes::splat(-MAX_PUSH_SPEED)),
                }
            },
        );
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
        for point in &mut self.points {
            point.separation = point.initial_separation + Pressing::<POINTS>::at(point, opened);
        }
        let relative = self.pair.relative(velocities);
        let slip = self.slip(relative);
        let pressing = Pressing::new(self.opening(relative)).solve(&mut self.points, self.blow, |_, point| {
            let has_landed = point.separation.simd_lt(Lanes::splat(LANDED_GAP));
            Goal::rigid(point.separation.fast_max(Lanes::ZERO) * substep.rate, has_landed)
        });
        let (mut load, mut twist_load) = (Lanes::ZERO, Lanes::ZERO);
        for point in &mut self.points {
            point.step_impulse += point.impulse;
            load += point.impulse;
            twist_load += point.impulse * point.lever;
        }
        let rubbed = self.friction.solve(slip, pressing.added, load, Self::HAS_AREA.then_some(twist_load));
        self.apply(velocities, pressing.added, Some(rubbed));
    }

    /// Brings the points that were struck in this step up to their `rebounds`. These impulses are over and done
    /// with, so they stay out of the warm start.
    pub fn bounce(&mut self, velocities: &mut [Velocity], rebounds: &[Lanes]) {
        let mut struck = self.points;
        struck.iter_mut().for_each(|point| point.impulse = Lanes::ZERO);
        let pressing = Pressing::new(self.opening(self.pair.relative(velocities))).solve(
            &mut struck,
            self.blow,
            |index, point| {
                Goal::rigid(
                    -rebounds[index],
                    point.step_impulse.simd_gt(Lanes::ZERO) & rebounds[index].simd_gt(Lanes::ZERO),
                )
            },
        );
        for (point, struck) in self.points.iter_mut().zip(&struck) {
            point.step_impulse += struck.impulse;
        }
        self.apply(velocities, pressing.added, None);
    }
}
