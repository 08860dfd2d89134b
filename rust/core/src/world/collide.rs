//! The collision stages of a step: the broad phase finds new pairs, and the narrow phase updates their manifolds.

use super::exclusions::Exclusions;
use super::{BodyId, ColliderId, World};
use crate::broad::{key_of, pair_of};
use crate::contact::{NarrowOutput, Outcome, Scene};
use crate::joint::Joints;
use crate::narrow::Slack;
use crate::parallel::{MAX_PARTS, TaskPool};
use crate::solver::Manifold;
use crate::storage::{ContactId, JointId, sort_by_rank};

/// How many bits index the parts of the narrow phase's output.
const PART_BITS: u32 = MAX_PARTS.ilog2();

/// How two overlapping colliders interact.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    /// They push each other.
    Solid,
    /// The given collider is a sensor, and detects the other.
    Sensing(ColliderId),
}

/// Collision filtering by body type, groups, exclusions and joints.
pub(super) struct PairFilter<'a> {
    scene: Scene<'a>,
    exclusions: &'a Exclusions,
    joints: &'a Joints,
}

impl PairFilter<'_> {
    /// The relation between two colliders, or `None` if they ignore each other.
    pub fn relation(&self, pair: [ColliderId; 2]) -> Option<Relation> {
        let (a, b) = (&self.scene.colliders[pair[0]], &self.scene.colliders[pair[1]]);
        let (body_a, body_b) = (&self.scene.bodies.records[a.body], &self.scene.bodies.records[b.body]);
        let (filter_a, filter_b) = (a.properties.filter, b.properties.filter);
        let relation = match [filter_a.sensor, filter_b.sensor] {
            [false, false] if body_a.is_dynamic() || body_b.is_dynamic() => Relation::Solid,
            [first, second] if first != second && !(body_a.is_static() && body_b.is_static()) => {
                Relation::Sensing(pair[usize::from(second)])
            }
            _ => return None,
        };
        let can_collide = a.body != b.body
            && (body_a.properties.enabled && body_b.properties.enabled)
            && (a.shape.is_convex() || b.shape.is_convex())
            && filter_a.matches(filter_b);
        (can_collide && !self.is_pair_excluded([a.body, b.body])).then_some(relation)
    }

    fn is_pair_excluded(&self, bodies: [BodyId; 2]) -> bool {
        let forbids = |joint: JointId| !self.joints.constraint(joint).settings.collide_connected;
        self.exclusions.contains(bodies) || self.joints.adjacency.between(bodies).any(forbids)
    }
}

impl World {
    pub(super) fn pair_filter(&self) -> PairFilter<'_> {
        PairFilter { scene: self.scene(), exclusions: &self.exclusions, joints: &self.joints }
    }

    /// Makes a contact for each new pair of overlapping AABBs that has a body for which `is_due` holds. The other pairs
    /// are postponed to a later call.
    #[inline(never)]
    pub(super) fn find_pairs(&mut self, tasks: TaskPool, is_due: &dyn Fn(BodyId) -> bool) {
        let mut found = std::mem::take(&mut self.found);
        let scene = self.settings.scene(&self.bodies, &self.colliders);
        let pair_filter = PairFilter { scene, exclusions: &self.exclusions, joints: &self.joints };
        self.broad.find_pairs(tasks, |pair| pair_filter.relation(pair).is_some(), &mut found);
        found.append(&mut self.postponed);
        found.retain(|&key| {
            let is_due = pair_of(key).iter().any(|&id| is_due(self.colliders[id].body));
            self.postponed.extend((!is_due).then_some(key));
            is_due
        });
        self.sort_pairs(&mut found);
        self.defer_crowded_pairs(&mut found);
        for key in found.drain(..) {
            let pair = self.scene().order(pair_of(key));
            let sensor = pair.into_iter().find(|&id| self.colliders[id].properties.filter.sensor);
            self.broad.remember(key);
            self.contacts.insert(pair, pair.map(|id| self.colliders[id].body), sensor);
        }
        self.found = found;
    }

    /// Sorts pair keys by the order in which their colliders were made, and removes duplicates.
    pub(super) fn sort_pairs(&self, keys: &mut Vec<u64>) {
        sort_by_rank(keys, &|key| key_of(pair_of(key).map(|id| ColliderId(self.colliders[id].serial))));
        keys.dedup();
    }

    /// Evaluates the contacts that cannot be recycled, including those of the bodies that this wakes.
    #[inline(never)]
    pub(super) fn update_contacts(&mut self, tasks: TaskPool) {
        self.contacts.compact();
        self.overlaps.contacts.clear();
        self.update_contacts_from(0, tasks);
        for id in self.displaced.drain(..) {
            self.bodies.records[id].is_displaced = false;
        }
        for id in self.newly_asleep.drain(..) {
            self.bodies.records[id].is_newly_asleep = false;
        }
    }

    /// Updates the active contacts from the index `done` on.
    pub(super) fn update_contacts_from(&mut self, mut done: usize, tasks: TaskPool) {
        let mut parts = std::mem::take(&mut self.output);
        while done < self.contacts.active_count() {
            let start = std::mem::replace(&mut done, self.contacts.active_count());
            let scene = self.settings.scene(&self.bodies, &self.colliders);
            let count = self.contacts.update(start, scene, &self.broad, &mut parts, tasks);
            self.apply_outputs(&mut parts[..count]);
        }
        if let Some(output) = parts.first_mut() {
            self.remove_ghosts(output);
        }
        self.output = parts;
    }

    /// Removes ghost contacts between separate pieces of scenery, nearest first. Each sees the outcome of those before
    /// it, so that two cannot occlude each other, and each facet of a curve occludes the edge of the next.
    #[inline(never)]
    fn remove_ghosts(&mut self, output: &mut NarrowOutput) {
        let records = &self.contacts.records;
        sort_by_rank(&mut self.ghost_candidates, &|seam| {
            seam >> 32 << 32 | u64::from(records[ContactId(seam as u32)].serial)
        });
        for index in 0..self.ghost_candidates.len() {
            let scene = self.settings.scene(&self.bodies, &self.colliders);
            self.contacts.remove_ghosts(ContactId(self.ghost_candidates[index] as u32), scene, output);
            if !output.outcomes.is_empty() {
                self.apply_outputs(std::slice::from_mut(output));
            }
        }
        self.ghost_candidates.clear();
    }

    /// Applies the narrow phase's outcomes in the order in which their contacts were made. Graph colouring depends on
    /// the order of insertion, and this order is independent of other islands.
    fn apply_outputs(&mut self, parts: &mut [NarrowOutput]) {
        let mut order = std::mem::take(&mut self.outcomes);
        for (part, output) in (0..).zip(&mut *parts) {
            output.parted.drain(..).for_each(|id| self.remove_contact(id));
            for (index, outcome) in (0..).zip(&output.outcomes) {
                order.push(u64::from(self.contacts.records[outcome.id].serial) << 32 | index << PART_BITS | part);
            }
            self.continuous.guarded.append(&mut output.guarded);
            self.overlaps.contacts.append(&mut output.overlaps);
            self.ghost_candidates.append(&mut output.ghost_candidates);
            output.tops.drain(..).for_each(|body| self.bodies.records[body].is_top = true);
            for (body, closing) in output.impacts.drain(..) {
                self.bodies.records[body].expect_impact(closing);
            }
        }
        order.sort_unstable();
        for place in order.drain(..).map(|key| key as u32 as usize) {
            let output = &mut parts[place % MAX_PARTS];
            let Outcome { id, slack, manifolds } = output.outcomes[place >> PART_BITS].clone();
            self.apply_outcome(id, slack, &mut output.manifolds[manifolds]);
        }
        for output in parts {
            output.outcomes.clear();
            output.manifolds.clear();
        }
        self.outcomes = order;
    }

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
        self.broad.forget(contact.colliders);
        self.announce_end(id);
        self.contacts.remove(id);
    }
}
