//! The contacts of compounds. Two proxies that are near each other, of which one or both are compounds, are a *compound
//! pair*. Its *members* are the contacts between their colliders, which the mid phase finds, and which are evaluated together.
//!
//! A member whose manifolds add little to those of the others is *spare*. It keeps them, and reports them, but the solver
//! does not see them.

mod approach;
mod cache;
mod evaluate;
mod reduction;
mod seams;
mod siblings;

pub use approach::Approach;
pub(super) use evaluate::Member;
pub(super) use reduction::Reduction;

use super::{Contacts, Scene};
use crate::body::{Bodies, Displacement, Travel};
use crate::broad::ProxyId;
use crate::math::{max, min};
use crate::solver::{Constraint, ConstraintSlot};
use crate::state;
use crate::storage::{Adjacency, Arena, BodyId, ColliderId, CompoundPairId, ContactId, Lists};
use crate::tolerance::Tolerance;

/// A part needs no manifold while it stays this share of the margin clear.
const CLEARANCE: f32 = 0.25;

/// Following one body's links takes as long as reading this many pairs.
const PAIRS_PER_BODY: usize = 16;

/// Spares' gaps are moved on once their bodies have moved against each other by this much, in metres.
const SPARE_RESOLUTION: f32 = 5e-5;

/// How far beyond its predicted motion a part is given manifolds.
pub(super) fn part_clearance(tolerance: Tolerance) -> f32 {
    max(CLEARANCE * tolerance.margin, Tolerance::MIN_MARGIN)
}

/// Two proxies whose AABBs overlap, of which one or both are compounds.
#[derive(Clone, Copy)]
pub struct CompoundPair {
    /// In no set order.
    pub proxies: [ProxyId; 2],
    /// Their bodies, in the same order.
    pub bodies: [BodyId; 2],
    /// How far those may move against each other before colliders that have no contact could need one.
    pub slack: f32,
    /// Whether it is new, or one of its bodies has been edited, so that its colliders may start inside each other.
    pub is_stale: bool,
    /// Whether any member may be spare.
    pub has_spares: bool,
    /// Whether its slot is in use.
    is_live: bool,
    /// How far the bodies have moved since the gaps of its spares were last moved on.
    lag: [Displacement; 2],
}

/// The compound pairs of a world.
#[derive(Clone, Default)]
pub struct CompoundPairs {
    /// Each pair.
    pub records: Arena<CompoundPairId, CompoundPair>,
    /// Each body's pairs.
    pub adjacency: Adjacency<CompoundPairId>,
    /// Each pair's contacts.
    pub members: Lists<CompoundPairId, ContactId>,
    /// The pairs that are stale, among others that were.
    pub stale: Vec<CompoundPairId>,
    /// The members as edges between colliders, so that a part's contacts are found without those of the other parts.
    by_collider: Adjacency<ContactId>,
}

state!(CompoundPairs { parts: [records, adjacency, members, stale, by_collider] });

/// A collider as a node of [`CompoundPairs::by_collider`].
fn node_of(collider: ColliderId) -> BodyId {
    BodyId(collider.0)
}

impl CompoundPairs {
    /// Adds a pair, which is stale.
    pub fn insert(&mut self, proxies: [ProxyId; 2], bodies: [BodyId; 2]) -> CompoundPairId {
        let id = self.records.insert(CompoundPair {
            proxies,
            bodies,
            slack: 0.0,
            is_stale: true,
            has_spares: false,
            is_live: true,
            lag: [Displacement::ZERO; 2],
        });
        self.adjacency.link(id, bodies);
        self.stale.push(id);
        id
    }

    /// Takes out a pair that has no members.
    pub fn remove(&mut self, id: CompoundPairId) {
        debug_assert!(self.members.first(id).is_none(), "{id:?} still has contacts");
        (self.records[id].is_stale, self.records[id].is_live) = (false, false);
        self.adjacency.unlink(id);
        self.records.remove(id);
    }

    /// The pair of two proxies on these bodies, if they are one.
    #[inline(never)]
    pub fn find(&self, proxies: [ProxyId; 2], bodies: [BodyId; 2]) -> Option<CompoundPairId> {
        self.adjacency.between(bodies).find(|&id| self.records[id].proxies.iter().all(|own| proxies.contains(own)))
    }

    /// Has the mid phase search all of a body's pairs again.
    #[inline(never)]
    pub fn invalidate(&mut self, body: BodyId) {
        for (id, _) in self.adjacency.around(body) {
            if !std::mem::replace(&mut self.records[id].is_stale, true) {
                self.stale.push(id);
            }
        }
    }

    /// Lists the pairs that have an awake body.
    #[inline(never)]
    pub fn list_awake(&self, bodies: &Bodies, awake: &mut Vec<CompoundPairId>) {
        // Reading every pair in order is quicker than following the links of the awake bodies, unless those are few.
        if self.records.slots().len() < PAIRS_PER_BODY * bodies.awake().len() {
            let is_awake = |pair: &CompoundPair| pair.is_live && pair.bodies.iter().any(|&body| bodies.is_awake(body));
            return awake.extend(self.records.slots().filter(|&id| is_awake(&self.records[id])));
        }
        for &body in bodies.awake() {
            let slot = bodies.solver_slot(body);
            for (id, other) in self.adjacency.around(body) {
                if bodies.solver_slot(other) < slot {
                    awake.push(id);
                }
            }
        }
    }
}

impl Contacts {
    /// Makes a contact a member of a compound pair, or of none.
    #[inline(never)]
    pub fn set_pair(&mut self, id: ContactId, pair: Option<CompoundPairId>) {
        let (contact, pairs) = (&mut self.records[id], &mut self.compound_pairs);
        if let Some(former) = std::mem::replace(&mut contact.pair, pair) {
            pairs.members.remove(former, id);
            pairs.by_collider.unlink(id);
            if contact.is_touching() && !contact.is_spare && pairs.records[former].has_spares {
                // A spare may have to take its place.
                let spare = pairs.members.of(former).find(|&other| self.records[other].is_spare);
                spare.into_iter().for_each(|spare| self.invalidate(spare));
            }
        }
        if let Some(pair) = pair {
            self.compound_pairs.members.push(pair, id);
            self.compound_pairs.by_collider.link(id, self.records[id].colliders.map(node_of));
        }
    }

    /// The smallest graph that has all of a collider's contacts around one node, and that node. It may have the contacts
    /// of other colliders of its `body` too.
    #[inline]
    pub fn graph_of(&self, collider: ColliderId, body: BodyId, bodies: &Bodies) -> (&Adjacency<ContactId>, BodyId) {
        if bodies.records[body].is_compound {
            (&self.compound_pairs.by_collider, node_of(collider))
        } else {
            (&self.adjacency, body)
        }
    }

    /// The contact between two colliders, if they have one.
    #[inline(never)]
    pub fn find(&self, colliders: [ColliderId; 2], scene: Scene) -> Option<ContactId> {
        let bodies = colliders.map(|id| scene.colliders[id].body);
        let (graph, nodes) = if bodies.iter().any(|&body| scene.bodies.records[body].is_compound) {
            (&self.compound_pairs.by_collider, colliders.map(node_of))
        } else {
            (&self.adjacency, bodies)
        };
        graph.between(nodes).find(|&id| self.records[id].colliders.iter().all(|own| colliders.contains(own)))
    }

    /// Moves the gaps of a pair's spare manifolds on by the step's `displacement`, as the solver has the others'. One that
    /// is set to sink in is evaluated again.
    pub fn advance_spares(&mut self, id: CompoundPairId, scene: Scene, displacement: &dyn Fn(BodyId) -> Displacement) {
        let pair = &mut self.compound_pairs.records[id];
        if !pair.has_spares {
            return;
        }
        let (bodies, lag) = (pair.bodies, [0, 1].map(|side| pair.lag[side] + displacement(pair.bodies[side])));
        let [a, b] = [0, 1].map(|side| Travel::new(lag[side], scene.bodies.records[bodies[side]].swing_radius));
        if a.against(b) < SPARE_RESOLUTION {
            return pair.lag = lag;
        }
        pair.lag = [Displacement::ZERO; 2];
        let (mut floor, mut lowest_spare) = (0.0, None);
        for member in self.compound_pairs.members.of(id) {
            let contact = &self.records[member];
            let mut slot = contact.first_manifold;
            while slot != ConstraintSlot::NONE {
                let manifold = &mut self.manifolds[slot];
                slot = manifold.next;
                if !contact.is_spare {
                    floor = min(floor, manifold.separations.min_element());
                    continue;
                }
                let (displaced, before) =
                    (if manifold.bodies == bodies { lag } else { [lag[1], lag[0]] }, manifold.separations);
                manifold.separations = manifold.gaps_after(displaced);
                manifold.scale_impulses(0.0);
                if manifold.roundings != [0.0; 2] {
                    manifold.turn_arms(displaced.map(|displacement| displacement.angular));
                }
                let next = (2.0 * manifold.separations - before).min_element();
                if lowest_spare.is_none_or(|(lowest, _)| next < lowest) {
                    lowest_spare = Some((next, member));
                }
            }
        }
        match lowest_spare {
            Some((gap, spare))
                if gap < floor - reduction::allowed_depth(scene.tolerance(self.records[spare].colliders)) =>
            {
                self.invalidate(spare)
            }
            _ => self.compound_pairs.records[id].has_spares = lowest_spare.is_some(),
        }
    }
}
