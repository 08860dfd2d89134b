//! Triangle meshes, for scenery.

mod deformable;
mod solid;
#[cfg(test)]
mod tests;
mod volume;

use std::ops::Range;

use arrayvec::ArrayVec;
use volume::Closure;

use super::topology::{SEAM_ROUNDING, Welded, checked_bounds, checked_triangles, retain_flagged};
use super::{Face, Faces, Shape, ShapeError, ShapeHit, Triangle, farthest_corner};
use crate::bvh::{self, BoxCast, Builder, Item, Node, Probe, ROOT};
use crate::math::{Aabb, DVec3, Mat3A, Vec3A, clamp, max, min};

/// Vertices closer than this are one point, in metres. It shrinks in step with a mesh that is under a metre wide.
const WELD_TOLERANCE: f32 = 1e-5;

/// The tolerance grows to this, in metres, in a mesh so large that its seams are rounded apart.
const MAX_WELD_TOLERANCE: f32 = 1e-4;

/// Twice the area, in m², below which a triangle's normal is lost to underflow.
const LEAST_AREA: f32 = 1e-18;

/// How many triangles are fetched at a time.
const BATCH: usize = 32;

/// An AABB that is larger than this share of a search's is seldom culled, and is not tried.
const CULLED_SIZE: f32 = 0.5;

/// The rounding error of a vertex in a ray's frame, as a share of the largest coordinate.
const RAY_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// Welded triangles in a BVH. None is degenerate or repeated, unless it is [deformable](Self::deformable).
#[derive(Clone, Debug)]
pub struct TriangleMesh {
    vertices: Vec<Vec3A>,
    triangles: Vec<[u32; 3]>,
    /// For each triangle, the vertices that are its [wings](super::Shape::wing).
    wings: Vec<[u32; 3]>,
    /// For each triangle, its place among those that were given. It is empty if none was dropped.
    origins: Vec<u32>,
    /// The numbers and the materials of those that were given.
    pub faces: Faces,
    closure: Closure,
    /// What it is from outside, if it is convex.
    solid: Option<Shape>,
    nodes: Vec<Node>,
    pub(super) bounds: Aabb,
}

impl TriangleMesh {
    /// Takes three `positions` for each vertex and three `indices` for each triangle.
    pub fn new(positions: &[f32], indices: &[u32]) -> Result<Self, ShapeError> {
        let (positions, _) = positions.as_chunks();
        let triangles = checked_triangles(indices, positions.len())?;
        let vertex = |index: u32| Vec3A::from_array(positions[index as usize]);
        let position = |index: u32| vertex(index).as_dvec3();
        let tolerance = weld_tolerance(checked_bounds(triangles, position)?);
        let mut surface = Welded::new(triangles, positions.len(), &position, tolerance);
        let vertices: Vec<Vec3A> = surface.sources.iter().map(|&source| vertex(source)).collect();
        surface.retain(&mut |corners| has_area(&triangle_of(&vertices, corners, 0)));
        if surface.triangles.is_empty() {
            return Err(ShapeError::Empty);
        }
        let (wings, closure, boundary_edges) = find_adjacency(&mut surface);
        let nodes = build_bvh(&surface.triangles, &vertices);
        let mut mesh = Self {
            bounds: nodes[ROOT as usize].bounds(),
            vertices,
            origins: if surface.origins.len() < triangles.len() { surface.origins } else { Vec::new() },
            faces: Faces::default(),
            triangles: surface.triangles,
            wings,
            closure,
            solid: None,
            nodes,
        };
        if !boundary_edges.into_iter().all(|corners| mesh.is_sealed(corners, tolerance)) {
            mesh.closure = Closure::Open;
        }
        mesh.solid = mesh.find_solid(tolerance as f32);
        Ok(mesh)
    }

    /// The welded vertices.
    pub fn vertices(&self) -> &[Vec3A] {
        &self.vertices
    }

    /// Three indices of vertices for each triangle.
    pub fn indices(&self) -> &[u32] {
        self.triangles.as_flattened()
    }

    /// The triangle that has this index.
    #[inline]
    pub fn triangle(&self, index: u32) -> Triangle {
        triangle_of(&self.vertices, self.triangles[index as usize], index)
    }

    pub(super) fn face(&self, triangle: u32) -> Face {
        self.faces.of(*self.origins.get(triangle as usize).unwrap_or(&triangle))
    }

    #[inline]
    pub(super) fn wing(&self, triangle: &Triangle, edge: usize) -> Vec3A {
        self.vertices[self.wings[triangle.index as usize][edge] as usize]
    }

    /// Visits each triangle whose AABB touches `bounds`.
    #[inline]
    pub fn for_each_triangle(&self, bounds: Aabb, visit: &mut dyn FnMut(&Triangle)) {
        self.for_each_unculled(bounds, None, visit);
    }

    /// Like [`for_each_triangle`](Self::for_each_triangle), but it may skip what lies in an AABB that `misses`.
    pub fn for_each_unculled(
        &self,
        bounds: Aabb,
        misses: Option<&dyn Fn(Aabb) -> bool>,
        visit: &mut dyn FnMut(&Triangle),
    ) {
        let largest = CULLED_SIZE * (bounds.max - bounds.min).max_element();
        let cull = |node: &Node, mut hits: u32| {
            let Some(misses) = misses else { return hits };
            let mut small = hits & node.smaller_than(largest);
            if small != 0 {
                let aabbs = node.aabbs();
                while small != 0 {
                    let lane = bvh::take_lane(&mut small);
                    hits ^= u32::from(misses(aabbs[lane])) << lane;
                }
            }
            hits
        };
        // Fetched together, the triangles' cache misses overlap.
        let mut indices = ArrayVec::<u32, BATCH>::new();
        let mut flush = |indices: &mut ArrayVec<u32, BATCH>| {
            let mut triangles = ArrayVec::<Triangle, BATCH>::new();
            indices.iter().for_each(|&index| triangles.push(self.triangle(index)));
            indices.clear();
            triangles.iter().for_each(&mut *visit);
        };
        bvh::for_each_unculled(&self.nodes, bounds, cull, |index| {
            indices.push(index);
            if indices.is_full() {
                flush(&mut indices);
            }
        });
        flush(&mut indices);
    }

    /// Visits the triangles whose AABBs `probe` meets. `visit` returns the search's new reach.
    pub(super) fn search(&self, probe: &impl Probe, max_distance: f32, visit: &mut dyn FnMut(&Triangle) -> f32) {
        bvh::cast(&self.nodes, probe, max_distance, |index, _| visit(&self.triangle(index)));
    }

    /// The distance from `bounds` to the nearest triangle's AABB, unless that is short of the `range`. It is at most the
    /// range's end.
    pub fn clearance(&self, bounds: Aabb, range: Range<f32>) -> Option<f32> {
        let mut clearance = range.end;
        self.search(&bounds, clearance, &mut |triangle| {
            clearance = min(clearance, triangle.bounds().distance(bounds));
            if clearance > range.start { clearance } else { f32::NEG_INFINITY }
        });
        (clearance > range.start).then_some(clearance)
    }

    pub(super) fn cast_ray(&self, origin: Vec3A, direction: Vec3A, max_distance: f32) -> Option<ShapeHit> {
        self.first_crossing(origin, direction, max_distance).map(|(index, distance)| {
            let normal = self.triangle(index).area_vector().normalize();
            ShapeHit {
                distance,
                normal: if normal.dot(direction) > 0.0 { -normal } else { normal },
                triangle: Some(index),
            }
        })
    }

    /// The first triangle that a ray crosses, and its distance.
    fn first_crossing(&self, origin: Vec3A, direction: Vec3A, reach: f32) -> Option<(u32, f32)> {
        let mut nearest = None;
        self.for_each_crossing(origin, direction, reach, |index, distance| {
            nearest = Some((index, distance));
            distance
        });
        nearest
    }

    /// Visits the triangles that a ray crosses, with their distances. `visit` returns the search's new reach.
    #[inline]
    fn for_each_crossing(&self, origin: Vec3A, direction: Vec3A, reach: f32, mut visit: impl FnMut(u32, f32) -> f32) {
        let (right, up) = direction.any_orthonormal_pair();
        let to_ray = Mat3A::from_cols(right, up, direction).transpose();
        // Rounding in the ray's frame may give a hit to a triangle whose AABB the ray just misses.
        let margin = RAY_ROUNDING * (farthest_corner(self.bounds) + origin.abs()).max_element();
        bvh::cast(&self.nodes, &BoxCast::new(origin, direction, Vec3A::splat(margin)), reach, |index, limit| {
            let corners =
                self.triangles[index as usize].map(|corner| to_ray * (self.vertices[corner as usize] - origin));
            z_axis_crossing(corners)
                .filter(|z| (0.0..=limit).contains(z))
                .map_or(limit, |distance| visit(index, distance))
        });
    }
}

#[inline]
fn triangle_of(vertices: &[Vec3A], [a, b, c]: [u32; 3], index: u32) -> Triangle {
    Triangle { vertices: [vertices[a as usize], vertices[b as usize], vertices[c as usize]], index }
}

fn weld_tolerance((low, high): (DVec3, DVec3)) -> f64 {
    let least = WELD_TOLERANCE * clamp((high - low).max_element() as f32, f32::EPSILON, 1.0);
    clamp((SEAM_ROUNDING * high.max(-low).max_element()) as f32, least, MAX_WELD_TOLERANCE).into()
}

/// Whether the corners are further from lying on a line than rounding could have moved them.
fn has_area(triangle: &Triangle) -> bool {
    let bounds = triangle.bounds();
    let rounding = f32::EPSILON * farthest_corner(bounds).max_element();
    triangle.area_vector().length() > max(rounding * bounds.min.distance(bounds.max), LEAST_AREA)
}

/// Drops repeated triangles. Returns the wings of the rest, the mesh's closure, and the boundary edges, each as its
/// triangle's corners from the start of that edge.
fn find_adjacency(surface: &mut Welded) -> (Vec<[u32; 3]>, Closure, Vec<[u32; 3]>) {
    let (mut closure, mut boundary_edges) = (Closure::Oriented, Vec::new());
    let mut wings: Vec<[u32; 3]> = surface.triangles.iter().map(|&[a, b, c]| [c, a, b]).collect();
    let is_original = surface.find_originals(&mut |sides| {
        if let &[first, second] = sides {
            let corners = [first, second].map(|side| surface.corners_from(side));
            wings[first.triangle()][first.corner()] = corners[1][2];
            wings[second.triangle()][second.corner()] = corners[0][2];
            if corners[0][0] == corners[1][0] {
                closure = closure.min(Closure::Unoriented);
            }
        } else {
            closure = Closure::NonManifold;
            if let &[side] = sides {
                boundary_edges.push(surface.corners_from(side));
            }
        }
    });
    let mut flags = is_original.iter();
    surface.retain(&mut |_| flags.next() == Some(&true));
    retain_flagged(&mut wings, &is_original);
    (wings, closure, boundary_edges)
}

fn build_bvh(triangles: &[[u32; 3]], vertices: &[Vec3A]) -> Vec<Node> {
    let mut builder = Builder::default();
    let boxes = triangles.iter().map(|&corners| triangle_of(vertices, corners, 0).bounds());
    builder.items = boxes.enumerate().map(|(index, bounds)| Item::leaf(index as u32, bounds)).collect();
    let mut nodes = Vec::with_capacity(triangles.len() / 2);
    builder.build(&mut nodes, &mut |_, _, _| {});
    nodes.shrink_to_fit();
    nodes
}

/// Where the z axis passes through a triangle.
///
/// The products are exact in 64 bits, so neighbours agree on which side of their edge the axis is
/// (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013).
#[inline]
fn z_axis_crossing(corners: [Vec3A; 3]) -> Option<f32> {
    let [a, b, c] = corners.map(Vec3A::as_dvec3);
    let weights = DVec3::new(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
    let is_inside = (weights.min_element() >= 0.0) != (weights.max_element() <= 0.0);
    is_inside.then(|| (weights.dot(DVec3::new(a.z, b.z, c.z)) / weights.element_sum()) as f32)
}
