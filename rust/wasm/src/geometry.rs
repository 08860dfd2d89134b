//! Geometry that needs no world. A call that refuses its input returns nothing, and answers with a `FaultRecord`.

use std::sync::Arc;

use clatter_core::math::{DVec3, Vec3A};
use clatter_core::shape::{Hull, Shape, ShapeError, TriangleMesh, voxelize};
use js_sys::{Array, Float32Array, Uint32Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::layout::{Fault, FaultRecord};
use crate::mailbox::{self, Record};
use crate::plain::{Vector, to_object};

/// Groups coordinates in threes.
pub fn points(coordinates: &[f64]) -> &[DVec3] {
    bytemuck::cast_slice(coordinates.as_chunks::<3>().0)
}

fn coordinates(points: &[Vec3A]) -> Vec<f32> {
    points.iter().flat_map(Vec3A::to_array).collect()
}

/// The value, or `None` after answering with the error as a `FaultRecord`.
pub fn accepted<T>(result: Result<T, ShapeError>) -> Option<T> {
    result.map_err(answer_fault).ok()
}

fn answer_fault(error: ShapeError) {
    let (fault, count, limit) = match error {
        ShapeError::Empty => (Fault::Empty, 0, 0),
        ShapeError::Flat => (Fault::Flat, 0, 0),
        ShapeError::Open { boundary_edges } => (Fault::Open, boundary_edges.into(), 0),
        ShapeError::MixedWinding { edges } => (Fault::MixedWinding, edges.into(), 0),
        ShapeError::InsideOut => (Fault::InsideOut, 0, 0),
        ShapeError::TooLarge { count, limit } => (Fault::TooLarge, count, limit),
        ShapeError::NonFinite | ShapeError::IndexOutOfRange { .. } | ShapeError::InvalidGrid => {
            (Fault::Malformed, 0, 0)
        }
    };
    mailbox::answer(
        Record::blank()
            .put(FaultRecord::Fault, [fault as u32])
            .put(FaultRecord::Count, [count as f64])
            .put(FaultRecord::Limit, [limit as f64]),
    );
}

/// The centres of the cells inside a surface.
#[wasm_bindgen(js_name = fillWithCells)]
pub fn fill_with_cells(positions: &[f64], indices: &[u32], cell_size: f64) -> Option<Vec<f64>> {
    accepted(voxelize(points(positions), indices, cell_size)).map(bytemuck::cast_vec)
}

#[derive(Serialize)]
struct Face<'a> {
    indices: &'a [u8],
    normal: Vector,
    distance: f32,
}

#[derive(Serialize)]
struct Polyhedron<'a> {
    faces: Vec<Face<'a>>,
    edges: Vec<[u8; 2]>,
    vertices: Vec<Vector>,
}

/// The corners of the hull of some points. Answers with its mass at unit density.
#[wasm_bindgen(js_name = hullCorners)]
pub fn hull_corners(cloud: &[f64]) -> Option<Vec<f64>> {
    let hull = accepted(Hull::new(points(cloud)))?;
    let corners = coordinates(hull.vertices()).into_iter().map(f64::from).collect();
    Shape::Hull(Arc::new(hull)).mass_properties(1.0).map(crate::mass::answer).and(Some(corners))
}

/// The vertices, edges and faces of the hull of some corners.
#[wasm_bindgen(js_name = describeHull, unchecked_return_type = "unknown")]
pub fn describe_hull(corners: &[f64]) -> JsValue {
    let Some(hull) = accepted(Hull::new(points(corners))) else { return JsValue::UNDEFINED };
    let face = |face| Face {
        indices: hull.face_vertices(face),
        normal: hull.face_normal(face).into(),
        distance: hull.face_offset(face),
    };
    to_object(&Polyhedron {
        faces: (0..hull.face_count()).map(face).collect(),
        edges: hull.edges().iter().map(|edge| edge.vertices).collect(),
        vertices: hull.vertices().iter().map(|&vertex| vertex.into()).collect(),
    })
}

/// The positions and the indices of a mesh as a world keeps it: welded, and without degenerate or repeated triangles.
#[wasm_bindgen(js_name = cleanMesh, unchecked_return_type = "[Float32Array, Uint32Array] | undefined")]
pub fn clean_mesh(positions: &[f32], indices: &[u32]) -> Option<Array> {
    let mesh = accepted(TriangleMesh::new(positions, indices))?;
    Some(Array::of2(&Float32Array::from(&coordinates(mesh.vertices())[..]), &Uint32Array::from(mesh.indices())))
}
