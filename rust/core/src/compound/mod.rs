//! Compounds: bodies that can move, and have several colliders, all convex. Those colliders are their *parts*.
//!
//! A compound has one proxy in the broad phase, and a BVH of its parts in its own frame, which moving it does not
//! change. Equal compounds share one BVH until either is edited. The BVHs are not saved, so the order in which they give
//! their leaves must never reach the simulation.

mod envelope;
mod obb;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Weak};

pub use envelope::{Envelope, FilterUnion};
pub use obb::Obb;

use crate::body::Bodies;
use crate::broad::Tree;
use crate::collider::Colliders;
use crate::math::Aabb;
use crate::state;
use crate::state::{Direction, Tape};
use crate::storage::{BodyId, ColliderId, Id, Table, TrackedTable};

/// How many bits of a BVH's hash choose its place among those that new compounds may share.
const SHARING_BITS: u32 = 8;

/// The boxes of a compound's parts, in its frame.
#[derive(Clone, Default)]
struct PartTree {
    tree: Tree,
    /// By the tree's keys.
    boxes: Vec<Obb>,
}

/// The parts of one body.
#[derive(Default)]
pub struct Compound {
    shared: Arc<PartTree>,
    /// By the tree's keys.
    parts: Vec<ColliderId>,
    free_keys: Vec<u32>,
}

impl Compound {
    /// The BVH, in the body's frame.
    pub fn tree(&self) -> &Tree {
        &self.shared.tree
    }

    /// Visits the keys of the parts whose AABBs touch `bounds`, which are in the body's frame.
    #[inline(never)]
    pub fn for_each_overlap(&self, bounds: Aabb, visit: &mut dyn FnMut(u32)) {
        self.tree().for_each_overlap(bounds, visit);
    }

    /// The box of the part that has a key, in the body's frame.
    #[inline]
    pub fn part_box(&self, key: u32) -> &Obb {
        &self.shared.boxes[key as usize]
    }

    /// The part that has a key of that BVH.
    pub fn part(&self, key: u32) -> ColliderId {
        self.parts[key as usize]
    }
}

/// The compounds of a world.
#[derive(Default)]
pub struct Compounds {
    /// What each one's parts have in common.
    pub envelopes: TrackedTable<BodyId, Envelope>,
    built: Vec<Option<Box<Compound>>>,
    /// The body and the key that each part was last given.
    places: Table<ColliderId, (BodyId, u32)>,
    /// The bodies whose BVHs may have to be built or tidied.
    edited: Vec<BodyId>,
    /// Recently built BVHs, by their hashes.
    shareable: Vec<Weak<PartTree>>,
}

state!(Compounds { parts: [envelopes], scratch: [built, places, edited, shareable], after: rebuild_restored });

impl Compounds {
    /// The parts of a compound, once [`refresh`](Self::refresh) has followed the last edit.
    #[inline]
    pub fn of(&self, body: BodyId) -> &Compound {
        self.built[body.index()].as_ref().expect("the compound has not been built")
    }

    /// Discards a body's BVH. It gets another if it is a compound at the next refresh.
    pub fn rebuild(&mut self, body: BodyId) {
        if let Some(compound) = self.built.get_mut(body.index()) {
            *compound = None;
        }
        self.note_edit(body);
    }

    /// Adds a part to its body's BVH, if that has been built.
    pub fn insert(&mut self, id: ColliderId, colliders: &Colliders) {
        let (body, obb) = (colliders[id].body, Obb::of(&colliders[id]));
        let Some(Some(compound)) = self.built.get_mut(body.index()) else { return };
        let PartTree { tree, boxes } = Arc::make_mut(&mut compound.shared);
        let key = compound.free_keys.pop().unwrap_or_else(|| {
            boxes.push(obb);
            compound.parts.push(id);
            boxes.len() as u32 - 1
        });
        (boxes[key as usize], compound.parts[key as usize]) = (obb, id);
        tree.insert(key, obb.aabb());
        self.places.put(id, (body, key));
        self.note_edit(body);
    }

    /// Takes a part out of the BVH of its `body`, if that has been built.
    pub fn remove(&mut self, id: ColliderId, body: BodyId) {
        let Some(Some(compound)) = self.built.get_mut(body.index()) else { return };
        let (_, key) = self.places[id];
        Arc::make_mut(&mut compound.shared).tree.remove(key);
        compound.free_keys.push(key);
        self.note_edit(body);
    }

    /// Takes note that a restore may have changed a collider, which is now on the body `owner` if on any.
    pub fn note_restored(&mut self, id: ColliderId, owner: Option<BodyId>) {
        for body in [self.places.get(id).map(|place| place.0), owner].into_iter().flatten() {
            if self.built.get(body.index()).is_some_and(Option::is_some) {
                self.rebuild(body);
            }
        }
    }

    /// Brings the BVHs up to date with the edits.
    #[inline]
    pub fn refresh(&mut self, bodies: &Bodies, colliders: &Colliders) {
        while let Some(body) = self.edited.pop() {
            self.refresh_one(body, bodies, colliders);
        }
    }

    #[inline(never)]
    fn refresh_one(&mut self, body: BodyId, bodies: &Bodies, colliders: &Colliders) {
        if !bodies.records.table().get(body).is_some_and(|record| record.is_compound) {
            return;
        }
        self.built.resize_with(self.built.len().max(body.index() + 1), || None);
        if let Some(compound) = &mut self.built[body.index()] {
            // Only a BVH that is not shared can have been edited.
            return Arc::get_mut(&mut compound.shared).map_or((), |own| own.tree.tidy());
        }
        let (mut parts, mut boxes) = (Vec::new(), Vec::new());
        for id in bodies.colliders.of(body) {
            self.places.put(id, (body, parts.len() as u32));
            parts.push(id);
            boxes.push(Obb::of(&colliders[id]));
        }
        let shared = self.share(boxes);
        self.built[body.index()] = Some(Box::new(Compound { shared, parts, free_keys: Vec::new() }));
    }

    /// The BVH of these boxes, which is built unless a recent compound has the same.
    fn share(&mut self, boxes: Vec<Obb>) -> Arc<PartTree> {
        let hash = boxes.iter().fold(0, |hash, obb| obb.mixed_into(hash));
        self.shareable.resize_with(1 << SHARING_BITS, Weak::new);
        let recent = &mut self.shareable[(hash >> (u32::BITS - SHARING_BITS)) as usize];
        recent.upgrade().filter(|recent| recent.boxes == boxes).unwrap_or_else(|| {
            let mut tree = Tree::default();
            (0..).zip(&boxes).for_each(|(key, obb)| tree.insert(key, obb.aabb()));
            tree.tidy();
            let built = Arc::new(PartTree { tree, boxes });
            *recent = Arc::downgrade(&built);
            built
        })
    }

    fn note_edit(&mut self, body: BodyId) {
        if self.edited.last() != Some(&body) {
            self.edited.push(body);
        }
    }

    /// A body's envelope is written whenever it becomes a compound or ceases to be one.
    fn rebuild_restored(&mut self, tape: &mut Tape) {
        if tape.direction() == Direction::Restore {
            let envelopes = std::mem::take(&mut self.envelopes);
            envelopes.for_each_restored(|body| self.rebuild(body));
            self.envelopes = envelopes;
        }
    }
}
