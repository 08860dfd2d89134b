//! Tests whether a point is inside a closed mesh, by its winding number and by ray stabbing.
//!
//! A point is inside if the mesh winds around it. But exported meshes have doubled faces, inner walls and mirrored
//! parts, whose windings cancel or mean nothing. So a point is also inside if no path leads out from it, which is ray
//! stabbing (Nooruddin and Turk, 2003) repeated from the places that the rays reach.

use arrayvec::ArrayVec;

use super::TriangleMesh;
use crate::math::{Aabb, Vec3A, min};
use crate::shape::triangle::is_near_triangle;

/// The directions of the winding rays. They are well spread, and along no axis or diagonal that a model is likely to
/// have.
const PROBES: [Vec3A; 5] = [
    Vec3A::new(0.13, 0.97, 0.21),
    Vec3A::new(-0.17, -0.96, 0.23),
    Vec3A::new(0.93, -0.11, 0.35),
    Vec3A::new(-0.79, 0.19, 0.58),
    Vec3A::new(-0.14, 0.07, -0.99),
];

/// How many places a way out is sought from, and with how many rays from each.
const VIEWPOINTS: usize = 12;
const RAYS: usize = 12;

/// How far along a ray, as a share of the way to its hit, the next candidate viewpoint lies.
const ADVANCE: f32 = 0.8;

/// The step of a low-discrepancy sequence in the unit cube: the negative powers of the root of x⁴ = x + 1.
const SEQUENCE_STEP: Vec3A = Vec3A::new(0.819_172_5, 0.671_043_6, 0.549_700_5);

/// How a mesh's triangles join up, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closure {
    /// Some edge has only one triangle, and lies on no other.
    Open,
    /// The mesh has no such boundary, but has T-junctions, or edges with more than two triangles.
    NonManifold,
    /// Every edge has two triangles, but some neighbours are wound against each other.
    Unoriented,
    /// Every edge has two triangles, and all neighbours are wound alike.
    Oriented,
}

impl TriangleMesh {
    /// Whether it is closed around `point`.
    pub fn encloses(&self, point: Vec3A) -> bool {
        if self.closure == Closure::Open || !self.bounds.contains(Aabb::around(point, Vec3A::ZERO)) {
            return false;
        }
        // One ray can be misled by an edge, so the majority decides.
        let majority = PROBES.len() / 2 + 1;
        let votes = PROBES.iter().filter(|probe| self.winds_around(point, probe.normalize()));
        self.closure != Closure::NonManifold && votes.take(majority).count() == majority || self.has_no_exit(point)
    }

    /// Whether the edge between a triangle's first two corners lies on some other triangle, as it does at a T-junction.
    pub(super) fn is_sealed(&self, corners: [u32; 3], tolerance: f64) -> bool {
        let [start, end, _] = corners.map(|corner| self.vertices[corner as usize].as_dvec3());
        let (middle, mut is_sealed) = (start.midpoint(end), false);
        self.for_each_triangle(Aabb::around(middle.as_vec3a(), Vec3A::splat(2.0 * tolerance as f32)), &mut |other| {
            is_sealed |= !corners.iter().all(|corner| self.triangles[other.index as usize].contains(corner))
                && is_near_triangle(middle, other.vertices.map(Vec3A::as_dvec3), tolerance);
        });
        is_sealed
    }

    fn winds_around(&self, point: Vec3A, direction: Vec3A) -> bool {
        let mut winding = 0;
        self.for_each_crossing(point, direction, f32::INFINITY, |index, _| {
            winding += if self.is_seen_from_behind(index, direction) { 1 } else { -1 };
            f32::INFINITY
        });
        if self.closure == Closure::Oriented { winding != 0 } else { winding % 2 != 0 }
    }

    /// Whether no way leads out from `point`, and yet it is not in a cavity, where an oriented mesh shows only one
    /// side.
    fn has_no_exit(&self, point: Vec3A) -> bool {
        // The places that rays have reached, each with its distance from the nearest viewpoint so far.
        let mut reached = ArrayVec::<(Vec3A, f32), { VIEWPOINTS * RAYS }>::new();
        let mut viewpoints = ArrayVec::<Vec3A, VIEWPOINTS>::new();
        let (mut viewpoint, mut sample, mut sides_seen) = (point, Vec3A::ZERO, [false; 2]);
        while viewpoints.try_push(viewpoint).is_ok() {
            for _ in 0..RAYS {
                sample = (sample + SEQUENCE_STEP).fract_gl();
                let direction = (sample - 0.5).normalize();
                let Some((index, distance)) = self.first_crossing(viewpoint, direction, f32::INFINITY) else {
                    return false;
                };
                sides_seen[usize::from(self.is_seen_from_behind(index, direction))] = true;
                let place = viewpoint + direction * (ADVANCE * distance);
                reached.push((place, viewpoints.iter().map(|known| known.distance(place)).fold(f32::INFINITY, min)));
            }
            // Going on from the place that is farthest from them all explores a passage, and backs out of a dead end.
            let mut farthest = (viewpoint, 0.0);
            for (place, distance) in &mut reached {
                *distance = min(*distance, place.distance(viewpoint));
                if *distance > farthest.1 {
                    farthest = (*place, *distance);
                }
            }
            viewpoint = farthest.0;
        }
        self.closure != Closure::Oriented || sides_seen == [true; 2]
    }

    fn is_seen_from_behind(&self, index: u32, direction: Vec3A) -> bool {
        self.triangle(index).area_vector().dot(direction) > 0.0
    }
}
