//! Which pairs of colliders interact, and the stage that gives each new pair of near ones a contact.

use super::exclusions::Exclusions;
use super::mid_phase::MidPhase;
use super::overlap::CrowdFilter;
use super::{BodyId, ColliderId, World};
use crate::broad::{ProxyId, key_of, pair_of, proxies_of};
use crate::compound::FilterUnion;
use crate::contact::Scene;
use crate::joint::Joints;
use crate::parallel::TaskPool;
use crate::storage::{ContactId, sort_by_rank};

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
    pub scene: Scene<'a>,
    pub exclusions: &'a Exclusions,
    pub joints: &'a Joints,
}

impl PairFilter<'_> {
    /// The relation between two colliders, or `None` if they ignore each other.
    pub fn relation(&self, pair: [ColliderId; 2]) -> Option<Relation> {
        let (a, b) = (&self.scene.colliders[pair[0]], &self.scene.colliders[pair[1]]);
        let (body_a, body_b) = (&self.scene.bodies.records[a.body], &self.scene.bodies.records[b.body]);
        let (filter_a, filter_b) = (a.properties.filter, b.properties.filter);
        let relation = match [filter_a.sensor, filter_b.sensor] {
            [false, false] if filter_a.is_soft || filter_b.is_soft => return None,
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

    /// Whether any colliders of two proxies may have a relation.
    #[inline]
    pub fn may_relate(&self, pair: [ProxyId; 2]) -> bool {
        if pair.iter().all(|proxy| proxy.compound().is_none()) {
            return self.relation(pair.map(ProxyId::collider)).is_some();
        }
        let bodies = pair.map(|proxy| self.scene.proxy_body(proxy));
        let [a, b] = pair.map(|proxy| match proxy.compound() {
            Some(body) => self.scene.compounds.envelopes[body].filter,
            None => FilterUnion::of(self.scene.colliders[proxy.collider()].properties.filter),
        });
        let is_dynamic = bodies.iter().any(|&body| self.scene.bodies.records[body].is_dynamic());
        bodies[0] != bodies[1]
            && (is_dynamic || a.has_sensor() || b.has_sensor())
            && a.may_match(b)
            && !self.is_pair_excluded(bodies)
    }

    #[inline(never)]
    fn is_pair_excluded(&self, bodies: [BodyId; 2]) -> bool {
        let is_carried = |[rider, other]: [BodyId; 2]| self.scene.bodies.records[rider].carrier == Some(other);
        self.exclusions.contains(bodies)
            || self.joints.forbids_collision(bodies)
            || is_carried(bodies)
            || is_carried([bodies[1], bodies[0]])
    }
}

/// The broad phase as a stage, with its working memory.
#[derive(Default)]
pub(super) struct PairSearch {
    /// The keys of the new pairs.
    found: Vec<u64>,
    /// The new pairs that wait for a later search in the same step.
    postponed: Vec<u64>,
    crowds: CrowdFilter,
    pub mid_phase: MidPhase,
}

impl PairSearch {
    /// Whether no pair has been left postponed.
    pub fn is_finished(&self) -> bool {
        self.postponed.is_empty()
    }

    /// Makes a contact or a compound pair for each new pair of overlapping AABBs that has a body for which `is_due` holds. The other pairs
    /// are postponed to a later call.
    #[inline(never)]
    pub fn run(&mut self, world: &mut World, is_due: &dyn Fn(BodyId) -> bool, tasks: TaskPool) {
        let Self { found, postponed, crowds, mid_phase } = self;
        let scene = world.settings.scene(&world.bodies, &world.colliders, &world.compounds);
        let pair_filter = PairFilter { scene, exclusions: &world.exclusions, joints: &world.joints };
        world.broad.find_pairs(tasks, |pair| pair_filter.may_relate(pair), found);
        found.append(postponed);
        found.retain(|&key| {
            let is_due = world.bodies_of(key).into_iter().any(is_due);
            postponed.extend((!is_due).then_some(key));
            is_due
        });
        world.sort_pairs(found);
        crowds.defer_pairs(world, found);
        for key in found.drain(..) {
            let proxies = proxies_of(key);
            if proxies.iter().any(|proxy| proxy.compound().is_some()) {
                world.insert_compound_pair(proxies);
            } else {
                world.insert_contact(key, true);
            }
        }
        mid_phase.run(world, crowds, tasks);
    }
}

impl World {
    pub(super) fn pair_filter(&self) -> PairFilter<'_> {
        PairFilter { scene: self.scene(), exclusions: &self.exclusions, joints: &self.joints }
    }

    /// Gives a contact to the colliders that have a key.
    #[inline(never)]
    pub(super) fn insert_contact(&mut self, key: u64, may_be_inside: bool) -> ContactId {
        let pair = self.scene().order(pair_of(key));
        let sensor = pair.into_iter().find(|&id| self.colliders[id].properties.filter.sensor);
        self.broad.remember(key);
        self.contacts.insert(pair, pair.map(|id| self.colliders[id].body), sensor, may_be_inside)
    }

    /// The bodies of the proxies or colliders that have a key.
    #[inline]
    pub(super) fn bodies_of(&self, key: u64) -> [BodyId; 2] {
        proxies_of(key).map(|proxy| self.scene().proxy_body(proxy))
    }

    /// Sorts pair keys by the order in which their colliders were made, and removes duplicates.
    pub(super) fn sort_pairs(&self, keys: &mut Vec<u64>) {
        sort_by_rank(keys, &|key| key_of(proxies_of(key).map(|proxy| self.scene().proxy_serial(proxy))));
        keys.dedup();
    }
}
