//! Meshes whose vertices move. The BVH keeps the structure that it had at rest, and is only refitted.

use std::cell::Cell;

use super::volume::Closure;
use super::{TriangleMesh, build_bvh, triangle_of};
use crate::bvh::{Node, ROOT, for_each_unculled};
use crate::math::{Aabb, LANES, Vec3A};
use crate::shape::Faces;

impl TriangleMesh {
    /// One with just these vertices and at least one triangle. It has no inside, and every edge counts as a rim.
    pub(crate) fn deformable(vertices: Vec<Vec3A>, triangles: Vec<[u32; 3]>) -> Self {
        Self {
            wings: triangles.iter().map(|&[a, b, c]| [c, a, b]).collect(),
            nodes: build_bvh(&triangles, &vertices),
            vertices,
            triangles,
            origins: Vec::new(),
            faces: Faces::default(),
            closure: Closure::Open,
            solid: None,
            bounds: Aabb::EMPTY,
        }
    }

    /// Lets `edit` move its vertices.
    pub(crate) fn deform(&mut self, edit: &mut dyn FnMut(&mut [Vec3A])) {
        edit(&mut self.vertices);
        // A node's children come after it.
        for index in (0..self.nodes.len()).rev() {
            for lane in 0..LANES {
                let child = self.nodes[index].children[lane];
                let bounds = match (child.as_node(), child.as_leaf()) {
                    (Some(node), _) => self.nodes[node as usize].bounds(),
                    (_, Some(key)) => triangle_of(&self.vertices, self.triangles[key as usize], key).bounds(),
                    _ => continue,
                };
                self.nodes[index].set_aabb(lane, bounds);
            }
        }
        self.bounds = self.nodes[ROOT as usize].bounds();
    }

    /// Visits the index of each triangle whose AABB touches `bounds`, for as long as `visit` returns true.
    pub(crate) fn search_indices(&self, bounds: Aabb, visit: &mut dyn FnMut(u32) -> bool) {
        let goes_on = Cell::new(true);
        let cull = |_: &Node, hits: u32| if goes_on.get() { hits } else { 0 };
        for_each_unculled(&self.nodes, bounds, cull, |index| goes_on.set(goes_on.get() && visit(index)));
    }

    /// The AABB around it.
    pub(crate) fn bounds(&self) -> Aabb {
        self.bounds
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Random;

    #[test]
    fn a_search_of_a_deformed_mesh_finds_what_a_scan_does() {
        let mut random = Random::new(1);
        let vertices = (0..200).map(|_| random.vector(1.0)).collect();
        let mut mesh = TriangleMesh::deformable(vertices, (0..198).map(|at| [at, at + 1, at + 2]).collect());
        for _ in 0..100 {
            mesh.deform(&mut |vertices| vertices.iter_mut().for_each(|vertex| *vertex += random.vector(0.3)));
            let (bounds, mut found) = (Aabb::around(random.vector(2.0), Vec3A::splat(0.1)), Vec::new());
            mesh.search_indices(bounds, &mut |index| {
                found.push(index);
                true
            });
            found.sort_unstable();
            assert_eq!(found, (0..198).filter(|&at| mesh.triangle(at).bounds().overlaps(bounds)).collect::<Vec<_>>());
        }
    }
}
