//! A convex hull with no more corners than its precision calls for.

use crate::math::{Aabb, DVec3, Plane, Triangle, area_vector, closest_on_triangle, highest, max, min};
use crate::quickhull::{Quickhull, Simplex};

/// The most corners that the engine keeps.
pub const MAX_CORNERS: usize = 128;

/// A hull that has this many corners settles for less precision.
const FEW_CORNERS: usize = 32;

/// Every hull is at least this thick, as a share of its length, which the integer grid needs.
const LEAST_THICKNESS: f64 = 4e-5;

/// How closely a hull is to wrap its points.
#[derive(Clone, Copy)]
pub struct Fit<'a> {
    /// How far a point may be left outside while the hull has few corners.
    pub fine: f64,
    /// The same once it has [`FEW_CORNERS`]. It grows in proportion to the corners, up to twice this.
    pub coarse: f64,
    /// What points in one plane are thickened to.
    pub thickness: f64,
    /// Planes in which the hull keeps a face if the points have one.
    pub bases: &'a [Plane],
    /// How far from such a plane its points may be.
    pub noise: f64,
}

impl Fit<'_> {
    fn allowance(&self, corners: usize) -> f64 {
        if corners < FEW_CORNERS { self.fine } else { self.coarse * min(2.0, corners as f64 / FEW_CORNERS as f64) }
    }
}

#[derive(Clone)]
pub struct Hull {
    pub corners: Vec<DVec3>,
    faces: Vec<[u8; 3]>,
    pub planes: Vec<Plane>,
    pub bounds: Aabb,
    pub volume: f64,
    /// How far outside it the farthest of its points was left.
    pub shortfall: f64,
}

impl Hull {
    /// Wraps at least one point.
    pub fn new(points: &[DVec3], fit: &Fit) -> Self {
        let simplex = Simplex::widest(points);
        let thickness = max(fit.thickness, LEAST_THICKNESS * Aabb::of(points).size().length());
        // A needle is first widened to a strip, which the next call thickens.
        if let Some(thin) = simplex.extents.iter().position(|&extent| extent < 0.25 * thickness) {
            let half = 0.5 * thickness * simplex.axes[thin];
            let sides: Vec<DVec3> = points.iter().flat_map(|&point| [point - half, point + half]).collect();
            return Self::new(&sides, fit);
        }
        let mut growing = Quickhull::new(points, &simplex);
        for &base in fit.bases {
            keep_face(&mut growing, points, base, fit.noise);
        }
        loop {
            let count = growing.corner_count();
            let is_wanted = |distance: f64| distance > fit.allowance(count) && count < MAX_CORNERS;
            let (mut point, mut distance) = growing.highest_point();
            if !is_wanted(distance) {
                (point, distance) = growing.farthest_point();
            }
            if !is_wanted(distance) {
                return Self::from_facets(&growing, points, distance);
            }
            growing.add(point);
        }
    }

    fn from_facets(grown: &Quickhull, points: &[DVec3], shortfall: f64) -> Self {
        let mut used: Vec<u32> = Vec::new();
        let mut renumber = |point: u32| {
            used.iter().position(|&other| other == point).unwrap_or_else(|| {
                used.push(point);
                used.len() - 1
            }) as u8
        };
        let (faces, planes) = grown.facets().map(|(corners, plane)| (corners.map(&mut renumber), plane)).unzip();
        let corners: Vec<DVec3> = used.iter().map(|&point| points[point as usize]).collect();
        let mut hull = Self { bounds: Aabb::of(&corners), corners, faces, planes, volume: 0.0, shortfall };
        hull.volume = hull.triangles().map(|face| area_vector(&face).dot(face[0] - hull.corners[0])).sum::<f64>() / 6.0;
        hull
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        let at = |corner: u8| self.corners[usize::from(corner)];
        self.faces.iter().map(move |&[a, b, c]| [at(a), at(b), at(c)])
    }

    /// Whether a point is no more than `margin` above any face.
    pub fn contains(&self, point: DVec3, margin: f64) -> bool {
        self.planes.iter().all(|plane| plane.height(point) <= margin)
    }

    /// Whether a point is within `margin` of it. Beyond a sharp edge, that asks more than [`Self::contains`] does.
    pub fn is_near(&self, point: DVec3, margin: f64) -> bool {
        let is_near = |face: Triangle| closest_on_triangle(&face, point).distance(point) <= margin;
        self.contains(point, margin) && (self.contains(point, 0.0) || self.triangles().any(is_near))
    }
}

/// Adds the outermost of the points that lie in a plane, in eight directions along it.
fn keep_face(growing: &mut Quickhull, points: &[DVec3], plane: Plane, noise: f64) {
    let level: Vec<usize> = (0..points.len()).filter(|&point| plane.height(points[point]) > -noise).collect();
    let (first, second) = plane.normal.any_orthonormal_pair();
    // These are askew, so that they pick the ends of edges that run along the axes.
    for (x, y) in [(5.0, 1.0), (2.0, 3.0), (-1.0, 5.0), (-3.0, 2.0)] {
        for direction in [x * first + y * second, -x * first - y * second] {
            if let Some((point, _)) = highest(level.iter().map(|&point| (point, direction.dot(points[point])))) {
                growing.add(point as u32);
            }
        }
    }
}
