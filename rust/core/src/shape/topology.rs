//! Vertex welding, by spatial hashing, and edge adjacency for a triangle soup.

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use rustc_hash::FxHashMap;

use super::ShapeError;
use crate::math::DVec3;

/// The most triangles that a mesh may have.
pub const MAX_TRIANGLES: usize = 10_000_000;

/// How many tolerances wide a cell of the welding grid is. Most points are then far from every border.
const CELL_TOLERANCES: f64 = 32.0;

/// Shifts the welding grid, in cells, so that round coordinates do not lie on its borders.
const CELL_SHIFT: f64 = 0.381_966;

/// How far apart 32-bit rounding may leave two copies of a point, as a share of the largest coordinate.
pub const SEAM_ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

const NO_POINT: u32 = u32::MAX;

/// Groups `indices` in threes, and refuses them if there are none, too many, or any beyond `vertex_count`.
pub fn checked_triangles(indices: &[u32], vertex_count: usize) -> Result<&[[u32; 3]], ShapeError> {
    let (triangles, _) = indices.as_chunks();
    ShapeError::check_count(triangles.len() as u64, MAX_TRIANGLES)?;
    if let Some(&index) = indices.iter().find(|&&index| index as usize >= vertex_count) {
        Err(ShapeError::IndexOutOfRange { index, vertex_count: vertex_count as u32 })
    } else if triangles.is_empty() {
        Err(ShapeError::Empty)
    } else {
        Ok(triangles)
    }
}

/// The lowest and highest corners of the AABB around the vertices that `triangles` use, which must be finite.
pub fn checked_bounds(triangles: &[[u32; 3]], position: impl Fn(u32) -> DVec3) -> Result<(DVec3, DVec3), ShapeError> {
    triangles.as_flattened().iter().try_fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), &vertex| {
        let point = position(vertex);
        ShapeError::check_finite(point.to_array()).map(|()| (low.min(point), high.max(point)))
    })
}

/// Triangles that share a vertex wherever they share a point.
pub struct Welded {
    /// For each point, the first of the original vertices that was there.
    pub sources: Vec<u32>,
    /// Indices of points. No triangle has the same one twice.
    pub triangles: Vec<[u32; 3]>,
    /// For each of them, its place among the triangles that were given.
    pub origins: Vec<u32>,
}

impl Welded {
    /// Joins vertices that are within `tolerance` along every axis, which is positive.
    pub fn new(triangles: &[[u32; 3]], vertex_count: usize, position: &dyn Fn(u32) -> DVec3, tolerance: f64) -> Self {
        let mut grid = WeldingGrid { position, tolerance, last_in_cell: FxHashMap::default(), points: Vec::new() };
        grid.last_in_cell.reserve(vertex_count.min(triangles.len()));
        let mut points_of_vertices = vec![NO_POINT; vertex_count];
        let mut point_of = |vertex: u32| {
            let point = &mut points_of_vertices[vertex as usize];
            if *point == NO_POINT {
                *point = grid.find_or_add(vertex);
            }
            *point
        };
        let triangles: Vec<[u32; 3]> = triangles.iter().map(|corners| corners.map(&mut point_of)).collect();
        let origins = (0..triangles.len() as u32).collect();
        let mut welded = Self { sources: grid.points.iter().map(|point| point.source).collect(), triangles, origins };
        welded.retain(&mut |[a, b, c]| a != b && b != c && c != a);
        welded
    }

    /// Keeps the triangles that pass a test, which sees each once and in order.
    #[inline(never)]
    pub fn retain(&mut self, passes: &mut dyn FnMut([u32; 3]) -> bool) {
        let mut count = 0;
        for index in 0..self.triangles.len() {
            (self.triangles[count], self.origins[count]) = (self.triangles[index], self.origins[index]);
            count += usize::from(passes(self.triangles[count]));
        }
        self.triangles.truncate(count);
        self.origins.truncate(count);
    }

    /// Says of each triangle whether it is the first with its corners, whichever way they face. On the way it visits
    /// each edge, as the sides of those first triangles alone.
    pub fn find_originals(&self, visit: &mut dyn FnMut(&[HalfEdge])) -> Vec<bool> {
        let mut is_original = vec![true; self.triangles.len()];
        // Two triangles on one edge are the same if the same point is opposite it.
        let mut last_edge_opposite = vec![0; self.sources.len()];
        let (mut edge, mut originals) = (0_u32, Vec::new());
        self.for_each_edge(&mut |sides| {
            edge += 1;
            originals.clear();
            for &side in sides {
                if std::mem::replace(&mut last_edge_opposite[self.corners_from(side)[2] as usize], edge) == edge {
                    is_original[side.triangle()] = false;
                } else {
                    originals.push(side);
                }
            }
            visit(&originals);
        });
        is_original
    }

    /// Visits each edge, as all the sides of triangles that lie along it, in the order of the triangles.
    pub fn for_each_edge(&self, visit: &mut dyn FnMut(&[HalfEdge])) {
        // A counting sort by the lower end leaves runs so short that sorting each by the higher end is cheap.
        let ends = |index: usize| {
            let corners = self.triangles[index / 3];
            let (start, end) = (corners[index % 3], corners[(index + 1) % 3]);
            (start.min(end) as usize, start.max(end))
        };
        let mut sides = vec![HalfEdge(0); 3 * self.triangles.len()];
        let mut starts = vec![0_u32; self.sources.len() + 1];
        for index in 0..sides.len() {
            starts[ends(index).0] += 1;
        }
        for point in 1..starts.len() {
            starts[point] += starts[point - 1];
        }
        for index in (0..sides.len()).rev() {
            let (low, high) = ends(index);
            starts[low] -= 1;
            sides[starts[low] as usize] = HalfEdge(u64::from(high) << 32 | index as u64);
        }
        for run in starts.windows(2) {
            let run = &mut sides[run[0] as usize..run[1] as usize];
            cast_slice_mut::<HalfEdge, u64>(run).sort_unstable();
            run.chunk_by(|a, b| a.0 >> 32 == b.0 >> 32).for_each(&mut *visit);
        }
    }

    /// The corners of a side's triangle: its start, its end, and the one opposite.
    pub fn corners_from(&self, side: HalfEdge) -> [u32; 3] {
        [0, 1, 2].map(|step| self.triangles[side.triangle()][(side.corner() + step) % 3])
    }
}

/// Keeps the items whose flag is set.
pub fn retain_flagged<Item>(items: &mut Vec<Item>, flags: &[bool]) {
    let mut flags = flags.iter();
    items.retain(|_| flags.next() == Some(&true));
}

/// One side of one triangle. The high 32 bits are its higher point, and the low 32 bits its index among all sides.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct HalfEdge(u64);

impl HalfEdge {
    pub fn triangle(self) -> usize {
        self.0 as u32 as usize / 3
    }

    /// Which of the triangle's corners it starts at.
    pub fn corner(self) -> usize {
        self.0 as u32 as usize % 3
    }
}

#[derive(Clone, Copy)]
struct GridPoint {
    source: u32,
    previous_in_cell: u32,
}

struct WeldingGrid<'a> {
    position: &'a dyn Fn(u32) -> DVec3,
    tolerance: f64,
    /// Keyed by a cell's wrapped coordinates. Cells that share a key only share a list.
    last_in_cell: FxHashMap<[u32; 3], u32>,
    points: Vec<GridPoint>,
}

impl WeldingGrid<'_> {
    // Browsers swap in optimised code only between calls, so a long weld must not be one call.
    #[inline(never)]
    fn find_or_add(&mut self, vertex: u32) -> u32 {
        let position = (self.position)(vertex);
        let scaled = position / (CELL_TOLERANCES * self.tolerance) + CELL_SHIFT;
        let cell = |shift: f64| scaled.to_array().map(|value| (value + shift).floor() as i64 as u32);
        let (low, high) = (cell(-1.0 / CELL_TOLERANCES), cell(1.0 / CELL_TOLERANCES));
        let near_borders = (0..3).map(|axis| usize::from(low[axis] != high[axis]) << axis).sum::<usize>();
        let found = (0..=near_borders).filter(|crossed| crossed & !near_borders == 0).filter_map(|crossed| {
            self.first_in([0, 1, 2].map(|axis| if crossed >> axis & 1 == 0 { low[axis] } else { high[axis] }), position)
        });
        // Taking the oldest point in reach sends every copy of a vertex to the same one.
        found.min().unwrap_or_else(|| {
            let point = self.points.len() as u32;
            let previous_in_cell = self.last_in_cell.insert(cell(0.0), point).unwrap_or(NO_POINT);
            self.points.push(GridPoint { source: vertex, previous_in_cell });
            point
        })
    }

    fn first_in(&self, cell: [u32; 3], position: DVec3) -> Option<u32> {
        let (mut index, mut first) = (*self.last_in_cell.get(&cell)?, None);
        while let Some(point) = self.points.get(index as usize) {
            if (self.position)(point.source).abs_diff_eq(position, self.tolerance) {
                first = Some(index);
            }
            index = point.previous_in_cell;
        }
        first
    }
}
