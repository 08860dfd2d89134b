//! Shuts the small holes of an open mesh. Artists leave out the ends of legs, pipes and handles, which would otherwise
//! be hollow, and take many hulls each.

use rustc_hash::FxHashMap;

use crate::math::{DVec3, area_vector};
use crate::mesh::Mesh;

/// A piece is left open unless it has this many times the area of its cap, as it is then little more than a flat patch.
const LEAST_AREA: f64 = 1.5;

/// Groups edges that are joined end to end.
fn rims(edges: &[[u32; 2]]) -> Vec<Vec<[u32; 2]>> {
    let mut at_vertex: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
    for (index, edge) in edges.iter().enumerate() {
        edge.iter().for_each(|&vertex| at_vertex.entry(vertex).or_default().push(index));
    }
    let mut is_taken = vec![false; edges.len()];
    let mut rims = Vec::new();
    for seed in 0..edges.len() {
        let (mut rim, mut front) = (Vec::new(), vec![seed]);
        while let Some(index) = front.pop() {
            if !std::mem::replace(&mut is_taken[index], true) {
                rim.push(edges[index]);
                front.extend(edges[index].iter().filter_map(|vertex| at_vertex.remove(vertex)).flatten());
            }
        }
        rims.extend((rim.len() >= 3).then_some(rim));
    }
    rims
}

/// Covers with a fan of triangles each hole whose rim is within `radius` of its middle.
pub fn cap_holes(mesh: &mut Mesh, radius: f64) {
    if mesh.is_closed() {
        return;
    }
    let mut caps = Vec::new();
    for piece in mesh.pieces() {
        let area: f64 = piece.iter().map(|&triangle| area_vector(&mesh.triangle(triangle)).length()).sum();
        let edges: Vec<[u32; 2]> = piece.iter().flat_map(|&triangle| mesh.open_edges(triangle)).collect();
        for rim in rims(&edges) {
            let sides: Vec<[DVec3; 2]> = rim.iter().map(|edge| edge.map(|end| mesh.vertices[end as usize])).collect();
            let middle = sides.as_flattened().iter().sum::<DVec3>() / (2 * sides.len()) as f64;
            let cap_area: f64 = sides.iter().map(|&[start, end]| area_vector(&[start, end, middle]).length()).sum();
            if sides.as_flattened().iter().all(|end| end.distance(middle) <= radius) && area >= LEAST_AREA * cap_area {
                caps.extend(rim.iter().map(|&[start, end]| [end, start, mesh.vertices.len() as u32]));
                mesh.vertices.push(middle);
            }
        }
    }
    mesh.add_triangles(&caps);
}
