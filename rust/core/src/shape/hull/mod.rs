//! Convex polyhedra.

mod build;
mod quickhull;
mod simplify;
#[cfg(test)]
mod tests;

use bytemuck::cast;

use super::MassProperties;
use super::ray::RaySpan;
use crate::math::{Aabb, Isometry, LANES, Lanes, Mat3A, PlaneLanes, Quat, Vec3A, Vec3Lanes, Vec4, highest_lane};

/// The most vertices that a hull keeps. Its vertices and faces can then be numbered in a byte.
pub const MAX_HULL_VERTICES: usize = 128;

/// Where two faces of a hull meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HullEdge {
    /// Its ends, in the order that the first face lists them.
    pub vertices: [u8; 2],
    /// The faces to its left and right, seen from outside.
    pub faces: [u8; 2],
}

/// A convex polyhedron whose faces are convex polygons.
#[derive(Clone, Debug)]
pub struct Hull {
    vertices: Vec<Vec3A>,
    vertex_lanes: Vec<Vec3Lanes>,
    /// Each face's normal and offset.
    planes: Vec<Vec4>,
    plane_lanes: Vec<PlaneLanes>,
    /// The vertices of every face, one face after another.
    face_corners: Vec<u8>,
    /// Where each face begins in `face_corners`, and where the last one ends.
    face_starts: Vec<u16>,
    /// For each face, a bit for each of its vertices.
    face_masks: Vec<u128>,
    edges: Vec<HullEdge>,
    /// No vertex lies further than this behind the plane of one of its faces, in metres.
    face_tolerance: f32,
    pub(super) center: Vec3A,
    pub(super) inner_radius: f32,
    pub(super) outer_radius: f32,
    /// Its principal axes, and its bounds along them.
    pub(super) oriented_bounds: (Quat, Aabb),
    /// What it weighs at a density of 1.
    pub(super) unit_mass: MassProperties,
}

impl Hull {
    /// Its corners.
    #[inline]
    pub fn vertices(&self) -> &[Vec3A] {
        &self.vertices
    }

    /// Its edges, once each.
    #[inline]
    pub fn edges(&self) -> &[HullEdge] {
        &self.edges
    }

    /// How many faces it has.
    #[inline]
    pub fn face_count(&self) -> usize {
        self.planes.len()
    }

    /// A face's outward unit normal.
    #[inline]
    pub fn face_normal(&self, face: usize) -> Vec3A {
        Vec3A::from_vec4(self.planes[face])
    }

    /// The dot product of a face's normal with any point on it.
    #[inline]
    pub fn face_offset(&self, face: usize) -> f32 {
        self.planes[face].w
    }

    /// The planes of its faces. Any spare lanes repeat one.
    #[inline]
    pub fn plane_lanes(&self) -> &[PlaneLanes] {
        &self.plane_lanes
    }

    /// The indices of a face's vertices, counter-clockwise from outside.
    #[inline]
    pub fn face_vertices(&self, face: usize) -> &[u8] {
        &self.face_corners[self.face_starts[face].into()..self.face_starts[face + 1].into()]
    }

    /// The farthest vertex along `direction`, which may have any length.
    #[inline]
    pub fn support(&self, direction: Vec3A) -> Vec3A {
        let direction = Vec3Lanes::splat(direction);
        self.vertices[highest_lane(self.vertex_lanes.iter().map(|vertices| vertices.dot(direction))).0]
    }

    /// Of the faces that meet at `vertex`, the one whose normal is nearest to `direction`.
    #[inline]
    pub fn support_face(&self, direction: Vec3A, vertex: Vec3A) -> usize {
        let (direction, vertex) = (Vec3Lanes::splat(direction), Vec3Lanes::splat(vertex));
        let tolerance = Lanes::splat(self.face_tolerance);
        let alignments = self.plane_lanes.iter().map(|planes| {
            let touches = (planes.offset - planes.normal.dot(vertex)).simd_le(tolerance);
            touches.select(planes.normal.dot(direction), Lanes::NEG_INFINITY)
        });
        highest_lane(alignments).0
    }

    /// A bit for each vertex of a face.
    #[inline]
    pub fn face_mask(&self, face: usize) -> u128 {
        self.face_masks[face]
    }

    /// A bit for each vertex that a tilt of `tilt` radians can bring level with `support`, the farthest along the unit
    /// `direction`.
    #[inline]
    pub fn vertices_within_tilt(&self, direction: Vec3A, support: Vec3A, tilt: f32) -> u128 {
        let (direction, support) = (Vec3Lanes::splat(direction), Vec3Lanes::splat(support));
        let mask = self.vertex_lanes.iter().rev().fold(0, |mask, &vertices| {
            let offset = vertices - support;
            let height = offset.dot(direction);
            mask << LANES | u128::from((height * height).simd_le(offset.dot(offset) * (tilt * tilt)).to_bitmask())
        });
        mask & u128::MAX >> (MAX_HULL_VERTICES - self.vertices.len())
    }

    /// Visits the faces whose normals are within the cosine `alignment` of the unit `direction`.
    #[inline]
    pub fn for_each_face_toward(&self, direction: Vec3A, alignment: f32, visit: impl FnMut(usize)) {
        let (direction, alignment) = (Vec3Lanes::splat(direction), Lanes::splat(alignment));
        let masks = self.plane_lanes.iter().map(|planes| planes.normal.dot(direction).simd_gt(alignment));
        for_each_set_lane(self.planes.len(), visit, masks);
    }

    pub(super) fn bounds(&self, frame: Isometry) -> Aabb {
        let rows = Mat3A::from_quat(frame.rotation.conjugate());
        let [x, y, z] = [rows.x_axis, rows.y_axis, rows.z_axis].map(Vec3Lanes::splat);
        let (mut low, mut high) = (Vec3Lanes::splat(Vec3A::INFINITY), Vec3Lanes::splat(Vec3A::NEG_INFINITY));
        for vertices in &self.vertex_lanes {
            let (x, y, z) = (vertices.dot(x), vertices.dot(y), vertices.dot(z));
            low = Vec3Lanes { x: low.x.fast_min(x), y: low.y.fast_min(y), z: low.z.fast_min(z) };
            high = Vec3Lanes { x: high.x.fast_max(x), y: high.y.fast_max(y), z: high.z.fast_max(z) };
        }
        Aabb {
            min: low.to_rows().into_iter().fold(Vec3A::INFINITY, Vec3A::min) + frame.translation,
            max: high.to_rows().into_iter().fold(Vec3A::NEG_INFINITY, Vec3A::max) + frame.translation,
        }
    }

    /// Clips a line by every face.
    #[inline]
    pub(super) fn span(&self, origin: Vec3A, direction: Vec3A) -> Option<RaySpan> {
        let (origin, direction) = (Vec3Lanes::splat(origin), Vec3Lanes::splat(direction));
        let (mut exits, mut passes_by) = (Lanes::INFINITY, Lanes::ZERO);
        let (face, enter) = highest_lane(self.plane_lanes.iter().map(|planes| {
            let (depth, rate) = (planes.offset - planes.normal.dot(origin), planes.normal.dot(direction));
            let crossing = depth / rate;
            passes_by |= rate.simd_eq(Lanes::ZERO) & depth.simd_lt(Lanes::ZERO);
            exits = exits.fast_min(rate.simd_gt(Lanes::ZERO).select(crossing, Lanes::INFINITY));
            rate.simd_lt(Lanes::ZERO).select(crossing, Lanes::NEG_INFINITY)
        }));
        let exit = cast::<_, Vec4>(exits).min_element();
        passes_by.none().then(|| RaySpan { enter, exit, normal: self.face_normal(face) })
    }
}

/// Visits the places, below `count`, of the lanes that are set in `masks`.
#[inline(always)]
fn for_each_set_lane(count: usize, mut visit: impl FnMut(usize), masks: impl Iterator<Item = Lanes>) {
    for (index, mask) in masks.enumerate() {
        let mut lanes = mask.to_bitmask();
        while lanes != 0 {
            let place = index * LANES + lanes.trailing_zeros() as usize;
            if place < count {
                visit(place);
            }
            lanes &= lanes - 1;
        }
    }
}
