//! Four contact manifolds solved at once, by sequential impulses.
//!
//! A manifold is solved in its own small space. With relative velocity v and spin ω at the middle of the patch, in
//! the frame of normal n and tangents t and b, the point at (x, y) opens at the speed
//!
//! ```text
//! (1, x, y) · (v·n, −ω·b, ω·t)
//! ```
//!
//! so three *opening rates* serve all four points, and three *slip rates* (v·t, v·b, ω·n) serve friction. Each
//! iteration projects the bodies' velocities once, solves every row against those six numbers, and applies one impulse.
//! Gaps follow from displacements through the same projection, which is exact for a rolling ball.

use std::cell::Cell;

use bytemuck::Zeroable;

use super::friction::{Friction, Rolling};
use super::manifold::MAX_POINTS;
use super::normal::{NormalSolve, NormalTarget, Point};
use crate::body::{Displacement, Velocity};
use crate::math::{Lanes, Vec3Lanes};
use crate::solver::lanes::{BodyPair, Spatial};
use crate::solver::softness::Softness;
use crate::solver::{Strain, Substep};
use crate::tolerance::LANDED_GAP;

/// A point has landed if its gap is under this share of the motion that its impulse prevents in a substep.
const SHORTFALL_SHARE: f32 = 0.5;

/// Four manifolds with room for `POINTS` points each.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Bundle<const POINTS: usize, const MOVING: usize> {
    pub pair: BodyPair<MOVING>,
    pub normal: Vec3Lanes,
    pub tangent: Vec3Lanes,
    pub bitangent: Vec3Lanes,
    pub allowed_sag: Lanes,
    /// See [`Manifold::demand`](super::Manifold::demand).
    pub demand: Lanes,
    /// The least bias: minus the fastest that overlap is undone.
    pub least_bias: Lanes,
    /// See [`NormalSolve::block_threshold`].
    pub block_threshold: Lanes,
    /// See [`NormalSolve::is_slender`]. One pass in each substep solves their points together, however little they
    /// change.
    pub is_slender: Lanes,
    /// The lanes that may bounce. Their points must arrive at full speed, so only those that bear a load are held
    /// early.
    pub is_elastic: Lanes,
    /// What the curve of a top's tip adds to its opening speed.
    pub tip_curve: Lanes,
    pub points: [Point; POINTS],
    pub friction: Friction,
    pub rolling: Rolling,
}

impl<const POINTS: usize, const MOVING: usize> Bundle<POINTS, MOVING> {
    /// Whether the points can resist tipping and twisting. A lone point lies at the middle.
    pub const HAS_AREA: bool = POINTS > 1;

    /// Whether the [tip of a top](super::Manifold::is_tip) is of this kind.
    pub const MAY_HAVE_TIPS: bool = POINTS == 1;

    /// Copies itself into a bundle of the most general kind, so that rare work needs only one instance of its code.
    #[inline(always)]
    pub fn widen(&self, wide: &mut Bundle<MAX_POINTS, 1>) {
        (wide.pair.b, wide.normal, wide.tangent, wide.bitangent) =
            (self.pair.b, self.normal, self.tangent, self.bitangent);
        (wide.least_bias, wide.is_elastic, wide.tip_curve) = (self.least_bias, self.is_elastic, self.tip_curve);
        wide.pair.a[..MOVING].copy_from_slice(&self.pair.a);
        wide.points[..POINTS].copy_from_slice(&self.points);
        wide.friction = self.friction;
    }

    /// The state of the normal rows at a `relative` velocity.
    #[inline(always)]
    fn normal_solve(&self, relative: Spatial) -> NormalSolve<POINTS> {
        let rates = self.opening(relative);
        NormalSolve::new(Vec3Lanes { x: if Self::MAY_HAVE_TIPS { rates.x + self.tip_curve } else { rates.x }, ..rates })
    }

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

    /// Impulses that are given along the opening rows and the slip rows, along the world's axes.
    #[inline(always)]
    pub fn along_rows(&self, normal_impulse: Vec3Lanes, friction_impulse: Option<Vec3Lanes>) -> Spatial {
        let (mut linear, mut angular) =
            (self.normal * normal_impulse.x, self.tangent * normal_impulse.z - self.bitangent * normal_impulse.y);
        if let Some(friction_impulse) = friction_impulse {
            linear += self.tangent * friction_impulse.x + self.bitangent * friction_impulse.y;
            angular += self.normal * friction_impulse.z;
        }
        Spatial { linear, angular }
    }

    /// Applies impulses that are given along the opening rows and the slip rows.
    #[inline(always)]
    fn apply(&self, velocities: &[Cell<Velocity>], normal_impulse: Vec3Lanes, friction_impulse: Option<Vec3Lanes>) {
        let Spatial { linear, angular } = self.along_rows(normal_impulse, friction_impulse);
        self.pair.apply(velocities, linear, Self::HAS_AREA.then_some(angular));
    }

    /// Applies the impulses that the last step ended with.
    #[inline(always)]
    pub fn warm_start(&self, velocities: &[Cell<Velocity>]) {
        let mut normal_solve = NormalSolve::<POINTS>::new(Vec3Lanes::ZERO);
        for point in &self.points {
            normal_solve.add_impulse(point, point.impulse);
        }
        self.apply(velocities, normal_solve.added, Some(self.friction.impulse));
        self.rolling.warm_start(&self.pair, velocities);
    }

    /// Lets the gaps of speculative points close but no more, and pushes overlap out softly.
    #[inline(always)]
    pub fn push_target(
        &self,
        softness: Softness,
        substep: Substep,
    ) -> impl Fn(usize, &Point) -> NormalTarget + use<POINTS, MOVING> {
        let least_bias = self.least_bias;
        move |_, point| {
            let is_open = point.separation.simd_gt(Lanes::ZERO);
            let rate = (is_open & Lanes::splat(substep.rate)).fast_max(softness.bias_rate);
            NormalTarget {
                mass_scale: (is_open & Lanes::ONE).fast_max(softness.mass_scale),
                bias: (point.separation * rate).fast_max(least_bias),
            }
        }
    }

    /// Solves for positions. Friction is left out of this pass, as it would react to the push, which topples tall
    /// stacks.
    #[inline(always)]
    pub fn push(&mut self, velocities: &[Cell<Velocity>], softness: Softness, substep: Substep) {
        let target = self.push_target(softness, substep);
        // A rigid pass is made only once, so it solves the points together however little they change.
        let block_threshold = self.block_threshold & softness.mass_scale.simd_lt(Lanes::ONE);
        let normal_solve =
            self.normal_solve(self.pair.relative(velocities)).solve(&mut self.points, block_threshold, target);
        self.apply(velocities, normal_solve.added, None);
    }

    /// Starts a substep of XPBD, from zero impulses.
    pub fn cold_start(&mut self, displacements: &[Displacement], softness: Softness, substep: Substep) {
        let slipped = self.slip(self.pair.relative_out_of_line(displacements));
        self.friction.measure_creep(slipped, self.load(), self.twist_load(), softness.bias_rate, substep.h);
        self.points.iter_mut().for_each(|point| point.impulse = Lanes::ZERO);
        (self.friction.impulse, self.rolling.impulse) = (Vec3Lanes::ZERO, Vec3Lanes::ZERO);
        // From zero impulses, the whole load is one large change, so the points are always solved together.
        self.block_threshold = Lanes::ZERO;
    }

    /// The rest of XPBD's position pass: takes out the slip that friction can hold.
    pub fn stick(&mut self, velocities: &[Cell<Velocity>], softness: Softness) {
        let slip = self.slip(self.pair.relative_out_of_line(velocities)) + self.friction.creep * softness.bias_rate;
        let friction_impulse = self.friction.solve_out_of_line(slip, &self.points);
        self.pair.apply_out_of_line(velocities, self.along_rows(Vec3Lanes::ZERO, Some(friction_impulse)));
        self.resist_rolling(velocities);
    }

    /// Moves XPBD's friction anchors on to the end of the step, where the next one's displacements start.
    pub fn carry_anchors(&mut self, displacements: &[Displacement]) {
        self.friction.initial_creep += self.slip(self.pair.relative_out_of_line(displacements));
    }

    #[inline(always)]
    fn resist_rolling(&mut self, velocities: &[Cell<Velocity>]) {
        if self.rolling.is_active {
            self.rolling.solve(&self.pair, velocities, self.load());
        }
    }

    #[inline(always)]
    fn load(&self) -> Lanes {
        self.points[1..].iter().fold(self.points[0].impulse, |load, point| load + point.impulse)
    }

    #[inline(always)]
    fn twist_load(&self) -> Lanes {
        self.points.iter().fold(Lanes::ZERO, |sum, point| sum + point.impulse * point.lever_squared.sqrt())
    }

    /// How far the bodies have sunk, and would under this load, given the `sag` for each m/s of it.
    #[inline(always)]
    pub fn strain(&self, sag: Lanes) -> Strain {
        let (mut load, mut depth) = (Lanes::ZERO, Lanes::ZERO);
        for point in &self.points {
            load = load.fast_max(point.impulse * NormalSolve::<POINTS>::at(point, point.response));
            depth = depth.fast_max(-point.separation);
        }
        let scale = 1.0 / self.allowed_sag;
        Strain { load: load * sag * scale, error: depth * scale }
    }

    /// Holds the points that have landed, rigidly.
    #[inline(always)]
    pub fn relax_target(
        &self,
        substep: Substep,
        is_projected: bool,
    ) -> impl Fn(usize, &Point) -> NormalTarget + use<POINTS, MOVING> {
        // XPBD's velocity pass holds each point that its position pass pushed on, whatever gap that left.
        let holding_impulse = Lanes::splat(if is_projected { 0.0 } else { f32::INFINITY });
        // A large impulse in the position pass can leave a small gap, in proportion to the motion that the impulse
        // prevented.
        let shortfall = Lanes::splat(SHORTFALL_SHARE * substep.h);
        let shortfall = if is_projected { shortfall } else { self.is_elastic & shortfall };
        let landed_gap = !self.is_elastic & Lanes::splat(LANDED_GAP);
        move |_, point| {
            let has_landed = ((point.separation - landed_gap) * point.mass).simd_lt(point.impulse * shortfall);
            let may_close = point.impulse.simd_le(holding_impulse);
            NormalTarget::rigid(may_close & (point.separation.fast_max(Lanes::ZERO) * substep.rate), has_landed)
        }
    }

    /// After the bodies have moved: measures the gaps, takes back the speed that pushing added, and applies friction.
    #[inline(always)]
    pub fn relax(
        &mut self,
        velocities: &[Cell<Velocity>],
        displacements: &[Displacement],
        substep: Substep,
        is_projected: bool,
    ) {
        let opened = self.opening(self.pair.relative(displacements));
        for point in &mut self.points {
            point.separation = point.initial_separation + NormalSolve::<POINTS>::at(point, opened);
        }
        let relative = self.pair.relative(velocities);
        let slip = self.slip(relative);
        let (block_threshold, target) =
            (!self.is_slender & self.block_threshold, self.relax_target(substep, is_projected));
        let normal_solve = self.normal_solve(relative).solve(&mut self.points, block_threshold, target);
        self.points.iter_mut().for_each(|point| point.step_impulse += point.impulse);
        let friction_impulse = self.friction.solve(slip, normal_solve.added, &self.points);
        self.apply(velocities, normal_solve.added, Some(friction_impulse));
        // Like friction, rolling resistance is limited by the load that has just been found.
        self.resist_rolling(velocities);
    }
}
