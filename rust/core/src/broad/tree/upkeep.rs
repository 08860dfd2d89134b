//! Refits and rebuilds a [`Tree`]. Each kind of work is amortised: it waits until the number of edits, or the query
//! time that it would have saved, matches its cost.

use super::{ChildSlot, NodeRecord, Place, Tree, grown_to_hold};
use crate::bvh::{Child, Item, Node, ROOT, half_area};
use crate::math::{LANES, min};

/// Everything is rebuilt when at least one key in this many is pending.
const BULK_SHARE: usize = 4;

/// A refit waits until there has been one edit for this many flagged nodes.
const REFITS_PER_EDIT: usize = 2;

/// What it costs to rebuild a node, in node visits.
const REBUILD_COST: f32 = 3.0;

/// The most wasted visits that one node adds in one refit, so that a single teleport does not cause a large rebuild.
const MAX_NODE_WASTE: f32 = 8.0;

/// Kept subtrees come to overlap, so the whole tree is rebuilt once partial rebuilds have done this many times the work
/// of a full one.
const PARTIAL_WORK_PER_FULL_REBUILD: usize = 8;

/// The share of a child's present area that is left out of the cost of inserting under it. The share is below 1 so that
/// a plane's huge AABB does not attract every leaf.
const FREE_AREA_SHARE: f32 = 15.0 / 16.0;

impl Tree {
    pub(super) fn maintain(&mut self) {
        if self.pending.len() * BULK_SHARE >= self.len {
            return self.rebuild(true);
        }
        while let Some(item) = self.pending.pop() {
            self.insert_leaf(item);
            self.rebuild_if_loose();
        }
        self.edit_count += 1;
        if self.edit_count * REFITS_PER_EDIT >= self.flagged_count {
            self.refit();
            self.rebuild_if_loose();
            self.edit_count = 0;
        }
    }

    /// Inserts a pending leaf where it enlarges the tree least.
    fn insert_leaf(&mut self, item: Item) {
        let (mut index, mut depth) = (ROOT, 0_u32);
        let (lane, sibling) = loop {
            let node = &self.nodes[index as usize];
            let aabbs = node.aabbs();
            let costs = aabbs.map(|bounds| half_area(bounds.union(item.bounds)) - FREE_AREA_SHARE * half_area(bounds));
            let lane = (1..LANES).fold(0, |best, lane| if costs[lane] < costs[best] { lane } else { best });
            depth += 1;
            match node.children[lane].as_node() {
                Some(child) => index = child,
                None => break (lane, Item { bounds: aabbs[lane], child: node.children[lane], leaf_count: 1 }),
            }
        };
        // Leaves inserted in sorted order grow a chain, so each level beyond the depth of a binary tree is a wasted
        // visit.
        self.wasted_visits += (1 + depth.saturating_sub(self.len.ilog2())) as f32;
        if sibling.child == Child::NONE {
            return self.attach_leaf(ChildSlot::new(index, lane), item);
        }
        let pair = self.builder.take_node(&mut self.nodes);
        let built_area = half_area(sibling.bounds.union(item.bounds));
        self.nodes[pair as usize] = Node::EMPTY;
        self.nodes[index as usize].children[lane] = Child::node(pair);
        *grown_to_hold(&mut self.records, pair) =
            NodeRecord { parent: ChildSlot::new(index, lane), built_area, leaf_count: 2, is_flagged: false };
        self.attach_leaf(ChildSlot::new(pair, 0), sibling);
        self.attach_leaf(ChildSlot::new(pair, 1), item);
    }

    fn attach_leaf(&mut self, slot: ChildSlot, leaf: Item) {
        self.nodes[slot.node()].children[slot.lane()] = leaf.child;
        record_slot(&mut self.places, &mut self.records, slot, leaf.child);
        self.write_leaf(slot, leaf.bounds);
    }

    /// Lists the root and the flagged nodes, or all of them, with parents before their children.
    pub(super) fn open(&mut self, everything: bool) {
        self.opened.clear();
        self.opened.extend((!self.nodes.is_empty()).then_some(ROOT));
        let mut next = 0;
        while let Some(&index) = self.opened.get(next) {
            for child in self.nodes[index as usize].children {
                if let Some(child) =
                    child.as_node().filter(|&child| everything || self.records[child as usize].is_flagged)
                {
                    self.opened.push(child);
                }
            }
            next += 1;
        }
    }

    /// Shrinks the flagged nodes around their children, and counts their growth since they were built as wasted visits.
    fn refit(&mut self) {
        self.open(false);
        for &index in self.opened.iter().skip(1).rev() {
            let (bounds, record) = (self.nodes[index as usize].bounds(), self.records[index as usize]);
            self.nodes[record.parent.node()].set_aabb(record.parent.lane(), bounds);
            let area = half_area(bounds);
            if area > record.built_area {
                self.wasted_visits += min(area / record.built_area - 1.0, MAX_NODE_WASTE);
            }
        }
    }

    fn rebuild_if_loose(&mut self) {
        if self.wasted_visits > REBUILD_COST * self.flagged_count as f32 {
            self.rebuild(self.partial_rebuild_items > PARTIAL_WORK_PER_FULL_REBUILD * self.len);
        }
    }

    /// Builds anew either the flagged nodes, or `everything` and the pending leaves with it.
    fn rebuild(&mut self, everything: bool) {
        self.open(everything);
        let Self { nodes, records, places, builder, .. } = self;
        for node in self.opened.iter().map(|&index| &nodes[index as usize]) {
            for (bounds, child) in node.aabbs().into_iter().zip(node.children) {
                let subtree = child.as_node().map(|index| records[index as usize]);
                if subtree.map_or(child != Child::NONE, |record| !everything && !record.is_flagged) {
                    builder.items.push(Item {
                        bounds,
                        child,
                        leaf_count: subtree.map_or(1, |record| record.leaf_count),
                    });
                }
            }
        }
        if everything {
            builder.items.append(&mut self.pending);
            builder.free_nodes.clear();
            nodes.clear();
            self.partial_rebuild_items = 0;
        } else {
            // The root is freed last, so that the new root takes its place.
            builder.free_nodes.extend(self.opened.iter().rev());
            self.partial_rebuild_items += builder.items.len();
        }
        builder.build(nodes, &mut |index, node, leaf_count| {
            let record = grown_to_hold(records, index);
            *record = NodeRecord {
                parent: record.parent,
                built_area: half_area(node.bounds()),
                leaf_count,
                is_flagged: false,
            };
            for (lane, &child) in node.children.iter().enumerate() {
                record_slot(places, records, ChildSlot::new(index, lane), child);
            }
        });
        (self.flagged_count, self.edit_count, self.wasted_visits) = (0, 0, 0.0);
    }
}

/// Notes that `slot` holds `child`.
fn record_slot(places: &mut [Place], records: &mut Vec<NodeRecord>, slot: ChildSlot, child: Child) {
    if let Some(key) = child.as_leaf() {
        places[key as usize] = Place::Leaf(slot);
    } else if let Some(node) = child.as_node() {
        grown_to_hold(records, node).parent = slot;
    }
}
