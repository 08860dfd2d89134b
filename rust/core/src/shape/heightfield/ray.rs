//! Rays against a heightfield, cell by cell (Amanatides and Woo, "A Fast Voxel Traversal Algorithm", 1987).
//!
//! The ray's height above the ground is carried from each triangle to the next, so it cannot slip between two.

use glam::{DVec2, UVec2, Vec3Swizzles};

use super::Heightfield;
use crate::math::{Vec3A, max, min};
use crate::shape::ShapeHit;
use crate::shape::ray::box_span;

/// The rounding error allowed for in a ray's height, as a share of the largest coordinate.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// The plane of one triangle, in cells from the first sample of its cell.
pub(super) struct TrianglePlane {
    base: f64,
    /// The rise over one column and over one row.
    slope: DVec2,
}

impl TrianglePlane {
    #[inline]
    pub fn height(&self, within: DVec2) -> f64 {
        self.base + self.slope.dot(within)
    }
}

impl Heightfield {
    /// The column and row of a point, with their fractions.
    #[inline]
    pub(super) fn to_grid(&self, point: Vec3A) -> DVec2 {
        point.xz().as_dvec2() / f64::from(self.cell_size) + self.middle.xz().as_dvec2()
    }

    /// The cell nearest to a place on the grid.
    #[inline]
    pub(super) fn cell_at(&self, place: DVec2) -> UVec2 {
        place.as_uvec2().min(self.last_cell())
    }

    /// The plane of the triangle of `cell` that is under a place within it.
    #[inline]
    pub(super) fn plane_under(&self, cell: UVec2, within: DVec2) -> TrianglePlane {
        let first = cell.y as usize * self.columns + cell.x as usize;
        let height = |offset: usize| f64::from(self.heights[first + offset]);
        let (base, last) = (height(0), height(self.columns + 1));
        let slope = if within.x > within.y {
            DVec2::new(height(1) - base, last - height(1))
        } else {
            DVec2::new(last - height(self.columns), height(self.columns) - base)
        };
        TrianglePlane { base, slope }
    }

    #[inline]
    fn last_cell(&self) -> UVec2 {
        UVec2::new(self.columns as u32, self.rows as u32) - 2
    }

    /// The distances between which a ray is over the grid and near its heights.
    fn interval_over_grid(&self, origin: Vec3A, direction: Vec3A, max_distance: f32) -> Option<(f64, f64)> {
        // With room above and below, rounding cannot start the walk past a hit or end it short of one.
        let room = self.cell_size + ROUNDING * (origin.abs() + self.bounds.max.abs()).max_element();
        let span = box_span(origin - self.bounds.center(), direction, self.bounds.half_extents() + Vec3A::Y * room)?;
        let (start, end) = (max(span.enter, 0.0), min(span.exit, max_distance));
        (start <= end).then_some((start.into(), end.into()))
    }

    pub(in crate::shape) fn cast_ray(&self, origin: Vec3A, direction: Vec3A, max_distance: f32) -> Option<ShapeHit> {
        let (mut near, end) = self.interval_over_grid(origin, direction, max_distance)?;
        let (start, cells_per_metre) = (self.to_grid(origin), direction.xz().as_dvec2() / f64::from(self.cell_size));
        let mut cell = self.cell_at(start + cells_per_metre * near);
        let mut carried = None;
        loop {
            let from = start - cell.as_dvec2();
            let borders =
                (DVec2::select(cells_per_metre.cmpgt(DVec2::ZERO), DVec2::ONE, DVec2::ZERO) - from) / cells_per_metre;
            let borders = DVec2::select(cells_per_metre.cmpeq(DVec2::ZERO), DVec2::INFINITY, borders);
            let (axis, diagonal) =
                (borders.min_position(), (from.y - from.x) / (cells_per_metre.x - cells_per_metre.y));
            let leave = if borders[axis] < end { borders[axis] } else { end };
            for far in [diagonal, leave] {
                if !(near..=leave).contains(&far) {
                    continue;
                }
                let within = from + cells_per_metre * (0.5 * (near + far));
                let plane = self.plane_under(cell, within);
                let clearance = |distance: f64| {
                    f64::from(origin.y) + f64::from(direction.y) * distance
                        - plane.height(from + cells_per_metre * distance)
                };
                let (before, after) = (carried.unwrap_or_else(|| clearance(near)), clearance(far));
                if before >= 0.0 && after <= 0.0 && before > after {
                    let (distance, slope) = (near + (far - near) * before / (before - after), plane.slope.as_vec2());
                    let normal = Vec3A::new(-slope.x, self.cell_size, -slope.y).normalize_or(Vec3A::Y);
                    let triangle = 2 * (cell.y * self.columns as u32 + cell.x) + u32::from(within.x > within.y);
                    return Some(ShapeHit { distance: distance as f32, normal, triangle: Some(triangle) });
                }
                (near, carried) = (far, Some(after).filter(|height| !height.is_nan()));
            }
            cell[axis] = cell[axis].wrapping_add_signed(if cells_per_metre[axis] > 0.0 { 1 } else { -1 });
            if leave == end || cell[axis] > self.last_cell()[axis] {
                return None;
            }
        }
    }
}
