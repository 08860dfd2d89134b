//! The constraint solver, four lanes wide.
//!
//! A step is several substeps over one set of contacts. Each has a pass that corrects positions and a rigid pass that
//! takes the added speed back out. [`Method`] tells how the first of those is done.

mod bodies;
mod coloring;
mod contact;
mod direct;
mod graph;
mod gyroscope;
mod joint;
mod lanes;
mod method;
mod problem;
mod rebound;
mod schedule;
mod softness;

use bodies::SolverBodies;
pub use contact::{Coefficients, MAX_POINTS, Manifold};
use direct::Direct;
pub use graph::{Constraint, Graph, Slot};
pub use joint::{Coordinates, Drive, Freedom, JointAxis, JointLoad, JointSettings, Link, Spring, TurnDrive};
pub use method::Method;
use method::{Strain, Substep};
pub use problem::{Entry, Plan, Problem, Results, Stores};
use rebound::Rebounds;
use schedule::Schedule;

use crate::math::{Vec3A, Vec4};
use crate::parallel::Crew;
use crate::tolerance::XPBD_ITERATIONS;
use crate::tuning::Response;

/// One kind of sweep over the constraints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// Starts from the last impulses, applying what the bodies' own warm start has not, or else from zero.
    Start,
    /// Bears the blows of elastic impacts rigidly, before anything moves.
    Hold,
    /// Solves for positions.
    Push,
    /// Solves rigidly, for velocities alone.
    Relax,
    /// Readies the constraints of a cold method for the next step.
    Finish,
}

/// What a world asks of the solver.
#[derive(Clone, Copy)]
pub struct Conditions {
    /// In m/s².
    pub gravity: Vec3A,
    /// In seconds.
    pub timestep: f32,
    /// How many parts the step is usually made in.
    pub substeps: u32,
    /// The most parts that an island may take.
    pub max_substeps: u32,
    /// How constraints are enforced.
    pub method: Method,
    /// How contacts and speeds are limited.
    pub response: Response,
}

/// Working memory for solving. Nothing in it outlasts a step.
#[derive(Default)]
pub struct Solver {
    bodies: SolverBodies,
    joints: Schedule<Link>,
    contacts: Schedule<Manifold>,
    direct: Direct,
    rebounds: Rebounds,
    /// By slot, whether any constraint bears on a body.
    is_borne: Vec<bool>,
}

impl Solver {
    /// Advances the bodies through a step. Joints go before contacts in each pass, so that they cannot pull a body
    /// through anything.
    ///
    /// # Safety
    ///
    /// No other thread may be using the problem's constraints, or the results of its own bodies.
    #[expect(unsafe_code, reason = "problems are solved side by side, in one set of stores")]
    pub unsafe fn solve(&mut self, problem: &Problem, stores: &Stores, conditions: Conditions, plan: Plan, crew: Crew) {
        let substep = &Substep::new(conditions, plan);
        let links = (&problem.constraints[0][..], &stores.links);
        let manifolds = (&problem.constraints[1][..], &stores.manifolds);
        self.bodies.load(stores.bodies, &problem.members, conditions, substep.h, crew);
        // SAFETY: the caller's promise.
        unsafe {
            self.restagger(problem, stores, substep, 1.0);
            self.joints.prepare(links, stores.bodies, &mut self.bodies, substep, crew);
            self.contacts.prepare(manifolds, stores.bodies, &mut self.bodies, substep, crew);
            if plan.is_direct {
                let serial = |index: u64| stores.links.entry(links.0[index as usize].slot).serial.into();
                self.direct.prepare(links.0, &serial, &self.bodies);
            }
            self.advance(plan, &problem.islands, substep, crew);
            self.joints.store(links, substep, crew);
            self.contacts.store(manifolds, substep, crew);
            self.restagger(problem, stores, substep, -1.0);
            stores.publish(problem, &self.bodies);
        }
    }

    /// A velocity lags its position by half a substep, and between steps that is the usual one. This takes the bodies in
    /// free flight to the lag of shorter substeps, or with a negative `sign`, back. Extra substeps then leave a flight as it
    /// was, and take nothing from a bounce.
    #[expect(unsafe_code, reason = "it has the terms of `solve`")]
    #[inline(never)]
    unsafe fn restagger(&mut self, problem: &Problem, stores: &Stores, substep: &Substep, sign: f32) {
        if substep.share == 1.0 {
            return;
        }
        self.is_borne.clear();
        self.is_borne.resize(problem.members.len() + 1, false);
        let [links, manifolds] = &problem.constraints;
        // SAFETY: the caller's promise.
        let loaded =
            manifolds.iter().filter(|entry| unsafe { stores.manifolds.entry(entry.slot) }.impulses != Vec4::ZERO);
        links
            .iter()
            .chain(loaded)
            .for_each(|entry| entry.bodies.iter().for_each(|&slot| self.is_borne[slot as usize] = true));
        for slot in (1..self.is_borne.len()).filter(|&slot| !self.is_borne[slot]) {
            self.bodies.kick(slot, sign * 0.5 * (1.0 / substep.share - 1.0));
        }
    }

    fn advance(&mut self, Plan { substeps, has_supports, .. }: Plan, islands: &[u32], substep: &Substep, crew: Crew) {
        let Self { bodies, joints, contacts, direct, rebounds, .. } = self;
        let mut solve_joints = |pass: Pass, bodies: &mut SolverBodies| {
            joints.sweep(pass, bodies, substep, crew);
            match pass {
                _ if !substep.is_direct => {}
                Pass::Start => direct.start(substep),
                _ => joints.solve_directly(pass, direct, bodies, substep),
            }
        };
        for index in 0..substeps {
            if has_supports {
                rebounds.remember(bodies);
            }
            rebounds.reflect(contacts, bodies, substep);
            if has_supports {
                rebounds.release(bodies, islands);
            }
            crew.for_each(bodies.spans(), |mut span| {
                // Leapfrog: half a substep at either end keeps each spin in time with its rotation.
                if index == 0 {
                    span.begin_precession(0.5 * substep.h);
                }
                span.integrate_velocities(*substep);
            });
            // Joints expect their bodies to turn at their free spins, and a blow has left a light one's far too high.
            rebounds.swap_unstruck(bodies, has_supports);
            solve_joints(Pass::Start, bodies);
            rebounds.swap_unstruck(bodies, has_supports);
            if index == 0 || !substep.is_warm() {
                contacts.sweep(Pass::Start, bodies, substep, crew);
            }
            let answers = [Some(Rebounds::probe as fn(&mut _, &mut _, &_)), Some(Rebounds::restore), None];
            for then in answers.into_iter().filter(|_| has_supports) {
                solve_joints(Pass::Hold, bodies);
                contacts.sweep(Pass::Hold, bodies, substep, crew);
                then.inspect(|then| then(rebounds, bodies, islands));
            }
            rebounds.report(contacts, if has_supports { islands } else { &[] });
            for _ in 0..if substep.is_warm() { 1 } else { XPBD_ITERATIONS } {
                solve_joints(Pass::Push, bodies);
                contacts.sweep(Pass::Push, bodies, substep, crew);
            }
            crew.for_each(bodies.spans(), |mut span| {
                span.integrate_positions(substep.h);
                span.precess(substep.h, if index + 1 == substeps { 0.5 } else { 1.0 });
            });
            solve_joints(Pass::Relax, bodies);
            contacts.sweep(Pass::Relax, bodies, substep, crew);
        }
        if !substep.is_warm() {
            contacts.sweep(Pass::Finish, bodies, substep, crew);
        }
        crew.for_each(bodies.spans(), |mut span| span.finish());
    }
}
