//! The six coordinates of one frame against another: the offset, and the swing–twist decomposition of the rotation.
//!
//! The relative rotation is `swing × twist`. Angular rates are taken along the axes of the *swung* frame, the base
//! frame turned by the swing alone. About its y and z, they are the swing's rates, untouched by twisting.

use bytemuck::Zeroable;

use super::constraint::TWIST;
use super::form::Form;
use super::matrix::{Column, Matrix, column};
use crate::math::{Lanes, QuatLanes, Vec3Lanes};
use crate::solver::lanes::{BodyPair, Spatial};

/// Twist has no meaning at a half-turn swing, and its gradient grows without bound there. These cap it, and
/// the swing's, from about 160° on.
const LEAST_HALF_COSINE: f32 = 0.17;
const MOST_STRETCH: f32 = 8.0;

/// Below this cosine of half the swing, the twist is only rounding error, and is taken as zero.
const TWISTLESS_HALF_COSINE: f32 = 1e-6;

/// Shorter vectors than this have no direction.
pub const TINY: f32 = 1e-12;

/// Two frames, and their relation in the current substep.
#[derive(Clone, Copy, Zeroable)]
pub struct Frames {
    start: [QuatLanes; 2],
    /// The frames' rotations in the world.
    pub rotations: [QuatLanes; 2],
    /// The lanes whose twist is locked. There the first angular rate is the twist's own.
    pub is_twist_locked: Lanes,
    linear_axes: [Vec3Lanes; 3],
    /// The swung frame's axes, but see `is_twist_locked`.
    pub angular_axes: [Vec3Lanes; 3],
    /// The swing's y and z.
    pub swing: [Lanes; 2],
    /// The unit vector along the swing.
    swing_axis: [Lanes; 2],
    /// θ / sin θ − 1: how much faster the swing vector moves sideways than the axis does.
    stretch: Lanes,
    /// What turning about the swung y and z adds to the twist.
    twist_drift: [Lanes; 2],
}

impl Frames {
    /// The gradient of `direction · swing`.
    #[inline(always)]
    pub fn swing_gradient(&self, [y, z]: [Lanes; 2]) -> [Lanes; 2] {
        let sideways = (z * self.swing_axis[0] - y * self.swing_axis[1]) * self.stretch;
        [y - sideways * self.swing_axis[1], z + sideways * self.swing_axis[0]]
    }

    /// Splits the relative rotation, and returns the twist.
    #[inline(always)]
    fn decompose(&mut self) -> Lanes {
        let QuatLanes { vector, scalar } = self.rotations[0].conjugate() * self.rotations[1];
        let half_cosine = (scalar * scalar + vector.x * vector.x).sqrt();
        let has_twist = half_cosine.simd_gt(Lanes::splat(TWISTLESS_HALF_COSINE));
        let (w, x) = (has_twist.select(scalar / half_cosine, Lanes::ONE), has_twist & (vector.x / half_cosine));
        let (y, z) = (vector.y * w - vector.z * x, vector.z * w + vector.y * x);
        let half_sine = (y * y + z * z).sqrt().fast_max(Lanes::splat(TINY));
        let angle = 2.0 * half_sine.atan2(half_cosine);
        self.swing_axis = [y / half_sine, z / half_sine];
        self.swing = [self.swing_axis[0] * angle, self.swing_axis[1] * angle];
        self.stretch = (angle / (2.0 * half_sine * half_cosine)).fast_min(Lanes::splat(MOST_STRETCH)) - 1.0;
        let tangent = 1.0 / half_cosine.fast_max(Lanes::splat(LEAST_HALF_COSINE));
        self.twist_drift = [-z * tangent, y * tangent];

        let swing = QuatLanes { vector: Vec3Lanes { x: Lanes::ZERO, y, z }, scalar: half_cosine };
        let [along, about_y, about_z] = (self.rotations[0] * swing).axes();
        let drift = about_y * self.twist_drift[0] + about_z * self.twist_drift[1];
        self.angular_axes = [Vec3Lanes::select(self.is_twist_locked, along + drift, along), about_y, about_z];
        2.0 * w.simd_lt(Lanes::ZERO).select(-x, x).atan2(w.abs())
    }
}

impl Form<6> for Frames {
    #[inline(always)]
    fn start(&mut self, locks: &Column<6>, frames: impl Fn() -> [QuatLanes; 2]) {
        (self.start, self.is_twist_locked) = (frames(), locks[TWIST]);
    }

    #[inline(always)]
    fn measure(&mut self, turns: [QuatLanes; 2], separation: Vec3Lanes) -> Column<6> {
        self.rotations = [turns[0] * self.start[0], turns[1] * self.start[1]];
        self.linear_axes = self.rotations[0].axes();
        let ([x, y, z], twist) = (separation.along(&self.linear_axes), self.decompose());
        [x, y, z, twist, self.swing[0], self.swing[1]]
    }

    #[inline(always)]
    fn project(&self, relative: Spatial) -> Column<6> {
        let ([x, y, z], [u, v, w]) =
            (relative.linear.along(&self.linear_axes), relative.angular.along(&self.angular_axes));
        [x, y, z, u, v, w]
    }

    #[inline(always)]
    fn expand(&self, &[x, y, z, u, v, w]: &Column<6>) -> (Vec3Lanes, Option<Vec3Lanes>) {
        (Vec3Lanes::combine(&self.linear_axes, [x, y, z]), Some(Vec3Lanes::combine(&self.angular_axes, [u, v, w])))
    }

    #[inline(always)]
    fn fill_matrix(&self, pair: &BodyPair<1>, matrix: &mut Matrix<6>) {
        let inertia = pair.inverse_inertia();
        for row in 0..3 {
            let from_push = self.project(pair.response(self.linear_axes[row]));
            (row..6).for_each(|column| matrix.set(row, column, from_push[column]));
            let from_turn = (inertia * self.angular_axes[row]).along(&self.angular_axes);
            (row..3).for_each(|column| matrix.set(TWIST + row, TWIST + column, from_turn[column]));
        }
    }

    /// The Coriolis term.
    #[inline(always)]
    fn coriolis_bias(&self, velocity: Vec3Lanes, base_spin: Vec3Lanes, _h: f32) -> Vec3Lanes {
        velocity.cross(base_spin + base_spin)
    }

    #[inline(always)]
    fn gradient(&self, axis: usize) -> Column<6> {
        let mut gradient = column(|index| if index == axis { Lanes::ONE } else { Lanes::ZERO });
        if axis >= TWIST {
            [gradient[4], gradient[5]] =
                if axis == TWIST { self.twist_drift } else { self.swing_gradient([gradient[4], gradient[5]]) };
        }
        gradient
    }

    #[inline(always)]
    fn as_frames(&self) -> Option<&Frames> {
        Some(self)
    }
}
