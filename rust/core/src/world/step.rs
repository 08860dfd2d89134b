//! The stages of a step, in order: broad phase, narrow phase, solver, CCD, then events and sleep.

use super::continuous::{Continuous, Rerun};
use super::integrate::Integrator;
use super::narrow_phase::{NarrowPhase, NarrowReport};
use super::overlap::Depenetration;
use super::pairs::PairSearch;
use super::{BodyId, World};
use crate::batch::Batches;
use crate::parallel::{PoolGuard, TaskPool};
use crate::solver::Conditions;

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

/// The stages, each with working memory of its own. All that passes between them is either part of the world, or an
/// argument in [`run`](Self::run).
#[derive(Default)]
pub(super) struct Pipeline {
    pairs: PairSearch,
    narrow: NarrowPhase,
    report: NarrowReport,
    depenetration: Depenetration,
    solver: Batches,
    continuous: Continuous,
    integrator: Integrator,
}

impl Pipeline {
    fn run(&mut self, world: &mut World, tasks: TaskPool, mut finished: impl FnMut(Stage)) {
        let Self { pairs, narrow, report, depenetration, solver, continuous, integrator } = self;

        world.flush_edits();
        world.resume_waiting_pairs();
        pairs.mid_phase.accumulate_motion(world);
        pairs.run(world, &|_| true, tasks);
        finished(Stage::BroadPhase);

        world.update_joints();
        narrow.run(world, report, tasks);
        world.retire_edits();
        let straddles = depenetration.run(world, &mut report.overlaps);
        // Again, for the joints of the bodies that contacts have woken.
        world.update_joints();
        finished(Stage::NarrowPhase);

        world.solve(solver, tasks);
        world.break_smashed_joints(solver, tasks);
        finished(Stage::Solver);

        continuous.run(world, straddles, Rerun { pairs, narrow, report, solver, tasks });
        finished(Stage::Continuous);

        pairs.mid_phase.advance_spares(world, &solver.results);
        world.update_sensors(&solver.results);
        world.report_contacts(solver);
        let stopped = integrator.run(world, &solver.results, tasks);
        world.inspect_joints();
        world.fall_asleep(stopped);
        debug_assert!(pairs.is_finished() && report.guarded.is_empty(), "a stage has left work for the next step");
        finished(Stage::Finish);
    }
}

impl World {
    /// Advances the simulation by one timestep. `finished` is called at the end of each stage.
    pub fn step(&mut self, finished: impl FnMut(Stage)) {
        let guard = if self.bodies.awake().len() >= MIN_PARALLEL_BODIES { PoolGuard::take() } else { None };
        let mut pipeline = self.pipeline.get_mut().ok().and_then(Option::take).unwrap_or_default();
        pipeline.run(self, TaskPool(guard.as_ref()), finished);
        self.pipeline = Some(pipeline).into();
        if cfg!(debug_assertions) {
            self.validate();
        }
    }

    fn solve(&mut self, solver: &mut Batches, tasks: TaskPool) {
        if !self.settings.tuning.starts_warm {
            self.contacts.manifolds.clear_impulses();
            self.joints.constraints.clear_impulses();
        }
        let conditions = self.conditions();
        self.limited_islands = solver.solve(&mut self.graph().1, conditions, tasks);
    }

    /// Solves the islands of `bodies` again, and replaces that list with all of their members.
    pub(super) fn solve_again(&mut self, bodies: &mut Vec<BodyId>, solver: &mut Batches, tasks: TaskPool) {
        let conditions = self.conditions();
        solver.solve_again(bodies, &mut self.graph().1, conditions, tasks);
    }

    fn conditions(&self) -> Conditions {
        self.settings.conditions(self.events.tracks_contacts)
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
