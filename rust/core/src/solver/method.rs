//! The two ways of stepping the same constraints.

use std::f32::consts::TAU;

use super::softness::Softness;
use super::{Conditions, Constraint, Plan};
use crate::math::Lanes;
use crate::tolerance::{DEMAND_MEMORY, DIRECT_COMPLIANCE, DIRECT_CORRECTION, JOINT, Stiffness, XPBD_RELAXATION};
use crate::tuning::Response;

/// How constraints are enforced within a substep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Erin Catto's soft step, from Box2D and Box3D. Impulses carry over from one substep to the next, and errors
    /// are eased out by stiff, overdamped springs.
    #[default]
    SoftStep,
    /// Substepped extended position-based dynamics (Müller, Macklin, Chentanez, Jeschke and Kim, 2020). Every
    /// substep starts from zero multipliers and projects its predicted positions back onto the constraints, static
    /// friction included; a velocity pass follows.
    ///
    /// Friction holds to where the surfaces stuck, not to where the substep began, so that stacks do not creep.
    ///
    /// A position correction is applied as the velocity that makes it in one substep, which is also the velocity
    /// that the method would then derive from it. That lets it share the soft step's rows.
    Xpbd,
}

/// How four constraints fared in a step, as multiples of the error that is allowed them.
pub struct Strain {
    /// The error that their load would settle at.
    pub load: Lanes,
    /// The error that they have now.
    pub error: Lanes,
}

/// The length of a substep, and what is done in one.
#[derive(Clone, Copy)]
pub struct Substep {
    /// In seconds.
    pub h: f32,
    /// Substeps per second.
    pub rate: f32,
    /// Its length over that of the world's usual substep, for which constraints keep their impulses between steps.
    pub share: f32,
    /// The length of the step, in seconds.
    pub timestep: f32,
    /// Whether joints are solved directly.
    pub is_direct: bool,
    /// The method.
    pub method: Method,
    /// How contacts and speeds are limited.
    pub response: Response,
}

impl Substep {
    /// One of the equal parts of a step.
    pub fn new(Conditions { timestep, substeps: usual, method, response, .. }: Conditions, plan: Plan) -> Self {
        let (count, is_direct) = (plan.substeps as f32, plan.is_direct);
        Self {
            h: timestep / count,
            rate: count / timestep,
            share: usual as f32 / count,
            timestep,
            is_direct,
            method,
            response,
        }
    }

    /// How the locks and limits of joints correct their errors.
    pub(super) fn joint_softness(self) -> Softness {
        if self.is_direct { self.exact_softness() } else { self.softness(JOINT) }
    }

    /// How they do where they are solved exactly.
    pub(super) fn exact_softness(self) -> Softness {
        Softness {
            firmness: Lanes::splat(1.0 - DIRECT_COMPLIANCE),
            bias_rate: Lanes::splat(DIRECT_CORRECTION * self.rate),
        }
    }

    /// Scales a constraint's impulses to or from this substep, unless it is the usual one.
    #[inline(always)]
    pub(super) fn rescale(self, constraint: &mut impl Constraint, factor: f32) {
        if self.share != 1.0 {
            constraint.scale_impulses(factor);
        }
    }

    /// The demand of four constraints, given their `last` and their strain.
    ///
    /// An impact is a great load, but is over before it has sunk far. So a demand rises no faster than the error does.
    #[inline(always)]
    pub(super) fn demand(self, Strain { load, error }: Strain, last: Lanes) -> Lanes {
        let [load, error] = [load.sqrt() * self.rate, error.sqrt() * self.rate];
        load.fast_min(error.fast_max(last)).fast_max(last * (DEMAND_MEMORY / (DEMAND_MEMORY + self.timestep)))
    }

    /// Whether impulses carry over from one substep to the next.
    #[inline(always)]
    pub fn is_warm(self) -> bool {
        self.method == Method::SoftStep
    }

    /// How a constraint that is meant to be rigid corrects its error. It stiffens as substeps get shorter.
    pub(super) fn softness(self, spring: Stiffness) -> Softness {
        match self.method {
            Method::SoftStep => Softness::new(self.rate / spring.substeps_per_period, spring.damping_ratio, self.h),
            Method::Xpbd => Softness { firmness: Lanes::ONE, bias_rate: Lanes::splat(XPBD_RELAXATION * self.rate) },
        }
    }

    /// The error that such a constraint settles at, for each m/s that its load would add in a substep.
    pub(super) fn sag(self, softness: Softness) -> Lanes {
        (if self.is_warm() { 1.0 - softness.firmness } else { Lanes::ONE }) / softness.bias_rate
    }
}

impl Conditions {
    /// The demand of a rigid constraint whose load would accelerate its bodies by this many times its allowed sag, in 1/s².
    #[inline]
    pub(super) fn demand_under(self, load: f32, spring: Stiffness) -> f32 {
        let period = spring.substeps_per_period / TAU;
        (load * if self.method == Method::SoftStep { period * period } else { 1.0 / XPBD_RELAXATION }).sqrt()
    }
}
