//! Repeating a pass until it converges, for an island in which a light body must stop a heavy one.
//!
//! An iteration takes from the heavy body only the momentum that the light one can hold. Over the substeps that follow,
//! the warm start builds up an impulse that stops the heavy body, and then takes as long to release that impulse, which
//! throws the body back. So such an impact has to be solved within its own pass.
//!
//! Plain Gauss–Seidel would need as many iterations as the ratio of the masses. The nonsmooth nonlinear conjugate
//! gradient method (Silcowitz-Hansen, Niebe and Erleben, 2010) needs about its square root. It takes an iteration's
//! change r for a gradient:
//!
//! ```text
//! xₖ = iterate(yₖ),    rₖ = xₖ − yₖ,    yₖ₊₁ = xₖ + |rₖ|² / |rₖ₋₁|² × (xₖ − xₖ₋₁)
//! ```
//!
//! The momentum is dropped whenever r grows, which keeps it stable. Velocities are linear in the impulses, so x holds
//! both, and they stay in agreement.

use super::{Pass, Revision, SolverBodies};
use crate::body::{InverseMass, Velocity};
use crate::math::{Vec3A, min};

/// A pass has converged when it leaves no body more than about this much speed that it should not have, in m/s.
const TOLERANCE: f32 = 0.05;

/// The tolerance for the supports of an elastic impact, in m/s. Their error is multiplied by the ratio of the masses.
const SUPPORT_TOLERANCE: f32 = 0.004;

/// Working memory for repeating a pass over one island.
#[derive(Default)]
pub struct Convergence {
    revision: Revision,
    /// By slot, the velocity before the latest iteration, and after the one before.
    history: Vec<[Velocity; 2]>,
    /// |r| for the last iteration, in the units of momentum.
    change: f32,
    /// How many more times a pass may be repeated in this step.
    pub spare_iterations: u32,
    /// How many of the spare iterations the current pass may take.
    allowed_iterations: u32,
    /// Whether a pass has been repeated since the impulses were last faded, if they may be.
    needs_fading: bool,
    /// Whether impacts are faded out of the warm start. A chain that is solved directly needs its loads, for its
    /// geometric stiffness.
    pub may_fade: bool,
}

impl Convergence {
    /// Prepares for a pass, which may take one of this many `parts` of the spare iterations.
    pub fn start_pass(&mut self, bodies: &SolverBodies, parts: u32) {
        self.allowed_iterations = self.spare_iterations / parts;
        if self.allowed_iterations == 0 {
            return;
        }
        self.history.clear();
        self.history.extend(bodies.velocities[..bodies.turns.len()].iter().map(|&velocity| [velocity; 2]));
        self.change = f32::INFINITY;
    }

    /// Tests the last iteration for convergence. If another is needed, this extrapolates the velocities, and returns
    /// the revision that does the same for the impulses.
    pub fn advance(&mut self, bodies: &mut SolverBodies, pass: Pass) -> Option<&mut Revision> {
        self.allowed_iterations = self.allowed_iterations.checked_sub(1)?;
        // The sum has 64 bits, so that its order does not show.
        let (mut change, mut least_mass) = (0.0, f32::MAX);
        for ((&velocity, inverse_mass), [before, _]) in
            bodies.velocities.iter().zip(&bodies.inverse_masses).zip(&self.history)
        {
            let mass = rough_mass(inverse_mass.linear);
            change += f64::from(mass) * f64::from(mass) * f64::from(squared_speed(velocity - *before, inverse_mass));
            least_mass = if mass > 0.0 { min(least_mass, mass) } else { least_mass };
        }
        let change = change.sqrt() as f32;
        let tolerance = if pass == Pass::Support { SUPPORT_TOLERANCE } else { TOLERANCE };
        // An iteration takes out at least the momentum that the lightest body would have at the speed that is still
        // wrong.
        if change <= tolerance * least_mass {
            return None;
        }
        (self.spare_iterations, self.needs_fading) = (self.spare_iterations - 1, self.may_fade);
        let ratio = change / std::mem::replace(&mut self.change, change);
        let momentum = if ratio < 1.0 { ratio * ratio } else { 0.0 };
        for (velocity, history) in bodies.velocities.iter_mut().zip(&mut self.history) {
            let iterated = *velocity;
            *velocity = iterated + (iterated - history[1]) * momentum;
            *history = [*velocity, iterated];
        }
        self.revision.extrapolate(momentum);
        Some(&mut self.revision)
    }

    /// Takes an impact out of the bodies' warm start, if the last substep had one, and returns the revision that does
    /// the same for the impulses.
    pub fn drop_impact_impulses(&mut self, bodies: &mut SolverBodies) -> Option<&mut Revision> {
        let reduction = 1.0 - self.take_lasting_share(bodies);
        (reduction > 0.0).then(|| {
            for (free, &velocity) in bodies.free_velocities.iter_mut().zip(&bodies.velocities) {
                *free = *free + (velocity - *free) * reduction;
            }
            self.revision.reduce(reduction);
            &mut self.revision
        })
    }

    /// The share of the last substep's impulses that the next may start from. An impact's impulses would take as many
    /// iterations to undo as they took to find, and too few may be left.
    #[inline(never)]
    pub fn take_lasting_share(&mut self, bodies: &SolverBodies) -> f32 {
        let mut share = 1.0;
        if !std::mem::take(&mut self.needs_fading) {
            return share;
        }
        for (slot, inverse_mass) in bodies.inverse_masses.iter().enumerate() {
            let speed = squared_speed(bodies.velocities[slot] - bodies.free_velocities[slot], inverse_mass).sqrt();
            share = min(share, (TOLERANCE + bodies.forcings[slot].kick.linear.length()) / speed);
        }
        share
    }
}

/// A body's mass or its least moment of inertia, near enough to weigh errors by. It is zero if the body cannot move so.
fn rough_mass(inverses: Vec3A) -> f32 {
    let inverse = inverses.max_element();
    if inverse > 0.0 { 1.0 / inverse } else { 0.0 }
}

/// The mean over a body's mass of the square of its speed.
#[inline(never)]
fn squared_speed(velocity: Velocity, inverse_mass: &InverseMass) -> f32 {
    let squared_radius = rough_mass(inverse_mass.angular.diagonal) * inverse_mass.linear.max_element();
    velocity.linear.length_squared() + squared_radius * velocity.angular.length_squared()
}
