//! The narrow phase as a stage: brings the manifolds of the active contacts up to date, and wakes what they touch.

use super::{BodyId, World};
use crate::broad::key_of;
use crate::contact::{NarrowOutput, Outcome};
use crate::narrow::Slack;
use crate::parallel::{MAX_PARTS, TaskPool};
use crate::solver::Manifold;
use crate::storage::{ContactId, sort_by_rank};

/// How many bits index the parts of the narrow phase's output.
const PART_BITS: u32 = MAX_PARTS.ilog2();

/// What the narrow phase finds for later stages.
#[derive(Default)]
pub(super) struct NarrowReport {
    /// The contacts that began with deep penetration and still have it. Each entry is `serial << 32 | id`.
    pub overlaps: Vec<u64>,
    /// The keys of the pairs whose second shape could get through the first in this step.
    pub guarded: Vec<u64>,
}

/// Its working memory.
#[derive(Default)]
pub(super) struct NarrowPhase {
    parts: Vec<NarrowOutput>,
    /// Sort keys for the outcomes, which give the order in which they are applied.
    order: Vec<u64>,
    /// Contacts with scenery that have been evaluated, and that may turn out to be ghosts.
    ghost_candidates: Vec<u64>,
    /// The compound pairs that have members that are due.
    compound_pairs: Vec<u64>,
}

impl NarrowPhase {
    /// Evaluates the contacts that cannot be recycled, including those of the bodies that this wakes.
    #[inline(never)]
    pub fn run(&mut self, world: &mut World, report: &mut NarrowReport, tasks: TaskPool) {
        world.contacts.compact();
        world.contacts.sort_by_body();
        report.overlaps.clear();
        self.run_from(0, world, report, tasks);
    }

    /// Updates the active contacts from the index `done` on, and adds to the report.
    pub fn run_from(&mut self, mut done: usize, world: &mut World, report: &mut NarrowReport, tasks: TaskPool) {
        let mut parts = std::mem::take(&mut self.parts);
        while done < world.contacts.active_count() {
            let start = std::mem::replace(&mut done, world.contacts.active_count());
            let scene = world.settings.scene(&world.bodies, &world.colliders, &world.compounds);
            let count = world.contacts.update(start, scene, &world.broad, &mut parts, tasks);
            self.apply_outputs(&mut parts[..count], world, report);
            if !self.compound_pairs.is_empty() {
                self.compound_pairs.sort_unstable();
                self.compound_pairs.dedup();
                let (scene, pairs) =
                    (world.settings.scene(&world.bodies, &world.colliders, &world.compounds), &mut self.compound_pairs);
                let count = world.contacts.update_compound_pairs(pairs, start..done, scene, &mut parts, tasks);
                pairs.clear();
                self.apply_outputs(&mut parts[..count], world, report);
            }
        }
        if let Some(output) = parts.first_mut() {
            self.remove_ghosts(output, world, report);
        }
        self.parts = parts;
    }

    /// Removes ghost contacts between separate pieces of scenery, nearest first. Each sees the outcome of those before
    /// it, so that two cannot occlude each other, and each facet of a curve occludes the edge of the next.
    #[inline(never)]
    fn remove_ghosts(&mut self, output: &mut NarrowOutput, world: &mut World, report: &mut NarrowReport) {
        let records = &world.contacts.records;
        sort_by_rank(&mut self.ghost_candidates, &|seam| {
            seam >> 32 << 32 | u64::from(records[ContactId(seam as u32)].serial)
        });
        for index in 0..self.ghost_candidates.len() {
            let scene = world.settings.scene(&world.bodies, &world.colliders, &world.compounds);
            world.contacts.remove_ghosts(ContactId(self.ghost_candidates[index] as u32), scene, output);
            if !output.outcomes.is_empty() {
                self.apply_outputs(std::slice::from_mut(output), world, report);
            }
        }
        self.ghost_candidates.clear();
    }

    /// Applies the narrow phase's outcomes in the order in which their contacts were made. Graph colouring depends on
    /// the order of insertion, and this order is independent of other islands.
    fn apply_outputs(&mut self, parts: &mut [NarrowOutput], world: &mut World, report: &mut NarrowReport) {
        let order = &mut self.order;
        for (part, output) in (0..).zip(&mut *parts) {
            output.parted.drain(..).for_each(|id| world.remove_contact(id));
            for (index, outcome) in (0..).zip(&output.outcomes) {
                order.push(u64::from(world.contacts.records[outcome.id].serial) << 32 | index << PART_BITS | part);
            }
            report.guarded.append(&mut output.guarded);
            report.overlaps.append(&mut output.overlaps);
            self.ghost_candidates.append(&mut output.ghost_candidates);
            self.compound_pairs.append(&mut output.compound_pairs);
            output.emerging.drain(..).for_each(|body| world.bodies.records[body].still_time = 0.0);
            output.buried.drain(..).for_each(|body| world.bodies.records[body].buried_steps = 2);
            output.tops.drain(..).for_each(|body| world.bodies.records[body].is_top = true);
            for (body, closing) in output.impacts.drain(..) {
                world.bodies.records[body].expect_impact(closing);
            }
        }
        order.sort_unstable();
        for place in order.drain(..).map(|key| key as u32 as usize) {
            let output = &mut parts[place % MAX_PARTS];
            let Outcome { id, slack, manifolds } = output.outcomes[place >> PART_BITS].clone();
            world.apply_outcome(id, slack, &mut output.manifolds[manifolds]);
        }
        for output in parts {
            output.outcomes.clear();
            output.manifolds.clear();
        }
    }
}

impl World {
    #[inline]
    fn apply_outcome(&mut self, id: ContactId, slack: Slack, manifolds: &mut [Manifold]) {
        let contact = &self.contacts.records[id];
        let ([a, b], was_touching) = (contact.bodies, contact.is_touching());
        if !manifolds.is_empty() {
            self.propagate_wake(a, b);
            self.propagate_wake(b, a);
        } else if was_touching {
            self.islands.seed(a);
            self.islands.seed(b);
            self.announce_end(id);
        }
        // A sleeping body must respond when a lingering body begins or ceases to touch it.
        if manifolds.is_empty() == was_touching && [a, b].iter().any(|&body| self.bodies.records[body].is_lingering) {
            let (islands, mut graph) = self.graph();
            [a, b].into_iter().for_each(|body| islands.wake_to_linger(body, &mut graph));
        }
        let is_active = self.is_awake(a) || self.is_awake(b);
        self.contacts.set_manifolds(id, manifolds, is_active);
        if is_active {
            self.contacts.set_slack(id, slack);
        } else {
            self.contacts.deactivate(id);
        }
    }

    /// Wakes `to` if it is asleep or lingering, and `from` is fully awake or was moved by hand.
    #[inline]
    fn propagate_wake(&mut self, from: BodyId, to: BodyId) {
        if !self.bodies.is_fully_awake(to)
            && self.bodies.records[to].is_dynamic()
            && (self.bodies.is_fully_awake(from) || self.bodies.records[from].is_displaced)
        {
            self.wake(to);
        }
    }

    pub(super) fn remove_contact(&mut self, id: ContactId) {
        let contact = &self.contacts.records[id];
        if contact.is_touching() {
            contact.bodies.into_iter().for_each(|body| self.islands.seed(body));
        }
        self.broad.forget(key_of(contact.colliders));
        self.announce_end(id);
        self.contacts.remove(id);
    }
}
