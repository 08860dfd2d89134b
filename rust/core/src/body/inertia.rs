//! A body's mass in the forms that the solver uses.

use glam::Vec3Swizzles;

use super::{Locks, Velocity};
use crate::math::{Quat, Symmetric, Vec3A, min};
use crate::shape::MassProperties;

/// A body is thin when its least moment is under this share of its greatest.
const THIN_RATIO: f32 = 0.2;

/// A body is squat when its greatest moment is under this many times its least, as most spinning tops' is.
const SQUAT_RATIO: f32 = 4.0;

/// A slender body's axis hardly swings if it is within this cosine (11°) of its angular momentum.
const STEADY_ALIGNMENT: f32 = 0.98;

/// The safety factor on a thin body's swing in a substep when its inertia is [clamped](Inertia::clamped). Half of this
/// lets gimbals gain energy.
const SWING_MARGIN: f32 = 2.0;

/// Mass and inertia in the body's frame. The default is an infinite mass.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inertia {
    /// The centre of mass.
    pub center: Vec3A,
    /// The rotation from the principal axes to the body's frame.
    pub principal_axes: Quat,
    /// One over the moment about each principal axis.
    pub inverse_moments: Vec3A,
    /// One over the mass.
    pub inverse_mass: f32,
    /// Whether all three moments are equal, so that orientation makes no difference.
    pub is_isotropic: bool,
}

impl Inertia {
    /// Finds the principal axes of `mass`.
    pub fn new(mass: &MassProperties) -> Self {
        let (moments, axes) = mass.principal();
        let inverse_moments = moments.recip().as_vec3a();
        Self {
            center: mass.center.as_vec3a(),
            principal_axes: axes.as_quat(),
            inverse_moments,
            inverse_mass: mass.mass.recip() as f32,
            is_isotropic: inverse_moments == inverse_moments.yzx(),
        }
    }

    /// The kinetic energy for each kilogram, in J/kg, when the body is turned by `rotation`.
    #[inline(never)]
    pub fn specific_energy(&self, rotation: Quat, Velocity { linear, angular }: Velocity) -> f32 {
        let spin = (rotation * self.principal_axes).conjugate() * angular;
        0.5 * (linear.length_squared() + spin.dot(spin * (self.inverse_mass / self.inverse_moments)))
    }

    /// Whether its inertia along the world's axes stays much the same as it precesses, from this `rotation` and `spin`. That
    /// is so if it is squat, or if its long axis keeps near its angular momentum.
    pub fn is_steady(&self, rotation: Quat, spin: Vec3A) -> bool {
        let momentum = (rotation * self.principal_axes).conjugate() * spin / self.inverse_moments;
        self.inverse_moments.max_element() < SQUAT_RATIO * self.inverse_moments.min_element()
            || momentum[self.inverse_moments.max_position()].abs() > STEADY_ALIGNMENT * momentum.length()
    }

    /// A thin body's inertia with its small moments raised to suit its `turn` in a substep, in radians, or `None` if
    /// they need no raising.
    ///
    /// A joint's warm start is a substep old. If a rod has swung meanwhile, part of a torque across the rod now acts
    /// about its length, and spins it faster than an iteration can correct.
    #[inline]
    pub fn clamped(&self, rotation: Quat, turn: Vec3A) -> Option<Self> {
        let (least, most) = (self.inverse_moments.min_element(), self.inverse_moments.max_element());
        if most * THIN_RATIO <= least {
            return None;
        }
        let long_axis = rotation * self.principal_axes * Vec3A::AXES[self.inverse_moments.max_position()];
        let swing = SWING_MARGIN * turn.cross(long_axis).length();
        let share = min(swing * swing, 1.0);
        (most * share > least)
            .then(|| Self { inverse_moments: self.inverse_moments.min(Vec3A::splat(least / share)), ..*self })
    }

    /// The inverse mass and inverse inertia along the world's axes, when the body is turned by `rotation`.
    #[inline]
    pub fn world_inverse_mass(&self, rotation: Quat, locks: Locks) -> InverseMass {
        let angular = if self.is_isotropic {
            Symmetric { diagonal: self.inverse_moments, mixed: Vec3A::ZERO }
        } else {
            Symmetric::from_principal(self.inverse_moments, rotation * self.principal_axes)
        };
        let free = InverseMass { linear: Vec3A::splat(self.inverse_mass), angular };
        if locks == Locks::default() { free } else { free.locked(locks) }
    }
}

/// Inverse mass and inverse inertia along the world's axes, with locks applied.
#[derive(Clone, Copy, Debug, Default)]
pub struct InverseMass {
    /// The inverse mass along each axis.
    pub linear: Vec3A,
    /// The inverse inertia tensor.
    pub angular: Symmetric,
}

impl InverseMass {
    /// The change of velocity from an impulse through the centre of mass and an angular impulse.
    #[inline]
    pub fn response(&self, impulse: Vec3A, angular_impulse: Vec3A) -> Velocity {
        Velocity { linear: self.linear * impulse, angular: self.angular * angular_impulse }
    }

    /// A locked axis pushes back with whatever torque holds it, which leaves the tensor's Schur complement.
    /// Merely zeroing its row and column would make a tilted body too easy to turn about the other axes.
    #[cold]
    fn locked(self, locks: Locks) -> Self {
        let Self { linear, mut angular } = self;
        for (index, axis) in Vec3A::AXES.into_iter().enumerate() {
            let column = angular * axis;
            if locks.angular().test(index) && column[index] > 0.0 {
                let share = column / column[index];
                angular.diagonal = (angular.diagonal - column * share) * (1.0 - axis);
                angular.mixed = (angular.mixed - column.yzx() * share.zxy()) * axis;
            }
        }
        Self { linear: Vec3A::select(locks.linear(), Vec3A::ZERO, linear), angular }
    }
}
