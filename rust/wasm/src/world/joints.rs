//! Adding, changing and removing joints. The `draft` calls describe one, and `addJoint` or `setJoint` applies it.

use clatter_core::math::{Pose, Vec2};
use clatter_core::world::{Coordinates, Drive, Freedom, JointId, JointLoad, JointSettings, Spring, TurnDrive};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::handles;
use crate::layout::{DriveRecord, FrameRecord, LoadRecord};
use crate::mailbox::{self, Record};

impl Record {
    fn frame(&self) -> Pose {
        Pose { position: self.point(FrameRecord::Position), rotation: self.rotation(FrameRecord::Quaternion).as_quat() }
    }

    fn spring(&self) -> Spring {
        Spring {
            stiffness: self.float(DriveRecord::Stiffness),
            damping: self.float(DriveRecord::Damping),
            stiffness_per_mass: self.float(DriveRecord::StiffnessPerMass),
            damping_per_mass: self.float(DriveRecord::DampingPerMass),
        }
    }

    pub fn from_load(JointLoad { force, torque }: JointLoad) -> Self {
        *Self::blank().put(LoadRecord::Force, force.to_array()).put(LoadRecord::Torque, torque.to_array())
    }
}

/// Stores `value` in the first free entry.
fn append<T>(places: &mut [Option<T>], value: T) {
    if let Some(place) = places.iter_mut().find(|place| place.is_none()) {
        *place = Some(value);
    }
}

#[wasm_bindgen]
impl RawWorld {
    /// Begins a joint with every axis free. Reads the `FrameRecord` of its base, then that of its moving body.
    #[wasm_bindgen(js_name = draftFrames)]
    pub fn draft_frames(&mut self, by_distance: bool) {
        self.draft = JointSettings {
            frames: [mailbox::read(0).frame(), mailbox::read(1).frame()],
            coordinates: if by_distance { Coordinates::Distance } else { Coordinates::Frames },
            ..JointSettings::default()
        };
    }

    /// Limits that meet lock the axis.
    #[wasm_bindgen(js_name = draftLimits)]
    pub fn draft_limits(&mut self, axis: usize, lower: f32, upper: f32) {
        let Some(axis) = self.draft.axes.get_mut(axis) else { return };
        axis.freedom = if lower < upper { Freedom::Limited { lower, upper } } else { Freedom::Locked(lower) };
    }

    #[wasm_bindgen(js_name = draftCone)]
    pub fn draft_cone(&mut self, about_y: f32, about_z: f32) {
        self.draft.cone = Some(Vec2::new(about_y, about_z));
    }

    /// Reads a `DriveRecord`.
    #[wasm_bindgen(js_name = draftDrive)]
    pub fn draft_drive(&mut self, axis: usize) {
        let Some(axis) = self.draft.axes.get_mut(axis) else { return };
        let record = mailbox::read(0);
        let drive = Drive {
            spring: record.spring(),
            target_position: record.float(DriveRecord::TargetPosition),
            target_velocity: record.float(DriveRecord::TargetVelocity),
            min_force: record.float(DriveRecord::MinForce),
            max_force: record.float(DriveRecord::MaxForce),
        };
        append(&mut axis.drives, drive);
    }

    /// Reads a `DriveRecord`.
    #[wasm_bindgen(js_name = draftTurnDrive)]
    pub fn draft_turn_drive(&mut self) {
        let record = mailbox::read(0);
        let drive = TurnDrive {
            spring: record.spring(),
            target: record.rotation(DriveRecord::TargetRotation).as_quat(),
            target_velocity: record.vector(DriveRecord::TargetSpin),
            max_torque: record.float(DriveRecord::MaxForce),
        };
        append(&mut self.draft.turn_drives, drive);
    }

    /// Sets whether the bodies collide, and the force and torque that break the joint.
    #[wasm_bindgen(js_name = draftBond)]
    pub fn draft_bond(&mut self, collide_connected: bool, break_force: f32, break_torque: f32) {
        self.draft.collide_connected = collide_connected;
        self.draft.break_force = break_force;
        self.draft.break_torque = break_torque;
    }

    /// Softens the locks and limits.
    #[wasm_bindgen(js_name = draftGive)]
    pub fn draft_give(&mut self, hertz: f32, damping_ratio: f32) {
        self.draft.softness = Some([hertz, damping_ratio]);
    }

    /// Adds the draft between a body and its base, which is the world if there is none. Returns its handle.
    #[wasm_bindgen(js_name = addJoint)]
    pub fn add_joint(&mut self, base: Option<u32>, moving: u32) -> u32 {
        let base = base.map(|handle| self.body(handle));
        let (None | Some(Some(_)), Some(moving)) = (base, self.body(moving)) else { return handles::NONE };
        self.current();
        let joint = self.world.add_joint(base.flatten(), moving, self.draft);
        self.joint_handles.issue(joint.0)
    }

    /// Replaces a joint's settings with the draft.
    #[wasm_bindgen(js_name = setJoint)]
    pub fn set_joint(&mut self, handle: u32) {
        let Some(joint) = self.joint_handles.slot(handle).map(JointId) else { return };
        self.current();
        self.world.set_joint(joint, self.draft);
    }

    #[wasm_bindgen(js_name = removeJoint)]
    pub fn remove_joint(&mut self, handle: u32) {
        let Some(joint) = self.joint_handles.retire(handle).map(JointId) else { return };
        self.current().remove_joint(joint);
    }

    /// Answers with a `LoadRecord`.
    #[wasm_bindgen(js_name = jointLoad)]
    pub fn joint_load(&self, handle: u32) {
        let load = self.joint_handles.slot(handle).map(|slot| self.world.joint_load(JointId(slot)));
        mailbox::answer(&Record::from_load(load.unwrap_or_default()));
    }

    /// The force or torque of the first or second drive on an axis, as the last step ended.
    #[wasm_bindgen(js_name = jointDriveLoad)]
    pub fn joint_drive_load(&self, handle: u32, axis: usize, drive: usize) -> f32 {
        self.joint_handles.slot(handle).map_or(0.0, |slot| self.world.drive_load(JointId(slot), axis, drive))
    }

    /// Answers with the torque of the first or second turn drive, likewise.
    #[wasm_bindgen(js_name = jointTurnLoad)]
    pub fn joint_turn_load(&self, handle: u32, drive: usize) {
        let torque = self.joint_handles.slot(handle).map(|slot| self.world.turn_drive_load(JointId(slot), drive));
        mailbox::answer(Record::blank().put(0, torque.unwrap_or_default().to_array()));
    }

    #[wasm_bindgen(js_name = bodiesOverlap)]
    pub fn bodies_overlap(&mut self, handle_a: u32, handle_b: u32) -> bool {
        let (Some(a), Some(b)) = (self.body(handle_a), self.body(handle_b)) else { return false };
        self.current().bodies_overlap(a, b)
    }
}
