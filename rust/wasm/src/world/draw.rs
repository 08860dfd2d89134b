//! Binding bodies to what shows them, and listing what has to be drawn.

use clatter_core::draw::{BatchId, Instance, Run, Target};
use clatter_core::world::BodyId;
use glam::{DAffine3, DMat3, DMat4};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::layout::{DrawnRecord, PoseRecord, RunRecord};
use crate::mailbox::{self, Record, address_of};

pub type Drawn = Record<{ DrawnRecord::Length as usize }>;
pub type RunOut = Record<{ RunRecord::Length as usize }>;

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(js_name = bindObject)]
    pub fn bind_object(&mut self, body: u32) {
        self.drawing.bind(BodyId(body), Target::Object);
    }

    /// Reads the instance's scale, as a 3 × 3 matrix.
    #[wasm_bindgen(js_name = bindInstance)]
    pub fn bind_instance(&mut self, body: u32, batch: u32, index: u32) {
        let scale = DMat3::from_cols_array(&mailbox::read(0).numbers(0)).as_mat3().into();
        self.drawing.bind(BodyId(body), Target::Instance(Instance { batch: BatchId(batch), index, scale }));
    }

    pub fn unbind(&mut self, body: u32) {
        self.drawing.bind(BodyId(body), Target::None);
    }

    /// Has a body drawn even if it does not move.
    pub fn redraw(&mut self, body: u32) {
        self.drawing.mark(BodyId(body));
    }

    #[wasm_bindgen(js_name = addBatch)]
    pub fn add_batch(&mut self) -> u32 {
        self.drawing.add_batch().0
    }

    #[wasm_bindgen(js_name = removeBatch)]
    pub fn remove_batch(&mut self, batch: u32) {
        self.drawing.remove_batch(BatchId(batch));
    }

    /// Reads the 4 × 4 matrix from the world to the batch's space.
    #[wasm_bindgen(js_name = moveBatch)]
    pub fn move_batch(&mut self, batch: u32) {
        let from_world = DMat4::from_cols_array(&mailbox::read(0).numbers(0));
        self.drawing.move_batch(BatchId(batch), DAffine3::from_mat4(from_world));
    }

    /// Reads how far through the last step to draw.
    #[wasm_bindgen(js_name = setAlpha)]
    pub fn set_alpha(&mut self) {
        self.scratch.alpha = mailbox::read(0).float(0);
    }

    /// Reads how far through the last step to look, and answers with the body's `PoseRecord` there.
    #[wasm_bindgen(js_name = interpolatedPose)]
    pub fn interpolated_pose(&mut self, body: u32) {
        let alpha = mailbox::read(0).float(0);
        let pose = self.current().interpolated_pose(BodyId(body), alpha);
        mailbox::answer(
            Record::blank().put(0, pose.position.to_array()).put(PoseRecord::Quaternion, pose.rotation.to_array()),
        );
    }

    /// Returns how many `DrawnRecord`s it has left at `drawnAddress`.
    #[wasm_bindgen(js_name = drawObjects)]
    pub fn draw_objects(&mut self) -> usize {
        self.current();
        self.scratch.drawn.clear();
        self.drawing.draw_objects(&self.world, self.scratch.alpha, |body, pose| {
            self.scratch.drawn.push(
                *Drawn::blank()
                    .put(DrawnRecord::Body, [body.0])
                    .put(DrawnRecord::Position, pose.position.to_array())
                    .put(DrawnRecord::Quaternion, pose.rotation.to_array()),
            );
        });
        self.scratch.drawn.len()
    }

    #[wasm_bindgen(js_name = drawnAddress)]
    pub fn drawn_address(&self) -> usize {
        address_of(&self.scratch.drawn)
    }

    /// Returns how many `RunRecord`s it has left at `runsAddress`. Those of one batch come together.
    #[wasm_bindgen(js_name = drawInstances)]
    pub fn draw_instances(&mut self) -> usize {
        self.current();
        self.scratch.runs.clear();
        self.drawing.draw_instances(&self.world, self.scratch.alpha, |batch, Run { first, matrices }| {
            let source = matrices.as_ptr().expose_provenance() / size_of::<f32>();
            self.scratch.runs.push(
                *RunOut::blank()
                    .put(RunRecord::Batch, [batch.0])
                    .put(RunRecord::First, [first as u32])
                    .put(RunRecord::Count, [matrices.len() as u32])
                    .put(RunRecord::Source, [source as u32]),
            );
        });
        self.scratch.runs.len()
    }

    #[wasm_bindgen(js_name = runsAddress)]
    pub fn runs_address(&self) -> usize {
        address_of(&self.scratch.runs)
    }
}
