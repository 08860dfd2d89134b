//! The model, with all that the stages share. Lengths are shares of its longest side.

use crate::holes::cap_holes;
use crate::hull::{Fit, Hull};
use crate::math::{DVec3, Plane, area_vector, max, min, ranking};
use crate::mesh::Mesh;
use crate::solid::Solid;

/// The tolerance if none is given. A greater one does not make the model any coarser.
pub const DEFAULT_TOLERANCE: f64 = 0.025;

/// Any tolerance below this counts as this. Proving a smaller one takes minutes.
const LEAST_TOLERANCE: f64 = 1e-3;

/// No detail below this is resolved, however small the tolerance.
const FINEST_RESOLUTION: f64 = 3e-3;

/// A hole up to this radius, in multiples of the resolution, is taken for a face that was left out.
const HOLE_RADIUS: f64 = 2.0;

/// How many sides that the model could rest on are kept flat, besides its underside.
const BASE_COUNT: usize = 3;

/// A side counts only if it has this share of the area of the model's hull.
const BASE_AREA: f64 = 0.02;

/// How far the engine's 32 bits may move a corner. A model that is far from its origin is given to it centred.
const MOST_ROUNDING: f64 = 2e-5;

pub struct Model {
    pub mesh: Mesh,
    pub solid: Solid,
    pub tolerance: f64,
    /// The size of the smallest detail that matters.
    pub resolution: f64,
    /// Whether some triangles may have no solid behind them.
    pub has_sheets: bool,
    bases: Vec<Plane>,
}

impl Model {
    pub fn new(mut mesh: Mesh, tolerance: f64) -> Self {
        let tolerance = max(tolerance, max(LEAST_TOLERANCE, 4.0 * mesh.noise));
        let resolution = max(min(tolerance, DEFAULT_TOLERANCE), max(FINEST_RESOLUTION, 4.0 * mesh.noise));
        cap_holes(&mut mesh, HOLE_RADIUS * resolution);
        let solid = Solid::new(&mesh, resolution);
        let mut model = Self { has_sheets: !mesh.is_closed(), mesh, solid, tolerance, resolution, bases: Vec::new() };
        model.bases = model.find_bases();
        model
    }

    /// How far from a face or a corner the solid is asked about, to learn what lies on one side of it.
    pub fn probe(&self) -> f64 {
        4.0 * self.mesh.noise
    }

    /// For a hull that is as true as the engine's limit on corners allows.
    pub fn exact_fit(&self) -> Fit<'_> {
        let noise = self.mesh.noise;
        Fit { fine: noise, coarse: noise, thickness: 16.0 * min(noise, MOST_ROUNDING), bases: &self.bases, noise }
    }

    /// For the points that stand for a part from then on.
    pub fn close_fit(&self) -> Fit<'_> {
        let precision = max(self.mesh.noise, 0.02 * min(self.tolerance, self.resolution));
        let exact = self.exact_fit();
        Fit { fine: precision, coarse: precision, thickness: max(exact.thickness, 0.1 * self.resolution), ..exact }
    }

    /// For the hulls of the result.
    pub fn final_fit(&self) -> Fit<'_> {
        Fit { coarse: 0.35 * min(self.tolerance, 2.0 * self.resolution), ..self.close_fit() }
    }

    /// The lowest level of the model, and the planes of the largest sides of its hull.
    fn find_bases(&self) -> Vec<Plane> {
        let hull = Hull::new(&self.mesh.vertices, &self.close_fit());
        let areas: Vec<f64> = hull.triangles().map(|face| area_vector(&face).length()).collect();
        let is_level = |a: Plane, b: Plane| a.normal.dot(b.normal) > 1.0 - 1e-7;
        let side_area = |&plane: &Plane| -> f64 {
            hull.planes.iter().zip(&areas).filter(|side| is_level(plane, *side.0)).map(|side| side.1).sum()
        };
        let scores: Vec<f64> = hull.planes.iter().map(|plane| -side_area(plane)).collect();
        let lowest = self.mesh.vertices.iter().map(|vertex| vertex.y).fold(f64::INFINITY, min);
        let mut bases = vec![Plane { normal: DVec3::NEG_Y, offset: -lowest }];
        let least = BASE_AREA * areas.iter().sum::<f64>();
        for face in ranking(&scores).into_iter().filter(|&face| -scores[face] > least) {
            if bases.len() <= BASE_COUNT && !bases.iter().any(|&base| is_level(base, hull.planes[face])) {
                bases.push(hull.planes[face]);
            }
        }
        bases
    }
}
