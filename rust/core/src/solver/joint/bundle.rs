//! Four joints solved at once, by block Gauss–Seidel.
//!
//! A joint is measured once in each substep. Its locked coordinates are then solved as one block, and its drives and
//! limits in what freedom that leaves, so one iteration solves a lone joint exactly.

use std::cell::Cell;

use bytemuck::Zeroable;

use super::anchors::{Anchors, Curve};
use super::constraint::{JointConstraint, TWIST};
use super::form::Form;
use super::matrix::{Column, Matrix, add_scaled, column};
use super::row::{JointContext, Row, wrap};
use super::turn::TurnRow;
use crate::body::Velocity;
use crate::math::{Lanes, Quat, QuatLanes, Vec3Lanes, min, transpose};
use crate::solver::lanes::{BodyPair, ReadVelocity, Spatial, each_lane};
use crate::solver::schedule::{BodyView, Preparation};
use crate::solver::softness::Softness;
use crate::solver::{Entry, Pass, Revision, Strain, Substep};
use crate::tolerance::{ALLOWED_BEND, JOINT, MAX_JOINT_CORRECTION};

/// The curve that a joint's anchors follow in a substep can be this many times what it was in the last step, as when a
/// whip cracks.
const SWING_MARGIN: f32 = 8.0;

/// A bundle's optional rows.
pub struct Extras<'a, const N: usize> {
    pub rows: &'a mut [Row<N>],
    pub turns: &'a mut [TurnRow],
}

impl<const N: usize> Extras<'_, N> {
    fn reset(&mut self) {
        self.rows.iter_mut().for_each(|row| row.impulse = Lanes::ZERO);
        self.turns.iter_mut().for_each(|turn| turn.world_impulse = Vec3Lanes::ZERO);
    }
}

/// Four joints of one form.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Bundle<F, const N: usize> {
    pub(super) pair: BodyPair<1>,
    pub(super) form: F,
    pivoted: Matrix<N>,
    /// What each rate must be for its coordinate to stand still along the curve, negated.
    pub(super) curve: Column<N>,
    /// The speed at which each locked coordinate's error is pushed out.
    pub(super) correction: Column<N>,
    /// The locks' impulses, without what they add to hold against the rows. Softness acts on these alone, or a door
    /// would sag as if the whole of its motor's reaction were borne by its inertia about its own centre.
    pub(super) lock_impulses: Column<N>,
    /// The whole impulse in this substep, which the bodies' warm start repeats in the next.
    pub(super) applied: Spatial,
    /// The sum of `applied` over the earlier substeps.
    total: Spatial,
    anchors: Anchors,
    allowed_sag: Lanes,
    /// See [`Curve::is_fast`].
    is_fast: Lanes,
    /// The errors that a direct solve leaves uncorrected, in metres and in radians.
    inherited_errors: [Lanes; 2],
    /// The locks' errors.
    errors: Column<N>,
    /// For a distance: how fast its target grows, and how much it has yet to grow in this step.
    length_change: [Lanes; 2],
    /// The lanes that hold a joint.
    pub(super) is_present: Lanes,
    pub(super) softness: Softness,
    is_locked: Column<N>,
    locked_at: Column<N>,
    matrix: Matrix<N>,
}

impl<F: Form<N>, const N: usize> Bundle<F, N> {
    /// Fills the bundle from up to four joints.
    #[inline(always)]
    pub fn prepare(&mut self, joints: &[&JointConstraint], entries: &[Entry], preparation: &Preparation) {
        let substep = preparation.substep;
        let rotations = self.anchors.prepare(&mut self.pair, joints, entries, preparation);
        (self.applied, self.total) = Zeroable::zeroed();
        self.allowed_sag = Lanes::from_array(each_lane(|lane| joints.get(lane).map_or(1.0, |joint| joint.allowed_sag)));
        self.is_present = Lanes::from_array([0.0, 1.0, 2.0, 3.0]).simd_lt(Lanes::splat(joints.len() as f32));
        if substep.is_direct {
            let allowed = each_lane(|lane| {
                joints.get(lane).map_or([0.0; 2], |joint| joint.error_history.tolerated(substep.timestep))
            });
            self.inherited_errors =
                [each_lane(|lane| allowed[lane][0]).into(), each_lane(|lane| allowed[lane][1]).into()];
        }
        if N == 1 {
            let speed = Lanes::from(each_lane(|lane| joints.get(lane).map_or(0.0, |joint| joint.length_change.speed)));
            self.length_change = [speed, speed * substep.timestep];
        }
        self.softness = softness_of(joints, &substep);
        for axis in 0..N {
            self.lock_impulses[axis] =
                Lanes::from_array(each_lane(|lane| joints.get(lane).map_or(0.0, |joint| joint.lock_impulses[axis])));
            if !F::IS_RIGID {
                let locks =
                    Lanes::from_array(each_lane(|lane| joints.get(lane).map_or(f32::NAN, |joint| joint.locks[axis])));
                self.is_locked[axis] = !locks.is_nan();
                self.locked_at[axis] = self.is_locked[axis] & locks;
                self.lock_impulses[axis] &= self.is_locked[axis];
            }
        }
        let frame = |side: usize| {
            let local =
                |lane: usize| joints.get(lane).map_or(Quat::IDENTITY, |joint| joint.settings.frames[side].rotation);
            rotations[side] * QuatLanes::from_rows(each_lane(local))
        };
        self.form.start(&self.is_locked, || [frame(0), frame(1)]);
    }

    /// `value` where a coordinate is locked, and zero elsewhere.
    #[inline(always)]
    pub(super) fn if_locked(&self, axis: usize, value: Lanes) -> Lanes {
        if F::IS_RIGID { value } else { self.is_locked[axis] & value }
    }

    /// Measures the joints for a new substep, and makes up the difference between the impulse that the warm start
    /// has repeated and the same impulses in the new pose.
    #[inline(always)]
    pub fn start(&mut self, is_warm: bool, mut extras: Extras<N>, view: &BodyView, substep: Substep) {
        let softness = self.softness;
        let mut old = self.applied;
        self.total = Spatial { linear: self.total.linear + old.linear, angular: self.total.angular + old.angular };
        if !is_warm {
            old = Zeroable::zeroed();
        }
        // A direct solve comes to the same impulses from any start, and needs to know the load.
        if !(is_warm || substep.is_direct) {
            self.lock_impulses = Zeroable::zeroed();
            extras.reset();
        }
        let old_spins = self.pair.spins(old.linear, self.form.as_frames().map(|_| old.angular));
        let mut coordinates = self.measure(view);
        self.curve = self.find_curve(view.free_velocities, substep.h);
        if N == 1 {
            let [speed, to_come] = &mut self.length_change;
            coordinates[0] += *to_come;
            *to_come -= *speed * substep.h;
        }
        self.factor(&coordinates, softness, substep.is_direct);

        let mut impulses = self.lock_impulses;
        if !F::IS_RIGID {
            let context = JointContext {
                form: &self.form,
                coordinates,
                is_locked: &self.is_locked,
                pivoted: &self.pivoted,
                softness,
                tolerated: if substep.is_direct { self.inherited_errors[0] } else { Lanes::ZERO },
                substep,
            };
            let mut reactions = [Lanes::ZERO; N];
            for row in extras.rows {
                row.update(&context);
                add_scaled(&mut impulses, &row.direction, row.impulse);
                add_scaled(&mut reactions, &row.response, row.impulse);
            }
            if let Some(frames) = self.form.as_frames() {
                for turn in extras.turns {
                    turn.update(frames, &context);
                    for index in 0..3 {
                        impulses[TWIST + index] += turn.impulse[index];
                        add_scaled(&mut reactions, &self.pivoted.0[TWIST + index], turn.impulse[index]);
                    }
                }
            }
            impulses = column(|axis| impulses[axis] - self.if_locked(axis, reactions[axis]));
        }
        let (linear, angular) = self.form.expand(&impulses);
        let new = Spatial { linear, angular: angular.unwrap_or(Vec3Lanes::ZERO) };
        let spins = self.pair.spins(linear, angular);
        self.pair.apply_with_spins(
            view.velocities,
            linear - old.linear,
            [spins[0] - old_spins[0], spins[1] - old_spins[1]],
        );
        self.applied = new;
    }

    #[inline(always)]
    fn measure(&mut self, view: &BodyView) -> Column<N> {
        let (turns, separation) = self.anchors.follow(&mut self.pair, view);
        if self.form.as_frames().is_some() {
            // Where the anchor slides, the base bears the load at the place that it has slid to.
            let is_pinned = self.is_locked[..TWIST].iter().fold(self.is_locked[0], |all, &lock| all & lock);
            let offset = self.locked_at[..TWIST].iter().fold(Lanes::ZERO, |sum, at| sum + at.abs());
            self.pair.a[0].arm +=
                Vec3Lanes::select(is_pinned & offset.simd_eq(Lanes::ZERO), Vec3Lanes::ZERO, separation);
        }
        self.form.measure(turns, separation)
    }

    /// What the coordinates' rates miss in a substep of `h` seconds at these `velocities`, as the frames swing round
    /// their bodies. It also notes which lanes are fast.
    #[inline(always)]
    fn find_curve(&mut self, velocities: &[impl ReadVelocity], h: f32) -> Column<N> {
        let spins = [self.pair.a[0].slots.angular(velocities), self.pair.b.slots.angular(velocities)];
        let Curve { mut velocity, is_fast } = Curve::new(&self.pair, spins, h);
        self.is_fast = is_fast;
        if !F::IS_RIGID {
            let relative = self.pair.relative_out_of_line(velocities).linear;
            velocity.linear += self.form.coriolis_bias(relative, spins[0], h) * Lanes::splat(0.5 * h);
        }
        let mut rates = self.form.project(velocity);
        if N == 1 {
            rates[0] -= self.length_change[0];
        }
        rates
    }

    /// Takes the curve again from the velocities that the bodies have moved at. The first was found from older ones,
    /// and that lag would feed the nutation of a fast rotor, or drain it.
    #[inline(never)]
    fn correct_curve(&mut self, velocities: &[Cell<Velocity>], h: f32) {
        let is_fast = self.is_fast;
        let curve = self.find_curve(velocities, h);
        self.curve = column(|axis| is_fast.select(curve[axis], self.curve[axis]));
        // A pass that is repeated must keep it.
        self.is_fast = Lanes::ZERO;
    }

    #[inline(always)]
    fn factor(&mut self, coordinates: &Column<N>, softness: Softness, is_direct: bool) {
        self.form.fill_matrix(&self.pair, &mut self.pivoted);
        if !F::IS_RIGID {
            self.matrix = self.pivoted;
        }
        self.pivoted.pivot(&column(|axis| self.if_locked(axis, Lanes::ZERO.simd_eq(Lanes::ZERO))));
        let limit = Lanes::splat(MAX_JOINT_CORRECTION);
        self.errors = column(|axis| {
            let error = if F::IS_RIGID { coordinates[axis] } else { coordinates[axis] - self.locked_at[axis] };
            if axis < TWIST { error } else { wrap(error) }
        });
        self.correction = column(|axis| {
            let (mut error, old) = (self.errors[axis], self.inherited_errors[axis / TWIST]);
            if is_direct {
                error -= error.fast_max(-old).fast_min(old);
            }
            (error * softness.bias_rate).fast_max(-limit).fast_min(limit)
        });
    }

    /// Solves the joints: softly and against their errors when pushing, and rigidly when relaxing.
    #[inline(always)]
    pub fn solve(&mut self, pass: Pass, extras: Extras<N>, velocities: &[Cell<Velocity>], h: f32) {
        if pass == Pass::Relax && self.is_fast.any() {
            self.correct_curve(velocities, h);
        }
        let mass_scale = self.softness.mass_scale;
        let rates = self.form.project(self.pair.relative(velocities));
        let rates: Column<N> = column(|axis| rates[axis] + self.curve[axis]);
        let is_soft = pass == Pass::Push;
        let errors = column(|axis| {
            self.if_locked(axis, if is_soft { mass_scale * rates[axis] + self.correction[axis] } else { rates[axis] })
        });
        let exact = self.pivoted.times(&errors);
        let mut added = column(|axis| {
            self.if_locked(
                axis,
                if is_soft { exact[axis] - (1.0 - mass_scale) * self.lock_impulses[axis] } else { exact[axis] },
            )
        });
        self.lock_impulses = column(|axis| self.lock_impulses[axis] + added[axis]);
        if !(F::IS_RIGID || extras.rows.is_empty() && extras.turns.is_empty()) {
            // A rigid pass adds just the exact impulses, whose effect on the free rates the pivoting has given.
            let from_locks = if is_soft { self.matrix.times(&added) } else { column(|axis| -exact[axis]) };
            let state = column(|axis| !self.is_locked[axis] & (rates[axis] + from_locks[axis]));
            self.solve_extras(pass, extras, state, &mut added);
        }
        let (linear, angular) = self.form.expand(&added);
        self.applied.linear += linear;
        if let Some(angular) = angular {
            self.applied.angular += angular;
        }
        self.pair.apply(velocities, linear, angular);
    }

    /// The rows work on one column. Its free entries are rates, and its locked entries gather the impulses that
    /// the locks must take away to hold against the rows.
    #[inline(always)]
    fn solve_extras(&mut self, pass: Pass, extras: Extras<N>, mut state: Column<N>, added: &mut Column<N>) {
        if let Some(frames) = self.form.as_frames() {
            for turn in extras.turns {
                turn.solve(frames, (&self.pivoted, &self.is_locked), &mut state, added);
            }
        }
        for row in extras.rows {
            row.solve(pass, &mut state, added);
        }
        for axis in 0..N {
            added[axis] -= self.is_locked[axis] & state[axis];
        }
    }

    /// Revises its impulses, but for those of its optional rows.
    #[inline(always)]
    pub fn revise(&mut self, revision: &mut Revision) {
        revision.apply_to_all(&mut self.lock_impulses);
        revise_applied(&mut self.applied, &mut self.total, revision);
    }

    /// The errors of the locks and limits: now, and under this load if the joints were iterated.
    #[inline(always)]
    fn strain(&mut self, extras: &Extras<N>, substep: Substep) -> Strain {
        if F::IS_RIGID {
            self.form.fill_matrix(&self.pair, &mut self.matrix);
        }
        let (loads, mut worst) = (self.matrix.times(&self.lock_impulses), [Lanes::ZERO; 2]);
        let mut note = |is_angular: bool, load: Lanes, correction: Lanes| {
            let scale = 1.0 / if is_angular { Lanes::splat(ALLOWED_BEND) } else { self.allowed_sag };
            worst = [worst[0].fast_max(load * scale), worst[1].fast_max(correction * scale)];
        };
        for (axis, (load, correction)) in loads.into_iter().zip(self.correction).enumerate() {
            note(axis >= TWIST, self.if_locked(axis, load.abs()), self.if_locked(axis, correction.abs()));
        }
        for (is_angular, load, correction) in extras.rows.iter().map(Row::limit_strain) {
            note(is_angular, load, correction);
        }
        Strain { load: worst[0] * substep.sag(JOINT), error: worst[1] / self.softness.bias_rate }
    }

    /// How far the anchors may stray from where the substep expects them.
    #[inline(always)]
    fn swing(&self, substep: Substep) -> Lanes {
        let length_rate = if N == 1 { self.length_change[0] } else { Lanes::ZERO };
        let curve = (0..N.min(TWIST)).fold(Lanes::ZERO, |sum, axis| sum + (self.curve[axis] + length_rate).abs());
        curve * (SWING_MARGIN * substep.h)
    }

    /// Writes the impulses and the mean load back to the joints that the bundle was filled from.
    #[inline(always)]
    pub fn store(&mut self, extras: Extras<N>, joints: &mut [&mut JointConstraint], substep: Substep) {
        let [last, last_swing, ..] = transpose(each_lane(|lane| {
            joints.get(lane).map_or([0.0; 4], |joint| [joint.demand, joint.swing_demand, 0.0, 0.0])
        }));
        let demand = substep.demand(self.strain(&extras, substep), last);
        let swing = self.swing(substep) / self.allowed_sag;
        let swing_demand = substep.demand(Strain { load: swing, error: swing }, last_swing);
        let mut errors = [Lanes::ZERO; 2];
        for (axis, error) in self.errors.into_iter().enumerate() {
            errors[axis / TWIST] = errors[axis / TWIST].fast_max(self.if_locked(axis, error.abs()));
        }
        // A rope is a limit, and nothing else.
        for row in extras.rows.iter().filter(|_| N == 1) {
            errors[0] = errors[0].fast_max(row.overshoot(self.errors[0]));
        }
        let mean =
            |total: Vec3Lanes, last: Vec3Lanes| ((total + last) * Lanes::splat(1.0 / substep.timestep)).to_rows();
        let (forces, torques) =
            (mean(self.total.linear, self.applied.linear), mean(self.total.angular, self.applied.angular));
        for (lane, joint) in joints.iter_mut().enumerate().take(4) {
            (joint.load.force, joint.load.torque) = (forces[lane], torques[lane]);
            (joint.demand, joint.swing_demand) = (demand.as_array()[lane], swing_demand.as_array()[lane]);
            for (stored, impulse) in joint.lock_impulses.iter_mut().zip(&self.lock_impulses) {
                *stored = impulse.as_array()[lane];
            }
            let errors = [errors[0].as_array()[lane], errors[1].as_array()[lane]];
            joint.error_history.record(errors, [joint.allowed_sag, ALLOWED_BEND], &substep);
            joint.stopped_rows = 0;
            for row in &*extras.rows {
                joint.stopped_rows |= (row.is_stopped.to_bitmask() >> lane & 1) << row.number;
                joint.row_impulses[row.number] = row.impulse.as_array()[lane];
            }
            for turn in &*extras.turns {
                joint.turn_impulses[turn.number] = turn.world_impulse.to_rows()[lane];
            }
        }
    }
}

/// Revises the `applied` impulse. Any part that leaves the warm start still counts toward the step's `total`.
#[inline(never)]
fn revise_applied(applied: &mut Spatial, total: &mut Spatial, revision: &mut Revision) {
    for (applied, total) in [(&mut applied.linear, &mut total.linear), (&mut applied.angular, &mut total.angular)] {
        *total += *applied * Lanes::splat(revision.reduction);
        revision.apply_to_vectors(applied);
    }
}

/// The softness of each joint: as stiff as the substeps allow, unless its settings make it soft.
#[inline(never)]
fn softness_of(joints: &[&JointConstraint], substep: &Substep) -> Softness {
    let usual = substep.joint_softness();
    let (mut mass_scale, mut bias_rate) = (usual.mass_scale.to_array(), usual.bias_rate.to_array());
    for ((joint, mass_scale), bias_rate) in joints.iter().zip(&mut mass_scale).zip(&mut bias_rate) {
        if joint.is_soft
            && let Some([hertz, damping_ratio]) = joint.settings.softness
        {
            let own = Softness::new(min(hertz, substep.rate / JOINT.substeps_per_period), damping_ratio, substep.h);
            (*mass_scale, *bias_rate) = (own.mass_scale.to_array()[0], own.bias_rate.to_array()[0]);
        } else {
            *bias_rate *= joint.error_history.stiffness_share(substep);
        }
    }
    Softness { mass_scale: mass_scale.into(), bias_rate: bias_rate.into() }
}
