//! Cooking hulls, meshes and heightfields. TypeScript counts the references to each.

use std::sync::Arc;

use clatter_core::shape::{Faces, HeightEdit, Heightfield, Hull, Shape, ShapeError, TriangleMesh};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::geometry::{accepted, points};

/// Each of these returns the shape's id, or else answers with a `FaultRecord`.
#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(js_name = cookHull)]
    pub fn cook_hull(&mut self, cloud: &[f64]) -> Option<u32> {
        self.keep(Hull::new(points(cloud)).map(|hull| Shape::Hull(Arc::new(hull))))
    }

    /// `runs` and `materials` are those of [`Faces`].
    #[wasm_bindgen(js_name = cookMesh)]
    pub fn cook_mesh(&mut self, positions: &[f32], indices: &[u32], runs: &[u32], materials: &[f32]) -> Option<u32> {
        self.keep(TriangleMesh::new(positions, indices).map(|mut mesh| {
            mesh.faces = Faces { runs: runs.as_chunks().0.to_vec(), materials: materials.as_chunks().0.to_vec() };
            Shape::Mesh(Arc::new(mesh))
        }))
    }

    #[wasm_bindgen(js_name = cookHeightfield)]
    pub fn cook_heightfield(
        &mut self,
        heights: &[f32],
        rows: usize,
        columns: usize,
        cell_size: f32,
        thickness: f32,
        range: &[f32],
    ) -> Option<u32> {
        let field = Heightfield::new(heights, rows, columns, cell_size, thickness);
        self.keep(field.map(|mut field| {
            field.apply(HeightEdit { start: [0; 2], columns, heights: &[], range: [range[0], range[1]] });
            Shape::Heightfield(Arc::new(field))
        }))
    }
}

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(js_name = freeShape)]
    pub fn free_shape(&mut self, shape: u32) {
        self.cooked[shape] = Shape::Plane;
        self.cooked.remove(shape);
    }
}

impl RawWorld {
    fn keep(&mut self, cooked: Result<Shape, ShapeError>) -> Option<u32> {
        accepted(cooked).map(|shape| self.cooked.insert(shape))
    }
}
