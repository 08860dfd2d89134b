//! Geometry that needs no world. A call that refuses its input returns nothing, and answers with a `FaultRecord`.

use std::sync::Arc;

use clatter_core::math::{DVec3, Vec3A};
use clatter_core::shape::{Hull, Shape, ShapeError, TriangleMesh, voxelize};
use wasm_bindgen::prelude::*;

use crate::layout::{Fault, FaultRecord};
use crate::mailbox::{self, Record};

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

/// A hull that is built to be read, and freed straight away.
#[wasm_bindgen]
pub struct RawHull(Arc<Hull>);

#[wasm_bindgen]
impl RawHull {
    pub fn build(cloud: &[f64]) -> Option<RawHull> {
        accepted(Hull::new(points(cloud))).map(|hull| Self(Arc::new(hull)))
    }

    pub fn vertices(&self) -> Vec<f64> {
        coordinates(self.0.vertices()).into_iter().map(f64::from).collect()
    }

    /// Two vertices for each edge.
    pub fn edges(&self) -> Vec<u8> {
        self.0.edges().iter().flat_map(|edge| edge.vertices).collect()
    }

    #[wasm_bindgen(js_name = faceCount)]
    pub fn face_count(&self) -> usize {
        self.0.face_count()
    }

    /// The normal, then the offset along it.
    #[wasm_bindgen(js_name = facePlane)]
    pub fn face_plane(&self, face: usize) -> Vec<f32> {
        self.0.face_normal(face).extend(self.0.face_offset(face)).to_array().to_vec()
    }

    #[wasm_bindgen(js_name = faceVertices)]
    pub fn face_vertices(&self, face: usize) -> Vec<u8> {
        self.0.face_vertices(face).to_vec()
    }

    /// Answers with its mass at unit density.
    pub fn weigh(&self) {
        if let Some(mass) = Shape::Hull(self.0.clone()).mass_properties(1.0) {
            crate::mass::answer(mass);
        }
    }
}

/// A mesh that is built to be read, and freed straight away.
#[wasm_bindgen]
pub struct RawMesh(TriangleMesh);

#[wasm_bindgen]
impl RawMesh {
    pub fn build(positions: &[f32], indices: &[u32]) -> Option<RawMesh> {
        accepted(TriangleMesh::new(positions, indices)).map(Self)
    }

    pub fn vertices(&self) -> Vec<f32> {
        coordinates(self.0.vertices())
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.indices().to_vec()
    }
}
