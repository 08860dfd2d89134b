//! A dynamic AABB tree (BVH), whose upkeep costs in proportion to what moved.
//!
//! An edit only enlarges the AABBs above its leaf and flags their nodes. [`Tree::tidy`] shrinks the flagged nodes once
//! there have been enough edits to amortise that, and rebuilds them once they have grown loose, keeping the other
//! subtrees whole, as Box3D does.

#[cfg(test)]
mod tests;
mod upkeep;

use crate::bvh::{self, Builder, Child, Item, Node, Probe, ROOT};
use crate::math::{Aabb, LANES};

/// One lane of one node.
#[derive(Clone, Copy, Debug, Default)]
struct ChildSlot(u32);

impl ChildSlot {
    fn new(node: u32, lane: usize) -> Self {
        Self(node * LANES as u32 + lane as u32)
    }

    fn node(self) -> usize {
        self.0 as usize / LANES
    }

    fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// Where a key is.
#[derive(Clone, Copy, Debug, Default)]
enum Place {
    #[default]
    Absent,
    /// At this index among the pending leaves.
    Pending(u32),
    Leaf(ChildSlot),
}

/// A node's data for upkeep, which queries do not read.
#[derive(Clone, Copy, Debug, Default)]
struct NodeRecord {
    /// The lane that holds it, unless it is the root.
    parent: ChildSlot,
    /// Its [`bvh::half_area`] when it was built.
    built_area: f32,
    /// How many leaves were under it then.
    leaf_count: u32,
    /// Whether anything under it was edited since then. If so, its parent is flagged too.
    is_flagged: bool,
}

/// AABBs, each known by a key. Keys are small, because they index a table.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    nodes: Vec<Node>,
    records: Vec<NodeRecord>,
    places: Vec<Place>,
    /// Leaves that wait for the next `tidy` to get a node, so that many can be built in at once.
    pending: Vec<Item>,
    /// How many keys it holds.
    len: usize,
    flagged_count: usize,
    /// The number of edits since the last refit, plus the calls to `tidy` since the first of those edits.
    edit_count: usize,
    /// An estimate of the node visits that loose AABBs have wasted since the last rebuild.
    wasted_visits: f32,
    /// How many items have been through partial rebuilds since the last full one.
    partial_rebuild_items: usize,
    builder: Builder,
    /// Scratch: the nodes to refit or rebuild, parents first.
    opened: Vec<u32>,
}

impl Tree {
    /// Adds `key`, in place of any AABB that it had.
    pub fn insert(&mut self, key: u32, bounds: Aabb) {
        self.remove(key);
        *grown_to_hold(&mut self.places, key) = Place::Pending(self.pending.len() as u32);
        self.pending.push(Item::leaf(key, bounds));
        self.len += 1;
        self.edit_count += 1;
    }

    /// Takes `key` out, if it is there.
    pub fn remove(&mut self, key: u32) {
        match self.places.get_mut(key as usize).map(std::mem::take).unwrap_or_default() {
            Place::Absent => return,
            Place::Pending(index) => {
                self.pending.swap_remove(index as usize);
                if let Some(moved) = self.pending.get(index as usize).and_then(|item| item.child.as_leaf()) {
                    self.places[moved as usize] = Place::Pending(index);
                }
            }
            Place::Leaf(slot) => {
                self.nodes[slot.node()].children[slot.lane()] = Child::NONE;
                self.write_leaf(slot, Aabb::EMPTY);
                self.wasted_visits += 1.0;
            }
        }
        self.len -= 1;
    }

    /// Gives `key` a new AABB, if it is there.
    #[inline]
    pub fn update(&mut self, key: u32, bounds: Aabb) {
        match self.places.get(key as usize).copied().unwrap_or_default() {
            Place::Absent => {}
            Place::Pending(index) => self.pending[index as usize].bounds = bounds,
            Place::Leaf(slot) => self.write_leaf(slot, bounds),
        }
    }

    /// Makes `bounds` the AABB of `key`, or takes it out if there are none. It is no edit if nothing changes.
    pub fn set(&mut self, key: u32, bounds: Option<Aabb>) {
        match (bounds, self.places.get(key as usize)) {
            (None, _) => self.remove(key),
            (Some(bounds), Some(&Place::Leaf(slot))) => {
                if self.nodes[slot.node()].aabbs()[slot.lane()] != bounds {
                    self.write_leaf(slot, bounds);
                }
            }
            (Some(bounds), _) => self.insert(key, bounds),
        }
    }

    /// Whether it holds no key.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.records[..]) + size_of_val(&self.places[..])
    }

    /// Does the upkeep that is due. Queries are right without it, but grow slow.
    #[inline]
    pub fn tidy(&mut self) {
        if self.edit_count > 0 {
            self.maintain();
        }
    }

    /// Visits every key whose AABB touches `bounds`.
    #[inline]
    pub fn for_each_overlap(&self, bounds: Aabb, mut visit: impl FnMut(u32)) {
        for item in &self.pending {
            if let Some(key) = item.child.as_leaf().filter(|_| item.bounds.overlaps(bounds)) {
                visit(key);
            }
        }
        bvh::for_each_overlap(&self.nodes, bounds, visit);
    }

    /// Visits the keys whose AABBs `probe` meets, nearer subtrees first.
    ///
    /// `visit` gets a key and the present limit, and returns the new limit.
    #[inline]
    pub fn search(&self, probe: &impl Probe, mut max_distance: f32, mut visit: impl FnMut(u32, f32) -> f32) {
        for item in &self.pending {
            if let Some(key) = item.child.as_leaf().filter(|_| probe.intersects(item.bounds, max_distance)) {
                max_distance = visit(key, max_distance);
            }
        }
        bvh::cast(&self.nodes, probe, max_distance, visit);
    }

    /// Sets a leaf's AABB, then enlarges and flags the nodes above it until one needs neither.
    fn write_leaf(&mut self, slot: ChildSlot, bounds: Aabb) {
        self.nodes[slot.node()].set_aabb(slot.lane(), bounds);
        self.edit_count += 1;
        let mut node = slot.node();
        loop {
            let record = &mut self.records[node];
            let was_flagged = std::mem::replace(&mut record.is_flagged, true);
            self.flagged_count += usize::from(!was_flagged);
            if node == ROOT as usize {
                return;
            }
            let (parent, lane) = (&mut self.nodes[record.parent.node()], record.parent.lane());
            let around = parent.aabbs()[lane];
            if was_flagged && around.contains(bounds) {
                return;
            }
            parent.set_aabb(lane, around.union(bounds));
            node = record.parent.node();
        }
    }
}

/// The entry at `index`, once the table is long enough to have one.
fn grown_to_hold<Entry: Clone + Default>(table: &mut Vec<Entry>, index: u32) -> &mut Entry {
    if table.len() <= index as usize {
        table.resize(index as usize + 1, Entry::default());
    }
    &mut table[index as usize]
}
