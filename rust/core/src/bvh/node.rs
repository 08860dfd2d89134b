//! A BVH node: four AABBs, stored by coordinate, and the children that they bound.

use bytemuck::cast_mut;

use crate::math::{Aabb, LANES, Lanes, Vec3A, Vec3Lanes};

/// What one lane of a node holds: a leaf's key, another node, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Child(u32);

impl Child {
    const LEAF_BIT: u32 = 1 << 31;

    /// Neither a leaf nor a node.
    pub const NONE: Self = Self(u32::MAX);

    /// `key` is below 2³¹ − 1.
    #[inline]
    pub fn leaf(key: u32) -> Self {
        Self(key | Self::LEAF_BIT)
    }

    #[inline]
    pub fn node(index: u32) -> Self {
        Self(index)
    }

    #[inline]
    pub fn as_leaf(self) -> Option<u32> {
        (self.0 >= Self::LEAF_BIT && self != Self::NONE).then_some(self.0 & !Self::LEAF_BIT)
    }

    #[inline]
    pub fn as_node(self) -> Option<u32> {
        (self.0 < Self::LEAF_BIT).then_some(self.0)
    }
}

/// Up to four children and their AABBs. An unused lane's AABB is inside out, so that it fails every test.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// The lowest corners, then the highest, so that a ray can index them by its direction's signs.
    pub(super) corners: [Vec3Lanes; 2],
    pub children: [Child; LANES],
}

impl Node {
    pub const EMPTY: Self = {
        let (low, high) = (Lanes::INFINITY, Lanes::NEG_INFINITY);
        let corners = [Vec3Lanes { x: low, y: low, z: low }, Vec3Lanes { x: high, y: high, z: high }];
        Self { corners, children: [Child::NONE; LANES] }
    };

    /// Each lane's AABB.
    #[inline]
    pub fn aabbs(&self) -> [Aabb; LANES] {
        let (min, max) = (self.corners[0].to_rows(), self.corners[1].to_rows());
        std::array::from_fn(|lane| Aabb { min: min[lane], max: max[lane] })
    }

    /// The AABB around all of its children.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let [a, b, c, d] = self.aabbs();
        a.union(b).union(c.union(d))
    }

    #[inline]
    pub fn set_aabb(&mut self, lane: usize, Aabb { min, max }: Aabb) {
        let rows: &mut [[f32; LANES]; 6] = cast_mut(&mut self.corners);
        for (row, value) in rows.iter_mut().zip([min.x, min.y, min.z, max.x, max.y, max.z]) {
            row[lane] = value;
        }
    }

    /// A bit for each lane whose AABB is less than `size` along every axis.
    #[inline(always)]
    pub fn smaller_than(&self, size: f32) -> u32 {
        let sides = self.corners[1] - self.corners[0];
        sides.x.fast_max(sides.y).fast_max(sides.z).simd_lt(Lanes::splat(size)).to_bitmask()
    }

    /// A bit for each lane whose AABB touches the one from `min` to `max`.
    #[inline(always)]
    pub(super) fn overlapping(&self, min: Vec3Lanes, max: Vec3Lanes) -> u32 {
        let at_most = |a: Vec3Lanes, b: Vec3Lanes| a.x.simd_le(b.x) & a.y.simd_le(b.y) & a.z.simd_le(b.z);
        (at_most(self.corners[0], max) & at_most(min, self.corners[1])).to_bitmask()
    }
}

/// Half the surface area of an AABB, to which the chance of a query meeting it is proportional.
#[inline]
pub fn half_area(bounds: Aabb) -> f32 {
    let size = (bounds.max - bounds.min).max(Vec3A::ZERO);
    size.x * (size.y + size.z) + size.y * size.z
}
