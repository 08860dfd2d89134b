//! A drive on the whole rotation: three rows that are solved together, under one limit on the torque.
//!
//! With W the inverse effective inertia, backward Euler on the spring and damper asks that
//! `mass_scale × (ω + bias) + (compliance + (1 − mass_scale) W) λ = 0`. A spring in physical units has a compliance,
//! and one given per unit of mass a mass scale below 1.

use bytemuck::Zeroable;

use super::constraint::{FIRST_TURN_DRIVE, JointConstraint, TWIST};
use super::definition::TurnDrive;
use super::form::Form;
use super::frames::{Frames, TINY};
use super::matrix::{Column, Matrix, add_scaled, column};
use super::row::{JointContext, spring_lanes};
use crate::math::{Lanes, Quat, QuatLanes, Vec3A, Vec3Lanes};
use crate::solver::lanes::{each_lane, invert_or_zero};
use crate::tolerance::MAX_DRIVE_CORRECTION;

/// Stands in for infinite damping.
const RIGID_DAMPING: f32 = 1e20;

/// One turn drive of each of four joints. Its limit is zero in the lanes that lack it.
#[derive(Clone, Copy, Zeroable)]
pub struct TurnRow {
    /// Which of a joint's turn drives this is.
    pub number: usize,
    target: QuatLanes,
    /// The target spin, times the share of the drive that is damping.
    target_velocity: Vec3Lanes,
    /// The speed asked for by each radian of error.
    bias_rate: Lanes,
    mass_scale: Lanes,
    compliance: Lanes,
    limit: Lanes,
    /// Along the world's axes, which hold still even where the swung frame does not.
    pub world_impulse: Vec3Lanes,
    /// Along the angular coordinates.
    pub impulse: Column<3>,
    bias: Column<3>,
    inverse_inertia: Matrix<3>,
    negative_mass: Matrix<3>,
    is_free: Column<3>,
}

impl TurnRow {
    /// Reads one turn drive of up to four joints.
    pub fn new(number: usize, joints: &[&JointConstraint], h: f32) -> Self {
        let joint = |lane: usize| joints.get(lane).filter(|joint| joint.rows >> (FIRST_TURN_DRIVE + number) & 1 != 0);
        let drives: [Option<&TurnDrive>; 4] = each_lane(|lane| joint(lane)?.settings.turn_drives[number].as_ref());
        let spring = spring_lanes(|lane| drives[lane].map(|drive| drive.spring).unwrap_or_default());
        let capped = |value: Lanes| value.fast_min(Lanes::splat(RIGID_DAMPING));
        let (stiffness, damping) = (capped(spring[0] + spring[2]), capped(spring[1] + spring[3]));
        let gain = (damping + stiffness * h) * h;
        let (share, is_absolute) = (invert_or_zero(gain) * h, (spring[0] + spring[1]).simd_gt(Lanes::ZERO));
        let velocity =
            Vec3Lanes::from_rows(each_lane(|lane| drives[lane].map_or(Vec3A::ZERO, |drive| drive.target_velocity)));
        let torque = Lanes::from_array(each_lane(|lane| drives[lane].map_or(0.0, |drive| drive.max_torque)));
        let limit = gain.simd_gt(Lanes::ZERO) & (torque * h);
        let impulse = Vec3Lanes::from_rows(each_lane(|lane| {
            joint(lane).map_or(Vec3A::ZERO, |joint| joint.turn_impulses[number])
        }));
        Self {
            number,
            target: QuatLanes::from_rows(each_lane(|lane| drives[lane].map_or(Quat::IDENTITY, |drive| drive.target))),
            target_velocity: velocity * (damping * share),
            bias_rate: stiffness * share,
            mass_scale: is_absolute.select(Lanes::ONE, gain / (1.0 + gain)),
            compliance: is_absolute & invert_or_zero(gain),
            limit,
            world_impulse: impulse.clamp_length(limit),
            ..Self::zeroed()
        }
    }

    /// Sets the rows up for a substep.
    pub fn update<F: Form<N>, const N: usize>(&mut self, frames: &Frames, context: &JointContext<F, N>) {
        let is_free: Column<3> = column(|index| !context.is_locked[TWIST + index]);
        let along_free = |vector: Vec3Lanes| {
            let parts = vector.along(&frames.angular_axes);
            column(|index| is_free[index] & parts[index])
        };
        let [base, moving] = frames.rotations;
        let QuatLanes { vector, scalar } = moving * (base * self.target).conjugate();
        let half_sine = vector.length().fast_max(Lanes::splat(TINY));
        let speed = 2.0 * half_sine.atan2(scalar.abs()) * self.bias_rate;
        let speed = speed.fast_min(Lanes::splat(MAX_DRIVE_CORRECTION * context.substep.rate)).copysign(scalar);
        self.bias = along_free(vector * (speed / half_sine) - base.rotate(self.target_velocity));
        self.impulse = along_free(self.world_impulse);

        for row in 0..3 {
            let line = &context.pivoted.0[TWIST + row];
            self.inverse_inertia.0[row] = column(|index| is_free[row] & is_free[index] & line[TWIST + index]);
        }
        self.is_free = is_free;
        self.negative_mass = self.negative_mass_with(self.compliance);
    }

    /// Minus the inverse of W, with `compliance` added to W's diagonal.
    fn negative_mass_with(&self, compliance: Lanes) -> Matrix<3> {
        let mut matrix = self.inverse_inertia;
        (0..3).for_each(|row| matrix.0[row][row] += compliance);
        matrix.pivot(&self.is_free);
        matrix
    }

    /// The impulse of the greatest allowed size that opposes what it leaves of the residual. Merely shortening the
    /// exact impulse would aim it askew. This is one step of solving `residual = −slip × impulse` for both.
    fn at_limit(&self, old: Vec3Lanes, residual: Vec3Lanes) -> Vec3Lanes {
        let slip = residual.length() * invert_or_zero(self.limit);
        let change = self.negative_mass_with(self.compliance + slip).times(&(residual + old * slip).to_array());
        let direction = old + Vec3Lanes::from_array(change);
        direction * (self.limit.fast_min(Lanes::splat(f32::MAX)) * invert_or_zero(direction.length()))
    }

    /// Solves the rows against `state`, and adds their change of impulse to `added`.
    pub fn solve<const N: usize>(
        &mut self,
        frames: &Frames,
        joint: (&Matrix<N>, &Column<N>),
        state: &mut Column<N>,
        added: &mut Column<N>,
    ) {
        let ((pivoted, is_locked), old) = (joint, self.impulse);
        let yielded = self.inverse_inertia.times(&old);
        let residual = column(|index| {
            let rate = !is_locked[TWIST + index] & state[TWIST + index];
            self.mass_scale * (rate + self.bias[index])
                + self.compliance * old[index]
                + (1.0 - self.mass_scale) * yielded[index]
        });
        let exact = Vec3Lanes::from_array(old) + Vec3Lanes::from_array(self.negative_mass.times(&residual));
        let holds = exact.length().simd_lt(self.limit);
        let strained = if holds.all() {
            exact
        } else {
            self.at_limit(Vec3Lanes::from_array(old), Vec3Lanes::from_array(residual))
        };
        self.impulse = Vec3Lanes::select(holds, exact, strained).to_array();
        self.world_impulse = Vec3Lanes::combine(&frames.angular_axes, self.impulse);
        for index in 0..3 {
            add_scaled(state, &pivoted.0[TWIST + index], self.impulse[index] - old[index]);
            added[TWIST + index] += self.impulse[index] - old[index];
        }
    }
}
