//! Handing a bundle's rows to the direct solver, and taking back the impulses that it finds.
//!
//! The rows have the targets that iterations give them, but are rigid, so that a heavy load does not sink in. Friction is
//! linearised about its present impulse: one row along that, bounded by the load, and two across it, which yield as a
//! sliding contact does.

use std::slice::Iter;

use super::bundle::Bundle;
use super::friction::Friction;
use super::manifold::MAX_POINTS;
use super::normal::{NormalSolve, NormalTarget, Point};
use crate::body::Velocity;
use crate::math::{Lanes, Vec3Lanes};
use crate::solver::direct::{DirectSolver, RowLanes};
use crate::solver::lanes::invert_or_zero;
use crate::solver::softness::Softness;
use crate::solver::{Pass, Substep};

/// A point that may close faster than this, in m/s, is absent or disabled, and gets no row.
const UNREACHABLE_SPEED: f32 = 1e6;

/// Friction has reached its limit at this share of it.
const SATURATED: f32 = 0.999;

impl Bundle<MAX_POINTS, 1> {
    /// Passes its first `count` points, and then its friction if the pass has any, to the direct solver.
    #[inline(never)]
    pub fn export(
        &self,
        count: usize,
        (pass, softness): (Pass, Softness),
        velocities: &[Velocity],
        direct: &mut DirectSolver,
        substep: Substep,
    ) {
        let relative = self.pair.relative_out_of_line(velocities);
        let rates = self.opening(relative);
        let (push, relax) =
            (self.push_target(softness, substep), self.relax_target(substep, pass == Pass::RelaxProjected));
        for (index, point) in self.points[..count].iter().enumerate() {
            let NormalTarget { mass_scale, bias } =
                if pass.relaxes() { relax(index, point) } else { push(index, point) };
            let row = RowLanes {
                rate: NormalSolve::<MAX_POINTS>::at(point, rates) + self.tip_curve + bias / mass_scale,
                compliance: Lanes::ZERO,
                is_soft: !pass.relaxes(),
                impulse: point.impulse,
                bounds: [Lanes::ZERO, bias.simd_lt(Lanes::splat(UNREACHABLE_SPEED)) & Lanes::splat(f32::INFINITY)],
            };
            let direction = Vec3Lanes { x: Lanes::ONE, y: point.x, z: point.y };
            direct.take_row(&self.pair, &row, &|| self.along_rows(direction, None));
        }
        if !pass.has_friction() {
            return;
        }
        let [along_x, along_y] = self.friction.surface_velocity;
        let mut slip = self.slip(relative) - Vec3Lanes { x: along_x, y: along_y, z: Lanes::ZERO };
        if pass == Pass::Project {
            slip += self.friction.creep * softness.bias_rate;
        }
        let (directions, size, limit) = self.friction.linearise(&self.points[..count]);
        let most = size.simd_gt(limit * SATURATED).select(size, limit);
        let compliance = (-directions[0].dot(slip)).fast_max(Lanes::ZERO) * invert_or_zero(limit);
        for (index, direction) in directions.into_iter().enumerate() {
            let across = RowLanes {
                rate: direction.dot(slip),
                compliance,
                is_soft: true,
                impulse: Lanes::ZERO,
                bounds: [-most, most],
            };
            let row = if index == 0 {
                RowLanes { compliance: Lanes::ZERO, is_soft: false, impulse: size, ..across }
            } else {
                across
            };
            direct.take_row(&self.pair, &row, &|| self.along_rows(Vec3Lanes::ZERO, Some(direction)));
        }
    }
}

/// Adds the changes of impulse for a bundle's rows, which the velocities already show.
#[inline(never)]
pub fn import(points: &mut [Point], friction: &mut Friction, pass: Pass, changes: &mut Iter<Lanes>) {
    let (directions, ..) = friction.linearise(points);
    for (point, &change) in points.iter_mut().zip(&mut *changes) {
        point.impulse += change;
        if pass.relaxes() {
            point.step_impulse += change;
        }
    }
    if pass.has_friction() {
        directions.into_iter().zip(changes).for_each(|(direction, &change)| friction.impulse += direction * change);
    }
}
