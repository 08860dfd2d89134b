//! The stages of a step, in order: broad phase, narrow phase, solver, CCD, then events and sleep.

use super::World;
use crate::island::ConstraintGraph;
use crate::parallel::{PoolGuard, TaskPool};

/// With fewer awake bodies than this, waking other threads costs more than they save.
const MIN_PARALLEL_BODIES: usize = 400;

/// What a world holds.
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
    /// Pairs of colliders whose AABBs overlap.
    pub pairs: u32,
    /// Manifolds in the solver.
    pub manifolds: u32,
    /// Islands that wanted more than the most substeps in the last step.
    pub limited_islands: u32,
}

/// The parts that a step is timed in.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    /// Finding new pairs.
    BroadPhase,
    /// Updating contacts.
    NarrowPhase,
    /// Solving.
    Solver,
    /// Continuous collision, for the bodies that left their predicted paths.
    Continuous,
    /// Sensors, events, moving bodies and their AABBs, and sleep.
    Finish,
}

impl World {
    /// Advances the simulation by one timestep. `finished` is called at the end of each stage.
    pub fn step(&mut self, finished: impl Fn(Stage)) {
        let guard = if self.bodies.awake().len() >= MIN_PARALLEL_BODIES { PoolGuard::take() } else { None };
        let tasks = TaskPool(guard.as_ref());

        self.flush_edits();
        self.resume_waiting_pairs();
        self.find_pairs(tasks, &|_| true);
        finished(Stage::BroadPhase);

        self.update_joints();
        self.update_contacts(tasks);
        self.coordinate_overlaps();
        // Again, for the joints of the bodies that contacts have woken.
        self.update_joints();
        finished(Stage::NarrowPhase);

        self.solve(tasks);
        self.break_smashed_joints(tasks);
        finished(Stage::Solver);

        self.solve_continuous(tasks);
        finished(Stage::Continuous);

        self.update_sensors();
        self.report_contacts();
        self.advance_bodies(tasks);
        self.inspect_joints();
        self.fall_asleep();
        finished(Stage::Finish);

        if cfg!(debug_assertions) {
            self.validate();
        }
    }

    fn solve(&mut self, tasks: TaskPool) {
        let Self { solver, bodies, contacts, joints, settings, .. } = self;
        if !settings.tuning.starts_warm {
            contacts.manifolds.clear_impulses();
            joints.constraints.clear_impulses();
        }
        self.limited_islands =
            solver.solve(&mut ConstraintGraph { bodies, contacts, joints }, settings.conditions(), tasks);
    }

    /// The current counts.
    pub fn stats(&self) -> Stats {
        Stats {
            bodies: self.bodies.records.count() as u32,
            awake_bodies: self.bodies.awake().len() as u32,
            colliders: self.colliders.count() as u32,
            joints: self.joints.count() as u32,
            pairs: self.contacts.records.count() as u32,
            manifolds: self.contacts.manifolds.active_count() as u32,
            limited_islands: self.limited_islands,
        }
    }
}
