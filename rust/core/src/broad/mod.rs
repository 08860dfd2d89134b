//! The broad phase: finds the pairs of colliders whose AABBs overlap, with two dynamic BVHs.
//!
//! Each collider has a fat AABB, in one tree if its body is static and in another if not. As in Box2D, only a collider
//! that leaves its AABB gets a new one and searches for new pairs, so the cost follows what moves.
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
use crate::state::{Direction, Tape};
use crate::storage::{ColliderId, TrackedTable};

/// The room left around a moving collider, as a share of its radius.
const ROOM_SHARE: f32 = 0.1;
/// The most room that is left, in metres.
const MAX_ROOM: f32 = 0.05;
/// For how many further steps of steady motion a new AABB makes room.
const STEPS_AHEAD: f32 = 4.0;

/// How many colliders a thread searches for at a time, at least.
const SEARCHES_PER_PART: usize = 16;

const STATIC: u8 = 0;
const MOVING: u8 = 1;

/// An AABB with more than this many times the usual room is shrunk. The excess keeps it from being resized in every
/// step.
const SHRINK_ROOMS: f32 = 2.0;

/// The most that an AABB reaches ahead, in radii of its collider, so that a fast one does not collect distant pairs.
const MAX_RADII_AHEAD: f32 = 2.0;

/// A collider's place in the broad phase.
#[derive(Clone, Copy)]
struct Proxy {
    bounds: Aabb,
    /// Which tree holds it, if any does.
    tree: Option<u8>,
    /// Whether it is in the move buffer, and so has yet to search for new pairs.
    has_moved: bool,
    /// Whether its leaf has a temporary AABB, which only queries use.
    is_overridden: bool,
}

/// The trees, and the pairs that have been reported and not yet forgotten.
#[derive(Clone, Default)]
pub struct BroadPhase {
    trees: [Tree; 2],
    proxies: TrackedTable<ColliderId, Proxy>,
    move_buffer: Vec<ColliderId>,
    overridden: Vec<ColliderId>,
    pairs: PairSet,
    /// The keys of the pairs that each part of a search has found.
    parts: Vec<Vec<u64>>,
}

state!(BroadPhase { parts: [proxies, move_buffer, overridden, pairs], scratch: [trees, parts], after: match_trees });

impl BroadPhase {
    /// The static tree and the moving one. Their keys are collider ids.
    pub fn trees(&self) -> &[Tree; 2] {
        &self.trees
    }

    /// The trees are not saved, as their shape has no effect. A restore edits the leaves whose proxies it has changed.
    fn match_trees(&mut self, tape: &mut Tape) {
        match tape.direction() {
            Direction::Measure => tape.measure_only(self.trees.iter().map(Tree::bytes).sum()),
            Direction::Save => {}
            Direction::Restore => self.proxies.for_each_restored(|id| {
                for (number, tree) in (0..).zip(&mut self.trees) {
                    let proxy = self.proxies.get(id).filter(|proxy| proxy.tree == Some(number));
                    tree.set(id.0, proxy.map(|proxy| proxy.bounds));
                }
            }),
        }
    }

    /// The colliders that have been given an AABB for queries since the last step.
    pub fn overridden(&self) -> &[ColliderId] {
        &self.overridden
    }

    /// Restores the trees' quality, if edits have worn it down.
    pub fn tidy(&mut self) {
        self.trees.iter_mut().for_each(Tree::tidy);
    }

    /// Adds a collider.
    pub fn insert(&mut self, id: ColliderId, bounds: Aabb, is_static: bool) {
        let tree = if is_static { STATIC } else { MOVING };
        self.trees[usize::from(tree)].insert(id.0, bounds);
        // The ids that this skips are those of disabled bodies' colliders, which are in no tree.
        self.proxies.reach(id, Proxy { bounds, tree: None, has_moved: false, is_overridden: false });
        self.proxies[id] = Proxy { bounds, tree: Some(tree), has_moved: true, is_overridden: false };
        self.move_buffer.push(id);
    }

    /// Takes out a collider that was inserted.
    pub fn remove(&mut self, id: ColliderId) {
        let proxy = &mut self.proxies[id];
        proxy.has_moved = false;
        if let Some(tree) = proxy.tree.take() {
            self.trees[usize::from(tree)].remove(id.0);
        }
    }

    /// A new fat AABB for a collider, unless its present one holds `needed` and is not oversized from motion that has
    /// stopped.
    #[inline]
    pub fn refitted_aabb(&self, id: ColliderId, needed: Aabb, translation: Vec3A, radius: f32) -> Option<Aabb> {
        let proxy = &self.proxies[id];
        let room = min(ROOM_SHARE * radius, MAX_ROOM);
        let most_room = SHRINK_ROOMS * room + (STEPS_AHEAD + 1.0) * translation.abs().max_element();
        if proxy.bounds.contains(needed) && needed.grown(most_room).contains(proxy.bounds) {
            return None;
        }
        let ahead = (translation * STEPS_AHEAD).clamp_length_max(MAX_RADII_AHEAD * radius);
        Some(if proxy.tree? == STATIC { needed } else { needed.grown(room).swept(ahead) })
    }

    /// Gives a collider a new AABB.
    #[inline]
    pub fn set_aabb(&mut self, id: ColliderId, bounds: Aabb) {
        let proxy = &mut self.proxies[id];
        let Some(tree) = proxy.tree else { return };
        proxy.bounds = bounds;
        self.trees[usize::from(tree)].update(id.0, bounds);
        self.mark_moved(id);
    }

    /// Makes sure that queries find a collider that is now within `needed`, in a way that the simulation cannot see.
    pub fn override_aabb(&mut self, id: ColliderId, needed: Aabb) {
        let proxy = &mut self.proxies[id];
        if let Some(tree) = proxy.tree.filter(|_| proxy.is_overridden || !proxy.bounds.contains(needed)) {
            self.trees[usize::from(tree)].update(id.0, needed);
            if !std::mem::replace(&mut proxy.is_overridden, true) {
                self.overridden.push(id);
            }
        }
    }

    /// Undoes every [`override_aabb`](Self::override_aabb).
    pub fn restore_aabbs(&mut self) {
        for id in self.overridden.drain(..) {
            let proxy = &mut self.proxies[id];
            if let (true, Some(tree)) = (std::mem::take(&mut proxy.is_overridden), proxy.tree) {
                self.trees[usize::from(tree)].update(id.0, proxy.bounds);
            }
        }
    }

    /// Has a collider look for neighbours again, as it must when what it collides with changes.
    pub fn mark_moved(&mut self, id: ColliderId) {
        if !std::mem::replace(&mut self.proxies[id].has_moved, true) {
            self.move_buffer.push(id);
        }
    }

    /// Finds the pairs whose AABBs may have begun to overlap and that are `wanted`, and adds their keys to `found`,
    /// in no set order and perhaps more than once.
    pub fn find_pairs(
        &mut self,
        tasks: TaskPool,
        wanted: impl Fn([ColliderId; 2]) -> bool + Sync,
        found: &mut Vec<u64>,
    ) {
        self.tidy();
        let Self { trees, proxies, move_buffer, pairs, parts, .. } = self;
        let parts = tasks.scatter(move_buffer, SEARCHES_PER_PART, parts, |_, move_buffer, found| {
            for &id in &*move_buffer {
                let Proxy { bounds, tree: Some(tree), has_moved: true, .. } = proxies[id] else { continue };
                for searched in &trees[usize::from(tree == STATIC)..] {
                    searched.for_each_overlap(bounds, |other| {
                        // If both colliders have moved, the one with the lower id finds the pair.
                        let (other, key) = (ColliderId(other), key_of([id, ColliderId(other)]));
                        if (id < other || !proxies[other].has_moved) && !pairs.contains(key) && wanted([id, other]) {
                            found.push(key);
                        }
                    });
                }
            }
        });
        parts.iter_mut().for_each(|part| found.append(part));
        move_buffer.drain(..).for_each(|id| proxies[id].has_moved = false);
    }

    /// Keeps a pair from being found again, until it is forgotten.
    pub fn remember(&mut self, key: u64) {
        self.pairs.insert(key);
    }

    /// Whether a pair is remembered.
    pub fn remembers(&self, key: u64) -> bool {
        self.pairs.contains(key)
    }

    /// Whether a collider's AABB holds `bounds`.
    pub fn holds(&self, id: ColliderId, bounds: Aabb) -> bool {
        self.proxies[id].bounds.contains(bounds)
    }

    /// Visits the colliders that can move and whose `bounds_of` overlaps the fat AABB of `id`, in no set order.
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

    /// Whether two colliders' AABBs still overlap.
    #[inline]
    pub fn are_near(&self, [a, b]: [ColliderId; 2]) -> bool {
        self.proxies[a].bounds.overlaps(self.proxies[b].bounds)
    }

    /// Forgets a remembered pair.
    pub fn forget(&mut self, pair: [ColliderId; 2]) {
        self.pairs.remove(key_of(pair));
    }
}
