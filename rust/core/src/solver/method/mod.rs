//! The two ways of stepping the same constraints. Each says which passes a substep makes, and how stiff they are.

mod soft_step;
mod xpbd;

use soft_step::SoftStep;
use xpbd::Xpbd;

use super::softness::Softness;
use super::{Stepper, Substep};
use crate::math::Lanes;
use crate::tolerance::Stiffness;

/// How constraints are enforced within a substep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Erin Catto's soft step.
    #[default]
    SoftStep,
    /// Extended position-based dynamics.
    Xpbd,
}

impl Method {
    /// What it does.
    pub(crate) fn scheme(self) -> &'static dyn Scheme {
        match self {
            Self::SoftStep => &SoftStep,
            Self::Xpbd => &Xpbd,
        }
    }
}

/// All that differs between the methods.
pub trait Scheme: Sync {
    /// Makes one substep. Joints go before contacts in each pass, so that they cannot pull a body through anything.
    fn substep(&self, stepper: &mut Stepper);
    /// How a constraint that is meant to be rigid corrects its error. It stiffens as substeps get shorter.
    fn softness(&self, spring: Stiffness, substep: &Substep) -> Softness;
    /// The error that such a constraint settles at, for each m/s that its load would add in a substep.
    fn sag(&self, softness: Softness) -> Lanes;
    /// The error that such a constraint settles at, over `h²` times the acceleration that its load would cause.
    fn compliance(&self, spring: Stiffness) -> f32;
    /// A column buckles when the contacts at its foot sag by about twice `(width / height)²` of their bodies' thickness
    /// (Greenhill, 1881). Their sag is held to this many times that square.
    fn buckling_sag(&self) -> f32;
    /// Whether bodies that only touch may fall asleep one by one.
    fn sleeps_one_by_one(&self) -> bool;
    /// Whether a repeated pass still pushes overlaps out.
    fn repeats_push_out(&self) -> bool;
}
