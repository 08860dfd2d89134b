//! The table that live vectors view. JavaScript queues the rows that it edits, and a step writes those that moved.

use clatter_core::draw::Drawing;
use clatter_core::math::{Pose, Vec3A};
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

fn push_of(row: &Row) -> [Vec3A; 2] {
    [row.vector(BodyRow::Force), row.vector(BodyRow::Torque)]
}

pub struct Rows {
    rows: Vec<Row>,
    /// A count, then the slots of that many edited rows. It has room for every row.
    edit_queue: Vec<f64>,
    /// The rows that may hold a force. It stays there until the step, so that a body takes it along if it leaves.
    pushed: Vec<BodyId>,
}

impl Default for Rows {
    fn default() -> Self {
        Self { rows: Vec::new(), edit_queue: vec![0.0], pushed: Vec::new() }
    }
}

impl Rows {
    pub fn address(&self) -> usize {
        address_of(&self.rows)
    }

    pub fn edit_queue_address(&self) -> usize {
        address_of(&self.edit_queue)
    }

    /// Fills the row of a body that has just been added, or blanks that of one that has been removed.
    pub fn replace(&mut self, body: BodyId, row: Row) {
        let slot = body.0 as usize;
        if slot >= self.rows.len() {
            self.rows.resize(slot + 1, Row::blank());
            self.edit_queue.resize(slot + 2, 0.0);
        }
        self.rows[slot] = row;
        if push_of(&row) != [Vec3A::ZERO; 2] {
            self.pushed.push(body);
        }
    }

    #[inline]
    pub fn has_edits(&self) -> bool {
        self.edit_queue[0] != 0.0
    }

    /// Takes up the edited rows, in the order that they were first edited.
    pub fn apply_edits(&mut self, world: &mut World, drawing: &mut Drawing) {
        let count = std::mem::take(&mut self.edit_queue[0]) as usize;
        for &slot in &self.edit_queue[1..=count] {
            let (body, row) = (BodyId(slot as u32), &mut self.rows[slot as usize]);
            let edits = row.integer(BodyRow::Edits);
            let has = |edit: Edit| edits & edit as u32 != 0;
            row.put(BodyRow::Edits, [0.0]);
            if has(Edit::Pose) || has(Edit::Teleport) {
                world.set_pose(body, pose_of(row), has(Edit::Teleport));
                drawing.mark(body);
            }
            if has(Edit::Velocity) {
                world.set_velocity(body, velocity_of(row));
            }
            if has(Edit::Velocity) || has(Edit::Push) {
                world.wake(body);
            }
            if has(Edit::Push) {
                self.pushed.push(body);
            }
        }
    }

    /// Hands the forces over for the step that follows, and clears them.
    pub fn apply_forces(&mut self, world: &mut World) {
        for body in self.pushed.drain(..) {
            let row = &mut self.rows[body.0 as usize];
            let [force, torque] = push_of(row);
            row.put(BodyRow::Force, [0.0; 3]).put(BodyRow::Torque, [0.0; 3]);
            // A removed body's row is blank, and a disabled one is not awake.
            if [force, torque] != [Vec3A::ZERO; 2] && world.is_awake(body) {
                world.apply_force(body, force, torque);
            }
        }
    }

    #[inline]
    pub fn write_motion(&mut self, body: BodyId, pose: Pose, velocity: Velocity) {
        self.rows[body.0 as usize]
            .put(BodyRow::Position, pose.position.to_array())
            .put(BodyRow::Quaternion, pose.rotation.to_array())
            .put(BodyRow::Velocity, velocity.linear.to_array())
            .put(BodyRow::AngularVelocity, velocity.angular.to_array());
    }
}
