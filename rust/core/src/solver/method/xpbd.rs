//! Substepped extended position-based dynamics, or XPBD (Müller, Macklin, Chentanez, Jeschke and Kim, 2020). Every
//! substep starts from zero multipliers and projects its predicted positions back onto the constraints, static friction
//! included; a velocity pass follows.
//!
//! Friction holds to where the surfaces stuck, not to where the substep began, so that stacks do not creep.
//!
//! A position correction is applied as the velocity that makes it in one substep, which is also the velocity that the
//! method would then derive from it. That lets it share the soft step's rows.

use super::Scheme;
use crate::math::Lanes;
use crate::solver::softness::Softness;
use crate::solver::{Pass, Stepper, Substep};
use crate::tolerance::Stiffness;

/// The share of an old error that is taken out in a substep: the damping term, at zero compliance. What the substep
/// itself would add is taken out in full. Undamped, stacks flutter and never sleep.
const RELAXATION: f32 = 0.3;

/// How many position passes a substep makes. With one, a pyramid of twenty rows never stops trembling.
const ITERATIONS: usize = 2;

/// See [`Scheme::buckling_sag`]. It is less than the soft step's, as iterations that start from zero lag a column's
/// sway.
const BUCKLING_SAG: f32 = 0.05;

pub struct Xpbd;

impl Scheme for Xpbd {
    fn substep(&self, stepper: &mut Stepper) {
        stepper.start(Pass::ColdStart);
        stepper.iterate_contacts(Pass::ColdStart);
        stepper.solve_supports();
        for _ in 0..ITERATIONS {
            stepper.solve_pass(Pass::Push, Pass::Project);
        }
        stepper.move_bodies();
        stepper.solve_pass(Pass::Relax, Pass::RelaxProjected);
        if stepper.is_last() {
            stepper.iterate_contacts(Pass::CarryAnchors);
        }
    }

    fn softness(&self, _: Stiffness, substep: &Substep) -> Softness {
        Softness { mass_scale: Lanes::ONE, bias_rate: Lanes::splat(RELAXATION * substep.rate) }
    }

    fn sag(&self, softness: Softness) -> Lanes {
        1.0 / softness.bias_rate
    }

    fn compliance(&self, _: Stiffness) -> f32 {
        1.0 / RELAXATION
    }

    fn buckling_sag(&self) -> f32 {
        BUCKLING_SAG
    }

    /// Under XPBD a heap trembles too much ever to be still all at once.
    fn sleeps_one_by_one(&self) -> bool {
        true
    }

    fn repeats_push_out(&self) -> bool {
        false
    }
}
