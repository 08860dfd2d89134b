//! The step.

use super::{Settings, World};
use crate::island::Network;
use crate::solver::{Conditions, Problem, Roster};

/// What a world holds, and where its last step's time went, in the unit of that step's clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    /// All bodies.
    pub bodies: u32,
    /// The bodies that the next step simulates.
    pub awake_bodies: u32,
    /// All colliders.
    pub colliders: u32,
    /// All joints.
    pub joints: u32,
    /// Pairs of colliders whose boxes overlap.
    pub pairs: u32,
    /// Manifolds in the solver.
    pub manifolds: u32,
    /// Finding new pairs.
    pub broad_phase: f64,
    /// Updating contacts.
    pub narrow_phase: f64,
    /// Solving.
    pub solver: f64,
    /// Sweeping the bodies that strayed from their predicted paths.
    pub continuous: f64,
    /// Sensors, events, moving bodies and their boxes, and sleep.
    pub finish: f64,
}

impl World {
    /// Advances the simulation by one timestep. `clock` is read between the stages, for [`Self::stats`] alone.
    pub fn step(&mut self, clock: impl Fn() -> f64) {
        let mut last = clock();
        let mut lap = || -std::mem::replace(&mut last, clock()) + last;

        self.flush_edits();
        self.find_pairs();
        self.stats.broad_phase = lap();

        self.update_joints();
        self.update_contacts();
        self.mend_seams();
        // Again, for the joints of the bodies that contacts have woken.
        self.update_joints();
        self.stats.narrow_phase = lap();

        self.solve();
        self.stats.solver = lap();

        self.catch_strays();
        self.guard_centers();
        self.stats.continuous = lap();

        self.update_sensors();
        self.report_contacts();
        self.advance_bodies();
        self.inspect_joints();
        self.fall_asleep();
        self.stats.finish = lap();
    }

    /// Solves all awake bodies at once, and then again those islands that turn out to need more substeps.
    fn solve(&mut self) {
        let Settings { gravity, timestep, substeps, method, .. } = self.settings;
        let conditions = Conditions { gravity, timestep, substeps, method };
        let Self { solver, refiner, bodies, contacts, joints, .. } = self;
        let roster = Roster { bodies, members: bodies.awake(), slots: bodies.solver_slots() };
        solver.solve(&Problem { roster, links: &joints.links, manifolds: &contacts.manifolds }, conditions);
        let mut network = Network { bodies, contacts, joints };
        refiner.select(solver, &network, conditions);
        solver.store(&mut network.joints.links, &mut network.contacts.manifolds, timestep);
        refiner.solve(solver, &mut network, conditions);
    }

    /// The current counts, and the last step's timings.
    pub fn stats(&self) -> Stats {
        Stats {
            bodies: self.bodies.records.count() as u32,
            awake_bodies: self.bodies.awake().len() as u32,
            colliders: self.colliders.count() as u32,
            joints: self.joints.count() as u32,
            pairs: self.contacts.records.count() as u32,
            manifolds: self.contacts.manifolds.active_count() as u32,
            ..self.stats
        }
    }
}
