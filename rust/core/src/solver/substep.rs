//! A substep's length, and how the strain of constraints becomes a demand for shorter ones.

use super::method::Scheme;
use super::softness::Softness;
use super::{Conditions, Plan};
use crate::math::Lanes;
use crate::tolerance::{DEMAND_MEMORY, DIRECT_COMPLIANCE, DIRECT_CORRECTION, JOINT, SPRUNG_MEMORY, Stiffness};
use crate::tuning::Response;

/// The errors of four constraints after a step, as multiples of the error that is allowed them.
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
    /// The share of a demand that outlasts the step.
    kept_demand: f32,
    /// Whether loads may oscillate on joints that are iterated.
    pub is_sprung: bool,
    /// Whether joints are solved directly.
    pub is_direct: bool,
    /// Whether contacts are solved directly too.
    pub has_direct_contacts: bool,
    /// Whether joints are solved exactly: directly, or because each is alone in its island.
    pub is_exact: bool,
    /// Whether a heavy load may be striking a light body, and so leave errors in its joints.
    pub is_pinched: bool,
    /// Whether the current iteration repeats a pass.
    pub is_repeat: bool,
    /// See [`Conditions::reports_contacts`].
    pub reports_contacts: bool,
    /// What the method does.
    pub scheme: &'static dyn Scheme,
    /// How contacts and speeds are limited.
    pub response: Response,
}

impl Substep {
    /// One of the equal parts of a step.
    pub fn new(
        Conditions { timestep, substeps: usual, method, response, reports_contacts, .. }: Conditions,
        plan: Plan,
    ) -> Self {
        let (count, is_direct) = (plan.substeps as f32, plan.is_direct);
        let is_sprung = plan.is_sprung && !is_direct;
        let memory = if is_sprung { SPRUNG_MEMORY } else { DEMAND_MEMORY };
        Self {
            is_sprung,
            kept_demand: memory / (memory + timestep),
            h: timestep / count,
            rate: count / timestep,
            share: usual as f32 / count,
            timestep,
            is_direct,
            has_direct_contacts: plan.has_direct_contacts,
            is_pinched: plan.spare_iterations > 0 || plan.has_direct_contacts,
            is_repeat: false,
            is_exact: is_direct || plan.is_lone,
            reports_contacts,
            scheme: method.scheme(),
            response,
        }
    }

    /// How the locks and limits of joints correct their errors. Where they are solved exactly, they need none of the
    /// damping that would drain a pendulum. Beside any other constraint, they would ring without it.
    pub(super) fn joint_softness(self) -> Softness {
        if self.is_exact {
            Softness {
                mass_scale: Lanes::splat(1.0 - DIRECT_COMPLIANCE),
                bias_rate: Lanes::splat(DIRECT_CORRECTION * self.rate),
            }
        } else {
            self.softness(JOINT)
        }
    }

    /// The demand of four constraints, given their `last` demand and their strain.
    ///
    /// An impact is a great load, but is over before it has sunk far. So a demand rises no faster than the error does.
    #[inline(always)]
    pub(super) fn demand(self, Strain { load, error }: Strain, last: Lanes) -> Lanes {
        let [load, error] = [load.sqrt() * self.rate, error.sqrt() * self.rate];
        load.fast_min(error.fast_max(last)).fast_max(last * self.kept_demand)
    }

    /// See [`Scheme::softness`].
    pub(super) fn softness(&self, spring: Stiffness) -> Softness {
        self.scheme.softness(spring, self)
    }

    /// See [`Scheme::sag`].
    pub(super) fn sag(&self, spring: Stiffness) -> Lanes {
        self.scheme.sag(self.softness(spring))
    }
}

impl Conditions {
    /// The demand of a rigid constraint whose load would accelerate its bodies by this many times its allowed sag, in
    /// 1/s².
    #[inline]
    pub(super) fn demand_under(self, load: f32, spring: Stiffness) -> f32 {
        (load * self.method.scheme().compliance(spring)).sqrt()
    }
}
