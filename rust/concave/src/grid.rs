//! The distance to the surface at the nodes of a regular grid.

use glam::{UVec3, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::math::{Aabb, DVec3};
use crate::tree::Tree;

/// Shifts the nodes, in cells, off the round coordinates at which models have their faces.
const SHIFT: DVec3 = DVec3::new(0.371_39, 0.413_77, 0.293_51);

pub struct Grid {
    origin: DVec3,
    pub spacing: f64,
    /// Cells to a unit of length.
    density: f64,
    pub counts: UVec3,
    last_cell: Vec3A,
    float_strides: Vec3A,
    /// Exact within a cell of the surface, and a little too great beyond. The solid makes them negative inside it.
    pub distances: Vec<f32>,
}

impl Grid {
    /// A grid that reaches at least `margin` and a cell beyond `bounds`.
    pub fn new(tree: &Tree, bounds: Aabb, spacing: f64, margin: f64) -> Self {
        let border = (margin / spacing).ceil() + 1.0;
        let origin = bounds.low - (SHIFT + border) * spacing;
        let counts = ((bounds.high - origin) / spacing + border).ceil().as_uvec3() + 1;
        let total = counts.element_product() as usize;
        let mut grid = Self {
            origin,
            spacing,
            density: 1.0 / spacing,
            counts,
            last_cell: (counts - 2).as_vec3a(),
            float_strides: UVec3::new(1, counts.x, counts.x * counts.y).as_vec3a(),
            distances: vec![f32::INFINITY; total],
        };
        let mut offsets = vec![Vec3::INFINITY; total];
        grid.measure_band(tree, UVec3::ZERO, counts.max_element().next_power_of_two(), 0, &mut offsets);
        for axis in [0, 1, 2, 0, 1] {
            grid.sweep(axis, &mut offsets);
        }
        grid.distances.iter_mut().for_each(|squared| *squared = squared.sqrt());
        grid
    }

    /// Finds the way to the surface from the nodes of a cubic block that are within a cell of it.
    fn measure_band(&mut self, tree: &Tree, first: UVec3, size: u32, guess: u32, offsets: &mut [Vec3]) {
        if first.cmpge(self.counts).any() {
            return;
        }
        let half = 0.5 * f64::from(size - 1) * self.spacing;
        let (center, reach) = (self.position(first) + half, 3f64.sqrt() * half + self.spacing);
        let nearest = tree.nearest(center, guess, if size == 1 { 0.0 } else { reach });
        if size == 1 {
            let index = self.index(first);
            offsets[index] = (nearest.point - center).as_vec3();
            self.distances[index] = offsets[index].length_squared();
        } else if nearest.distance <= reach {
            for corner in 0..8 {
                self.measure_band(tree, first + size / 2 * cube_corner(corner), size / 2, nearest.triangle, offsets);
            }
        }
    }

    /// Offers each node its neighbours' nearest points, both ways along an axis (Danielsson, 1980).
    fn sweep(&mut self, axis: usize, offsets: &mut [Vec3]) {
        let (stride, step) = (self.strides()[axis], Vec3::AXES[axis] * self.spacing as f32);
        let length = stride * self.counts[axis] as usize;
        for (offsets, squares) in offsets.chunks_mut(length).zip(self.distances.chunks_mut(length)) {
            sweep_block(offsets, squares, stride, step);
        }
    }

    fn strides(&self) -> [usize; 3] {
        [1, self.counts.x as usize, (self.counts.x * self.counts.y) as usize]
    }

    #[inline]
    pub fn index(&self, node: UVec3) -> usize {
        (node.x + self.counts.x * (node.y + self.counts.y * node.z)) as usize
    }

    #[inline]
    pub fn position(&self, node: UVec3) -> DVec3 {
        self.origin + node.as_dvec3() * self.spacing
    }

    /// The lowest node of the cell that holds a point, or of the nearest cell.
    #[inline]
    pub fn cell_of(&self, point: DVec3) -> UVec3 {
        ((point - self.origin) * self.density).as_uvec3().min(self.counts - 2)
    }

    #[inline]
    pub fn node_nearest(&self, point: DVec3) -> UVec3 {
        self.cell_of(point + 0.5 * self.spacing)
    }

    /// Visits the six nodes next to one, or as many as there are.
    #[inline]
    pub fn for_each_neighbor(&self, node: UVec3, mut visit: impl FnMut(UVec3)) {
        for (axis, step) in UVec3::AXES.into_iter().enumerate() {
            if node[axis] > 0 {
                visit(node - step);
            }
            if node[axis] + 1 < self.counts[axis] {
                visit(node + step);
            }
        }
    }

    /// The distance at any point, by trilinear interpolation.
    #[inline]
    pub fn interpolate(&self, point: DVec3) -> f64 {
        let place = ((point - self.origin) * self.density).as_vec3a();
        let cell = place.clamp(Vec3A::ZERO, self.last_cell).floor();
        // There are few enough nodes for their indices to be exact in 32-bit floats.
        let (share, index) = (place - cell, cell.dot(self.float_strides) as usize);
        let [_, row, layer] = self.strides();
        let around = &self.distances[index..=index + layer + row + 1];
        let four = |at: usize| Vec4::new(around[at], around[at + 1], around[at + row], around[at + row + 1]);
        let level = four(0) + (four(layer) - four(0)) * share.z;
        let line = level.xy() + (level.zw() - level.xy()) * share.y;
        (line.x + (line.y - line.x) * share.x).into()
    }
}

fn sweep_block(offsets: &mut [Vec3], squares: &mut [f32], stride: usize, step: Vec3) {
    let length = offsets.len();
    let mut offer = |to: usize, from: usize, step: Vec3| {
        let offset = offsets[from] + step;
        if offset.length_squared() < squares[to] {
            (offsets[to], squares[to]) = (offset, offset.length_squared());
        }
    };
    (stride..length).for_each(|index| offer(index, index - stride, -step));
    (stride..length).rev().for_each(|index| offer(index - stride, index, step));
}

/// One of the eight corners of the unit cube.
#[inline]
pub fn cube_corner(corner: u32) -> UVec3 {
    UVec3::new(corner & 1, corner >> 1 & 1, corner >> 2)
}
