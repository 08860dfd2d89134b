//! What is inside the model: all that cannot be reached from far away without crossing a triangle.
//!
//! That asks nothing of the winding, nor of how pieces overlap. Sealed cavities are solid, and a sheet has no inside.

use glam::UVec3;

use crate::grid::{Grid, cube_corner};
use crate::math::{Aabb, DVec3, max, min};
use crate::mesh::Mesh;
use crate::tree::Tree;

/// The grid's spacing, as a share of the resolution that is asked for.
const SPACING: f64 = 0.7;
const MOST_NODES: f64 = 1.2e6;

/// A crack in an open mesh counts as shut unless a ball of this radius, as a share of the resolution, can pass.
const CRACK_RADIUS: f64 = 0.7;

pub struct Solid {
    pub tree: Tree,
    pub grid: Grid,
    /// A node that is this far from the surface, and that the flood did not reach, is surely inside.
    sealed_depth: f64,
}

impl Solid {
    /// `resolution` is the size of the smallest detail that matters.
    pub fn new(mesh: &Mesh, resolution: f64) -> Self {
        let (tree, bounds) = (Tree::new(mesh), Aabb::of(&mesh.vertices));
        let mut spacing = SPACING * resolution;
        while (bounds.size() / spacing + 6.0).element_product() > MOST_NODES {
            spacing *= 1.1;
        }
        let crack_radius = if mesh.is_closed() { 0.0 } else { max(CRACK_RADIUS * resolution, 0.6 * spacing) };
        let grid = Grid::new(&tree, bounds, spacing, crack_radius);
        let mut solid = Self { tree, grid, sealed_depth: max(crack_radius, 0.5 * spacing) };
        solid.grid.distances.iter_mut().for_each(|distance| *distance = -*distance);
        solid.flood(crack_radius);
        solid
    }

    /// Makes the distances of outside nodes positive. The flood keeps `crack_radius` away from the surface, and then
    /// takes a few steps toward it.
    fn flood(&mut self, crack_radius: f64) {
        self.grid.distances[0] = self.grid.distances[0].abs();
        let (mut front, mut shore) = (vec![UVec3::ZERO], Vec::new());
        while !front.is_empty() {
            front = self.advance(&front, &mut shore, |_, next| next > crack_radius);
        }
        for _ in 0..(2.0 * crack_radius / self.grid.spacing).ceil() as u32 {
            shore = self.advance(&shore, &mut Vec::new(), |last, next| next <= min(last, crack_radius) && next > 0.0);
        }
    }

    /// Floods the neighbours of `front` that are `allowed`, by the distances before and after the step, and returns
    /// them. Nodes from which a step was not allowed are added to `shore`.
    fn advance(&mut self, front: &[UVec3], shore: &mut Vec<UVec3>, allowed: impl Fn(f64, f64) -> bool) -> Vec<UVec3> {
        let mut distances = std::mem::take(&mut self.grid.distances);
        let (grid, mut reached) = (&self.grid, Vec::new());
        for &node in front {
            let (last, mut is_shore) = (f64::from(distances[grid.index(node)]), false);
            grid.for_each_neighbor(node, |other| {
                let distance = &mut distances[grid.index(other)];
                let next = -f64::from(*distance);
                if next <= 0.0 {
                    return;
                }
                if !allowed(last, next) {
                    is_shore = true;
                } else if last + next > 1.001 * grid.spacing
                    || !self.tree.separates(grid.position(node), grid.position(other))
                {
                    *distance = -*distance;
                    reached.push(other);
                }
            });
            shore.extend(is_shore.then_some(node));
        }
        self.grid.distances = distances;
        reached
    }

    /// Whether a point is inside, given that no triangle is within `clearance` of it. It is outside if it can see an
    /// outside corner of its cell.
    pub fn contains(&self, point: DVec3, clearance: f64) -> bool {
        let cell = self.grid.cell_of(point);
        let (mut unsure, mut count, mut is_seen) = ([DVec3::ZERO; 8], 0, false);
        for corner in 0..8 {
            let node = cell + cube_corner(corner);
            let (position, distance) =
                (self.grid.position(node), f64::from(self.grid.distances[self.grid.index(node)]));
            // A distance of over a cell may be too great.
            let is_clear = position.distance(point) < 0.999 * (clearance + min(distance.abs(), self.grid.spacing));
            if is_clear && distance < -self.sealed_depth {
                return true;
            }
            if distance > 0.0 {
                is_seen |= is_clear;
                unsure[count] = position;
                count += 1;
            }
        }
        !is_seen && unsure[..count].iter().all(|&position| self.tree.separates(point, position))
    }
}

#[cfg(test)]
mod tests {
    use glam::DQuat;

    use super::*;

    #[test]
    fn points_near_the_surface_of_an_octahedron_are_on_their_true_side() {
        let turn = DQuat::from_xyzw(0.2, 0.4, 0.1, 0.9).normalize();
        let corners = [DVec3::AXES, DVec3::AXES.map(|axis| -axis)].concat();
        let positions: Vec<DVec3> = corners.iter().map(|&corner| turn * corner).collect();
        // Half of these are wound the wrong way.
        let triangles: Vec<[u32; 3]> =
            (0..8).map(|face| (3 * cube_corner(face) + UVec3::new(0, 1, 2)).into()).collect();
        let mesh = Mesh::new(&positions, &triangles).unwrap();
        let solid = Solid::new(&mesh, 0.025);
        for sample in 1..200_000 {
            let cube = (f64::from(sample) * DVec3::new(2f64.sqrt(), 3f64.sqrt(), 5f64.sqrt())).fract() - 0.5;
            let size = 0.9 + 0.2 * (f64::from(sample) * 7f64.sqrt()).fract();
            let point = (turn * cube * size / cube.abs().element_sum() - mesh.center) / mesh.scale;
            let clearance = solid.tree.nearest(point, 0, 0.0).distance;
            assert_eq!(solid.contains(point, clearance), size < 1.0, "at {point}");
            assert_eq!(solid.contains(point, 0.0), size < 1.0, "at {point}");
        }
    }
}
