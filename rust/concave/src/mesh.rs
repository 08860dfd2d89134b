//! The model's triangles, scaled to a longest side of 1, welded, and without the degenerate and the repeated.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::math::{Aabb, DVec3, Triangle, area_vector, max, min};

/// Lengths below this share of the longest side are noise, wherever the model is.
const LEAST_NOISE: f64 = 4e-6;

/// More than this is never taken for noise, however far from the origin the model is.
const MOST_NOISE: f64 = 1e-3;

#[derive(Clone, Copy, PartialEq)]
enum Across {
    Nothing,
    Triangle(u32),
    Several,
}

pub struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// What lies across each side of each triangle.
    across: Vec<[Across; 3]>,
    /// How far rounding to 32 bits may have moved points that should coincide, or should lie in one plane.
    pub noise: f64,
    /// Where the middle of the model was.
    pub center: DVec3,
    /// How long its longest side was.
    pub scale: f64,
}

impl Mesh {
    /// Returns nothing if no triangle has any area.
    pub fn new(positions: &[DVec3], triangles: &[[u32; 3]]) -> Option<Self> {
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| positions[vertex as usize]);
        let drawn = || triangles.iter().filter(|triangle| area_vector(&corners(triangle)) != DVec3::ZERO);
        let bounds = drawn().map(|triangle| Aabb::of(&corners(triangle))).reduce(Aabb::union)?;
        let (center, scale) = (bounds.center(), bounds.size().max_element());
        let reach = bounds.low.abs().max(bounds.high.abs()).max_element() / scale;
        let noise = min(MOST_NOISE, max(LEAST_NOISE, 2.0 * f64::from(f32::EPSILON) * reach));

        let mut welder = Welder { vertices: Vec::new(), cells: FxHashMap::default(), reach: LEAST_NOISE };
        let mut welded = vec![None; positions.len()];
        let mut seen = FxHashSet::default();
        let mut kept = Vec::new();
        for triangle in drawn() {
            let [a, b, c] = triangle.map(|vertex| {
                let vertex = vertex as usize;
                *welded[vertex].get_or_insert_with(|| welder.add((positions[vertex] - center) / scale))
            });
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            if a != b && b != c && c != a && seen.insert([low, a ^ b ^ c ^ low ^ high, high]) {
                kept.push([a, b, c]);
            }
        }
        let (vertices, across) = (welder.vertices, connect(&kept));
        (!kept.is_empty()).then_some(Self { vertices, triangles: kept, across, noise, center, scale })
    }

    pub fn add_triangles(&mut self, triangles: &[[u32; 3]]) {
        if !triangles.is_empty() {
            self.triangles.extend_from_slice(triangles);
            self.across = connect(&self.triangles);
        }
    }

    /// The triangle across a side of another, if there is exactly one.
    pub fn neighbor(&self, triangle: u32, side: usize) -> Option<u32> {
        match self.across[triangle as usize][side] {
            Across::Triangle(other) => Some(other),
            Across::Nothing | Across::Several => None,
        }
    }

    /// The sides of a triangle that no other shares.
    pub fn open_edges(&self, triangle: u32) -> impl Iterator<Item = [u32; 2]> {
        let (corners, across) = (self.triangles[triangle as usize], self.across[triangle as usize]);
        (0..3)
            .filter(move |&side| across[side] == Across::Nothing)
            .map(move |side| [corners[side], corners[(side + 1) % 3]])
    }

    pub fn is_closed(&self) -> bool {
        !self.across.as_flattened().contains(&Across::Nothing)
    }

    #[inline]
    pub fn triangle(&self, index: u32) -> Triangle {
        let [a, b, c] = self.triangles[index as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    /// The triangles of each connected piece.
    pub fn pieces(&self) -> Vec<Vec<u32>> {
        let mut is_taken = vec![false; self.triangles.len()];
        let mut pieces = Vec::new();
        for seed in 0..self.triangles.len() {
            if std::mem::replace(&mut is_taken[seed], true) {
                continue;
            }
            let (mut piece, mut next) = (vec![seed as u32], 0);
            while let Some(&triangle) = piece.get(next) {
                let around = (0..3).filter_map(|side| self.neighbor(triangle, side));
                piece.extend(around.filter(|&other| !std::mem::replace(&mut is_taken[other as usize], true)));
                next += 1;
            }
            pieces.push(piece);
        }
        pieces
    }
}

struct Welder {
    vertices: Vec<DVec3>,
    /// The vertex in each cell of a grid whose spacing is twice `reach`. It is only looked up, never iterated.
    cells: FxHashMap<[i32; 3], u32>,
    reach: f64,
}

impl Welder {
    /// The number of a vertex near `point`, which is new if there was none.
    fn add(&mut self, point: DVec3) -> u32 {
        let place = point / (2.0 * self.reach);
        let (own, first) = (place.floor().as_ivec3(), (place - 0.5).floor().as_ivec3());
        for corner in 0..8 {
            let cell = [first.x + (corner & 1), first.y + (corner >> 1 & 1), first.z + (corner >> 2)];
            if let Some(&vertex) = self.cells.get(&cell) {
                return vertex;
            }
        }
        self.cells.insert(own.to_array(), self.vertices.len() as u32);
        self.vertices.push(point);
        self.vertices.len() as u32 - 1
    }
}

fn connect(triangles: &[[u32; 3]]) -> Vec<[Across; 3]> {
    let key = |triangle: &[u32; 3], side: usize| {
        let (start, end) = (triangle[side], triangle[(side + 1) % 3]);
        [start.min(end), start.max(end)]
    };
    // With the exclusive or of the triangles at an edge, either of two finds the other.
    let mut edges: FxHashMap<[u32; 2], (u32, u32)> = FxHashMap::default();
    for (index, triangle) in triangles.iter().enumerate() {
        for side in 0..3 {
            let (count, mixed) = edges.entry(key(triangle, side)).or_default();
            (*count, *mixed) = (*count + 1, *mixed ^ index as u32);
        }
    }
    let across = |index: usize, side: usize| match edges[&key(&triangles[index], side)] {
        (1, _) => Across::Nothing,
        (2, mixed) => Across::Triangle(mixed ^ index as u32),
        _ => Across::Several,
    };
    (0..triangles.len()).map(|index| [0, 1, 2].map(|side| across(index, side))).collect()
}
