//! Terrain given by heights on a square grid.

mod edit;
mod ray;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use edit::HeightEdit;

use super::{MAX_CELLS, ShapeError, Triangle};
use crate::math::{Aabb, Vec3A, max, min};

/// The [wings](super::Shape::wing) of a cell's two triangles, as rows and columns from its first sample.
const WINGS: [[(isize, isize); 3]; 2] = [[(0, -1), (2, 1), (0, 1)], [(1, 0), (1, 2), (-1, 0)]];

/// How far rounding may move a point that is measured in cells, as a share of half the grid.
const CELL_ROUNDING: f32 = 1e-6;

/// A grid of heights centred on the y axis, with rows along z and columns along x.
///
/// Each cell is split from (row, column) to (row + 1, column + 1) into two triangles that face up. A height that is
/// NaN is a hole: the triangles that meet there are missing.
#[derive(Clone, Debug)]
pub struct Heightfield {
    heights: Vec<f32>,
    rows: usize,
    columns: usize,
    pub(super) cell_size: f32,
    thickness: f32,
    hole_count: usize,
    /// The column and the row of the origin, as x and z.
    middle: Vec3A,
    pub(super) bounds: Aabb,
}

impl Heightfield {
    /// Takes `heights` one row after another. The ground is solid for `thickness` below them.
    pub fn new(
        heights: &[f32],
        rows: usize,
        columns: usize,
        cell_size: f32,
        thickness: f32,
    ) -> Result<Self, ShapeError> {
        if rows < 2 || columns < 2 {
            return Err(ShapeError::Empty);
        }
        ShapeError::check_count((rows as u64 - 1).saturating_mul(columns as u64 - 1), MAX_CELLS)?;
        if !(heights.len() == rows * columns && cell_size > 0.0 && thickness >= 0.0) {
            return Err(ShapeError::InvalidGrid);
        }
        let middle = 0.5 * Vec3A::new((columns - 1) as f32, 0.0, (rows - 1) as f32);
        let corner = middle * cell_size;
        let solid = || heights.iter().copied().filter(|height| !height.is_nan());
        ShapeError::check_finite(solid().chain([corner.x, corner.z, thickness]).map(f64::from))?;
        let first = solid().next().unwrap_or(0.0);
        let (lowest, highest) =
            solid().fold((first, first), |(low, high), height| (min(low, height), max(high, height)));
        let hole_count = heights.len() - solid().count();
        let bounds = Aabb { min: (-corner).with_y(lowest - thickness), max: corner.with_y(highest) };
        Ok(Self { heights: heights.to_vec(), rows, columns, cell_size, thickness, hole_count, middle, bounds })
    }

    /// How far below the surface the ground is solid, in metres.
    #[inline]
    pub fn thickness(&self) -> f32 {
        self.thickness
    }

    /// Whether it has a hole. Things can then get beneath it, and so it has an underside.
    #[inline]
    pub fn has_holes(&self) -> bool {
        self.hole_count > 0
    }

    /// The height at the place on the grid that is nearest to a point, unless that is in a hole.
    pub fn nearest_height(&self, point: Vec3A) -> Option<f32> {
        let inside = point.max(self.bounds.min).min(self.bounds.max);
        self.surface_height(inside.x, inside.z)
    }

    /// Whether a point is over or under the grid.
    #[inline]
    pub fn spans(&self, point: Vec3A) -> bool {
        point.x.abs() <= self.bounds.max.x && point.z.abs() <= self.bounds.max.z
    }

    /// The height of the triangles at a point, or `None` in a hole or beyond the edge.
    #[inline(never)]
    pub fn surface_height(&self, x: f32, z: f32) -> Option<f32> {
        let height = self.spans(Vec3A::new(x, 0.0, z)).then(|| {
            let place = self.to_grid(Vec3A::new(x, 0.0, z));
            let cell = self.cell_at(place);
            let within = place - cell.as_dvec2();
            self.plane_under(cell, within).height(within) as f32
        });
        height.filter(|height| !height.is_nan())
    }

    /// Visits each triangle whose AABB, stretched down by the thickness, touches `bounds`.
    #[inline]
    pub fn for_each_triangle(&self, bounds: Aabb, mut visit: impl FnMut(Triangle)) {
        let bounds = Aabb { max: bounds.max + Vec3A::Y * self.thickness, ..bounds };
        if !bounds.overlaps(self.bounds) {
            return;
        }
        let (rows, columns) = self.cells_under(bounds);
        for row in rows {
            for column in columns.clone() {
                let cell = row * self.columns + column;
                let (first, below) = (self.vertex(row, column), self.vertex(row + 1, column));
                let (beside, last) = (self.vertex(row, column + 1), self.vertex(row + 1, column + 1));
                for (half, vertices) in [[first, below, last], [first, last, beside]].into_iter().enumerate() {
                    let triangle = Triangle { vertices, index: (2 * cell + half) as u32 };
                    if triangle.bounds().overlaps(bounds) && !(vertices[0] + vertices[1] + vertices[2]).is_nan() {
                        visit(triangle);
                    }
                }
            }
        }
    }

    /// The rows and the columns of the cells that `bounds` may touch.
    #[inline]
    fn cells_under(&self, bounds: Aabb) -> (Range<usize>, Range<usize>) {
        let margin = self.middle * CELL_ROUNDING;
        let first = (bounds.min / self.cell_size + self.middle - margin).as_uvec3();
        let last = (bounds.max / self.cell_size + self.middle + margin).as_uvec3();
        let cells = |first: u32, last: u32, samples: usize| first as usize..(last as usize).min(samples - 2) + 1;
        (cells(first.z, last.z, self.rows), cells(first.x, last.x, self.columns))
    }

    /// A triangle's place among all of them. Its index counts one more cell in each row.
    pub(super) fn face_index(&self, triangle: u32) -> u32 {
        triangle - 2 * (triangle / 2 / self.columns as u32)
    }

    #[inline]
    fn vertex(&self, row: usize, column: usize) -> Vec3A {
        let across = |index: usize, middle: f32| (index as f32 - middle) * self.cell_size;
        Vec3A::new(across(column, self.middle.x), self.heights[row * self.columns + column], across(row, self.middle.z))
    }

    #[inline]
    pub(super) fn wing(&self, triangle: &Triangle, edge: usize) -> Vec3A {
        let (cell, (down, across)) = (triangle.index as usize / 2, WINGS[triangle.index as usize % 2][edge]);
        let (row, column) =
            ((cell / self.columns).wrapping_add_signed(down), (cell % self.columns).wrapping_add_signed(across));
        let wing = (row < self.rows && column < self.columns).then(|| self.vertex(row, column));
        wing.filter(|wing| !wing.y.is_nan()).unwrap_or(triangle.opposite(edge))
    }
}
