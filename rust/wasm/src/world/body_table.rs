//! The records of a world's bodies. JavaScript queues its edits to their motion, and a step writes those that moved.

use clatter_core::draw::Drawing;
use clatter_core::math::{Pose, Vec3A};
use clatter_core::state;
use clatter_core::storage::TrackedTable;
use clatter_core::world::{BodyId, Velocity, World};

use crate::layout::{BodyRecord, Edit};
use crate::mailbox::address_of;
use crate::records::BodyCells;

pub struct BodyTable {
    pub records: TrackedTable<BodyId, BodyCells>,
    /// The first `count` entries are the bodies as users see them listed. A removal moves the last into the gap.
    order: TrackedTable<u32, BodyId>,
    count: u32,
    /// A count, then that many edits. It has room for each kind of edit to every body.
    edit_queue: Vec<f64>,
    /// The bodies that may have a force. A force stays in its record until the step, so that a body that is removed
    /// keeps it.
    pushed: Vec<BodyId>,
}

// The queue is empty whenever a world is saved or restored, and never gets shorter.
state!(BodyTable { parts: [records, order, pushed], values: [count], scratch: [edit_queue] });

impl Default for BodyTable {
    fn default() -> Self {
        let (records, order) = Default::default();
        Self { records, order, count: 0, edit_queue: vec![0.0], pushed: Vec::new() }
    }
}

impl BodyTable {
    pub fn edit_queue_address(&self) -> usize {
        address_of(&self.edit_queue)
    }

    pub fn order(&self) -> &[BodyId] {
        &self.order.as_slice()[..self.count as usize]
    }

    /// Stores the record of a body that has just been added, and gives it a place in the order.
    pub fn insert(&mut self, body: BodyId, record: &mut BodyCells) {
        self.records.put(body, *record.put(BodyRecord::Place, [self.count]));
        self.order.put(self.count, body);
        self.count += 1;
        let room = 1 + self.count as usize * (Edit::Span as usize).ilog2() as usize;
        self.edit_queue.resize(room.max(self.edit_queue.len()), 0.0);
        if record.force_and_torque() != [Vec3A::ZERO; 2] {
            self.pushed.push(body);
        }
    }

    pub fn remove(&mut self, body: BodyId) {
        self.count -= 1;
        let (place, moved) = (self.records[body].integer(BodyRecord::Place), self.order[self.count]);
        self.order[place] = moved;
        self.records[moved].put(BodyRecord::Place, [place]);
        self.records[body].put(BodyRecord::Force, [0.0; 6]);
    }

    #[inline]
    pub fn has_edits(&self) -> bool {
        self.edit_queue[0] != 0.0
    }

    /// Applies the edits, in the order in which each kind was first made to each body. The outcome is then the same
    /// however often this runs between edits.
    pub fn apply_edits(&mut self, world: &mut World, drawing: &mut Drawing) {
        let count = std::mem::take(&mut self.edit_queue[0]) as usize;
        for &entry in &self.edit_queue[1..=count] {
            let (body, edit) = (BodyId(entry as u32 / Edit::Span as u32), entry as u32 % Edit::Span as u32);
            let record = self.records[body].put(BodyRecord::Edits, [0.0]);
            if edit == Edit::Velocity as u32 {
                world.set_velocity(body, record.velocity());
            } else if edit == Edit::Push as u32 {
                world.wake(body);
                self.pushed.push(body);
            } else {
                world.set_pose(body, record.pose(BodyRecord::Position), edit == Edit::Teleport as u32);
                drawing.mark(body);
            }
        }
    }

    /// Hands the forces over for the step that follows, and clears them.
    pub fn apply_forces(&mut self, world: &mut World) {
        for body in self.pushed.drain(..) {
            let record = &mut self.records[body];
            let [force, torque] = record.force_and_torque();
            record.put(BodyRecord::Force, [0.0; 6]);
            // A removed body has no force, and a disabled one is not awake.
            if [force, torque] != [Vec3A::ZERO; 2] && world.is_awake(body) {
                world.apply_force(body, force, torque);
            }
        }
    }

    #[inline]
    pub fn write_motion(&mut self, body: BodyId, pose: Pose, velocity: Velocity) {
        self.records[body]
            .put(BodyRecord::Position, pose.position.to_array())
            .put(BodyRecord::Quaternion, pose.rotation.to_array())
            .put(BodyRecord::Velocity, velocity.linear.to_array())
            .put(BodyRecord::AngularVelocity, velocity.angular.to_array());
    }
}
