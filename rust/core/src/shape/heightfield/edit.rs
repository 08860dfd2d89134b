//! Rewriting a rectangle of a heightfield.

use super::Heightfield;
use crate::math::{Aabb, Vec3A};

/// New heights for a rectangle that lies within the grid.
#[derive(Clone, Copy)]
pub struct HeightEdit<'a> {
    /// Its first sample's row and column.
    pub start: [usize; 2],
    /// How many samples each of its rows has.
    pub columns: usize,
    /// One row after another. NaN is a hole.
    pub heights: &'a [f32],
    /// Bounds on all of the field's heights afterwards. They are given, so that an edit need not read the rest, and so that
    /// undoing it restores them.
    pub range: [f32; 2],
}

impl HeightEdit<'_> {
    /// Each sample's row, column and height.
    fn samples(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        let place = |index: usize| (self.start[0] + index / self.columns, self.start[1] + index % self.columns);
        self.heights.iter().enumerate().map(move |(index, &height)| (place(index).0, place(index).1, height))
    }
}

impl Heightfield {
    /// The AABB around the solid ground that an edit would change, both before and after it, unless it would change nothing.
    pub fn region_of(&self, edit: HeightEdit) -> Option<Aabb> {
        let mut region = Aabb::EMPTY;
        for (row, column, height) in edit.samples() {
            let old = self.vertex(row, column);
            if old.y == height || old.y.is_nan() && height.is_nan() {
                continue;
            }
            let beside = |index: usize, step: usize, count: usize| (index + step).saturating_sub(1).min(count - 1);
            let corners =
                (0..9).map(|at| self.vertex(beside(row, at / 3, self.rows), beside(column, at % 3, self.columns)));
            for corner in corners.chain([old.with_y(height)]).filter(|corner| !corner.y.is_nan()) {
                region = region.union(Aabb { min: corner - Vec3A::Y * self.thickness, max: corner });
            }
        }
        (region != Aabb::EMPTY).then_some(region)
    }

    /// Makes an edit.
    pub fn apply(&mut self, edit: HeightEdit) {
        for (row, column, height) in edit.samples() {
            let old = std::mem::replace(&mut self.heights[row * self.columns + column], height);
            self.hole_count = self.hole_count + usize::from(height.is_nan()) - usize::from(old.is_nan());
        }
        (self.bounds.min.y, self.bounds.max.y) = (edit.range[0] - self.thickness, edit.range[1]);
    }
}
