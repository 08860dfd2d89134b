//! Continuous collision detection (CCD). Its invariant: **no step carries a shape's centre through another collider.**
//!
//! The narrow phase makes speculative contacts for the motion that velocities predict. A body that the solver sends
//! somewhere else, as a bat sends a ball, has none along its new path, so that path is swept for a time of impact. Each
//! missed impact becomes a contact, and its island is solved again from the start of the step, joints included, so the
//! impact exchanges momentum and has restitution like any other. What contacts still cannot stop, such as a crushed
//! shape, is left to [`guard`].

mod guard;
mod paths;

use paths::{Findings, MissedImpact, Paths};

use super::narrow_phase::{NarrowPhase, NarrowReport};
use super::overlap::Straddles;
use super::pairs::PairSearch;
use super::{BodyId, ColliderId, World};
use crate::batch::Batches;
use crate::body::Displacement;
use crate::broad::pair_of;
use crate::contact::NarrowOutput;
use crate::math::Vec3A;
use crate::parallel::TaskPool;
use crate::solver::Results;

/// How many times an island can be solved again in a step. Each round carries an impact across one more gap.
const MAX_ROUNDS: usize = 4;

/// The earlier stages, which are run again for an island that has missed an impact.
pub(super) struct Rerun<'a> {
    pub pairs: &'a mut PairSearch,
    pub narrow: &'a mut NarrowPhase,
    pub report: &'a mut NarrowReport,
    pub solver: &'a mut Batches,
    pub tasks: TaskPool<'a>,
}

/// The stage, with its working memory.
#[derive(Default)]
pub(super) struct Continuous {
    /// The bodies that may have left their predicted paths, and are to be swept.
    to_sweep: Vec<BodyId>,
    /// Their slots, in order. While an island is solved again, those of the bodies that have missed an impact.
    swept: Vec<u64>,
    /// What the last solve found for each body of `to_sweep`.
    former: Vec<Displacement>,
    found: Findings,
    output: NarrowOutput,
    /// The slots of the bodies that [`guard`] has just moved.
    pushed: Vec<u64>,
}

impl Continuous {
    /// Corrects the solver's results wherever a shape would tunnel through another.
    #[inline(never)]
    pub fn run(&mut self, world: &mut World, straddles: &Straddles, mut rerun: Rerun) {
        if world.settings.tuning.is_continuous {
            let paths = Paths { world, results: &rerun.solver.results, straddles };
            self.to_sweep.extend(world.bodies.awake().iter().filter(|&&id| paths.has_left_path(id)));
        }
        for round in 0..=MAX_ROUNDS {
            // Every AABB is fitted before any body is swept, so that the order of the bodies does not matter.
            for &id in &self.to_sweep {
                let room = Paths { world, results: &rerun.solver.results, straddles }.sagitta(id).length();
                world.fit_aabbs(id, rerun.solver.results.travel(&world.bodies, id), room);
            }
            let paths = Paths { world, results: &rerun.solver.results, straddles };
            self.swept.extend(self.to_sweep.iter().map(|body| u64::from(body.0)));
            self.swept.sort_unstable();
            for id in self.to_sweep.drain(..) {
                let is_swept = |body: BodyId| self.swept.binary_search(&body.0.into()).is_ok();
                paths.find_missed_impacts(id, &is_swept, &mut self.found, &mut rerun.report.guarded);
            }
            self.swept.clear();
            if round == MAX_ROUNDS || self.found.missed.is_empty() {
                break;
            }
            self.wake_islands(world, &mut rerun);
            self.add_missed_contacts(world, straddles, &mut rerun);
            self.solve_again(world, straddles, &mut rerun);
        }
        self.found.missed.clear();
        self.guard_centers(world, &mut rerun.report.guarded, straddles, &mut rerun.solver.results);
        // Sensors along the new paths need pairs too.
        rerun.pairs.run(world, &|_| true, rerun.tasks);
        world.insert_members(&mut self.found.sensed, false);
    }

    /// Solves the islands in `to_sweep` again, and leaves there the bodies that must then be swept again. Most of a large
    /// island hardly feels a new impact, and has been swept already.
    fn solve_again(&mut self, world: &mut World, straddles: &Straddles, Rerun { solver, tasks, .. }: &mut Rerun) {
        solver.gather(&mut self.to_sweep, &world.graph().1);
        self.former.extend(self.to_sweep.iter().map(|&id| solver.results.displacement(&world.bodies, id)));
        world.solve_again(&mut self.to_sweep, solver, *tasks);
        let (paths, mut former) = (Paths { world, results: &solver.results, straddles }, self.former.drain(..));
        self.swept.sort_unstable();
        self.to_sweep.retain(|&id| {
            let was_stopped = self.swept.binary_search(&id.0.into()).is_ok();
            former.next().is_some_and(|former| paths.needs_another_sweep(id, former, was_stopped))
        });
        self.swept.clear();
    }

    /// Wakes the bodies of the missed impacts, lists their islands in `to_sweep`, and updates those islands' contacts.
    fn wake_islands(&mut self, world: &mut World, Rerun { pairs, narrow, report, solver, tasks }: &mut Rerun) {
        let Self { to_sweep, swept, found: Findings { missed, .. }, .. } = self;
        let known = world.contacts.active_count();
        world.sort_pairs(missed);
        for body in missed.iter().flat_map(|&key| pair_of(key)).map(|id| world.colliders[id].body) {
            to_sweep.extend(world.bodies.records[body].is_dynamic().then_some(body));
        }
        for &body in &*to_sweep {
            swept.push(body.0.into());
            if !world.bodies.is_fully_awake(body) {
                world.wake(body);
            }
        }
        // The new pairs of other islands wait for the end of the step, as they would if nothing had been missed.
        solver.gather(to_sweep, &world.graph().1);
        let mut members: Vec<u64> = to_sweep.iter().map(|body| body.0.into()).collect();
        members.sort_unstable();
        pairs.run(world, &|body| members.binary_search(&body.0.into()).is_ok(), *tasks);
        world.insert_members(&mut missed.clone(), false);
        world.update_joints();
        narrow.run_from(known, world, report, *tasks);
        world.update_joints();
        solver.results.resize(world.bodies.awake().len());
    }

    /// Makes manifolds for each missed impact.
    fn add_missed_contacts(
        &mut self,
        world: &mut World,
        straddles: &Straddles,
        Rerun { report, solver, .. }: &mut Rerun,
    ) {
        let results = &solver.results;
        for key in self.found.missed.drain(..) {
            let impact = Paths { world, results, straddles }.missed_impact(pair_of(key), &mut report.guarded);
            let Some(MissedImpact { time, colliders, bend }) = impact else { continue };
            let bodies = colliders.map(|id| world.colliders[id].body);
            let Some(id) = world.contacts.find(colliders, world.scene()) else { continue };
            let scene = world.settings.scene(&world.bodies, &world.colliders, &world.compounds);
            let mut collider_pair = scene.collider_pair(colliders, |body| {
                let displacement = results.displacement(&world.bodies, body);
                let is_bent = world.bodies.records[body].is_dynamic();
                Displacement { linear: displacement.linear + if is_bent { bend } else { Vec3A::ZERO }, ..displacement }
            });
            collider_pair.swept_pair.solid_depth = world.contacts.records[id].ground_side.solid_depth();
            let (depth, closing) = (world.allowed_depth(colliders), collider_pair.swept_pair.motion);
            world.contacts.add_impact(id, &collider_pair, time, depth, scene, &mut self.output);
            for body in bodies {
                let body = &mut world.bodies.records[body];
                if body.is_jointed_and_anisotropic() {
                    body.expect_impact(closing);
                }
            }
        }
    }
}
