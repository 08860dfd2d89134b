//! BVH traversal: finds the leaves that overlap an AABB, those that a ray or a swept AABB hits (by the slab test of Kay
//! and Kajiya, 1986), and those near a point.

use arrayvec::ArrayVec;
use bytemuck::cast as reinterpret;

use super::{Child, Node, ROOT};
use crate::math::{Aabb, LANES, Lanes, Vec3A, Vec3Lanes};

/// A direction's components are taken to be at least this large, so that no product is zero times infinity.
const LEAST_COMPONENT: f32 = 1e-30;

/// AABBs are widened by this, in metres, so that a ray that runs along a face is inside it.
const LEAST_MARGIN: f32 = 1e-12;

/// The rounding error allowed for in a probe's position, as a share of its coordinates.
const ROUNDING: f32 = 2.0 * f32::EPSILON;

/// What is left to visit. It allocates only in a tree far deeper than a balanced one.
struct Stack<Entry> {
    top: ArrayVec<Entry, 64>,
    spilled: Vec<Entry>,
}

impl<Entry> Stack<Entry> {
    #[inline(always)]
    fn new() -> Self {
        Self { top: ArrayVec::new(), spilled: Vec::new() }
    }

    /// Makes room in `top` for the children of one node.
    #[inline(always)]
    fn reserve(&mut self) {
        if self.top.remaining_capacity() < LANES {
            self.spill();
        }
    }

    #[cold]
    fn spill(&mut self) {
        self.spilled.extend(self.top.drain(..));
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Entry> {
        self.top.pop().or_else(|| self.spilled.pop())
    }
}

/// Clears the lowest bit of `mask`, which is not zero, and gives its lane.
#[inline(always)]
pub fn take_lane(mask: &mut u32) -> usize {
    let lane = mask.trailing_zeros() as usize % LANES;
    *mask &= *mask - 1;
    lane
}

/// Visits the key of every leaf whose AABB touches `bounds`.
#[inline]
pub fn for_each_overlap(nodes: &[Node], bounds: Aabb, visit: impl FnMut(u32)) {
    for_each_unculled(nodes, bounds, |_, hits| hits, visit);
}

/// Like [`for_each_overlap`], but of a node's children that touch `bounds`, which are bits, only those that `cull` keeps.
#[inline]
pub fn for_each_unculled(nodes: &[Node], bounds: Aabb, cull: impl Fn(&Node, u32) -> u32, mut visit: impl FnMut(u32)) {
    let (min, max) = (Vec3Lanes::splat(bounds.min), Vec3Lanes::splat(bounds.max));
    let mut stack = Stack::new();
    let mut next = Some(ROOT);
    while let Some(node) = next.and_then(|index| nodes.get(index as usize)) {
        let mut hits = cull(node, node.overlapping(min, max));
        stack.reserve();
        next = None;
        while hits != 0 {
            let child = node.children[take_lane(&mut hits)];
            if let Some(index) = child.as_node() {
                if let Some(postponed) = next.replace(index) {
                    stack.top.push(postponed);
                }
            } else if let Some(key) = child.as_leaf() {
                visit(key);
            }
        }
        next = next.or_else(|| stack.pop());
    }
}

/// A query that reaches AABBs in order of distance.
pub trait Probe {
    /// A bit for each of a node's AABBs that it meets within `max_distance`, and how far it goes to meet each.
    fn intersect(&self, node: &Node, max_distance: f32) -> (u32, [f32; LANES]);

    /// Whether it meets `bounds` within `max_distance`.
    fn intersects(&self, bounds: Aabb, max_distance: f32) -> bool {
        let corners = [bounds.min, bounds.max].map(Vec3Lanes::splat);
        self.intersect(&Node { corners, ..Node::EMPTY }, max_distance).0 != 0
    }
}

/// An AABB that slides along a line, prepared for slab tests.
pub struct BoxCast {
    /// The AABB's foremost and hindmost corners at the start.
    leading: Vec3Lanes,
    trailing: Vec3Lanes,
    reciprocal: Vec3Lanes,
    /// A bit for each axis along which it moves backward.
    backward: usize,
}

impl BoxCast {
    /// A ray has `half_extents` of zero. They are widened to cover the rounding of `origin`.
    #[inline(always)]
    pub fn new(origin: Vec3A, direction: Vec3A, half_extents: Vec3A) -> Self {
        let reach = (half_extents + origin.abs() * ROUNDING + LEAST_MARGIN).copysign(direction);
        Self {
            leading: Vec3Lanes::splat(origin + reach),
            trailing: Vec3Lanes::splat(origin - reach),
            reciprocal: Vec3Lanes::splat(
                direction.abs().max(Vec3A::splat(LEAST_COMPONENT)).copysign(direction).recip(),
            ),
            backward: direction.is_negative_bitmask() as usize,
        }
    }
}

impl Probe for BoxCast {
    #[inline(always)]
    fn intersect(&self, node: &Node, max_distance: f32) -> (u32, [f32; LANES]) {
        let corner = |sides: usize| Vec3Lanes {
            x: node.corners[sides & 1].x,
            y: node.corners[sides >> 1 & 1].y,
            z: node.corners[sides >> 2 & 1].z,
        };
        let enter = (corner(self.backward) - self.leading).scale(self.reciprocal);
        let exit = (corner(!self.backward) - self.trailing).scale(self.reciprocal);
        let enter = enter.x.fast_max(enter.y).fast_max(enter.z.fast_max(Lanes::ZERO));
        let exit = exit.x.fast_min(exit.y).fast_min(exit.z.fast_min(Lanes::splat(max_distance)));
        (enter.simd_le(exit).to_bitmask(), reinterpret(enter))
    }
}

/// An AABB that grows evenly reaches each of the others at its distance from that.
impl Probe for Aabb {
    #[inline(always)]
    fn intersect(&self, node: &Node, max_distance: f32) -> (u32, [f32; LANES]) {
        let below = node.corners[0] - Vec3Lanes::splat(self.max + self.max.abs() * ROUNDING);
        let above = Vec3Lanes::splat(self.min - self.min.abs() * ROUNDING) - node.corners[1];
        let outside = |below: Lanes, above: Lanes| below.fast_max(above).fast_max(Lanes::ZERO);
        let distances =
            Vec3Lanes { x: outside(below.x, above.x), y: outside(below.y, above.y), z: outside(below.z, above.z) }
                .length();
        (distances.simd_le(Lanes::splat(max_distance)).to_bitmask(), reinterpret(distances))
    }
}

/// Visits the leaves that `probe` meets within `max_distance`, the nearer children of each node first.
///
/// `visit` gets a key and the present limit, and returns the new limit.
#[inline]
pub fn cast(nodes: &[Node], probe: &impl Probe, mut max_distance: f32, mut visit: impl FnMut(u32, f32) -> f32) {
    if nodes.is_empty() {
        return;
    }
    let mut stack = Stack::<(Child, f32)>::new();
    let mut child = Child::node(ROOT);
    loop {
        if let Some(index) = child.as_node() {
            let node = &nodes[index as usize];
            let (mut hits, distances) = probe.intersect(node, max_distance);
            if hits != 0 {
                let lane = take_lane(&mut hits);
                let mut nearest = (node.children[lane], distances[lane]);
                let mut postponed = 0;
                while hits != 0 {
                    let lane = take_lane(&mut hits);
                    let other = (node.children[lane], distances[lane]);
                    let farther = if other.1 < nearest.1 { std::mem::replace(&mut nearest, other) } else { other };
                    stack.push_among(farther, postponed);
                    postponed += 1;
                }
                child = nearest.0;
                continue;
            }
        } else if let Some(key) = child.as_leaf() {
            max_distance = visit(key, max_distance);
        }
        child = loop {
            match stack.pop() {
                Some((child, distance)) if distance <= max_distance => break child,
                Some(_) => {}
                None => return,
            }
        };
    }
}

impl Stack<(Child, f32)> {
    /// Pushes `entry` beneath those of the last `siblings` entries that are nearer.
    #[inline(always)]
    fn push_among(&mut self, entry: (Child, f32), siblings: usize) {
        if siblings == 0 {
            self.reserve();
        }
        let mut place = self.top.len();
        let lowest = place - siblings;
        self.top.push(entry);
        while place > lowest && self.top[place - 1].1 < entry.1 {
            self.top.swap(place - 1, place);
            place -= 1;
        }
    }
}
