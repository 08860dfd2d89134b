//! The convex hull of points as triangles (Barber, Dobkin and Huhdanpaa, "The Quickhull Algorithm", 1996).
//!
//! Points lie on an integer grid, where it is known exactly which side of a triangle each is on. So no input can
//! tangle the surface, and no tolerance is needed until the hull is simplified.

use glam::I64Vec3;

use crate::math::DVec3;

/// How many grid steps a cloud is wide. Cross products then fit in 64 bits.
pub const GRID_SIZE: f64 = (1 << 30) as f64;

/// A point this many grid steps above a facet is surely outside it: rounding is a millionth of that.
const SURELY_OUTSIDE: f64 = 0.5;

/// How much more the height of a point at the rim of the grid counts than that of a point in the middle. Of the points
/// along an edge, which are equally high, this picks an end, and so wastes none of the vertex budget.
const RIM_BIAS: f64 = 0.25;

/// Three indices of points, counter-clockwise from outside.
pub type Corners = [u32; 3];

/// The directed edges of a triangle.
pub fn sides([a, b, c]: Corners) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// The first of the items with the highest score, and that score.
pub fn highest<Item: Default>(scored: impl Iterator<Item = (Item, f64)>) -> (Item, f64) {
    scored.fold((Item::default(), f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}

struct Facet {
    corners: Corners,
    anchor: DVec3,
    exact_normal: I64Vec3,
    unit_normal: DVec3,
    /// Points above this facet that no other has claimed.
    outside: Vec<u32>,
    /// The highest of those, and its biased height.
    peak: (u32, f64),
}

impl Facet {
    fn new(points: &[DVec3], corners: Corners) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner as usize]);
        let exact_normal = (b - a).as_i64vec3().cross((c - a).as_i64vec3());
        let unit_normal = exact_normal.as_dvec3().normalize();
        Self { corners, anchor: a, exact_normal, unit_normal, outside: Vec::new(), peak: (0, 0.0) }
    }

    fn height(&self, point: DVec3) -> f64 {
        self.unit_normal.dot(point - self.anchor)
    }

    fn is_below(&self, point: DVec3) -> bool {
        let height = self.height(point);
        if height.abs() >= SURELY_OUTSIDE {
            return height > 0.0;
        }
        let offset = (point - self.anchor).as_i64vec3();
        (0..3).map(|axis| i128::from(self.exact_normal[axis]) * i128::from(offset[axis])).sum::<i128>() > 0
    }
}

/// Four points far apart, the last of them behind the other three, and how far behind it is.
pub fn widest_simplex(points: &[DVec3], candidates: &[u32]) -> ([u32; 4], f64) {
    let farthest = |measure: &dyn Fn(DVec3) -> f64| {
        let scores = candidates.iter().map(|&index| (index, measure(points[index as usize])));
        let (index, _) = highest(scores);
        (index, points[index as usize])
    };
    let (a, start) = farthest(&|point| point.length_squared());
    let (b, end) = farthest(&|point| point.distance_squared(start));
    let (c, side) = farthest(&|point| (point - start).cross(end - start).length_squared());
    let normal = (end - start).as_i64vec3().cross((side - start).as_i64vec3()).as_dvec3().normalize_or_zero();
    let (d, tip) = farthest(&|point| normal.dot(point - start).abs());
    let height = normal.dot(tip - start);
    (if height < 0.0 { [a, b, c, d] } else { [b, a, c, d] }, height.abs())
}

/// The hull of those `points` that are `candidates`, which must not be flat.
///
/// The farthest points are added first, so stopping at `budget` vertices leaves a good approximation.
pub fn triangulate(points: &[DVec3], candidates: &[u32], budget: usize) -> Vec<Corners> {
    let ([a, b, c, d], _) = widest_simplex(points, candidates);
    let mut facets = Vec::from([[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(|corners| Facet::new(points, corners)));
    assign_outside_points(points, candidates, &mut facets);
    loop {
        let (peak, height) = highest(facets.iter().map(|facet| facet.peak));
        // By Euler's formula, a closed surface of triangles has two for each vertex, less four.
        if height == 0.0 || facets.len() >= 2 * budget - 4 {
            return facets.iter().map(|facet| facet.corners).collect();
        }
        add_vertex(points, peak, &mut facets);
    }
}

/// Replaces the facets that `vertex` can see with a fan from it to their horizon.
fn add_vertex(points: &[DVec3], vertex: u32, facets: &mut Vec<Facet>) {
    let visible: Vec<Facet> = facets.extract_if(.., |facet| facet.is_below(points[vertex as usize])).collect();
    let edges: Vec<[u32; 2]> = visible.iter().flat_map(|facet| sides(facet.corners)).collect();
    let horizon = edges.iter().filter(|&&[start, end]| !edges.contains(&[end, start]));
    let kept = facets.len();
    facets.extend(horizon.map(|&[start, end]| Facet::new(points, [start, end, vertex])));
    for facet in &visible {
        assign_outside_points(points, &facet.outside, &mut facets[kept..]);
    }
}

/// Gives each of `candidates` to the facet that it is highest above, if any.
fn assign_outside_points(points: &[DVec3], candidates: &[u32], facets: &mut [Facet]) {
    for &index in candidates {
        let point = points[index as usize];
        let (owner, height) = highest(facets.iter().map(|facet| facet.height(point)).enumerate());
        if height >= SURELY_OUTSIDE {
            let facet = &mut facets[owner];
            let biased = height * (1.0 + point.length_squared() * (4.0 * RIM_BIAS / (GRID_SIZE * GRID_SIZE)));
            facet.outside.push(index);
            if biased > facet.peak.1 {
                facet.peak = (index, biased);
            }
        }
    }
}
