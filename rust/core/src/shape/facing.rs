//! The side of a convex shape that faces a flow of air, as flat facets.

use std::f32::consts::PI;

use super::Shape;
use crate::math::{Vec2, Vec3A};

/// A round side is cut into this many strips, which gives its facing area to 0.05%.
const STRIPS: u32 = 64;

/// The cosine and sine of half the angle that a strip spans.
const HALF_STRIP: Vec2 = Vec2::new(0.998_795_45, 0.049_067_676);

/// A part of a surface, as seen along a flow.
#[derive(Clone, Copy, Debug)]
pub struct ExposedFacet {
    /// Its area projected along the flow, in m².
    pub area: f32,
    /// Its outward unit normal.
    pub normal: Vec3A,
    /// Its centroid.
    pub center: Vec3A,
}

impl Shape {
    /// Visits the facets that face into the unit `flow`. Their areas add up to the shape's projected area.
    pub fn for_each_facing(&self, flow: Vec3A, visit: &mut dyn FnMut(ExposedFacet)) {
        let mut add_facet = |area_vector: Vec3A, center: Vec3A| {
            let area = -area_vector.dot(flow);
            if area > 0.0 {
                visit(ExposedFacet { area, normal: area_vector.normalize_or_zero(), center });
            }
        };
        // A ball's pressure acts through its centre, and so does that on a capsule's two ends.
        add_facet(flow * (-PI * self.rounding() * self.rounding()), Vec3A::ZERO);
        match *self {
            Self::Box { half_extents: half } => {
                for axis in Vec3A::AXES.map(|axis| axis.copysign(-flow)) {
                    add_facet(axis * (4.0 * half.element_product()) / half, axis * half);
                }
            }
            Self::Capsule { radius, half_length } => round_side([radius; 2], half_length, flow, &mut add_facet),
            Self::Cylinder { radius, half_height } | Self::Cone { radius, half_height } => {
                let top_radius = if matches!(self, Self::Cone { .. }) { 0.0 } else { radius };
                round_side([radius, top_radius], half_height, flow, &mut add_facet);
                for (radius, normal) in [(radius, Vec3A::NEG_Y), (top_radius, Vec3A::Y)] {
                    add_facet(normal * (PI * radius * radius), normal * half_height);
                }
            }
            Self::Hull(ref hull) => {
                for corners in (0..hull.face_count()).map(|face| hull.face_vertices(face)) {
                    for edge in corners[1..].windows(2) {
                        let [a, b, c] = [corners[0], edge[0], edge[1]].map(|index| hull.vertices()[usize::from(index)]);
                        add_facet(0.5 * (b - a).cross(c - a), (a + b + c) / 3.0);
                    }
                }
            }
            _ => {}
        }
    }
}

/// Visits the area vector and the centroid of each strip of a side that runs from one radius up to another.
fn round_side([bottom, top]: [f32; 2], half_height: f32, flow: Vec3A, add_facet: &mut dyn FnMut(Vec3A, Vec3A)) {
    let width = PI * (bottom + top) / STRIPS as f32;
    let rise = (bottom + 2.0 * top) / (3.0 * (bottom + top));
    // Strips lie evenly to both sides of the flow, so that they steer it neither way.
    let mut heading = Vec2::new(flow.x, flow.z).normalize_or(Vec2::X).rotate(HALF_STRIP);
    for _ in 0..STRIPS {
        let outward = Vec3A::new(heading.x, 0.0, heading.y);
        let center = (outward * (bottom + (top - bottom) * rise)).with_y((2.0 * rise - 1.0) * half_height);
        add_facet((outward * (2.0 * half_height)).with_y(bottom - top) * width, center);
        heading = heading.rotate(HALF_STRIP).rotate(HALF_STRIP);
    }
}
