//! The narrow phase: where two shapes touch.
//!
//! [`collide`] finds the contact patch of two convex pieces at one instant: by SAT for boxes, by closed forms for
//! spheres and capsules, and by GJK and EPA for the rest. [`SweptPair`] builds on it for two whole shapes that move
//! through a step, with speculative contacts and continuous collision detection (CCD).

mod boxes;
mod clip;
mod convex;
mod coplanar;
mod culling;
mod cylinder;
mod distance;
mod epa;
mod feature;
mod ghost;
mod hull;
mod mesh;
mod pair;
mod patch;
mod reduction;
mod rim;
mod seam;
mod segment;
mod separation;
mod simplex;
mod slide;
mod sphere;
mod surface;
mod sweep;
mod swept_pair;
mod swept_volume;
#[cfg(test)]
mod tests;
mod triangle;

pub use ghost::OccludingPlane;
pub use pair::{Piece, Placed, ShapePair};
pub use patch::{Axis, MAX_PATCH_POINTS, Patch, PatchPoint};
pub use seam::Neighbour;
pub use segment::{nearest_point, nearest_points};
pub use separation::{Separation, for_each_face_normal};
pub use slide::SKIMMING;
pub use sphere::outward;
pub use sweep::{Sweep, Track};
pub use swept_pair::{Slack, SweptPair, TimedPatch, Workspace};
pub use triangle::ANY_DEPTH;
pub use triangle::{is_over as is_over_triangle, nearest as nearest_on_triangle};

use cylinder::Cylinder;
use separation::ROUGH;

use crate::math::Vec3A;
use crate::shape::Shape;

/// Collides two convex pieces. `hint` is the axis that they last had.
#[inline]
pub fn collide(pair: &ShapePair, hint: Axis) -> Patch {
    match pair.a {
        Piece::Triangle { triangle, thickness } => triangle::collide(pair, triangle, thickness, hint),
        Piece::Solid(a) => {
            if let Shape::Sphere { radius } = *pair.b
                && let Some(outward) = sphere::outward(a, pair.frame.translation)
            {
                return outward.patch(radius, pair);
            }
            collide_solids(a, pair, hint)
        }
    }
}

fn collide_solids(a: &Shape, pair: &ShapePair, hint: Axis) -> Patch {
    let placed = Placed::new(pair);
    match (a, pair.b) {
        (Shape::Plane, _) => placed.patch_on_plane(Vec3A::Y, pair.frame.translation.y),
        (&Shape::Box { half_extents }, _) if let Some(normal) = enclosing_face(half_extents, pair) => {
            placed.patch_on_plane(normal, normal.dot(pair.frame.translation - normal * half_extents))
        }
        (&Shape::Box { half_extents: a }, &Shape::Box { half_extents: b }) => boxes::collide(&placed, a, b),
        (&Shape::Capsule { half_length: a, .. }, &Shape::Capsule { half_length: b, .. }) => {
            placed.patch_within_reach(segment::capsules(&placed, a, b))
        }
        _ if let Some(exact) =
            Cylinder::of(a).zip(Cylinder::of(pair.b)).and_then(|(a, b)| placed.between_cylinders(a, b)) =>
        {
            placed.patch_within_reach(exact)
        }
        _ => placed.patch_within_reach(placed.separate(hint, ROUGH)),
    }
}

/// Like [`collide`], but finds only the separating axis. A triangle is taken to have no thickness.
pub fn separate(pair: &ShapePair, hint: Axis) -> Axis {
    let placed = Placed::new(pair);
    let Separation { normal, gap, .. } = match (pair.a, pair.b) {
        _ if let Some(exact) = placed.closed_form() => exact,
        (Piece::Triangle { triangle, .. }, _) => placed.separate_from(triangle, placed.face_axis(triangle), hint),
        (Piece::Solid(&Shape::Box { half_extents }), _) if let Some(normal) = enclosing_face(half_extents, pair) => {
            placed.along(normal)
        }
        (Piece::Solid(&Shape::Box { half_extents: a }), &Shape::Box { half_extents: b }) => {
            return boxes::separate(&placed, a, b);
        }
        (Piece::Solid(&Shape::Capsule { half_length: a, .. }), &Shape::Capsule { half_length: b, .. }) => {
            segment::capsules(&placed, a, b)
        }
        _ => placed.separate(hint, ROUGH),
    };
    Axis::new(normal, gap)
}

/// The normal of the box's face that the whole of the second shape lies over, as it does on a floor or at a wall.
/// Such a face is as good as a plane.
#[inline]
fn enclosing_face(half_extents: Vec3A, pair: &ShapePair) -> Option<Vec3A> {
    let center = pair.frame.transform_point(pair.b.center());
    let near_faces = (center.abs() + pair.b.outer_radius()).cmpgt(half_extents).bitmask();
    let is_over = near_faces.is_power_of_two() && center.abs().cmpgt(half_extents).any();
    is_over.then(|| Vec3A::AXES[near_faces.trailing_zeros() as usize].copysign(center))
}
