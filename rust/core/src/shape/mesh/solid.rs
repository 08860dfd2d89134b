//! The convex solid that a small mesh may be the boundary of, as the blocks and tiles of a modular level are.
//!
//! From outside, the two cannot be told apart. But a solid has one nearest feature and one way out, where its triangles
//! would each give a contact, the hidden ones between two tiles included.

use std::sync::Arc;

use super::TriangleMesh;
use super::volume::Closure;
use crate::math::{DVec3, Vec3A};
use crate::shape::{Hull, Shape};

/// A mesh with more vertices than this is quicker to collide through its BVH.
const MOST_VERTICES: usize = 64;

impl TriangleMesh {
    /// The solid, if the mesh is closed, and convex to within `tolerance`.
    #[inline(never)]
    pub(super) fn find_solid(&self, tolerance: f32) -> Option<Shape> {
        let is_supporting = |index: u32| {
            let triangle = self.triangle(index);
            let normal = triangle.area_vector().normalize();
            let mut heights = self.vertices.iter().map(|&vertex| normal.dot(vertex - triangle.vertices[0]));
            heights.clone().all(|height| height <= tolerance) || heights.all(|height| height >= -tolerance)
        };
        if self.closure == Closure::Open
            || self.vertices.len() > MOST_VERTICES
            || !(0..self.triangles.len() as u32).all(is_supporting)
        {
            return None;
        }
        let points: Vec<DVec3> = self.vertices.iter().map(|vertex| vertex.as_dvec3()).collect();
        let (hull, half_extents) = (Hull::new(&points).ok()?, self.bounds.max);
        let is_box = hull.vertices().len() == 8 && hull.vertices().iter().all(|vertex| vertex.abs() == half_extents);
        Some(if is_box { Shape::Box { half_extents } } else { Shape::Hull(Arc::new(hull)) })
    }
}

impl Shape {
    /// The shape that something collides with from the `point` that is asked for: the solid of a convex mesh if that point
    /// is outside it, and otherwise this one.
    #[inline]
    pub fn seen_from(&self, point: impl FnOnce() -> Vec3A) -> &Self {
        match self {
            Self::Mesh(mesh) if let Some(solid) = &mesh.solid => {
                if solid.cast_ray(point(), Vec3A::Y, 0.0).is_none() {
                    solid
                } else {
                    self
                }
            }
            _ => self,
        }
    }
}
