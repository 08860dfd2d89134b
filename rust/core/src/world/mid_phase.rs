//! The mid phase as a stage: gives a contact to each pair of colliders of a compound pair that is near.

use super::overlap::CrowdFilter;
use super::pairs::PairFilter;
use super::{ColliderId, World};
use crate::broad::{key_of, pair_of};
use crate::contact::{Approach, Contacts};
use crate::parallel::TaskPool;
use crate::solver::Results;
use crate::storage::{CompoundPairId, ContactId};

/// How far a slow pair may move before it is searched again, in margins. More gives more contacts that do not touch.
const ROOM: f32 = 2.0;

/// A pair that would use up that room within this many steps is given none, and is searched in every step.
const LEAST_STEPS: f32 = 1.5;

/// Colliders have a contact before their gap can fall below this share of the margin.
const KEPT_CLEARANCE: f32 = 0.5;

/// How many pairs a thread searches at a time, at least.
const PAIRS_PER_PART: usize = 16;

/// What the search of some pairs has found.
#[derive(Default)]
struct Output {
    /// Each pair's new slack.
    slacks: Vec<(CompoundPairId, f32)>,
    /// The keys of the colliders that need a contact: those that cannot start inside each other, and those that may.
    found: [Vec<u64>; 2],
    /// The members that are no longer near.
    parted: Vec<ContactId>,
    /// The sorted keys of the members of the pair in hand, and which of those are near.
    members: Vec<u64>,
    is_near: Vec<bool>,
}

/// The stage, with its working memory.
#[derive(Default)]
pub(super) struct MidPhase {
    due: Vec<CompoundPairId>,
    parts: Vec<Output>,
    found: [Vec<u64>; 2],
}

impl MidPhase {
    /// Takes the last step's motion off the slack of the compound pairs, and notes those whose slack will not last.
    #[inline(never)]
    pub fn accumulate_motion(&mut self, world: &mut World) {
        let (pairs, paths) = (&mut world.contacts.compound_pairs, &world.bodies.paths);
        pairs.list_awake(&world.bodies, &mut self.due);
        self.due.retain(|&id| {
            let pair = &mut pairs.records[id];
            let [a, b] = pair.bodies.map(|body| &paths[body]);
            pair.slack -= a.last.against(b.last);
            !pair.is_stale && pair.slack <= a.next.against(b.next)
        });
    }

    /// Searches those pairs, and the stale ones.
    #[inline(never)]
    pub fn run(&mut self, world: &mut World, crowds: &mut CrowdFilter, tasks: TaskPool) {
        let Self { due, parts, found } = self;
        let pairs = &mut world.contacts.compound_pairs;
        // A slot may have been listed again since it was freed, so each is taken only once.
        pairs.stale.retain(|&id| std::mem::take(&mut pairs.records[id].is_stale));
        pairs.stale.iter().for_each(|&id| pairs.records[id].is_stale = true);
        due.append(&mut pairs.stale);
        due.retain(|&id| {
            let is_near = world.broad.are_near(world.contacts.compound_pairs.records[id].proxies);
            if !is_near {
                world.remove_compound_pair(id, World::remove_contact);
            }
            is_near
        });
        let (filter, contacts) = (world.pair_filter(), &world.contacts);
        let outputs = tasks.scatter(due, PAIRS_PER_PART, parts, |_, due, output| {
            due.iter().for_each(|&id| output.search(id, &filter, contacts));
        });
        for output in outputs {
            for (id, slack) in output.slacks.drain(..) {
                let pair = &mut world.contacts.compound_pairs.records[id];
                (pair.slack, pair.is_stale) = (slack, false);
            }
            output.parted.drain(..).for_each(|id| world.remove_contact(id));
            (0..2).for_each(|kind| found[kind].append(&mut output.found[kind]));
        }
        due.clear();
        world.insert_members(&mut found[0], false);
        world.sort_pairs(&mut found[1]);
        crowds.defer_pairs(world, &mut found[1]);
        world.insert_members(&mut found[1], true);
    }

    /// See [`Contacts::advance_spares`](crate::contact::Contacts::advance_spares).
    #[inline(never)]
    pub fn advance_spares(&mut self, world: &mut World, results: &Results) {
        world.contacts.compound_pairs.list_awake(&world.bodies, &mut self.due);
        let scene = world.settings.scene(&world.bodies, &world.colliders, &world.compounds);
        for id in self.due.drain(..) {
            world.contacts.advance_spares(id, scene, &|body| results.displacement(scene.bodies, body));
        }
    }
}

impl Output {
    fn search(&mut self, id: CompoundPairId, filter: &PairFilter, contacts: &Contacts) {
        let (scene, pairs) = (filter.scene, &contacts.compound_pairs);
        let pair = &pairs.records[id];
        let approach = Approach::new(scene, pair.proxies, &|body| scene.displacement(body));
        let margin = approach.tolerance.margin;
        let room = if approach.motion * LEAST_STEPS < ROOM * margin { ROOM * margin } else { 0.0 };
        let may_be_inside =
            pair.is_stale || pair.bodies.iter().all(|&body| scene.bodies.records[body].overlap_count > 0);
        self.members.extend(pairs.members.of(id).map(|member| key_of(contacts.records[member].colliders)));
        self.members.sort_unstable();
        self.is_near.resize(self.members.len(), false);
        let gap = approach.for_each_pair(KEPT_CLEARANCE * margin + room, &mut |colliders, gap| {
            let key = key_of(colliders);
            if let Ok(place) = self.members.binary_search(&key) {
                self.is_near[place] = true;
            } else if filter.relation(colliders).is_some() {
                self.found[usize::from(may_be_inside && gap < 0.0)].push(key);
            }
        });
        self.slacks.push((id, gap.map_or(room, |gap| gap - KEPT_CLEARANCE * margin)));
        for member in pairs.members.of(id) {
            let contact = &contacts.records[member];
            // A sensor's visitor leaves when the sensor stage says so.
            let is_visitor = contact.sensor().is_some() && contact.reported().is_some();
            if !is_visitor
                && self.members.binary_search(&key_of(contact.colliders)).is_ok_and(|place| !self.is_near[place])
            {
                self.parted.push(member);
            }
        }
        self.members.clear();
        self.is_near.clear();
    }
}

impl World {
    /// Gives a contact to each of these pairs of colliders that belongs to a compound pair, unless it has one. It empties
    /// the list.
    #[inline(never)]
    pub(super) fn insert_members(&mut self, keys: &mut Vec<u64>, may_be_inside: bool) {
        self.sort_pairs(keys);
        let mut last = None;
        for key in keys.drain(..) {
            let colliders: [ColliderId; 2] = pair_of(key);
            let (scene, pairs) = (self.scene(), &self.contacts.compound_pairs);
            let proxies = colliders.map(|id| scene.proxy_of(id));
            if last.is_none_or(|last: CompoundPairId| key_of(pairs.records[last].proxies) != key_of(proxies)) {
                last = pairs.find(proxies, colliders.map(|id| self.colliders[id].body));
            }
            if last.is_some() && !self.broad.remembers(key) {
                let id = self.insert_contact(key, may_be_inside);
                self.contacts.set_pair(id, last);
            }
        }
    }
}
