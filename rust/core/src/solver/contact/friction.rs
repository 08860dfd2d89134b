//! The rows that resist sliding, twisting and rolling. Each is bounded by the load on the normal rows.

use std::cell::Cell;

use bytemuck::Zeroable;

use crate::body::Velocity;
use crate::math::{Lanes, Vec3Lanes};
use crate::solver::lanes::{Pair, Spatial, invert_or_zero};

/// The share of its trace that is added to the sliding matrix, which a locked axis would make singular.
const REGULARIZATION: f32 = 1e-5;

/// Coulomb friction at the middle of the patch: `|sliding impulse| ≤ μ Σ λᵢ` and `|twist| ≤ μ Σ λᵢ leverᵢ`.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Friction {
    pub coefficient: Lanes,
    /// Along x, along y, and twisting.
    pub impulse: Vec3Lanes,
    /// The sliding speed along x and y at which nothing slips.
    pub belt: [Lanes; 2],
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
    /// The same when the substep began.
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

    /// Finds how far the surfaces are from where they stuck, now that they have `slipped` since the step began. Beyond what
    /// friction could take back at `bias_rate` under the last one's load, they have slid, and that place moves too.
    #[inline(always)]
    pub fn measure_creep(&mut self, slipped: Vec3Lanes, load: Lanes, twist_load: Lanes, bias_rate: Lanes, h: f32) {
        let (whole, reach) = (self.initial_creep + slipped, self.coefficient / bias_rate);
        let most_twist = reach * twist_load * invert_or_zero(self.twist_mass);
        let sliding =
            Vec3Lanes { z: Lanes::ZERO, ..whole }.clamp_length(reach * load * invert_or_zero(self.sliding_mass));
        self.creep = Vec3Lanes { z: whole.z.fast_max(-most_twist).fast_min(most_twist), ..sliding };
        self.initial_creep =
            self.creep - slipped - Vec3Lanes { x: self.belt[0] * h, y: self.belt[1] * h, z: Lanes::ZERO };
    }

    /// Returns the impulse to add, given the `slip` rates from before the normal rows added `pressed`.
    /// A lone point has no `twist_load`.
    #[inline(always)]
    pub fn solve(&mut self, slip: Vec3Lanes, pressed: Vec3Lanes, load: Lanes, twist_load: Option<Lanes>) -> Vec3Lanes {
        let before = self.impulse;
        let (mut x, mut y) = (slip.x - self.belt[0], slip.y - self.belt[1]);
        if let Some(twist_load) = twist_load {
            let limit = self.coefficient * twist_load;
            let spin = slip.z + self.coupling[2].dot(pressed);
            self.impulse.z = (before.z - self.twist_mass * spin).fast_max(-limit).fast_min(limit);
            let twist = self.impulse.z - before.z;
            x = x + self.coupling[0].dot(pressed) + self.twist_coupling[0] * twist;
            y = y + self.coupling[1].dot(pressed) + self.twist_coupling[1] * twist;
        } else {
            x += self.coupling[0].x * pressed.x;
            y += self.coupling[1].x * pressed.x;
        }
        self.slide(x, y, self.coefficient * load);
        self.impulse - before
    }

    /// Stops the slip outright if that is within the limit. Otherwise the step uses one mass for both axes: the
    /// full matrix would settle on a force that does not quite oppose the slip.
    #[inline(always)]
    fn slide(&mut self, x: Lanes, y: Lanes, limit: Lanes) {
        let (old, mass) = (self.impulse, self.sticking_mass);
        let stick = [old.x - (mass.x * x + mass.y * y), old.y - (mass.y * x + mass.z * y)];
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
}

/// Rolling resistance: `|angular impulse| ≤ arm × Σ λᵢ`, against the relative spin.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Rolling {
    /// Whether any lane has some. The other fields mean nothing otherwise.
    pub is_active: bool,
    pub arm: Lanes,
    pub mass: Lanes,
    pub impulse: Vec3Lanes,
}

impl Rolling {
    #[inline(always)]
    pub fn warm_start<const MOVING: usize>(&self, pair: &Pair<MOVING>, velocities: &[Cell<Velocity>]) {
        if self.is_active {
            turn(pair, velocities, self.impulse);
        }
    }

    #[inline(never)]
    pub fn solve<const MOVING: usize>(&mut self, pair: &Pair<MOVING>, velocities: &[Cell<Velocity>], load: Lanes) {
        let before = self.impulse;
        self.impulse =
            (before - pair.relative_out_of_line(velocities).angular * self.mass).clamp_length(self.arm * load);
        turn(pair, velocities, self.impulse - before);
    }
}

#[inline(always)]
fn turn<const MOVING: usize>(pair: &Pair<MOVING>, velocities: &[Cell<Velocity>], angular: Vec3Lanes) {
    pair.apply_out_of_line(velocities, Spatial { linear: Vec3Lanes::ZERO, angular });
}
