//! Which triangle of a surface lies at a point, and what it is made of.

use super::{Shape, Triangle};
use crate::math::{Vec3A, max};

/// Triangles within this share of a point's coordinates, or of a metre, are equally near to it.
const TIE: f32 = 1e-5;

/// A triangle as its geometry has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Face {
    /// Its number in the geometry.
    pub index: u32,
    /// The number of its material.
    pub material: u32,
}

/// How the triangles that a mesh was given are numbered, and what they are made of.
#[derive(Clone, Debug, Default)]
pub struct Faces {
    /// Each run of triangles that have one material and consecutive numbers, in order: its first triangle among those that
    /// were given, and that one's number and material.
    pub runs: Vec<[u32; 3]>,
    /// Each material's friction and restitution. A negative one, or a missing material, leaves it to the collider.
    pub materials: Vec<[f32; 2]>,
}

impl Faces {
    /// The face of one of the triangles that were given.
    pub(super) fn of(&self, given: u32) -> Face {
        let run = self.runs.partition_point(|run| run[0] <= given).checked_sub(1);
        let [first, index, material] = run.map_or([0; 3], |run| self.runs[run]);
        Face { index: index + (given - first), material }
    }
}

impl Shape {
    /// The friction and the restitution of each of its materials, if it has any. See [`Faces::materials`].
    #[inline]
    pub fn materials(&self) -> &[[f32; 2]] {
        if let Self::Mesh(mesh) = self { &mesh.faces.materials } else { &[] }
    }

    /// The face that has a [triangle's index](Triangle::index).
    pub fn face(&self, triangle: u32) -> Face {
        match self {
            Self::Mesh(mesh) => mesh.face(triangle),
            Self::Heightfield(field) => Face { index: field.face_index(triangle), material: 0 },
            _ => Face::default(),
        }
    }

    /// The index of the triangle that is nearest to a point, if there are triangles. Of those that meet there, it is the one
    /// that lies most squarely across `normal`.
    #[inline(never)]
    pub fn triangle_at(&self, point: Vec3A, normal: Vec3A) -> Option<u32> {
        let tie = TIE * max(point.abs().max_element(), 1.0);
        let (mut least, mut nearest) = (f32::INFINITY, None);
        self.for_each_triangle_near(point, f32::INFINITY, &mut |triangle: &Triangle| {
            let slant = 1.0 - triangle.area_vector().normalize_or_zero().dot(normal).abs();
            let rank = triangle.distance_to(point) + tie * slant;
            if rank < least {
                (least, nearest) = (rank, Some(triangle.index));
            }
            least + tie
        });
        nearest
    }
}
