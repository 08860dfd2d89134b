//! The exact mass properties of a closed triangle mesh, as a sum of signed tetrahedra (the divergence theorem).

use super::{MassProperties, inertia_of, outer_square};
use crate::math::{DMat3, DVec3};
use crate::shape::ShapeError;
use crate::shape::topology::{SEAM_ROUNDING, Welded, checked_bounds, checked_triangles};

/// A solid whose volume is below this share of the cube on its longest side is flat, but for rounding.
const FLAT_VOLUME: f64 = 1e-9;

impl MassProperties {
    /// The solid inside a closed surface whose triangles are counter-clockwise from outside.
    ///
    /// Vertices within `weld_tolerance` count as one point in the check that it is closed, and are not moved.
    /// `allow_open` skips that check.
    pub fn from_mesh(
        positions: &[DVec3],
        indices: &[u32],
        density: f64,
        weld_tolerance: f64,
        allow_open: bool,
    ) -> Result<Self, ShapeError> {
        let triangles = checked_triangles(indices, positions.len())?;
        let position = |vertex: u32| positions[vertex as usize];
        let (low, high) = checked_bounds(triangles, position)?;
        let width = (high - low).max_element();
        if width == 0.0 {
            return Err(ShapeError::Flat);
        }
        if !allow_open {
            let rounding = SEAM_ROUNDING * high.max(-low).max_element();
            let check = |tolerance| check_closed(&Welded::new(triangles, positions.len(), &position, tolerance));
            // A tolerance wider than a model's finest detail may part a seam that is closed without it.
            check(rounding)
                .or_else(|fault| if weld_tolerance > rounding { check(weld_tolerance) } else { Err(fault) })?;
        }
        let solid = Self::enclosed_by(triangles.iter().map(|corners| corners.map(position)), low.midpoint(high));
        if solid.mass.abs() <= FLAT_VOLUME * width * width * width {
            Err(ShapeError::Flat)
        } else if solid.mass < 0.0 {
            Err(ShapeError::InsideOut)
        } else {
            Ok(solid.with_mass(solid.mass * density))
        }
    }

    /// What `triangles` enclose at unit density, as a sum of signed tetrahedra that meet at `apex`.
    ///
    /// An apex near the triangles keeps the sums from cancelling. The mass is negative if they face inward.
    pub(in crate::shape) fn enclosed_by(triangles: impl Iterator<Item = [DVec3; 3]>, apex: DVec3) -> Self {
        let (mut mass, mut moment, mut second_moments) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| corner - apex);
            let (volume, sum) = (a.dot(b.cross(c)) / 6.0, a + b + c);
            mass += volume;
            moment += sum * (volume / 4.0);
            second_moments +=
                (outer_square(a) + outer_square(b) + outer_square(c) + outer_square(sum)) * (volume / 20.0);
        }
        let center = moment / mass;
        Self { mass, center: apex + center, inertia: inertia_of(second_moments - outer_square(center) * mass) }
    }
}

/// A surface is closed when its triangles run along each edge as often one way as the other.
fn check_closed(surface: &Welded) -> Result<(), ShapeError> {
    let (mut boundary_edges, mut mixed_edges) = (0, 0);
    surface.for_each_edge(&mut |sides| {
        let rising = sides.iter().map(|&side| surface.corners_from(side)).filter(|[start, end, _]| start < end).count();
        if sides.len() % 2 == 1 {
            boundary_edges += 1;
        } else if 2 * rising != sides.len() {
            mixed_edges += 1;
        }
    });
    match (boundary_edges, mixed_edges) {
        (0, 0) => Ok(()),
        (0, edges) => Err(ShapeError::MixedWinding { edges }),
        _ => Err(ShapeError::Open { boundary_edges }),
    }
}
