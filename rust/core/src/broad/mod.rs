//! The broad phase: which colliders are near each other.
//!
//! Each collider has a box with room to spare, in one tree if its body is static and in another if not. Only a
//! collider that leaves its box gets a new one and looks for new neighbours, so the cost follows what moves.
//!
//! Queries reshape the trees, so the order in which a tree gives its leaves must never reach the simulation.

mod pairs;
mod tree;

use pairs::PairSet;
pub use pairs::{key_of, pair_of};
pub use tree::Tree;

use crate::math::{Aabb, Vec3A, min};
use crate::parallel::TaskPool;
use crate::state;
use crate::storage::{ColliderId, Table};

/// The room left around a moving collider, as a share of its radius.
const ROOM_SHARE: f32 = 0.1;
/// The most room that is left, in metres.
const MAX_ROOM: f32 = 0.05;
/// For how many further steps of steady motion a new box makes room.
const STEPS_AHEAD: f32 = 4.0;

/// How many colliders a thread searches for at a time, at least.
const SEARCHES_PER_PART: usize = 16;

const STATIC: u8 = 0;
const MOVING: u8 = 1;

/// A collider's place in the broad phase.
#[derive(Clone, Copy)]
struct Proxy {
    bounds: Aabb,
    /// Which tree holds it, if any does.
    tree: Option<u8>,
    /// Whether it has yet to look for neighbours.
    is_restless: bool,
    /// Whether its leaf has another box for now, for the sake of queries.
    is_on_loan: bool,
}

/// The trees, and the pairs that have been reported and not yet forgotten.
#[derive(Clone, Default)]
pub struct BroadPhase {
    trees: [Tree; 2],
    proxies: Table<ColliderId, Proxy>,
    restless: Vec<ColliderId>,
    on_loan: Vec<ColliderId>,
    pairs: PairSet,
    /// The keys of the pairs that each part of a search has found.
    parts: Vec<Vec<u64>>,
}

state!(BroadPhase { parts: [trees, proxies, restless, on_loan, pairs], scratch: [parts] });

impl BroadPhase {
    /// The static tree and the moving one. Their keys are collider ids.
    pub fn trees(&self) -> &[Tree; 2] {
        &self.trees
    }

    /// Restores the trees' quality, if edits have worn it down.
    pub fn tidy(&mut self) {
        self.trees.iter_mut().for_each(Tree::tidy);
    }

    /// Adds a collider.
    pub fn insert(&mut self, id: ColliderId, bounds: Aabb, is_static: bool) {
        let tree = if is_static { STATIC } else { MOVING };
        self.trees[usize::from(tree)].insert(id.0, bounds);
        self.proxies.put(id, Proxy { bounds, tree: Some(tree), is_restless: true, is_on_loan: false });
        self.restless.push(id);
    }

    /// Takes out a collider that was inserted.
    pub fn remove(&mut self, id: ColliderId) {
        let proxy = &mut self.proxies[id];
        proxy.is_restless = false;
        if let Some(tree) = proxy.tree.take() {
            self.trees[usize::from(tree)].remove(id.0);
        }
    }

    /// A new box for a collider, unless its own holds `needed` and is not left huge by motion that has stopped.
    #[inline]
    pub fn better_box(&self, id: ColliderId, needed: Aabb, translation: Vec3A, radius: f32) -> Option<Aabb> {
        let proxy = &self.proxies[id];
        let room = min(ROOM_SHARE * radius, MAX_ROOM);
        let most_room = 2.0 * room + (STEPS_AHEAD + 1.0) * translation.abs().max_element();
        if proxy.bounds.contains(needed) && needed.grown(most_room).contains(proxy.bounds) {
            return None;
        }
        let ahead = (translation * STEPS_AHEAD).clamp_length_max(2.0 * radius);
        Some(if proxy.tree? == STATIC { needed } else { needed.grown(room).swept(ahead) })
    }

    /// Gives a collider a new box.
    #[inline]
    pub fn set_box(&mut self, id: ColliderId, bounds: Aabb) {
        let proxy = &mut self.proxies[id];
        let Some(tree) = proxy.tree else { return };
        proxy.bounds = bounds;
        self.trees[usize::from(tree)].update(id.0, bounds);
        self.revisit(id);
    }

    /// Makes sure that queries find a collider that is now within `needed`, in a way that the simulation cannot see.
    pub fn lend(&mut self, id: ColliderId, needed: Aabb) {
        let proxy = &mut self.proxies[id];
        if let Some(tree) = proxy.tree.filter(|_| proxy.is_on_loan || !proxy.bounds.contains(needed)) {
            self.trees[usize::from(tree)].update(id.0, needed);
            if !std::mem::replace(&mut proxy.is_on_loan, true) {
                self.on_loan.push(id);
            }
        }
    }

    /// Undoes every [`lend`](Self::lend).
    pub fn recall(&mut self) {
        for id in self.on_loan.drain(..) {
            let proxy = &mut self.proxies[id];
            if let (true, Some(tree)) = (std::mem::take(&mut proxy.is_on_loan), proxy.tree) {
                self.trees[usize::from(tree)].update(id.0, proxy.bounds);
            }
        }
    }

    /// Has a collider look for neighbours again, as it must when what it collides with changes.
    pub fn revisit(&mut self, id: ColliderId) {
        if !std::mem::replace(&mut self.proxies[id].is_restless, true) {
            self.restless.push(id);
        }
    }

    /// Finds the pairs whose boxes may have begun to overlap and that are `wanted`, and adds their keys to `found`,
    /// in no set order and perhaps more than once.
    pub fn find_pairs(
        &mut self,
        tasks: TaskPool,
        wanted: impl Fn([ColliderId; 2]) -> bool + Sync,
        found: &mut Vec<u64>,
    ) {
        self.tidy();
        let Self { trees, proxies, restless, pairs, parts, .. } = self;
        let parts = tasks.scatter(restless, SEARCHES_PER_PART, parts, |_, restless, found| {
            for &id in &*restless {
                let Proxy { bounds, tree: Some(tree), is_restless: true, .. } = proxies[id] else { continue };
                for searched in &trees[usize::from(tree == STATIC)..] {
                    searched.for_each_overlap(bounds, |other| {
                        // Of two restless neighbours, the first finds the pair.
                        let (other, key) = (ColliderId(other), key_of([id, ColliderId(other)]));
                        if (id < other || !proxies[other].is_restless) && !pairs.contains(key) && wanted([id, other]) {
                            found.push(key);
                        }
                    });
                }
            }
        });
        parts.iter_mut().for_each(|part| found.append(part));
        restless.drain(..).for_each(|id| proxies[id].is_restless = false);
    }

    /// Keeps a pair from being found again, until it is forgotten.
    pub fn remember(&mut self, key: u64) {
        self.pairs.insert(key);
    }

    /// Whether a pair is remembered.
    pub fn remembers(&self, key: u64) -> bool {
        self.pairs.contains(key)
    }

    /// Whether a collider's box holds `bounds`.
    pub fn holds(&self, id: ColliderId, bounds: Aabb) -> bool {
        self.proxies[id].bounds.contains(bounds)
    }

    /// Visits the colliders that can move and are within this one's box as `bounds_of` gives them, in no set order.
    pub fn for_each_moving_neighbour(
        &self,
        id: ColliderId,
        bounds_of: impl Fn(ColliderId) -> Aabb,
        mut visit: impl FnMut(ColliderId),
    ) {
        let bounds = self.proxies[id].bounds;
        self.trees[usize::from(MOVING)].for_each_overlap(bounds, |other| {
            if bounds_of(ColliderId(other)).overlaps(bounds) {
                visit(ColliderId(other));
            }
        });
    }

    /// Whether two colliders' boxes still overlap.
    #[inline]
    pub fn are_near(&self, [a, b]: [ColliderId; 2]) -> bool {
        self.proxies[a].bounds.overlaps(self.proxies[b].bounds)
    }

    /// Forgets a remembered pair.
    pub fn forget(&mut self, pair: [ColliderId; 2]) {
        self.pairs.remove(key_of(pair));
    }
}
