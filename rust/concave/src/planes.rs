//! The planes that a part might be cut by.

use crate::conflicts::Conflicts;
use crate::math::{DVec3, Plane, area_vector, max, min, principal_axes};
use crate::model::Model;
use crate::samples::Samples;

/// How many planes are spaced along each axis.
const OFFSETS: usize = 11;

/// Every so many samples offer the planes at their triangles' edges, and across their worst chords.
const SAMPLE_STRIDE: usize = 3;

/// In a mesh of fewer triangles than this, each edge matters, and every sample offers its own.
const COARSE_MESH: usize = 2000;

#[derive(Clone, Copy)]
pub enum Origin {
    /// It carries on a neighbour's cut. The corners on both sides of their border then meet, and leave no step.
    Neighbor,
    /// It follows a face or an edge of the mesh, which leaves no slivers of triangles.
    Mesh,
    Free,
}

pub struct Candidate {
    pub plane: Plane,
    pub origin: Origin,
}

/// `earlier` are the planes that the part's neighbours have been cut by.
pub fn candidates(model: &Model, samples: &Samples, conflicts: &Conflicts, earlier: &[Plane]) -> Vec<Candidate> {
    let mut along_mesh = Vec::new();
    let mut free = Vec::new();
    for (sample, &triangle) in samples.triangles.iter().enumerate() {
        if samples.triangles[..sample].contains(&triangle) {
            continue;
        }
        let corners = model.mesh.triangle(triangle);
        if let Some(normal) = area_vector(&corners).try_normalize() {
            let face = Plane::through(corners[0], normal);
            along_mesh.push(face);
            along_mesh.extend(model.has_sheets.then(|| face.flipped()));
        }
        if sample % SAMPLE_STRIDE == 0 || model.mesh.triangles.len() < COARSE_MESH {
            along_mesh.extend((0..3).filter_map(|side| bisector(model, triangle, side)));
        }
    }
    for axis in DVec3::AXES.into_iter().chain(principal_axes(&samples.points)) {
        let heights = samples.points.iter().map(|point| axis.dot(*point));
        let (low, high) = (heights.clone().fold(f64::INFINITY, min), heights.fold(f64::NEG_INFINITY, max));
        let offset = |step: usize| low + (high - low) * step as f64 / (OFFSETS + 1) as f64;
        free.extend((1..=OFFSETS).map(|step| Plane { normal: axis, offset: offset(step) }));
    }
    for sample in (0..samples.points.len()).step_by(SAMPLE_STRIDE) {
        if let Some(rival) = conflicts.worst_rival(sample) {
            let (start, end) = (samples.points[sample], samples.points[rival]);
            free.extend((end - start).try_normalize().map(|normal| Plane::through(0.5 * (start + end), normal)));
        }
    }
    let kinds = [(earlier, Origin::Neighbor), (&along_mesh, Origin::Mesh), (&free, Origin::Free)];
    kinds
        .into_iter()
        .flat_map(|(planes, origin)| planes.iter().map(move |&plane| Candidate { plane, origin }))
        .collect()
}

/// The plane that halves the angle at an edge, unless that is flat. Cutting at edges is from Shi et al.'s CuACD.
fn bisector(model: &Model, triangle: u32, side: usize) -> Option<Plane> {
    let corners = model.mesh.triangle(triangle);
    let other = model.mesh.triangle(model.mesh.neighbor(triangle, side)?);
    let (start, along) = (corners[side], (corners[(side + 1) % 3] - corners[side]).try_normalize()?);
    let away = |[a, b, c]: [DVec3; 3]| (a + b + c - 3.0 * start).reject_from_normalized(along).try_normalize();
    let (first, second) = (away(corners)?, away(other)?);
    if first.dot(second) < -1.0 + 1e-6 {
        return None;
    }
    Some(Plane::through(start, (first - second).try_normalize()?))
}
