//! The mesh of a soft's surface. Queries and sensors meet it, and its BVH finds the elements that are near anything.

use std::sync::Arc;

use super::{Particles, Soft};
use crate::math::{Aabb, Vec3A};
use crate::shape::{Shape, TriangleMesh};
use crate::world::World;

/// A chain is shown as a tube of this many sides.
const SIDES: u32 = 3;

/// The corners of a triangle whose sides are on average a unit from its middle.
const RING: [[f32; 2]; SIDES as usize] = [[1.5, 0.0], [-0.75, 1.299], [-0.75, -1.299]];

pub struct Surface {
    /// Its triangles, or a chain's segments with their second corners twice.
    pub elements: Vec<[u32; 3]>,
    pub is_chain: bool,
    pub mesh: Arc<TriangleMesh>,
}

impl Surface {
    pub fn new(particles: &Particles, triangles: &[[u32; 3]]) -> Self {
        let (mut elements, mut faces, is_chain) = (triangles.to_vec(), triangles.to_vec(), triangles.is_empty());
        for start in 0..if is_chain { particles.rest.len() as u32 - 1 } else { 0 } {
            elements.push([start, start + 1, start + 1]);
            for side in 0..SIDES {
                let [a, b] = [start * SIDES + side, start * SIDES + (side + 1) % SIDES];
                faces.extend_from_slice(&[[a, b, b + SIDES], [a, b + SIDES, a + SIDES]]);
            }
        }
        let copies = if is_chain { SIDES as usize } else { 1 };
        let vertices = (0..particles.rest.len() * copies).map(|index| Vec3A::from_vec4(particles.rest[index / copies]));
        Self { elements, is_chain, mesh: Arc::new(TriangleMesh::deformable(vertices.collect(), faces)) }
    }

    /// The particle that a vertex of the mesh belongs to.
    pub fn particle_of(&self, vertex: u32) -> u32 {
        if self.is_chain { vertex / SIDES } else { vertex }
    }

    /// Fits the mesh to some positions of the particles. A chain's tube has that `radius`.
    #[inline(never)]
    pub fn fit(&mut self, positions: &[Vec3A], radius: f32) {
        let (mesh, mut across) = (Arc::make_mut(&mut self.mesh), Vec3A::ZERO);
        mesh.deform(&mut |vertices| {
            if !self.is_chain {
                return vertices.copy_from_slice(positions);
            }
            for (index, ring) in vertices.as_chunks_mut::<{ SIDES as usize }>().0.iter_mut().enumerate() {
                let along = positions[(index + 1).min(positions.len() - 1)] - positions[index.saturating_sub(1)];
                let along = along.normalize_or(Vec3A::X);
                across = across.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
                for (vertex, [x, y]) in ring.iter_mut().zip(RING) {
                    *vertex = positions[index] + (across * x + along.cross(across) * y) * radius;
                }
            }
        });
    }

    /// Visits the elements whose AABBs may touch `bounds`, up to a `limit`. Those of a chain may come more than once.
    #[inline(never)]
    pub fn for_each_element(&self, bounds: Aabb, mut limit: u32, visit: &mut dyn FnMut(u32)) {
        let (faces, mut last) = (if self.is_chain { 2 * SIDES } else { 1 }, u32::MAX);
        self.mesh.search_indices(bounds, &mut |index| {
            if std::mem::replace(&mut last, index / faces) != index / faces {
                visit(last);
            }
            limit = limit.saturating_sub(1);
            limit > 0
        });
    }
}

impl Soft {
    /// Has its collider let go of the mesh, which can then be changed in place.
    pub(super) fn hide(&self, world: &mut World) {
        world.restore_shape(self.collider, Shape::Plane);
    }

    /// Gives its collider the shape that its particles now have. That has no effect on the simulation.
    #[inline(never)]
    pub fn show(&mut self, world: &mut World) {
        self.hide(world);
        let Particles { positions, detected, predicted, .. } = &mut self.particles;
        for ((position, detected), predicted) in positions.iter().zip(&mut *detected).zip(predicted) {
            (*detected, *predicted) = (Vec3A::from_vec4(position.get()), Vec3A::from_vec4(position.get()));
        }
        self.surface.fit(detected, self.properties.thickness);
        world.swap_shape(self.collider, Shape::Mesh(self.surface.mesh.clone()));
        world.mark_stale_for_queries(self.body);
    }
}
