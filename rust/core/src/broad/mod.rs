//! The broad phase: finds the pairs whose AABBs overlap, with three dynamic BVHs.
//!
//! Each compound, and each other collider, has a *proxy* with a fat AABB. As in Box2D, only a proxy that
//! leaves its AABB gets a new one and searches for new pairs, so the cost follows what moves.
//!
//! Queries reshape the trees, so the order in which a tree gives its leaves must never reach the simulation.

mod pairs;
mod proxy;
mod tree;

use pairs::PairSet;
pub use pairs::{key_of, pair_of, proxies_of};
pub use proxy::ProxyId;
use proxy::{Proxies, Proxy};
pub use tree::Tree;

use crate::cache::{Checked, Stream};
use crate::math::{Aabb, Vec3A, min};
use crate::parallel::TaskPool;
use crate::state;
use crate::state::{Direction, Tape};
use crate::storage::{BodyId, ColliderId};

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
const COMPOUNDS: u8 = 2;

/// An AABB with more than this many times the usual room is shrunk. The excess keeps it from being resized in every
/// step.
const SHRINK_ROOMS: f32 = 2.0;

/// The most that an AABB reaches ahead, in radii of its collider, so that a fast one does not collect distant pairs.
const MAX_RADII_AHEAD: f32 = 2.0;

/// The trees, and the pairs that have been reported and not yet forgotten.
#[derive(Clone, Default)]
pub struct BroadPhase {
    trees: [Tree; 3],
    proxies: Proxies,
    move_buffer: Vec<ProxyId>,
    overridden: Vec<ProxyId>,
    pairs: PairSet,
    /// The keys of the pairs that each part of a search has found.
    parts: Vec<Vec<u64>>,
}

state!(BroadPhase { parts: [proxies, move_buffer, overridden, pairs], scratch: [trees, parts], after: match_trees });

impl BroadPhase {
    /// The trees of the static colliders and of the moving ones. Their keys are collider ids.
    pub fn collider_trees(&self) -> &[Tree] {
        &self.trees[..usize::from(COMPOUNDS)]
    }

    /// The tree of the compounds. Its keys are body ids.
    pub fn compound_tree(&self) -> &Tree {
        &self.trees[usize::from(COMPOUNDS)]
    }

    /// The trees are not saved, as their shape has no effect. A restore edits the leaves whose proxies it has changed.
    fn match_trees(&mut self, tape: &mut Tape) {
        match tape.direction() {
            Direction::Measure => tape.measure_only(self.trees.iter().map(Tree::bytes).sum()),
            Direction::Save => {}
            Direction::Restore => self.proxies.for_each_restored(&mut |id| {
                for number in if id.compound().is_some() { COMPOUNDS..COMPOUNDS + 1 } else { STATIC..COMPOUNDS } {
                    let proxy = self.proxies.get(id).filter(|proxy| proxy.tree == Some(number));
                    self.trees[usize::from(number)].set(id.key(), proxy.map(|proxy| proxy.bounds));
                }
            }),
        }
    }

    /// The proxies that have been given an AABB for queries since the last step.
    pub fn overridden(&self) -> &[ProxyId] {
        &self.overridden
    }

    /// Restores the trees' quality, if edits have worn it down.
    pub fn tidy(&mut self) {
        self.trees.iter_mut().for_each(Tree::tidy);
    }

    /// Adds a proxy.
    pub fn insert(&mut self, id: ProxyId, bounds: Aabb, is_static: bool) {
        let tree = id.compound().map_or(if is_static { STATIC } else { MOVING }, |_| COMPOUNDS);
        self.trees[usize::from(tree)].insert(id.key(), bounds);
        self.proxies.put(id, Proxy { bounds, tree: Some(tree), has_moved: true, is_overridden: false });
        self.move_buffer.push(id);
    }

    /// Takes out a proxy that was inserted.
    pub fn remove(&mut self, id: ProxyId) {
        let proxy = &mut self.proxies[id];
        proxy.has_moved = false;
        if let Some(tree) = proxy.tree.take() {
            self.trees[usize::from(tree)].remove(id.key());
        }
    }

    /// A new fat AABB for a proxy, unless its present one holds `needed` and is not oversized from motion that has
    /// stopped.
    #[inline]
    pub fn refitted_aabb(&self, id: ProxyId, needed: Aabb, translation: Vec3A, radius: f32) -> Option<Aabb> {
        let proxy = &self.proxies[id];
        let room = min(ROOM_SHARE * radius, MAX_ROOM);
        let most_room = SHRINK_ROOMS * room + (STEPS_AHEAD + 1.0) * translation.abs().max_element();
        if proxy.bounds.contains(needed) && needed.grown(most_room).contains(proxy.bounds) {
            return None;
        }
        let ahead = (translation * STEPS_AHEAD).clamp_length_max(MAX_RADII_AHEAD * radius);
        Some(if proxy.tree? == STATIC { needed } else { needed.grown(room).swept(ahead) })
    }

    /// Gives a proxy a new AABB.
    #[inline]
    pub fn set_aabb(&mut self, id: ProxyId, bounds: Aabb) {
        let proxy = &mut self.proxies[id];
        let Some(tree) = proxy.tree else { return };
        proxy.bounds = bounds;
        self.trees[usize::from(tree)].update(id.key(), bounds);
        self.mark_moved(id);
    }

    /// Makes sure that queries find a proxy that is now within `needed`, in a way that the simulation cannot see.
    pub fn override_aabb(&mut self, id: ProxyId, needed: Aabb) {
        let proxy = &mut self.proxies[id];
        if let Some(tree) = proxy.tree.filter(|_| proxy.is_overridden || !proxy.bounds.contains(needed)) {
            self.trees[usize::from(tree)].update(id.key(), needed);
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
                self.trees[usize::from(tree)].update(id.key(), proxy.bounds);
            }
        }
    }

    /// Has a proxy look for neighbours again, as it must when what it collides with changes.
    pub fn mark_moved(&mut self, id: ProxyId) {
        if !std::mem::replace(&mut self.proxies[id].has_moved, true) {
            self.move_buffer.push(id);
        }
    }

    /// Finds the pairs whose AABBs may have begun to overlap and that are `wanted`, and adds their keys to `found`,
    /// in no set order and perhaps more than once.
    pub fn find_pairs(&mut self, tasks: TaskPool, wanted: impl Fn([ProxyId; 2]) -> bool + Sync, found: &mut Vec<u64>) {
        self.tidy();
        let Self { trees, proxies, move_buffer, pairs, parts, .. } = self;
        let parts = tasks.scatter(move_buffer, SEARCHES_PER_PART, parts, |_, move_buffer, found| {
            for &id in &*move_buffer {
                let Proxy { bounds, tree: Some(tree), has_moved: true, .. } = proxies[id] else { continue };
                search(trees, u8::from(tree == STATIC), bounds, |other| {
                    // If both proxies have moved, the one with the lower id finds the pair.
                    let key = key_of([id, other]);
                    if (id < other || !proxies[other].has_moved) && !pairs.contains(key) && wanted([id, other]) {
                        found.push(key);
                    }
                });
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

    /// Forgets a remembered pair.
    pub fn forget(&mut self, key: u64) {
        self.pairs.remove(key);
    }

    /// Transfers a proxy's fat AABB to or from a world's cache, with whether it has yet to search for new pairs.
    pub fn transfer_proxy(&self, id: ProxyId, stream: &mut Stream) -> Checked<(Aabb, bool)> {
        let Proxy { mut bounds, mut has_moved, .. } = self.proxies[id];
        stream.vectors(&mut [&mut bounds.min, &mut bounds.max]);
        stream.flags(&mut [&mut has_moved]);
        stream.require(bounds.min.cmple(bounds.max).all());
        stream.end_row().map(|()| (bounds, has_moved))
    }

    /// Gives a proxy that has just been inserted what its cache says.
    pub fn resume_proxy(&mut self, id: ProxyId, (bounds, has_moved): (Aabb, bool)) {
        self.set_aabb(id, bounds);
        self.proxies[id].has_moved = has_moved;
    }

    /// Whether a proxy has been inserted, and not removed.
    pub fn holds(&self, id: ProxyId) -> bool {
        self.proxies.get(id).is_some_and(|proxy| proxy.tree.is_some())
    }

    /// Makes room to remember so many pairs.
    pub fn reserve_pairs(&mut self, count: usize) {
        self.pairs.reserve(count);
    }

    /// A proxy's fat AABB.
    pub fn bounds(&self, id: ProxyId) -> Aabb {
        self.proxies[id].bounds
    }

    /// Visits the proxies whose AABBs overlap `bounds`, in no set order.
    #[inline(never)]
    pub fn for_each_overlap(&self, bounds: Aabb, visit: &mut dyn FnMut(ProxyId)) {
        search(&self.trees, STATIC, bounds, visit);
    }

    /// Whether two proxies' AABBs still overlap.
    #[inline]
    pub fn are_near(&self, [a, b]: [ProxyId; 2]) -> bool {
        self.proxies[a].bounds.overlaps(self.proxies[b].bounds)
    }
}

/// Visits the proxies that overlap `bounds`, in the trees from the `first` on.
#[inline]
fn search(trees: &[Tree; 3], first: u8, bounds: Aabb, mut visit: impl FnMut(ProxyId)) {
    for number in first..=COMPOUNDS {
        trees[usize::from(number)].for_each_overlap(bounds, |key| {
            visit(if number == COMPOUNDS { BodyId(key).into() } else { ColliderId(key).into() });
        });
    }
}
