//! Cooking shapes, and adding, changing and removing colliders.

use std::sync::Arc;

use clatter_core::shape::{Heightfield, Hull, Shape, ShapeError, TriangleMesh};
use clatter_core::world::ColliderId;
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::geometry::{accepted, points};
use crate::layout::ShapeKind;
use crate::mailbox;

/// The hulls, meshes and heightfields that colliders can share. TypeScript counts the references to each.
#[derive(Default)]
pub struct CookedShapes {
    shapes: Vec<Option<Shape>>,
    vacant: Vec<usize>,
}

impl CookedShapes {
    fn insert(&mut self, cooked: Result<Shape, ShapeError>) -> Option<usize> {
        let shape = accepted(cooked)?;
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.shapes.push(None);
            self.shapes.len() - 1
        });
        self.shapes[id] = Some(shape);
        Some(id)
    }

    pub fn get(&self, id: usize) -> Option<Shape> {
        self.shapes.get(id)?.clone()
    }

    fn remove(&mut self, id: usize) {
        if self.shapes.get_mut(id).and_then(Option::take).is_some() {
            self.vacant.push(id);
        }
    }
}

#[wasm_bindgen]
impl RawWorld {
    /// Returns the shape's id, or answers with a `FaultRecord`.
    #[wasm_bindgen(js_name = cookHull)]
    pub fn cook_hull(&mut self, cloud: &[f64]) -> Option<usize> {
        self.shapes.insert(Hull::new(points(cloud)).map(|hull| Shape::Hull(Arc::new(hull))))
    }

    /// Returns the shape's id, or answers with a `FaultRecord`.
    #[wasm_bindgen(js_name = cookMesh)]
    pub fn cook_mesh(&mut self, positions: &[f32], indices: &[u32]) -> Option<usize> {
        self.shapes.insert(TriangleMesh::new(positions, indices).map(|mesh| Shape::Mesh(Arc::new(mesh))))
    }

    /// Returns the shape's id, or answers with a `FaultRecord`.
    #[wasm_bindgen(js_name = cookHeightfield)]
    pub fn cook_heightfield(
        &mut self,
        heights: &[f32],
        rows: usize,
        columns: usize,
        cell_size: f32,
        thickness: f32,
    ) -> Option<usize> {
        let field = Heightfield::new(heights, rows, columns, cell_size, thickness);
        self.shapes.insert(field.map(|field| Shape::Heightfield(Arc::new(field))))
    }

    #[wasm_bindgen(js_name = freeShape)]
    pub fn free_shape(&mut self, shape: usize) {
        self.shapes.remove(shape);
    }

    /// Reads its properties, then its dimensions. Returns its handle.
    #[wasm_bindgen(js_name = addPrimitiveCollider)]
    pub fn add_primitive_collider(&mut self, body: u32, kind: ShapeKind) -> u32 {
        self.add_collider(body, mailbox::read(1).primitive(kind))
    }

    /// Reads its properties. Returns its handle.
    #[wasm_bindgen(js_name = addCookedCollider)]
    pub fn add_cooked_collider(&mut self, body: u32, shape: usize) -> u32 {
        self.add_collider(body, self.shapes.get(shape))
    }

    #[wasm_bindgen(js_name = removeCollider)]
    pub fn remove_collider(&mut self, handle: u32) {
        let Some(collider) = self.collider_handles.retire(handle).map(ColliderId) else { return };
        self.current().remove_collider(collider);
    }

    /// Reads the new dimensions of a primitive.
    #[wasm_bindgen(js_name = resizeCollider)]
    pub fn resize_collider(&mut self, handle: u32, kind: ShapeKind) {
        let (Some(collider), Some(shape)) = (self.collider(handle), mailbox::read(0).primitive(kind)) else { return };
        self.current().resize_collider(collider, shape);
    }

    /// Reads its properties.
    #[wasm_bindgen(js_name = setColliderProperties)]
    pub fn set_collider_properties(&mut self, handle: u32) {
        let Some(collider) = self.collider(handle) else { return };
        self.current().set_collider_properties(collider, mailbox::read(0).collider_properties());
    }
}

impl RawWorld {
    fn add_collider(&mut self, body: u32, shape: Option<Shape>) -> u32 {
        let (Some(body), Some(shape)) = (self.body(body), shape) else { return crate::handles::NONE };
        let collider = self.current().add_collider(body, shape, mailbox::read(0).collider_properties());
        self.collider_handles.issue(collider.0)
    }
}
