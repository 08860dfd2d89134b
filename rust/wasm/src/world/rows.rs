//! The table that live vectors view. JavaScript queues the rows that it edits, and a step writes those that moved.

use clatter_core::draw::Drawing;
use clatter_core::math::{Pose, Vec3A};
use clatter_core::state;
use clatter_core::storage::TrackedTable;
use clatter_core::world::{BodyId, Velocity, World};

use crate::layout::{BodyRow, Edit};
use crate::mailbox::{Record, address_of};

pub type Row = Record<{ BodyRow::Length as usize }>;

pub fn pose_of(row: &Row) -> Pose {
    Pose { position: row.point(BodyRow::Position), rotation: row.rotation(BodyRow::Quaternion).as_quat() }
}

pub fn velocity_of(row: &Row) -> Velocity {
    Velocity { linear: row.vector(BodyRow::Velocity), angular: row.vector(BodyRow::AngularVelocity) }
}

fn force_and_torque_of(row: &Row) -> [Vec3A; 2] {
    [row.vector(BodyRow::Force), row.vector(BodyRow::Torque)]
}

pub struct Rows {
    rows: TrackedTable<BodyId, Row>,
    /// A count, then that many edits. It has room for each kind of edit to every row.
    edit_queue: Vec<f64>,
    /// The rows that may hold a force. A force stays in its row until the step, so that a body that is removed keeps
    /// it.
    pushed: Vec<BodyId>,
}

// The queue is empty whenever a world is saved or restored, and never gets shorter.
state!(Rows { parts: [rows, pushed], scratch: [edit_queue] });

impl Default for Rows {
    fn default() -> Self {
        Self { rows: TrackedTable::default(), edit_queue: vec![0.0], pushed: Vec::new() }
    }
}

impl Rows {
    pub fn address(&self) -> usize {
        address_of(self.rows.as_slice())
    }

    pub fn pose(&self, body: BodyId) -> Option<Pose> {
        self.rows.get(body).map(pose_of)
    }

    /// Notes that JavaScript may have written a row without queueing an edit.
    pub fn touch(&mut self, body: BodyId) {
        _ = &mut self.rows[body];
    }

    pub fn edit_queue_address(&self) -> usize {
        address_of(&self.edit_queue)
    }

    /// Fills the row of a body that has just been added, or blanks that of one that has been removed.
    pub fn replace(&mut self, body: BodyId, row: Row) {
        let slot = body.0 as usize;
        if self.rows.get(body).is_none() {
            let room = 1 + (slot + 1) * (Edit::Span as usize).ilog2() as usize;
            self.edit_queue.resize(room.max(self.edit_queue.len()), 0.0);
        }
        self.rows.put(body, row);
        if force_and_torque_of(&row) != [Vec3A::ZERO; 2] {
            self.pushed.push(body);
        }
    }

    #[inline]
    pub fn has_edits(&self) -> bool {
        self.edit_queue[0] != 0.0
    }

    /// Applies the edits, in the order in which each kind was first made to each row. The outcome is then the same
    /// however often this runs between edits.
    pub fn apply_edits(&mut self, world: &mut World, drawing: &mut Drawing) {
        let count = std::mem::take(&mut self.edit_queue[0]) as usize;
        for &entry in &self.edit_queue[1..=count] {
            let (body, edit) = (BodyId(entry as u32 / Edit::Span as u32), entry as u32 % Edit::Span as u32);
            let row = self.rows[body].put(BodyRow::Edits, [0.0]);
            if edit == Edit::Velocity as u32 {
                world.set_velocity(body, velocity_of(row));
            } else if edit == Edit::Push as u32 {
                world.wake(body);
                self.pushed.push(body);
            } else {
                world.set_pose(body, pose_of(row), edit == Edit::Teleport as u32);
                drawing.mark(body);
            }
        }
    }

    /// Hands the forces over for the step that follows, and clears them.
    pub fn apply_forces(&mut self, world: &mut World) {
        for body in self.pushed.drain(..) {
            let row = &mut self.rows[body];
            let [force, torque] = force_and_torque_of(row);
            row.put(BodyRow::Force, [0.0; 3]).put(BodyRow::Torque, [0.0; 3]);
            // A removed body's row is blank, and a disabled one is not awake.
            if [force, torque] != [Vec3A::ZERO; 2] && world.is_awake(body) {
                world.apply_force(body, force, torque);
            }
        }
    }

    #[inline]
    pub fn write_motion(&mut self, body: BodyId, pose: Pose, velocity: Velocity) {
        self.rows[body]
            .put(BodyRow::Position, pose.position.to_array())
            .put(BodyRow::Quaternion, pose.rotation.to_array())
            .put(BodyRow::Velocity, velocity.linear.to_array())
            .put(BodyRow::AngularVelocity, velocity.angular.to_array());
    }
}
