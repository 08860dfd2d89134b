//! Approximate convex decomposition: a few convex hulls that are within a tolerance of any triangles.
//!
//! 1. `mesh`, `holes` and `solid` clean the triangles up, and decide what is inside them.
//! 2. `convex` sets aside the pieces that are convex already.
//! 3. `split` cuts the rest with planes, which `search` chooses, until each part's hull is within the tolerance.
//! 4. `merge` joins the hulls that it can, and those that it must.
//! 5. `error` and `weight` measure the result.

mod components;
mod conflicts;
mod convex;
mod error;
#[cfg(target_family = "wasm")]
mod exports;
mod grid;
mod holes;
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

use crate::math::{max, min, ranking};
use crate::mesh::Mesh;
use crate::model::{DEFAULT_TOLERANCE, Model};
use crate::part::Part;
use crate::shape::Shape;

/// Up to this many hulls, a cap that keeps the tolerance from being met is tried in a second way.
const TIGHT_CAP: usize = 32;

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

    // Cutting finely and merging is usually best. Under a tight cap, stopping the cuts at the cap sometimes is.
    let mut best = attempt(&model, (4 * max_hulls + 32).min(2 * max_hulls + 128), max_hulls);
    if best.1 > model.tolerance && max_hulls <= TIGHT_CAP {
        let other = attempt(&model, max_hulls, max_hulls);
        if other.1 < best.1 {
            best = other;
        }
    }

    let (shapes, error) = best;
    let hulls = shapes.iter().zip(weight::density_scales(&model, &shapes)).map(|(shape, density_scale)| WeighedHull {
        corners: shape.hull.corners.iter().map(|&corner| corner * scale + center).collect(),
        density_scale,
    });
    Some(Decomposition { hulls: hulls.collect(), error: error * scale })
}

/// Divides the model into about `max_parts` at most, and merges those. Returns the shapes and their error.
fn attempt(model: &Model, max_parts: usize, max_hulls: usize) -> (Vec<Shape>, f64) {
    let (mut shapes, rest) = convex::take_convex_pieces(model, max_parts);
    shapes.extend(split::split(model, Part::of_triangles(model, &rest), max_parts, max_hulls));
    let shapes = merge::merge(model, shapes, max_hulls);
    let error = worst_error(model, &shapes);
    (shapes, error)
}

/// The worst shapes go first, as the rest then need only be shown to be no worse.
fn worst_error(model: &Model, shapes: &[Shape]) -> f64 {
    let scores: Vec<f64> = shapes.iter().map(|shape| -shape.error).collect();
    let uncovered = shapes.iter().map(Shape::uncovered).fold(0.0, max);
    ranking(&scores).into_iter().map(|index| &shapes[index]).fold(uncovered, |worst, shape| {
        let bound = if shape.is_verified { model.tolerance } else { f64::INFINITY };
        if worst >= bound { worst } else { min(bound, error::measure(model, &shape.hull, worst, bound)) }
    })
}
