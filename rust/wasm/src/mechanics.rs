//! The mechanics of one body, in a world or out of one. Each call reads a `LeverRecord` or a pose, then a `BodyRecord`.

use clatter_core::math::{DQuat, DVec3};
use clatter_core::world::{Locks, RigidBody, rotation_vector};
use wasm_bindgen::prelude::*;

use crate::layout::{BodyRecord, LeverRecord, PointKind, PoseRecord};
use crate::mailbox::{self, Record, answer_vectors};
use crate::records::BodyCells;

#[inline(never)]
fn read_body() -> RigidBody {
    let record: BodyCells = mailbox::read_long();
    RigidBody {
        position: record.point(BodyRecord::Position),
        rotation: record.rotation(BodyRecord::Quaternion),
        linear: record.point(BodyRecord::Velocity),
        angular: record.point(BodyRecord::AngularVelocity),
        mass: record.mass(BodyRecord::Mass),
        locks: Locks(record.integer(BodyRecord::Locks) as u8),
    }
}

/// The body, the amount, and the arm from the centre of mass to the point.
#[inline(never)]
fn read_lever(kind: PointKind) -> (RigidBody, DVec3, DVec3) {
    let (body, lever) = (read_body(), mailbox::read(0));
    let arm = match kind {
        PointKind::Center => DVec3::ZERO,
        PointKind::World => lever.point(LeverRecord::Point) - body.center(),
        PointKind::Local => body.arm_to_local(lever.point(LeverRecord::Point)),
    };
    (body, lever.point(LeverRecord::Amount), arm)
}

/// Answers with the amount's moment about the centre of mass, then the velocity of the point.
#[wasm_bindgen(js_name = measureLever)]
pub fn measure_lever(kind: PointKind) {
    let (body, amount, arm) = read_lever(kind);
    answer_vectors([arm.cross(amount), body.velocity_at(arm)]);
}

/// Takes the amount as an impulse. Answers with the linear and the angular velocity that it leaves.
#[wasm_bindgen(js_name = afterImpulse)]
pub fn after_impulse(kind: PointKind) {
    let (body, impulse, arm) = read_lever(kind);
    answer_vectors(body.after_impulse(impulse, arm));
}

/// Answers with a 3 × 3 matrix.
#[wasm_bindgen(js_name = inverseInertia)]
pub fn inverse_inertia() {
    mailbox::answer(Record::blank().put(0, read_body().inverse_inertia().to_cols_array()));
}

/// Answers with the linear and the angular velocity that reach a pose in `time` seconds.
#[wasm_bindgen(js_name = velocitiesToReach)]
pub fn velocities_to_reach(turns: bool, time: f64) {
    let pose = mailbox::read(0);
    let rotation = turns.then(|| pose.rotation(PoseRecord::Quaternion));
    answer_vectors(read_body().velocities_to_reach(pose.point(0), rotation, time));
}

/// Answers with the axis of a unit quaternion's shorter turn, times its angle.
#[wasm_bindgen(js_name = rotationVector)]
pub fn rotation_vector_of(x: f64, y: f64, z: f64, w: f64) {
    answer_vectors([rotation_vector(DQuat::from_xyzw(x, y, z, w)), DVec3::ZERO]);
}
