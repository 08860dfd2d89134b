//! Solid voxelisation by ray stabbing: fills a surface with cubic cells, even if it is not closed.
//!
//! From each cell's centre a line runs out along each of the six axis directions, and counts the triangles that it
//! leaves through, less those that it enters through. Inside a closed surface no count is zero, however its parts
//! overlap. A hole spoils only the lines that pass through it, so the majority decides (after Nooruddin and Turk,
//! "Simplification and Repair of Polygonal Models Using Volumetric Techniques", 2003).

#[cfg(test)]
mod tests;

use glam::{DVec2, USizeVec3};

use super::topology::{SEAM_ROUNDING, Welded, checked_bounds, checked_triangles, retain_flagged};
use super::{MAX_CELLS, ShapeError};
use crate::math::DVec3;

/// How many of a cell's six lines must find it enclosed.
const MAJORITY: u8 = 4;

/// Bounds that overshoot a whole number of cells by less than this share of one do so only by rounding.
const OVERSHOOT: f64 = 1e-3;

/// The centres of the cells inside a surface, on a grid centred on its bounds, with x changing fastest and z slowest.
pub fn voxelize(positions: &[DVec3], indices: &[u32], cell_size: f64) -> Result<Vec<DVec3>, ShapeError> {
    let triangles = checked_triangles(indices, positions.len())?;
    let position = |vertex: u32| positions[vertex as usize];
    let (low, high) = checked_bounds(triangles, position)?;
    let grid = Grid::covering(low, high, cell_size)?;
    let mut cells = grid.fill(triangles, &position);
    if cells.is_empty() {
        // A surface that was exported with a back for every face cancels itself out.
        let tolerance = SEAM_ROUNDING * (high.max(-low).max_element() + cell_size);
        let mut surface = Welded::new(triangles, positions.len(), &position, tolerance);
        let is_original = surface.find_originals(&mut |_| {});
        retain_flagged(&mut surface.triangles, &is_original);
        cells = grid.fill(&surface.triangles, &|point| position(surface.sources[point as usize]));
    }
    if cells.is_empty() { Err(ShapeError::Flat) } else { Ok(cells) }
}

struct Grid {
    counts: USizeVec3,
    first_center: DVec3,
    cell_size: f64,
}

impl Grid {
    fn covering(low: DVec3, high: DVec3, cell_size: f64) -> Result<Self, ShapeError> {
        if !(cell_size > 0.0 && cell_size.is_finite()) {
            return Err(ShapeError::InvalidGrid);
        }
        let counts = ((high - low) / cell_size - OVERSHOOT).map(f64::ceil).max(DVec3::ONE);
        ShapeError::check_count(counts.element_product() as u64, MAX_CELLS)?;
        let first_center = low.midpoint(high) - 0.5 * cell_size * (counts - 1.0);
        Ok(Self { counts: counts.as_usizevec3(), first_center, cell_size })
    }

    fn fill(&self, triangles: &[[u32; 3]], position: &dyn Fn(u32) -> DVec3) -> Vec<DVec3> {
        let USizeVec3 { x: width, y: height, .. } = self.counts;
        let strides = USizeVec3::new(1, width, width * height);
        let mut votes = vec![0; self.counts.element_product()];
        for axis in 0..3 {
            let order = [(axis + 1) % 3, (axis + 2) % 3, axis];
            let mut lines = Lines::new(order.map(|axis| self.counts[axis]));
            for corners in triangles {
                let corners = corners.map(|corner| (position(corner) - self.first_center) / self.cell_size);
                lines.cross(corners.map(|corner| DVec3::from_array(order.map(|axis| corner[axis]))));
            }
            lines.vote(&mut votes, order.map(|axis| strides[axis]));
        }
        let place = |cell: usize| USizeVec3::new(cell % width, cell / width % height, cell / strides.z).as_dvec3();
        let inside = (0..votes.len()).filter(|&cell| votes[cell] >= MAJORITY);
        inside.map(|cell| self.first_center + place(cell) * self.cell_size).collect()
    }
}

/// The lines along one axis, in a frame where that is z and cells are centred on whole numbers.
struct Lines {
    counts: [usize; 3],
    /// For each line, the signed count of crossings just before each cell, and after the last.
    crossings: Vec<i16>,
}

impl Lines {
    fn new(counts: [usize; 3]) -> Self {
        Self { counts, crossings: vec![0; counts[0] * counts[1] * (counts[2] + 1)] }
    }

    /// Counts a triangle on each line that passes through it.
    fn cross(&mut self, corners: [DVec3; 3]) {
        let [a, b, c] = corners;
        let (low, high, [width, height, depth]) = (a.min(b).min(c), a.max(b).max(c), self.counts);
        let between = |low: f64, high: f64, count: usize| low.ceil() as usize..((high + 1.0) as usize).min(count);
        for y in between(low.y, high.y, height) {
            for x in between(low.x, high.x, width) {
                let [p, q, r] = corners.map(|corner| corner.truncate() - DVec2::new(x as f64, y as f64));
                let side = side_of_origin(p, q);
                if side == side_of_origin(q, r) && side == side_of_origin(r, p) {
                    let weights = DVec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
                    let z = weights.dot(DVec3::new(a.z, b.z, c.z)) / weights.element_sum();
                    let count = &mut self.crossings[(y * width + x) * (depth + 1) + (z.ceil() as usize).min(depth)];
                    *count = count.wrapping_add(side);
                }
            }
        }
    }

    /// Gives each cell a vote for either direction in which it is enclosed.
    fn vote(&self, votes: &mut [u8], strides: [usize; 3]) {
        let [width, _, depth] = self.counts;
        for (line, crossings) in self.crossings.chunks(depth + 1).enumerate() {
            let first = line % width * strides[0] + line / width * strides[1];
            let (total, mut before) = (crossings.iter().copied().fold(0, i16::wrapping_add), 0_i16);
            for (z, &count) in crossings[..depth].iter().enumerate() {
                before = before.wrapping_add(count);
                votes[first + z * strides[2]] += u8::from(before != 0) + u8::from(before != total);
            }
        }
    }
}

/// 1 if the origin is to the left of an edge, and -1 if to the right. An origin on the edge is taken to be nudged
/// aside, the same way for every edge, so that it falls in exactly one of two neighbours.
fn side_of_origin(start: DVec2, end: DVec2) -> i16 {
    let tests = [start.perp_dot(end), start.y - end.y, end.x - start.x];
    tests.into_iter().find(|&test| test != 0.0).map_or(0, |test| if test > 0.0 { 1 } else { -1 })
}
