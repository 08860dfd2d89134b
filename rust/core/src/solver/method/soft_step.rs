//! Erin Catto's soft step, from Box2D and Box3D. Each substep is warm started from the last, and errors are eased out
//! by stiff, overdamped springs.

use std::f32::consts::TAU;

use super::Scheme;
use crate::math::Lanes;
use crate::solver::softness::Softness;
use crate::solver::{Pass, Stepper, Substep};
use crate::tolerance::Stiffness;

/// See [`Scheme::buckling_sag`]. It leaves a wide margin below the 2 at which a column buckles.
const BUCKLING_SAG: f32 = 0.3;

pub struct SoftStep;

impl Scheme for SoftStep {
    fn substep(&self, stepper: &mut Stepper) {
        stepper.start(Pass::WarmStart);
        // After that, the bodies repeat the contacts' impulses by themselves.
        if stepper.is_first() {
            stepper.iterate_contacts(Pass::WarmStart);
        }
        stepper.solve_supports();
        stepper.solve_pass(Pass::Push, Pass::Push);
        stepper.move_bodies();
        stepper.solve_pass(Pass::Relax, Pass::Relax);
    }

    fn softness(&self, spring: Stiffness, substep: &Substep) -> Softness {
        Softness::new(substep.rate / spring.substeps_per_period, spring.damping_ratio, substep.h)
    }

    fn sag(&self, softness: Softness) -> Lanes {
        (1.0 - softness.mass_scale) / softness.bias_rate
    }

    fn compliance(&self, spring: Stiffness) -> f32 {
        (spring.substeps_per_period / TAU).powi(2)
    }

    fn buckling_sag(&self) -> f32 {
        BUCKLING_SAG
    }

    fn sleeps_one_by_one(&self) -> bool {
        false
    }

    fn repeats_push_out(&self) -> bool {
        true
    }
}
