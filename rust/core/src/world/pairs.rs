//! Which pairs of colliders interact, and the stage that gives each new pair of near ones a contact.

use super::exclusions::Exclusions;
use super::overlap::CrowdFilter;
use super::{BodyId, ColliderId, World};
use crate::broad::{key_of, pair_of};
use crate::contact::Scene;
use crate::joint::Joints;
use crate::parallel::TaskPool;
use crate::storage::{JointId, sort_by_rank};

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

/// The broad phase as a stage, with its working memory.
#[derive(Default)]
pub(super) struct PairSearch {
    /// The keys of the new pairs.
    found: Vec<u64>,
    /// The new pairs that wait for a later search in the same step.
    postponed: Vec<u64>,
    crowds: CrowdFilter,
}

impl PairSearch {
    /// Whether no pair has been left postponed.
    pub fn is_finished(&self) -> bool {
        self.postponed.is_empty()
    }

    /// Makes a contact for each new pair of overlapping AABBs that has a body for which `is_due` holds. The other pairs
    /// are postponed to a later call.
    #[inline(never)]
    pub fn run(&mut self, world: &mut World, is_due: &dyn Fn(BodyId) -> bool, tasks: TaskPool) {
        let Self { found, postponed, crowds } = self;
        let scene = world.settings.scene(&world.bodies, &world.colliders);
        let pair_filter = PairFilter { scene, exclusions: &world.exclusions, joints: &world.joints };
        world.broad.find_pairs(tasks, |pair| pair_filter.relation(pair).is_some(), found);
        found.append(postponed);
        found.retain(|&key| {
            let is_due = pair_of(key).iter().any(|&id| is_due(world.colliders[id].body));
            postponed.extend((!is_due).then_some(key));
            is_due
        });
        world.sort_pairs(found);
        crowds.defer_pairs(world, found);
        for key in found.drain(..) {
            let pair = world.scene().order(pair_of(key));
            let sensor = pair.into_iter().find(|&id| world.colliders[id].properties.filter.sensor);
            world.broad.remember(key);
            world.contacts.insert(pair, pair.map(|id| world.colliders[id].body), sensor);
        }
    }
}

impl World {
    pub(super) fn pair_filter(&self) -> PairFilter<'_> {
        PairFilter { scene: self.scene(), exclusions: &self.exclusions, joints: &self.joints }
    }

    /// Sorts pair keys by the order in which their colliders were made, and removes duplicates.
    pub(super) fn sort_pairs(&self, keys: &mut Vec<u64>) {
        sort_by_rank(keys, &|key| key_of(pair_of(key).map(|id| ColliderId(self.colliders[id].serial))));
        keys.dedup();
    }
}
