//! Adding, changing and removing joints.

use clatter_core::world::{BodyId, JointId};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::joint::JointCells;
use crate::layout::{JointRecord, WorldRecord};
use crate::mailbox::{self, Record, address_of, answer_vectors};

#[wasm_bindgen]
impl RawWorld {
    /// Reads its record, and joins a body to its base, which is the world if there is none. Returns its slot. The table
    /// may move.
    #[wasm_bindgen(js_name = addJoint)]
    pub fn add_joint(&mut self, base: Option<u32>, moving: u32) -> u32 {
        let (mut record, id): (JointCells, _) =
            (mailbox::read_long(), self.record.number(WorldRecord::LastJointId) + 1.0);
        self.record.put(WorldRecord::LastJointId, [id]);
        self.insert_joint(base.map(BodyId), BodyId(moving), record.put(JointRecord::Id, [id]))
    }

    #[wasm_bindgen(js_name = jointsAddress)]
    pub fn joints_address(&self) -> usize {
        address_of(self.joints.as_slice())
    }

    /// Takes up an edit to the field of its record that begins at `start`.
    #[wasm_bindgen(js_name = applyJoint)]
    pub fn apply_joint(&mut self, joint: u32, start: usize) {
        let record = self.joints.touch(JointId(joint));
        if let Some(target) = record.target_at(start) {
            self.current().set_drive_target(JointId(joint), target);
        } else {
            let settings = record.settings();
            self.current().set_joint(JointId(joint), settings);
        }
    }

    #[wasm_bindgen(js_name = removeJoint)]
    pub fn remove_joint(&mut self, joint: u32) {
        self.current().remove_joint(JointId(joint));
    }

    /// The slots of a body's joints, or else of all, in the order that they were added.
    #[wasm_bindgen(js_name = jointOrder)]
    pub fn joint_order(&self, body: Option<u32>) -> Vec<u32> {
        self.world.joints_in_order(body.map(BodyId)).map(|joint| joint.0).collect()
    }

    /// Answers with a `LoadRecord`.
    #[wasm_bindgen(js_name = jointLoad)]
    pub fn joint_load(&self, joint: u32) {
        mailbox::answer(&Record::from_load(self.world.joint_load(JointId(joint))));
    }

    /// The force or torque of the first or second drive on an axis, as the last step ended.
    #[wasm_bindgen(js_name = jointDriveLoad)]
    pub fn joint_drive_load(&self, joint: u32, axis: usize, drive: usize) -> f32 {
        self.world.drive_load(JointId(joint), axis, drive)
    }

    /// Answers with the torques of the two turn drives, likewise.
    #[wasm_bindgen(js_name = jointTurnLoads)]
    pub fn joint_turn_loads(&self, joint: u32) {
        answer_vectors([0, 1].map(|drive| self.world.turn_drive_load(JointId(joint), drive).as_dvec3()));
    }

    #[wasm_bindgen(js_name = bodiesOverlap)]
    pub fn bodies_overlap(&mut self, a: u32, b: u32) -> bool {
        self.current().bodies_overlap(BodyId(a), BodyId(b))
    }
}

impl RawWorld {
    /// Adds a joint that has its id, and returns its slot.
    pub(super) fn insert_joint(&mut self, base: Option<BodyId>, moving: BodyId, record: &JointCells) -> u32 {
        let joint = self.current().add_joint(base, moving, record.settings());
        self.joints.put(joint, *record);
        joint.0
    }
}
