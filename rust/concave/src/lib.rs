//! Approximate convex decomposition: a few convex hulls that are within a tolerance of any triangles.

mod components;
mod conflicts;
mod convex;
mod error;
#[cfg(target_family = "wasm")]
mod exports;
mod grid;
mod hull;
mod math;
mod merge;
mod mesh;
mod model;
mod part;
mod planes;
mod quickhull;
mod samples;
mod search;
mod shape;
mod solid;
mod split;
mod tree;
mod weight;

pub use glam::DVec3;

use crate::math::{max, ranking};
use crate::mesh::Mesh;
use crate::model::{DEFAULT_TOLERANCE, Model};
use crate::part::Part;
use crate::shape::Shape;

/// One hull of a decomposition.
pub struct WeighedHull {
    /// Its corners, in the model's frame.
    pub corners: Vec<DVec3>,
    /// The factor on its density at which it weighs as much as its share of the model.
    pub density_scale: f64,
}

/// Hulls that stand for a model.
pub struct Decomposition {
    /// The hulls.
    pub hulls: Vec<WeighedHull>,
    /// How far they stand outside the model, or it outside them, at the worst point.
    pub error: f64,
}

/// Decomposes triangles into at most `max_hulls` hulls, which keep to `tolerance` if that many can. It is 2.5% of the
/// longest side by default. Returns nothing if no triangle has any area.
pub fn decompose(
    positions: &[DVec3],
    triangles: &[[u32; 3]],
    tolerance: Option<f64>,
    max_hulls: usize,
) -> Option<Decomposition> {
    let mesh = Mesh::new(positions, triangles)?;
    let (center, scale) = (mesh.center, mesh.scale);
    let model = Model::new(mesh, tolerance.map_or(DEFAULT_TOLERANCE, |metres| metres / scale));
    let limit = 2 * max_hulls + 8;
    let (mut shapes, rest) = convex::take_convex_pieces(&model, limit);
    shapes.extend(split::split(&model, Part::of_triangles(&model, &rest), limit));
    let shapes = merge::merge(&model, shapes, max_hulls);
    let error = worst_error(&model, &shapes) * scale;
    let hulls = shapes.iter().zip(weight::density_scales(&model, &shapes)).map(|(shape, density_scale)| WeighedHull {
        corners: shape.hull.corners.iter().map(|&corner| corner * scale + center).collect(),
        density_scale,
    });
    Some(Decomposition { hulls: hulls.collect(), error })
}

/// The worst shapes go first, as the rest then need only be shown to be no worse.
fn worst_error(model: &Model, shapes: &[Shape]) -> f64 {
    let scores: Vec<f64> = shapes.iter().map(|shape| -shape.error).collect();
    let uncovered = shapes.iter().map(Shape::uncovered).fold(0.0, max);
    ranking(&scores)
        .into_iter()
        .fold(uncovered, |worst, index| error::measure(model, &shapes[index].hull, worst, f64::INFINITY))
}
