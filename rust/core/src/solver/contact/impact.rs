//! Restitution, by generalised reflections (Smith, Kaufman, Vouga, Tamstorf and Grinspun, 2012).
//!
//! Before each substep, the elastic points that would close within it are reflected together. That may set other points
//! closing, which are reflected in the next round. So an impact passes down a line of balls one at a time, while
//! impacts that are truly simultaneous are shared. These impulses do not recur, so they stay out of the warm start.

use std::cell::Cell;

use bytemuck::Zeroable;

use super::bundle::Bundle;
use super::manifold::{MAX_POINTS, Manifold};
use super::normal::{NormalSolve, NormalTarget, Point};
use crate::body::Velocity;
use crate::math::{LANES, Lanes, Quat, QuatLanes, Vec3Lanes};
use crate::solver::lanes::{BodySlots, Side, Spatial, each_lane};
use crate::solver::{SolverBodies, Substep};
use crate::tolerance::{LEAST_BOUNCE, SETTLING_TIME};

/// What a bundle with an elastic lane needs to detect an impact.
#[derive(Clone, Copy)]
pub struct ElasticState {
    /// Which bundle of its block.
    pub bundle: usize,
    restitution: Lanes,
    /// The speed at which forces close it in a substep.
    closing_kick: Lanes,
    /// The speed at which forces would close it in a substep if either body were held still.
    pressing_kick: Lanes,
    /// Its points' separations, saved while some points are disabled.
    separations: [Lanes; MAX_POINTS],
}

impl ElasticState {
    #[inline(never)]
    pub fn new(
        bundle: usize,
        sides: [BodySlots; 2],
        normal: Vec3Lanes,
        restitution: Lanes,
        solver: &SolverBodies,
    ) -> Self {
        let kick = |slots: BodySlots| {
            let forcings = slots.gather(&solver.forcings);
            Vec3Lanes::from_rows(each_lane(|lane| forcings[lane].kick.linear)).dot(normal)
        };
        let (from_a, from_b) = (kick(sides[0]), -kick(sides[1]));
        let pressing_kick = from_a.fast_max(Lanes::ZERO) + from_b.fast_max(Lanes::ZERO);
        Self {
            bundle,
            restitution,
            closing_kick: from_a + from_b,
            pressing_kick,
            separations: [Lanes::ZERO; MAX_POINTS],
        }
    }

    /// Keeps the elastic points that bear no load out of a pass. They do not count as supports.
    #[inline(never)]
    pub fn disable_unloaded(&mut self, points: &mut [Point]) {
        for (point, kept) in points.iter_mut().zip(&mut self.separations) {
            let is_disabled = self.restitution.simd_gt(Lanes::ZERO) & point.impulse.simd_le(Lanes::ZERO);
            *kept = point.separation;
            point.separation = is_disabled.select(Lanes::splat(Manifold::ABSENT), *kept);
        }
    }

    /// Undoes [`disable_unloaded`](Self::disable_unloaded).
    #[inline(never)]
    pub fn restore_separations(&self, points: &mut [Point]) {
        points.iter_mut().zip(self.separations).for_each(|(point, kept)| point.separation = kept);
    }

    /// Adds an impact if any of the bundle's points is about to close.
    #[inline(always)]
    pub fn collect_impacts<const POINTS: usize, const MOVING: usize>(
        &self,
        bundle: &Bundle<POINTS, MOVING>,
        bodies: &SolverBodies,
        substep: &Substep,
        impacts: &mut Vec<Impact>,
    ) {
        let rates = bundle.opening(bundle.pair.relative_out_of_line(&bodies.velocities));
        let (mut rebounds, mut any) = ([Lanes::ZERO; MAX_POINTS], Lanes::ZERO);
        for (point, rebound) in bundle.points.iter().zip(&mut rebounds) {
            let load = point.impulse * NormalSolve::<POINTS>::at(point, point.response);
            *rebound = self.rebound(-NormalSolve::<POINTS>::at(point, rates), point.separation, load, substep);
            any |= rebound.simd_gt(Lanes::ZERO);
        }
        if any.any() {
            let mut impact =
                Impact { rebounds, pressing_kick: self.pressing_kick, place: [0, self.bundle], ..Impact::zeroed() };
            bundle.widen(&mut impact.bundle);
            impact.bundle.block_threshold = Lanes::splat(if POINTS > 1 { 0.0 } else { f32::INFINITY });
            impact.turn(&bodies.turns);
            impacts.push(impact);
        }
    }

    /// The speed at which a point should part, or zero if it is not about to bounce. `load` is the speed that its
    /// steady impulse adds in a substep.
    ///
    /// A point is reflected up to a substep's travel before it touches. It leaves at the speed that it would have there
    /// if it had gone on, bounced and come back. Symplectic Euler's velocities lag its positions by half a substep.
    #[inline(never)]
    fn rebound(&self, closing: Lanes, separation: Lanes, load: Lanes, substep: &Substep) -> Lanes {
        let gap = separation.fast_max(Lanes::ZERO);
        let is_closing = closing.simd_gt(Lanes::ZERO) & ((closing + self.closing_kick) * substep.h).simd_gt(gap);
        if is_closing.none() {
            return Lanes::ZERO;
        }
        let threshold = substep.response.bounce_speed.map_or_else(
            || {
                (load.fast_max(self.pressing_kick) * (SETTLING_TIME * substep.rate))
                    .fast_max(Lanes::splat(LEAST_BOUNCE))
            },
            Lanes::splat,
        );
        let (approach, gained) = (closing + 0.5 * self.closing_kick, 2.0 * self.closing_kick * substep.rate * gap);
        let impact = approach * approach + gained;
        let leaving = (self.restitution * self.restitution * impact - gained).fast_max(Lanes::ZERO).sqrt();
        is_closing
            & impact.simd_gt(threshold * threshold)
            & self.restitution.simd_gt(Lanes::ZERO)
            & (leaving + 0.5 * self.closing_kick).fast_max(Lanes::ZERO)
    }
}

/// The velocities and the free velocities. An impact changes both alike, as the warm start repeats their difference.
pub type ImpactVelocities<'a> = [&'a [Cell<Velocity>]; 2];

/// One round's impact on one bundle.
#[derive(Clone, Copy, Zeroable)]
pub struct Impact {
    /// The numbers of its block, and of its bundle in that.
    pub place: [usize; 2],
    /// A copy of that bundle, whose impulses are those of the impact.
    bundle: Bundle<MAX_POINTS, 1>,
    /// The speed at which each selected point should part, and zero for the others.
    rebounds: [Lanes; MAX_POINTS],
    pressing_kick: Lanes,
    /// The sum of the points' impulses, along the opening rows.
    normal_impulse: Vec3Lanes,
}

impl Impact {
    /// Takes up the inertia that the bodies have now. With the inertia of the step's start, a tumbling body would gain
    /// energy.
    #[inline(never)]
    fn turn(&mut self, turns: &[Quat]) {
        let bundle = &mut self.bundle;
        let [a] = &mut bundle.pair.a;
        for side in [a, &mut bundle.pair.b] {
            let Side { slots, inverse_inertia, .. } = *side;
            let turn = QuatLanes::from_rows(slots.gather(turns));
            let vector = Vec3Lanes::select(side.inertia_turns(), turn.vector, Vec3Lanes::ZERO);
            side.inverse_inertia = inverse_inertia.rotated(QuatLanes { vector, ..turn });
        }
        let opening_matrix = bundle.prepare_masses();
        for point in &mut bundle.points {
            point.prepare_mass::<MAX_POINTS>(opening_matrix);
            point.impulse = Lanes::ZERO;
        }
        bundle.friction.impulse = Vec3Lanes::ZERO;
    }

    /// Makes one iteration over the selected points.
    pub fn reflect(&mut self, targets: ImpactVelocities) {
        let bundle = &mut self.bundle;
        let target =
            |index: usize, _: &_| NormalTarget::rigid(-self.rebounds[index], self.rebounds[index].simd_gt(Lanes::ZERO));
        let rates = bundle.opening(bundle.pair.relative_out_of_line(targets[0]));
        let added = NormalSolve::new(rates).solve(&mut bundle.points, bundle.block_threshold, target).added;
        self.normal_impulse += added;
        self.apply(targets, self.bundle.along_rows(added, None));
    }

    /// Applies the friction of the impact.
    pub fn solve_friction(&mut self, targets: ImpactVelocities) {
        let bundle = &mut self.bundle;
        let slip = bundle.slip(bundle.pair.relative_out_of_line(targets[0]));
        let friction_impulse = bundle.friction.solve_out_of_line(slip, &bundle.points);
        self.apply(targets, self.bundle.along_rows(Vec3Lanes::ZERO, Some(friction_impulse)));
    }

    /// Applies the normal impulses again, multiplied by `times`.
    pub fn repeat(&self, times: Lanes, targets: ImpactVelocities) {
        self.apply(targets, self.bundle.along_rows(self.normal_impulse * times, None));
    }

    fn apply(&self, targets: ImpactVelocities, impulse: Spatial) {
        targets.into_iter().for_each(|velocities| self.bundle.pair.apply_out_of_line(velocities, impulse));
    }

    /// The work that the normal impulses would do at these velocities.
    pub fn work(&self, velocities: &[Velocity]) -> Lanes {
        self.normal_impulse.dot(self.bundle.opening(self.bundle.pair.relative_out_of_line(velocities)))
    }

    /// The most that a substep's forces could take off that work.
    pub fn work_of_forces(&self) -> Lanes {
        self.normal_impulse.x * self.pressing_kick
    }

    /// The dynamic body of each lane.
    pub fn owners(&self) -> BodySlots {
        self.bundle.pair.b.slots
    }

    /// Both bodies of each lane that has an impulse.
    pub fn struck_slots(&self) -> impl Iterator<Item = u32> {
        let (pair, impulses) = (&self.bundle.pair, self.normal_impulse.x.to_array());
        let lanes = (0..LANES).filter(move |&lane| impulses[lane] > 0.0);
        lanes.flat_map(|lane| [pair.a[0].slots.0[lane], pair.b.slots.0[lane]])
    }

    /// The impact impulse on each point.
    pub fn impulses(&self) -> [Lanes; MAX_POINTS] {
        each_lane(|index| self.bundle.points[index].impulse)
    }
}
