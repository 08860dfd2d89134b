//! Restitution, by generalised reflections (Smith, Kaufman, Vouga, Tamstorf and Grinspun, 2012).
//!
//! Before each substep, the elastic points that would close within it are reflected together. That may set others closing,
//! and those are reflected in the next round. So a blow passes down a row of balls one at a time, while blows that truly
//! come at once are shared. These impulses are over and done with, and stay out of the warm start.
//!
//! Reflection takes the bodies for free. If joints or dead contacts then hold one back, the pair has parted too slowly,
//! and the shortfall tells its true effective mass. The blow is scaled up to suit that, and the supports bear it.

use std::cell::Cell;

use bytemuck::Zeroable;

use super::bundle::Bundle;
use super::normal::{Goal, Pressing};
use crate::body::Velocity;
use crate::math::{Lanes, Vec3Lanes};
use crate::solver::lanes::{Side, Spatial, each_lane, invert_or_zero};
use crate::solver::{SolverBodies, Substep};
use crate::tolerance::{LEAST_BOUNCE, SETTLING_TIME};

/// The most that supports can multiply a blow by.
const MOST_SUPPORT: f32 = 32.0;

/// One kind of visit to the elastic contacts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImpactPass {
    /// Forgets the last substep's impacts, and then selects.
    Begin,
    /// Finds the points that are about to close, and how fast they should part.
    Select,
    /// Sweeps over those points.
    Reflect,
    /// Applies the friction of the round's impulses.
    Rub,
    /// Notes how fast the struck pairs part, before the supports answer.
    Release,
    /// Makes up for what the supports took.
    Restore,
}

/// The velocities that an impact changes: both alike, as the warm start repeats the difference.
pub type Targets<'a> = [&'a [Cell<Velocity>]; 2];

/// What a bundle with an elastic lane needs for its impacts.
#[derive(Clone, Copy, Zeroable)]
pub struct Impact<const POINTS: usize> {
    /// Which bundle of its block.
    pub bundle: usize,
    /// Whether any of its points is selected in this round.
    is_selected: bool,
    /// Whether any has been in this substep.
    is_struck: bool,
    restitution: Lanes,
    /// The speed at which forces close it in a substep.
    closing_kick: Lanes,
    /// The same if either body were held still.
    pressing_kick: Lanes,
    /// The speed at which each selected point should part, and zero for the others.
    rebounds: [Lanes; POINTS],
    /// Each point's impulse in this round.
    impulses: [Lanes; POINTS],
    /// The same over the substep.
    totals: [Lanes; POINTS],
    /// The opening rates as the rounds left them.
    rates: Vec3Lanes,
}

impl<const POINTS: usize> Impact<POINTS> {
    #[inline(never)]
    pub fn new<const MOVING: usize>(
        index: usize,
        bundle: &Bundle<POINTS, MOVING>,
        restitution: Lanes,
        solver: &SolverBodies,
    ) -> Self {
        let kick = |side: &Side| {
            let forcings = side.slots.gather(&solver.forcings);
            Vec3Lanes::from_rows(each_lane(|lane| forcings[lane].kick.linear)).dot(bundle.normal)
        };
        let (from_a, from_b) = (bundle.pair.a.first().map_or(Lanes::ZERO, kick), -kick(&bundle.pair.b));
        let pressing_kick = from_a.fast_max(Lanes::ZERO) + from_b.fast_max(Lanes::ZERO);
        Self { bundle: index, restitution, closing_kick: from_a + from_b, pressing_kick, ..Self::zeroed() }
    }

    /// Makes one visit, and says whether any point is selected.
    #[inline(always)]
    pub fn visit<const MOVING: usize>(
        &mut self,
        pass: ImpactPass,
        bundle: &mut Bundle<POINTS, MOVING>,
        targets: Targets,
        substep: &Substep,
    ) -> bool {
        if pass == ImpactPass::Begin {
            (self.is_struck, self.totals) = (false, [Lanes::ZERO; POINTS]);
        }
        let is_due = match pass {
            ImpactPass::Begin | ImpactPass::Select => true,
            ImpactPass::Reflect | ImpactPass::Rub => self.is_selected,
            ImpactPass::Release | ImpactPass::Restore => self.is_struck,
        };
        if is_due {
            let relative = bundle.pair.relative_out_of_line(targets[0]);
            let rates = bundle.opening(relative);
            let impulse = match pass {
                ImpactPass::Begin | ImpactPass::Select => self.select(bundle, rates, substep),
                ImpactPass::Reflect => self.reflect(bundle, rates),
                ImpactPass::Rub => self.rub(bundle, bundle.slip(relative)),
                ImpactPass::Release => {
                    self.rates = rates;
                    None
                }
                ImpactPass::Restore => self.restore(bundle, rates),
            };
            if let Some(impulse) = impulse {
                targets.into_iter().for_each(|velocities| bundle.pair.apply_out_of_line(velocities, impulse));
            }
        }
        self.is_selected
    }

    /// A point is reflected up to a substep's travel before it touches. It leaves at the speed that it would have there
    /// if it had gone on, bounced and come back. Symplectic Euler's velocities lag its positions by half a substep.
    #[inline(always)]
    fn select<const MOVING: usize>(
        &mut self,
        bundle: &Bundle<POINTS, MOVING>,
        rates: Vec3Lanes,
        substep: &Substep,
    ) -> Option<Spatial> {
        let (squared, mut any) = (self.restitution * self.restitution, Lanes::ZERO);
        for (point, rebound) in bundle.points.iter().zip(&mut self.rebounds) {
            let (closing, gap) = (-Pressing::<POINTS>::at(point, rates), point.separation.fast_max(Lanes::ZERO));
            let (approach, gained) = (closing + 0.5 * self.closing_kick, 2.0 * self.closing_kick * substep.rate * gap);
            let threshold = substep.response.bounce_speed.map_or_else(
                || {
                    let load = point.impulse * Pressing::<POINTS>::at(point, point.response);
                    (load.fast_max(self.pressing_kick) * (SETTLING_TIME * substep.rate))
                        .fast_max(Lanes::splat(LEAST_BOUNCE))
                },
                Lanes::splat,
            );
            let (impact, leaving) = (approach * approach + gained, squared * (approach * approach + gained) - gained);
            let is_selected = closing.simd_gt(Lanes::ZERO)
                & ((closing + self.closing_kick) * substep.h).simd_gt(gap)
                & impact.simd_gt(threshold * threshold)
                & self.restitution.simd_gt(Lanes::ZERO);
            *rebound =
                is_selected & (leaving.fast_max(Lanes::ZERO).sqrt() + 0.5 * self.closing_kick).fast_max(Lanes::ZERO);
            any |= rebound.simd_gt(Lanes::ZERO);
        }
        (self.is_selected, self.impulses) = (any.any(), [Lanes::ZERO; POINTS]);
        self.is_struck |= self.is_selected;
        None
    }

    #[inline(always)]
    fn reflect<const MOVING: usize>(&mut self, bundle: &Bundle<POINTS, MOVING>, rates: Vec3Lanes) -> Option<Spatial> {
        let mut points = bundle.points;
        points.iter_mut().zip(self.impulses).for_each(|(point, impulse)| point.impulse = impulse);
        let goal = |index: usize, _: &_| Goal::rigid(-self.rebounds[index], self.rebounds[index].simd_gt(Lanes::ZERO));
        let pressing = Pressing::new(rates).solve(&mut points, Lanes::ZERO, goal);
        self.impulses.iter_mut().zip(&points).for_each(|(impulse, point)| *impulse = point.impulse);
        Some(bundle.along_rows(pressing.added, None))
    }

    #[inline(always)]
    fn rub<const MOVING: usize>(&mut self, bundle: &mut Bundle<POINTS, MOVING>, slip: Vec3Lanes) -> Option<Spatial> {
        let (mut points, mut friction) = (bundle.points, bundle.friction);
        for (index, impulse) in self.impulses.into_iter().enumerate() {
            points[index].impulse = impulse;
            bundle.points[index].step_impulse += impulse;
            self.totals[index] += impulse;
        }
        friction.impulse = Vec3Lanes::ZERO;
        Some(bundle.along_rows(Vec3Lanes::ZERO, Some(friction.solve(slip, Vec3Lanes::ZERO, &points))))
    }

    #[inline(always)]
    fn restore<const MOVING: usize>(
        &mut self,
        bundle: &mut Bundle<POINTS, MOVING>,
        rates: Vec3Lanes,
    ) -> Option<Spatial> {
        let mut blow = Pressing::<POINTS>::new(Vec3Lanes::ZERO);
        bundle.points.iter().zip(self.totals).for_each(|(point, impulse)| blow.press(point, impulse));
        let free = if POINTS > 1 {
            blow.added.dot(blow.rates)
        } else {
            self.totals[0] * self.totals[0] * bundle.points[0].response.x
        };
        // Both are speeds that are weighted by the impulses, as work is.
        let lost = blow.added.dot(self.rates - rates) - blow.added.x * self.pressing_kick;
        let more = lost.fast_max(Lanes::ZERO) * invert_or_zero((free - lost).fast_max(free * (1.0 / MOST_SUPPORT)));
        let more = more.fast_min(Lanes::splat(MOST_SUPPORT));
        for (index, point) in bundle.points.iter_mut().enumerate() {
            point.step_impulse += self.totals[index] * more;
        }
        Some(bundle.along_rows(blow.added * more, None))
    }
}
