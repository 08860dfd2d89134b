//! Finds the pieces of the model that are convex already.

use crate::error;
use crate::hull::Hull;
use crate::math::{Triangle, area_vector, max, min};
use crate::model::Model;
use crate::part::Part;
use crate::shape::Shape;

/// An open piece stands for its hull only if it has this share of the hull's area.
const LEAST_COVER: f64 = 0.55;

/// Whether the hull lies wholly on one side of a triangle.
fn is_supporting(model: &Model, hull: &Hull, triangle: u32) -> bool {
    let corners @ [a, b, c] = model.mesh.triangle(triangle);
    let normal = area_vector(&corners);
    // Rounding tilts a narrow triangle, and the tilt counts for more the larger the hull is.
    let perimeter = a.distance(b) + b.distance(c) + c.distance(a);
    let margin = model.mesh.noise * (normal.length() + 0.1 * perimeter * hull.bounds.size().length());
    let heights = hull.corners.iter().map(|&corner| normal.dot(corner - a));
    let (low, high) = heights.fold((0.0, 0.0), |(low, high), height| (min(low, height), max(high, height)));
    min(-low, high) <= margin
}

/// The volume of a convex piece, which is more than its hull's if that had too many corners to keep.
fn volume_of(model: &Model, piece: &[u32], hull: &Hull) -> f64 {
    if hull.shortfall <= model.mesh.noise {
        return hull.volume;
    }
    let cone = |face: Triangle| area_vector(&face).dot(face[0] - hull.corners[0]).abs() / 6.0;
    max(hull.volume, piece.iter().map(|&triangle| cone(model.mesh.triangle(triangle))).sum())
}

/// The shape of a piece that is convex, and that is closed or has its openings hidden.
fn exact_shape(model: &Model, piece: &[u32]) -> Option<Shape> {
    let points = Part::of_triangles(model, piece).outline();
    let hull = Hull::new(&points, &model.exact_fit());
    let area = |triangle: Triangle| area_vector(&triangle).length();
    let own_area: f64 = piece.iter().map(|&triangle| area(model.mesh.triangle(triangle))).sum();
    let is_convex = own_area >= LEAST_COVER * hull.triangles().map(area).sum::<f64>()
        && hull.shortfall <= model.tolerance
        && piece.iter().all(|&triangle| is_supporting(model, &hull, triangle));
    (is_convex && error::is_within(model, &hull, model.tolerance)).then(|| {
        let volume = volume_of(model, piece, &hull);
        Shape::exact(hull, volume)
    })
}

/// The convex pieces, unless there are more than `limit`, and the triangles of the rest.
pub fn take_convex_pieces(model: &Model, limit: usize) -> (Vec<Shape>, Vec<u32>) {
    let (mut shapes, mut rest) = (Vec::new(), Vec::new());
    for piece in model.mesh.pieces() {
        match (piece.len() >= 3).then(|| exact_shape(model, &piece)).flatten() {
            Some(shape) => shapes.push(shape),
            None => rest.extend(piece),
        }
        if shapes.len() > limit {
            return (Vec::new(), (0..model.mesh.triangles.len() as u32).collect());
        }
    }
    (shapes, rest)
}
