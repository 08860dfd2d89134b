//! The volume that a closed mesh encloses: the points about which its winding number is not zero.

use super::TriangleMesh;
use crate::math::{Aabb, Vec3A};

/// Well spread, and along no axis or diagonal that a model is likely to have.
const PROBES: [Vec3A; 5] = [
    Vec3A::new(0.13, 0.97, 0.21),
    Vec3A::new(-0.17, -0.96, 0.23),
    Vec3A::new(0.93, -0.11, 0.35),
    Vec3A::new(-0.79, 0.19, 0.58),
    Vec3A::new(-0.14, 0.07, -0.99),
];

/// How a mesh's triangles join up, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closure {
    /// Some edge has only one triangle.
    Open,
    /// It is closed, but some neighbours are wound against each other.
    Unoriented,
    /// It is closed, and all neighbours are wound alike.
    Oriented,
}

impl TriangleMesh {
    /// Whether it is closed around `point`.
    pub fn encloses(&self, point: Vec3A) -> bool {
        if self.closure == Closure::Open || !self.bounds.contains(Aabb::around(point, Vec3A::ZERO)) {
            return false;
        }
        // One ray can be misled by an edge, or by the wall between two parts that abut, so most of them decide.
        let majority = PROBES.len() / 2 + 1;
        PROBES.iter().filter(|probe| self.winds_around(point, probe.normalize())).take(majority).count() == majority
    }

    fn winds_around(&self, point: Vec3A, direction: Vec3A) -> bool {
        let mut winding = 0;
        self.for_each_crossing(point, direction, f32::INFINITY, |index, _| {
            winding += if self.triangle(index).area_vector().dot(direction) > 0.0 { 1 } else { -1 };
            f32::INFINITY
        });
        if self.closure == Closure::Oriented { winding != 0 } else { winding % 2 != 0 }
    }
}
