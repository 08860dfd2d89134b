//! A convex hull that grows by one corner at a time (Barber, Dobkin and Huhdanpaa, "The Quickhull Algorithm", 1996).
//!
//! Sides are decided exactly, on an integer grid, so no input can tangle the surface.

use glam::{I64Vec3, IVec3};

use crate::math::{Aabb, DVec3, Plane, closest_on_triangle, highest, min};

/// How many grid steps the points span. A triple product then fits in 64 bits.
const GRID_SIZE: f64 = (1 << 20) as f64;

/// Ends a list of points.
const NONE: u32 = u32::MAX;

struct Facet {
    corners: [u32; 3],
    normal: I64Vec3,
    offset: i64,
    inverse_length: f64,
    /// The first of the points above it that no other facet has claimed.
    outside: u32,
    /// The highest of those, and its height in grid steps.
    peak: (u32, f64),
}

impl Facet {
    #[inline]
    fn excess(&self, point: IVec3) -> i64 {
        self.normal.dot(point.as_i64vec3()) - self.offset
    }
}

pub struct Quickhull<'a> {
    points: &'a [DVec3],
    snapped: Vec<IVec3>,
    center: DVec3,
    step: f64,
    /// The point after each in its facet's list.
    next: Vec<u32>,
    facets: Vec<Facet>,
    edges: Vec<[u32; 2]>,
    orphans: Vec<u32>,
}

/// Four of some points that are far apart.
pub struct Simplex {
    corners: [u32; 4],
    /// Two directions across the longest side. The second is the normal of the first three corners.
    pub axes: [DVec3; 2],
    /// How far the third and the fourth corner reach along those.
    pub extents: [f64; 2],
}

impl Simplex {
    pub fn widest(points: &[DVec3]) -> Self {
        fn farthest(points: &[DVec3], measure: impl Fn(DVec3) -> f64) -> (u32, DVec3) {
            let index = highest(points.iter().map(|&point| measure(point)).enumerate()).map_or(0, |best| best.0);
            (index as u32, points[index])
        }
        let (a, start) = farthest(points, |point| point.distance_squared(points[0]));
        let (b, end) = farthest(points, |point| point.distance_squared(start));
        let along = (end - start).normalize_or(DVec3::X);
        let (c, side) = farthest(points, |point| (point - start).cross(along).length_squared());
        let across = along.cross(side - start);
        let normal = if across.length() > 1e-12 { across.normalize() } else { along.any_orthonormal_vector() };
        let (d, tip) = farthest(points, |point| normal.dot(point - start).abs());
        let extents = [across.length(), normal.dot(tip - start).abs()];
        Self { corners: [a, b, c, d], axes: [normal.cross(along), normal], extents }
    }
}

impl<'a> Quickhull<'a> {
    /// Starts from a simplex of the points, which must be several grid steps thick.
    pub fn new(points: &'a [DVec3], simplex: &Simplex) -> Self {
        let bounds = Aabb::of(points);
        let (center, step) = (bounds.center(), bounds.size().max_element() / GRID_SIZE);
        let snapped = points.iter().map(|&point| ((point - center) * (1.0 / step) + 0.5).floor().as_ivec3()).collect();
        let (next, orphans) = (vec![NONE; points.len()], (0..points.len() as u32).collect());
        let mut hull = Self { points, snapped, center, step, next, facets: Vec::new(), edges: Vec::new(), orphans };
        let [mut a, mut b, c, d] = simplex.corners;
        if hull.facet([a, b, c]).excess(hull.snapped[d as usize]) > 0 {
            (a, b) = (b, a);
        }
        hull.facets = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(|corners| hull.facet(corners)).into();
        hull.assign_orphans(0);
        hull
    }

    fn facet(&self, corners: [u32; 3]) -> Facet {
        let at = |corner: usize| self.snapped[corners[corner] as usize].as_i64vec3();
        let normal = (at(1) - at(0)).cross(at(2) - at(0));
        let inverse_length = 1.0 / normal.as_dvec3().length();
        Facet { corners, normal, offset: normal.dot(at(0)), inverse_length, outside: NONE, peak: (NONE, 0.0) }
    }

    /// Gives each orphan to the first facet from `first` on that it is above, if any.
    fn assign_orphans(&mut self, first: usize) {
        for point in self.orphans.drain(..) {
            let position = self.snapped[point as usize];
            if let Some(facet) = self.facets[first..].iter_mut().find(|facet| facet.excess(position) > 0) {
                self.next[point as usize] = std::mem::replace(&mut facet.outside, point);
                // Of the points along an edge, which are equally high, the bias picks an end.
                let bias = position.as_dvec3().length_squared() * (4.0 / (GRID_SIZE * GRID_SIZE));
                let height = facet.excess(position) as f64 * facet.inverse_length + bias;
                if height > facet.peak.1 {
                    facet.peak = (point, height);
                }
            }
        }
    }

    /// Makes a corner of a point, unless it is inside.
    pub fn add(&mut self, point: u32) {
        let position = self.snapped[point as usize];
        let mut index = 0;
        while let Some(facet) = self.facets.get(index) {
            if facet.excess(position) <= 0 {
                index += 1;
                continue;
            }
            let Facet { corners: [a, b, c], mut outside, .. } = self.facets.swap_remove(index);
            for [start, end] in [[a, b], [b, c], [c, a]] {
                match self.edges.iter().position(|&edge| edge == [end, start]) {
                    Some(twin) => drop(self.edges.swap_remove(twin)),
                    None => self.edges.push([start, end]),
                }
            }
            while outside != NONE {
                self.orphans.push(outside);
                outside = self.next[outside as usize];
            }
        }
        let kept = self.facets.len();
        while let Some([start, end]) = self.edges.pop() {
            self.facets.push(self.facet([start, end, point]));
        }
        self.assign_orphans(kept);
    }

    /// By Euler's formula, a closed surface of triangles has two for each corner, less four.
    pub fn corner_count(&self) -> usize {
        self.facets.len() / 2 + 2
    }

    /// The point that is highest above its facet, and its height.
    pub fn highest_point(&self) -> (u32, f64) {
        let (point, height) = highest(self.facets.iter().map(|facet| facet.peak)).unwrap_or((NONE, 0.0));
        (point, height * self.step)
    }

    /// The point that is farthest from the hull, and its distance. Beyond a sharp edge, that is far more than a height.
    pub fn farthest_point(&self) -> (u32, f64) {
        let mut farthest = (NONE, 0.0);
        for facet in &self.facets {
            let mut point = facet.outside;
            while point != NONE {
                let mut squared = self.distance_squared(facet, point);
                for other in &self.facets {
                    if squared <= farthest.1 {
                        break;
                    }
                    if other.excess(self.snapped[point as usize]) > 0 {
                        squared = min(squared, self.distance_squared(other, point));
                    }
                }
                if squared > farthest.1 {
                    farthest = (point, squared);
                }
                point = self.next[point as usize];
            }
        }
        (farthest.0, farthest.1.sqrt())
    }

    fn distance_squared(&self, facet: &Facet, point: u32) -> f64 {
        let ([a, b, c], at) = (facet.corners, |index: u32| self.points[index as usize]);
        closest_on_triangle(&[at(a), at(b), at(c)], at(point)).distance_squared(at(point))
    }

    /// Each facet's corners, counter-clockwise from outside, and its plane.
    pub fn facets(&self) -> impl Iterator<Item = ([u32; 3], Plane)> {
        self.facets.iter().map(|facet| {
            let normal = facet.normal.as_dvec3() * facet.inverse_length;
            let offset = facet.offset as f64 * facet.inverse_length * self.step + normal.dot(self.center);
            (facet.corners, Plane { normal, offset })
        })
    }
}
