//! Simplifies an exact hull of triangles, by removing the vertices and creases that only rounding put there.

use super::MAX_HULL_VERTICES;
use super::quickhull::{Corners, highest, sides, triangulate};
use crate::math::DVec3;
use crate::shape::triangle::is_near_triangle;

/// The vertex budget of the first attempt. Some vertices are spent on points that are pruned later, so a hull that just
/// fits needs room to be found.
const TRIAL_BUDGET: usize = MAX_HULL_VERTICES * 3 / 2;

/// The hull of `candidates` without any vertex that stands less than `tolerance` out from the rest, as its vertices
/// and its triangles.
pub fn essential_hull(points: &[DVec3], candidates: &[u32], tolerance: f64) -> (Vec<u32>, Vec<Corners>) {
    let within = |budget| prune(points, triangulate(points, candidates, budget), tolerance);
    let roomy = within(TRIAL_BUDGET);
    if roomy.0.len() <= MAX_HULL_VERTICES { roomy } else { within(MAX_HULL_VERTICES) }
}

fn prune(points: &[DVec3], mut triangles: Vec<Corners>, tolerance: f64) -> (Vec<u32>, Vec<Corners>) {
    loop {
        let mut vertices = Vec::new();
        for &corner in triangles.as_flattened() {
            if !vertices.contains(&corner) {
                vertices.push(corner);
            }
        }
        // A vertex is dropped because its neighbours cover it, so they must stay until the hull is rebuilt.
        let mut relied_on = Vec::new();
        vertices.retain(|&vertex| {
            relied_on.contains(&vertex)
                || covering_neighbours(points, &triangles, vertex, tolerance)
                    .map(|cover| relied_on.extend(cover))
                    .is_none()
        });
        if relied_on.is_empty() {
            return (vertices, triangles);
        }
        triangles = triangulate(points, &vertices, vertices.len());
    }
}

/// The neighbours of `vertex`, if it is within `tolerance` of their hull.
fn covering_neighbours(points: &[DVec3], triangles: &[Corners], vertex: u32, tolerance: f64) -> Option<Vec<u32>> {
    let point = points[vertex as usize];
    let (mut neighbours, mut outward) = (Vec::new(), DVec3::ZERO);
    for corners in triangles.iter().filter(|corners| corners.contains(&vertex)) {
        neighbours.extend(sides(*corners).iter().filter(|side| side[0] == vertex).map(|side| side[1]));
        outward += area_vector(points, corners).normalize_or_zero();
    }
    let outward = outward.normalize_or_zero();
    let around: Vec<DVec3> = neighbours.iter().map(|&neighbour| points[neighbour as usize]).collect();
    if around.iter().all(|&neighbour| outward.dot(point - neighbour) > tolerance) {
        return None;
    }
    let covers = |a: usize, b: usize, c: usize| is_near_triangle(point, [around[a], around[b], around[c]], tolerance);
    (0..around.len()).any(|a| (0..a).any(|b| (0..b).any(|c| covers(a, b, c)))).then_some(neighbours)
}

/// Joins triangles into convex polygons that are flat to within `tolerance`, growing each from the largest one left.
pub fn merge_coplanar(points: &[DVec3], mut triangles: Vec<Corners>, tolerance: f64) -> Vec<Vec<u32>> {
    let mut faces = Vec::new();
    let mut areas: Vec<f64> = triangles.iter().map(|corners| area_vector(points, corners).length_squared()).collect();
    while !triangles.is_empty() {
        let (largest, _) = highest(areas.iter().copied().enumerate());
        areas.swap_remove(largest);
        let mut face = triangles.swap_remove(largest).to_vec();
        let mut side = 0;
        while side < face.len() {
            if let Some(absorbed) = grow_across(points, &triangles, &mut face, side, tolerance) {
                triangles.swap_remove(absorbed);
                areas.swap_remove(absorbed);
            } else {
                side += 1;
            }
        }
        faces.push(face);
    }
    faces
}

/// Extends `face` over the triangle beyond one of its sides, if it stays flat and convex, and says which that was.
fn grow_across(points: &[DVec3], free: &[Corners], face: &mut Vec<u32>, side: usize, tolerance: f64) -> Option<usize> {
    let shared = [face[(side + 1) % face.len()], face[side]];
    let beyond = free.iter().position(|&corners| sides(corners).contains(&shared))?;
    let &corner = free[beyond].iter().find(|corner| !face.contains(corner))?;
    face.insert(side + 1, corner);
    if is_flat_and_convex(points, face, tolerance) {
        return Some(beyond);
    }
    face.remove(side + 1);
    None
}

fn is_flat_and_convex(points: &[DVec3], polygon: &[u32], tolerance: f64) -> bool {
    let normal = area_vector(points, polygon).normalize_or_zero();
    let corner = |index: usize| points[polygon[index % polygon.len()] as usize];
    (0..polygon.len()).all(|index| {
        let [a, b, c] = [index, index + 1, index + 2].map(corner);
        normal.dot(a - corner(0)).abs() <= tolerance && (b - a).cross(c - b).dot(normal) > 0.0
    })
}

/// The normal of a polygon, as long as twice its area.
pub fn area_vector(points: &[DVec3], polygon: &[u32]) -> DVec3 {
    let spoke = |corner: u32| points[corner as usize] - points[polygon[0] as usize];
    polygon[1..].windows(2).map(|side| spoke(side[0]).cross(spoke(side[1]))).sum()
}
