//! How much of the solid each hull stands for. Hulls overlap and span hollows, so their own volumes would be too great.

use crate::hull::Hull;
use crate::math::{DVec3, area_vector, max};
use crate::model::Model;
use crate::shape::Shape;

const SAMPLES: usize = 512;

/// The steps of a sequence of points that fill the unit cube evenly (Roberts, 2018).
const STEPS: [f64; 3] = [0.819_172_513_396_164_4, 0.671_043_606_703_789_2, 0.549_700_477_901_970_3];

/// Points spread evenly through a hull, by the tetrahedra between its faces and a point inside.
fn fill(hull: &Hull) -> Vec<DVec3> {
    let apex = hull.corners.iter().sum::<DVec3>() / hull.corners.len() as f64;
    let share = 6.0 * hull.volume / SAMPLES as f64;
    let (mut points, mut owed) = (Vec::new(), 0.5 * share);
    for face @ [a, b, c] in hull.triangles() {
        owed += area_vector(&face).dot(a - apex);
        while owed > share && points.len() < SAMPLES {
            owed -= share;
            // The gaps between three sorted numbers are weights that are uniform over a tetrahedron.
            let cube = DVec3::from(STEPS.map(|step| (step * (points.len() + 1) as f64).fract()));
            let (low, high) = (cube.min_element(), cube.max_element());
            let middle = cube.element_sum() - low - high;
            points.push(a * low + b * (middle - low) + c * (high - middle) + apex * (1.0 - high));
        }
    }
    points
}

/// Whether a point is in the solid, or in the thickness that a sheet is given.
fn is_filled(model: &Model, point: DVec3, guess: &mut u32) -> bool {
    let (solid, half_thickness) = (&model.solid, 0.5 * model.close_fit().thickness);
    if solid.contains(point, 0.0) {
        return true;
    }
    if solid.grid.interpolate(point) > solid.grid.spacing + half_thickness {
        return false;
    }
    let nearest = solid.tree.nearest(point, *guess, 0.0);
    *guess = nearest.triangle;
    let behind = nearest.point + (nearest.point - point).normalize_or_zero() * model.probe();
    nearest.distance <= half_thickness && !solid.contains(behind, 0.0)
}

/// For each shape, the volume of its share of the solid over that of its hull. What several hold is shared equally.
pub fn density_scales(model: &Model, shapes: &[Shape]) -> Vec<f64> {
    let close: Vec<Hull> = shapes.iter().map(|shape| Hull::new(&shape.points, &model.exact_fit())).collect();
    let scale_of = |(index, hull): (usize, &Hull)| {
        let is_near = |&other: &usize| other != index && close[other].bounds.gap(hull.bounds) == 0.0;
        let others: Vec<&Hull> = (0..close.len()).filter(is_near).map(|other| &close[other]).collect();
        let (shape, points, mut guess) = (&shapes[index], fill(hull), 0);
        let filled = points.iter().filter(|&&point| shape.is_exact() || is_filled(model, point, &mut guess));
        let owners = |point: DVec3| 1 + others.iter().filter(|other| other.contains(point, 0.0)).count();
        let owned: f64 = filled.map(|&point| 1.0 / owners(point) as f64).sum();
        let growth = shape.exact_volume.unwrap_or(hull.volume) / shape.hull.volume;
        growth * max(owned, 1.0) / max(points.len() as f64, 1.0)
    };
    close.iter().enumerate().map(scale_of).collect()
}
