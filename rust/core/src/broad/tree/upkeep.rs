//! Keeps a [`Tree`] tight. Each kind of work waits until the edits, or the queries it would have saved, pay for it.

use super::{ChildSlot, Place, Record, Tree, grown_to_hold};
use crate::bvh::{Child, Item, Node, ROOT, half_area};
use crate::math::{LANES, min};

/// Everything is rebuilt when at least one key in this many has just arrived.
const BULK_SHARE: usize = 4;

/// How many nodes one edit pays to refit.
const REFITS_PER_EDIT: usize = 2;

/// What it costs to rebuild a node, in units of wear.
const REBUILD_COST: f32 = 3.0;

/// The most wear that one node adds in one refit, so that a lone teleport rebuilds no crowd.
const MAX_NODE_WEAR: f32 = 8.0;

/// Kept subtrees come to overlap, so all is rebuilt once partial rebuilds have done this many times that work.
const PATCHES_PER_FULL_REBUILD: usize = 8;

/// The share of a box's area that is free to an arrival. It is below 1 so that a plane's box does not attract all.
const SUNK_AREA: f32 = 15.0 / 16.0;

impl Tree {
    pub(super) fn catch_up(&mut self) {
        if self.arrivals.len() * BULK_SHARE >= self.len {
            return self.rebuild(true);
        }
        while let Some(item) = self.arrivals.pop() {
            self.settle(item);
            self.rebuild_if_worn();
        }
        self.credit += 1;
        if self.credit * REFITS_PER_EDIT >= self.flagged_count {
            self.refit();
            self.rebuild_if_worn();
            self.credit = 0;
        }
    }

    /// Hangs an arrival where it enlarges the tree least.
    fn settle(&mut self, item: Item) {
        let (mut index, mut depth) = (ROOT, 0_u32);
        let (lane, resident) = loop {
            let node = &self.nodes[index as usize];
            let boxes = node.boxes();
            let costs = boxes.map(|bounds| half_area(bounds.union(item.bounds)) - SUNK_AREA * half_area(bounds));
            let lane = (1..LANES).fold(0, |best, lane| if costs[lane] < costs[best] { lane } else { best });
            depth += 1;
            match node.children[lane].as_node() {
                Some(child) => index = child,
                None => break (lane, Item { bounds: boxes[lane], child: node.children[lane], leaf_count: 1 }),
            }
        };
        // Sorted arrivals grow a chain, so each level beyond the depth of a binary tree is wear.
        self.wear += (1 + depth.saturating_sub(self.len.ilog2())) as f32;
        if resident.child == Child::NONE {
            return self.hang(ChildSlot::new(index, lane), item);
        }
        let pair = self.builder.take_node(&mut self.nodes);
        let built_area = half_area(resident.bounds.union(item.bounds));
        self.nodes[pair as usize] = Node::EMPTY;
        self.nodes[index as usize].children[lane] = Child::node(pair);
        *grown_to_hold(&mut self.records, pair) =
            Record { parent: ChildSlot::new(index, lane), built_area, leaf_count: 2, is_flagged: false };
        self.hang(ChildSlot::new(pair, 0), resident);
        self.hang(ChildSlot::new(pair, 1), item);
    }

    fn hang(&mut self, slot: ChildSlot, leaf: Item) {
        self.nodes[slot.node()].children[slot.lane()] = leaf.child;
        link(&mut self.places, &mut self.records, slot, leaf.child);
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

    /// Shrinks the flagged nodes around their children, and counts how much larger than new they still are as wear.
    fn refit(&mut self) {
        self.open(false);
        for &index in self.opened.iter().skip(1).rev() {
            let (bounds, record) = (self.nodes[index as usize].bounds(), self.records[index as usize]);
            self.nodes[record.parent.node()].set_box(record.parent.lane(), bounds);
            let area = half_area(bounds);
            if area > record.built_area {
                self.wear += min(area / record.built_area - 1.0, MAX_NODE_WEAR);
            }
        }
    }

    fn rebuild_if_worn(&mut self) {
        if self.wear > REBUILD_COST * self.flagged_count as f32 {
            self.rebuild(self.patched_count > PATCHES_PER_FULL_REBUILD * self.len);
        }
    }

    /// Builds anew either the flagged nodes, or `everything` and the arrivals with it.
    fn rebuild(&mut self, everything: bool) {
        self.open(everything);
        let Self { nodes, records, places, builder, .. } = self;
        for node in self.opened.iter().map(|&index| &nodes[index as usize]) {
            for (bounds, child) in node.boxes().into_iter().zip(node.children) {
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
            builder.items.append(&mut self.arrivals);
            builder.free_nodes.clear();
            nodes.clear();
            self.patched_count = 0;
        } else {
            // The root is freed last, so that the new root takes its place.
            builder.free_nodes.extend(self.opened.iter().rev());
            self.patched_count += builder.items.len();
        }
        builder.build(nodes, &mut |index, node, leaf_count| {
            let record = grown_to_hold(records, index);
            *record =
                Record { parent: record.parent, built_area: half_area(node.bounds()), leaf_count, is_flagged: false };
            for (lane, &child) in node.children.iter().enumerate() {
                link(places, records, ChildSlot::new(index, lane), child);
            }
        });
        (self.flagged_count, self.credit, self.wear) = (0, 0, 0.0);
    }
}

/// Notes that `slot` holds `child`.
fn link(places: &mut [Place], records: &mut Vec<Record>, slot: ChildSlot, child: Child) {
    if let Some(key) = child.as_leaf() {
        places[key as usize] = Place::Leaf(slot);
    } else if let Some(node) = child.as_node() {
        grown_to_hold(records, node).parent = slot;
    }
}
