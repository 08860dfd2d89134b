//! Repeating a pass until it converges, for an island in which a light body must stop a heavy one.
//!
//! A sweep takes off the heavy body only the momentum that the light one can hold. Over the substeps that follow, the warm
//! start builds up an impulse that stops it, and then takes as long to let that go, which throws it back. So such an impact has
//! to be solved within its own pass.
//!
//! Plain sweeps would need as many turns as the ratio of the masses. The nonsmooth nonlinear conjugate gradient method
//! (Silcowitz-Hansen, Niebe and Erleben, 2010) needs about its square root. It takes a sweep's change r for a gradient:
//!
//! ```text
//! xₖ = sweep(yₖ),    rₖ = xₖ − yₖ,    yₖ₊₁ = xₖ + |rₖ|² / |rₖ₋₁|² × (xₖ − xₖ₋₁)
//! ```
//!
//! The momentum is dropped whenever r grows, which keeps it stable. Velocities are linear in the impulses, so x holds both,
//! and they stay in agreement.

use super::{Pass, Revision, SolverBodies};
use crate::body::{InverseMass, Velocity};
use crate::math::{Vec3A, min};

/// A pass has converged when it leaves no body more than about this much speed that it should not have, in m/s.
const TOLERANCE: f32 = 0.05;

/// The same for the supports of an elastic impact. What they get wrong is multiplied by the ratio of the masses.
const SUPPORT_TOLERANCE: f32 = 0.004;

/// Working memory for repeating a pass over one island.
#[derive(Default)]
pub struct Iteration {
    revision: Revision,
    /// By slot, the velocity before the latest sweep, and after the one before.
    history: Vec<[Velocity; 2]>,
    /// |r| for the last sweep, in the units of momentum.
    change: f32,
    /// How many more times a pass may be repeated in this step.
    pub spare_sweeps: u32,
    /// How many of those the pass in hand may take.
    allowed_sweeps: u32,
    /// Whether a pass has been repeated in this substep.
    has_repeated: bool,
}

impl Iteration {
    /// Readies it for the first sweep of a pass, which may take one of this many `parts` of the spare sweeps.
    pub fn start_pass(&mut self, bodies: &SolverBodies, parts: u32) {
        self.allowed_sweeps = self.spare_sweeps / parts;
        if self.allowed_sweeps == 0 {
            return;
        }
        self.history.clear();
        self.history.extend(bodies.velocities[..bodies.turns.len()].iter().map(|&velocity| [velocity; 2]));
        self.change = f32::INFINITY;
    }

    /// Judges a sweep. If another is needed, it carries the velocities on, and returns what must do the same for the impulses.
    pub fn advance(&mut self, bodies: &mut SolverBodies, pass: Pass) -> Option<&mut Revision> {
        self.allowed_sweeps = self.allowed_sweeps.checked_sub(1)?;
        // The sum has 64 bits, so that its order does not show.
        let (mut change, mut least_mass) = (0.0, f32::MAX);
        for ((&velocity, mobility), [before, _]) in bodies.velocities.iter().zip(&bodies.mobilities).zip(&self.history)
        {
            let mass = rough_mass(mobility.linear);
            change += f64::from(mass) * f64::from(mass) * f64::from(squared_speed(velocity - *before, mobility));
            least_mass = if mass > 0.0 { min(least_mass, mass) } else { least_mass };
        }
        let change = change.sqrt() as f32;
        let tolerance = if pass == Pass::Hold { SUPPORT_TOLERANCE } else { TOLERANCE };
        // A sweep takes out at least the momentum that the lightest body would have at the speed that is still wrong.
        if change <= tolerance * least_mass {
            return None;
        }
        (self.spare_sweeps, self.has_repeated) = (self.spare_sweeps - 1, true);
        let ratio = change / std::mem::replace(&mut self.change, change);
        let momentum = if ratio < 1.0 { ratio * ratio } else { 0.0 };
        for (velocity, history) in bodies.velocities.iter_mut().zip(&mut self.history) {
            let swept = *velocity;
            *velocity = swept + (swept - history[1]) * momentum;
            *history = [*velocity, swept];
        }
        self.revision.extrapolate(momentum);
        Some(&mut self.revision)
    }

    /// Takes an impact out of the bodies' warm start, if the last substep had one, and returns what must do the same for the
    /// impulses.
    pub fn fade(&mut self, bodies: &mut SolverBodies) -> Option<&mut Revision> {
        let faded = 1.0 - self.take_lasting_share(bodies);
        (faded > 0.0).then(|| {
            for (free, &velocity) in bodies.free_velocities.iter_mut().zip(&bodies.velocities) {
                *free = *free + (velocity - *free) * faded;
            }
            self.revision.fade(faded);
            &mut self.revision
        })
    }

    /// The share of the last substep's impulses that the next may start from. An impact's would take as many sweeps to undo
    /// as they took to find, and those may not be left.
    #[inline(never)]
    pub fn take_lasting_share(&mut self, bodies: &SolverBodies) -> f32 {
        let mut share = 1.0;
        if !std::mem::take(&mut self.has_repeated) {
            return share;
        }
        for (slot, mobility) in bodies.mobilities.iter().enumerate() {
            let speed = squared_speed(bodies.velocities[slot] - bodies.free_velocities[slot], mobility).sqrt();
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
fn squared_speed(velocity: Velocity, mobility: &InverseMass) -> f32 {
    let squared_radius = rough_mass(mobility.angular.diagonal) * mobility.linear.max_element();
    velocity.linear.length_squared() + squared_radius * velocity.angular.length_squared()
}
