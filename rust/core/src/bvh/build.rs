//! Builds a BVH from the top down, splitting by the binned surface area heuristic (SAH)
//! (Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007).

use arrayvec::ArrayVec;

use super::{Child, Node, half_area};
use crate::math::{Aabb, LANES, Vec3A};

/// The most places along an axis that a split is chosen from.
const BINS: usize = 16;

/// A short run gets one bin for this many items, beyond the two that any split needs, as empty bins only cost time.
const ITEMS_PER_BIN: usize = 4;

/// A leaf, or a whole subtree that is kept as it is.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub bounds: Aabb,
    pub child: Child,
    /// At least 1. Counting a subtree's leaves keeps it from sinking a level with every rebuild.
    pub leaf_count: u32,
}

impl Item {
    pub fn leaf(key: u32, bounds: Aabb) -> Self {
        Self { bounds, child: Child::leaf(key), leaf_count: 1 }
    }

    #[inline]
    fn doubled_center(&self) -> Vec3A {
        self.bounds.min + self.bounds.max
    }
}

/// A run of items that will share a subtree.
#[derive(Clone, Copy, Debug)]
struct ItemGroup {
    start: usize,
    end: usize,
    bounds: Aabb,
    /// The AABB around the items' doubled centres.
    centers: Aabb,
    leaf_count: u32,
}

impl ItemGroup {
    fn of(items: &[Item], start: usize, end: usize) -> Self {
        let mut group = Self { start, end, bounds: Aabb::EMPTY, centers: Aabb::EMPTY, leaf_count: 0 };
        for item in &items[start..end] {
            group.leaf_count += item.leaf_count;
            group.bounds = group.bounds.union(item.bounds);
            group.centers = group.centers.union(Aabb { min: item.doubled_center(), max: item.doubled_center() });
        }
        group
    }

    fn len(&self) -> usize {
        self.end - self.start
    }
}

/// Makes nodes out of items. It keeps its memory from one build to the next.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    /// What the next build is to hold.
    pub items: Vec<Item>,
    /// Nodes to overwrite, last first, before any is added.
    pub free_nodes: Vec<u32>,
    unbuilt: Vec<(u32, ItemGroup)>,
}

impl Builder {
    /// Builds one tree of all the items, and calls `made` with each node's index, contents and number of leaves.
    /// The root is the first node taken.
    pub fn build(&mut self, nodes: &mut Vec<Node>, made: &mut dyn FnMut(u32, &Node, u32)) {
        let root = self.take_node(nodes);
        self.unbuilt.push((root, ItemGroup::of(&self.items, 0, self.items.len())));
        while let Some((index, group)) = self.unbuilt.pop() {
            let mut node = Node::EMPTY;
            for (lane, part) in divide(&mut self.items, group).into_iter().enumerate() {
                node.set_aabb(lane, part.bounds);
                node.children[lane] = if part.len() == 1 {
                    self.items[part.start].child
                } else {
                    let child = self.take_node(nodes);
                    self.unbuilt.push((child, part));
                    Child::node(child)
                };
            }
            nodes[index as usize] = node;
            made(index, &node, group.leaf_count);
        }
        self.items.clear();
    }

    /// The index of a node that is not in use.
    pub fn take_node(&mut self, nodes: &mut Vec<Node>) -> u32 {
        self.free_nodes.pop().unwrap_or_else(|| {
            nodes.push(Node::EMPTY);
            nodes.len() as u32 - 1
        })
    }
}

/// Shares a group among the lanes of a node, by splitting the largest part for as long as lanes are left.
// Browsers swap in optimised code only between calls, so a long build must not be one call.
#[inline(never)]
fn divide(items: &mut [Item], group: ItemGroup) -> ArrayVec<ItemGroup, LANES> {
    if group.len() <= LANES {
        return (group.start..group.end).map(|index| ItemGroup::of(items, index, index + 1)).collect();
    }
    let mut parts = ArrayVec::new();
    parts.push(group);
    while !parts.is_full() {
        // A part that fits in one node is split only if that saves the node.
        let spare = parts.remaining_capacity();
        let worth_splitting = |part: &ItemGroup| part.len() > LANES || (2..=spare + 1).contains(&part.len());
        let larger = |a: usize, b: usize| if half_area(parts[b].bounds) > half_area(parts[a].bounds) { b } else { a };
        let Some(largest) = (0..parts.len()).filter(|&part| worth_splitting(&parts[part])).reduce(larger) else {
            break;
        };
        let ItemGroup { start, end, centers, leaf_count, .. } = parts[largest];
        let middle = start + partition(&mut items[start..end], centers, leaf_count);
        parts[largest] = ItemGroup::of(items, start, middle);
        parts.push(ItemGroup::of(items, middle, end));
    }
    parts
}

/// Reorders two or more items into two sides, neither empty, and says where the second begins.
#[inline(never)]
fn partition(items: &mut [Item], centers: Aabb, leaf_count: u32) -> usize {
    let spread = centers.max - centers.min;
    let (axis, bin_count) = (spread.max_position(), (items.len() / ITEMS_PER_BIN + 2).min(BINS));
    let (low, scale) = (centers.min[axis], bin_count as f32 / spread[axis]);
    let place = |item: &Item| (item.bounds.min[axis] + item.bounds.max[axis] - low) * scale;

    let mut bins = [(Aabb::EMPTY, 0); BINS];
    for item in &*items {
        let (bounds, count) = &mut bins[(place(item) as u32 as usize).min(bin_count - 1)];
        *bounds = bounds.union(item.bounds);
        *count += item.leaf_count;
    }
    let Some(cut) = cheapest_cut(&bins[..bin_count], leaf_count) else { return halfway(items, leaf_count) };

    // Swapping every item costs less than a branch that cannot be predicted.
    let mut middle = 0;
    for index in 0..items.len() {
        let is_right = place(&items[index]) >= cut as f32;
        items.swap(middle, index);
        middle += usize::from(!is_right);
    }
    middle
}

/// The index that has half of the leaves before it. When all the centres coincide, no other split is better.
fn halfway(items: &[Item], leaf_count: u32) -> usize {
    let mut passed = 0;
    let is_past = |item: &Item| {
        passed += item.leaf_count;
        2 * passed > leaf_count
    };
    items.iter().position(is_past).unwrap_or(0).max(1)
}

/// The first bin of the right side that gives the least sum of area times count, with items on both sides.
fn cheapest_cut(bins: &[(Aabb, u32)], total: u32) -> Option<usize> {
    let (mut right_areas, mut right) = ([0.0; BINS], Aabb::EMPTY);
    for (area, bin) in right_areas.iter_mut().zip(bins).skip(1).rev() {
        right = right.union(bin.0);
        *area = half_area(right);
    }
    let (mut best, mut least) = (None, f32::INFINITY);
    let (mut left, mut count) = (Aabb::EMPTY, 0);
    for cut in 1..bins.len() {
        left = left.union(bins[cut - 1].0);
        count += bins[cut - 1].1;
        let cost = half_area(left) * count as f32 + right_areas[cut] * (total - count) as f32;
        if cost < least && count > 0 && count < total {
            (best, least) = (Some(cut), cost);
        }
    }
    best
}
