//! The broad phase: which colliders are near each other.
//!
//! Each collider has a box with room to spare, in one tree if its body is static and in another if not. Only a
//! collider that leaves its box gets a new one and looks for new neighbours, so the cost follows what moves.

mod tree;

use rustc_hash::FxHashSet;
pub use tree::Tree;

use crate::math::{Aabb, Vec3A, min};
use crate::storage::{ColliderId, Table};

/// The room left around a moving collider, as a share of its radius.
const ROOM_SHARE: f32 = 0.1;
/// The most room that is left, in metres.
const MAX_ROOM: f32 = 0.05;
/// For how many further steps of steady motion a new box makes room.
const STEPS_AHEAD: f32 = 4.0;

const STATIC: usize = 0;
const MOVING: usize = 1;

/// A collider's place in the broad phase.
#[derive(Clone, Copy)]
struct Proxy {
    bounds: Aabb,
    /// Which tree holds it, if any does.
    tree: Option<usize>,
    /// Whether it has yet to look for neighbours.
    is_restless: bool,
}

/// The trees, and the pairs that have been reported and not yet forgotten.
#[derive(Clone, Default)]
pub struct BroadPhase {
    trees: [Tree; 2],
    proxies: Table<ColliderId, Proxy>,
    restless: Vec<ColliderId>,
    /// Only ever asked, never walked, so its order cannot reach the simulation.
    pairs: FxHashSet<u64>,
}

fn pair_key(a: ColliderId, b: ColliderId) -> u64 {
    u64::from(a.0.min(b.0)) << 32 | u64::from(a.0.max(b.0))
}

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
        self.trees[tree].insert(id.0, bounds);
        self.proxies.put(id, Proxy { bounds, tree: Some(tree), is_restless: true });
        self.restless.push(id);
    }

    /// Takes out a collider that was inserted.
    pub fn remove(&mut self, id: ColliderId) {
        let proxy = &mut self.proxies[id];
        proxy.is_restless = false;
        if let Some(tree) = proxy.tree.take() {
            self.trees[tree].remove(id.0);
        }
    }

    /// Makes sure that a collider's box holds `needed`, and is not left huge by motion that has stopped.
    #[inline]
    pub fn fit(&mut self, id: ColliderId, needed: Aabb, translation: Vec3A, radius: f32) {
        let proxy = &mut self.proxies[id];
        let room = min(ROOM_SHARE * radius, MAX_ROOM);
        let most_room = 2.0 * room + (STEPS_AHEAD + 1.0) * translation.abs().max_element();
        if proxy.bounds.contains(needed) && needed.grown(most_room).contains(proxy.bounds) {
            return;
        }
        let Some(tree) = proxy.tree else { return };
        let ahead = (translation * STEPS_AHEAD).clamp_length_max(2.0 * radius);
        proxy.bounds = if tree == STATIC { needed } else { needed.grown(room).swept(ahead) };
        self.trees[tree].update(id.0, proxy.bounds);
        self.revisit(id);
    }

    /// Has a collider look for neighbours again, as it must when what it collides with changes.
    pub fn revisit(&mut self, id: ColliderId) {
        if !std::mem::replace(&mut self.proxies[id].is_restless, true) {
            self.restless.push(id);
        }
    }

    /// Offers each pair whose boxes may have begun to overlap. One that is accepted is not offered again until it
    /// is forgotten.
    pub fn find_pairs(&mut self, mut accept: impl FnMut(ColliderId, ColliderId) -> bool) {
        self.tidy();
        let Self { trees, proxies, restless, pairs } = self;
        for id in restless.drain(..) {
            let Proxy { bounds, tree: Some(tree), is_restless: true } = proxies[id] else { continue };
            for searched in &trees[if tree == STATIC { MOVING } else { STATIC }..] {
                searched.for_each_overlap(bounds, |other| {
                    // A restless neighbour will find this pair in its own turn.
                    let (other, key) = (ColliderId(other), pair_key(id, ColliderId(other)));
                    if !proxies[other].is_restless && !pairs.contains(&key) && accept(id, other) {
                        pairs.insert(key);
                    }
                });
            }
            proxies[id].is_restless = false;
        }
    }

    /// Visits the colliders that can move and whose boxes overlap this one's.
    pub fn for_each_moving_neighbour(&self, id: ColliderId, mut visit: impl FnMut(ColliderId)) {
        self.trees[MOVING].for_each_overlap(self.proxies[id].bounds, |other| visit(ColliderId(other)));
    }

    /// Whether two colliders' boxes still overlap.
    #[inline]
    pub fn are_near(&self, [a, b]: [ColliderId; 2]) -> bool {
        self.proxies[a].bounds.overlaps(self.proxies[b].bounds)
    }

    /// Forgets an accepted pair.
    pub fn forget(&mut self, [a, b]: [ColliderId; 2]) {
        self.pairs.remove(&pair_key(a, b));
    }
}
