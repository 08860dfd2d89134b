//! The joints' part of a world's [cache](crate::cache).

use super::{Joints, Record};
use crate::body::Bodies;
use crate::cache::{Checked, Stream, require};
use crate::solver::Constraint;
use crate::storage::{Id, JointId};

impl Joints {
    /// Writes the slots of all the joints, whose `ids` are in the order that they were added.
    pub fn write_arrangement(&self, ids: &[JointId], stream: &mut Stream) {
        self.records.write_arrangement(ids, stream);
    }

    /// Has the joints that are added next take those slots.
    pub fn arrange(&mut self, stream: &mut Stream) -> Checked {
        self.records.arrange(stream, Record::default())
    }

    /// Writes what each joint remembers, and then the group of each that is in the solver, in the solver's order.
    pub fn write_cache(&self, ids: &[JointId], stream: &mut Stream) -> Checked {
        for &id in ids {
            { *self.constraint(id) }.transfer(&mut { self.records[id].is_stale }, stream)?;
        }
        let mut active = Vec::new();
        for joint in self.constraints.active() {
            active.extend([joint.id.0, self.records[joint.id].slot.group()]);
        }
        stream.write_list(&active);
        stream.write_list(&self.monitored);
        stream.words([self.next_serial, 0, 0, 0]);
        stream.end_row()
    }

    /// Reads that into joints that have just been added.
    pub fn read_cache(&mut self, ids: &[JointId], bodies: &Bodies, stream: &mut Stream) -> Checked {
        let mut is_dormant = vec![false; self.records.slots().len()];
        self.stale.clear();
        for &id in ids {
            let (record, mut is_stale) = (&mut self.records[id], false);
            self.constraints[record.slot].transfer(&mut is_stale, stream)?;
            (record.is_stale, is_dormant[id.index()]) = (false, true);
            if is_stale {
                self.mark_stale(id);
            }
        }
        for &[id, group] in stream.read_list::<u32>(usize::MAX)?.as_chunks().0 {
            let id = JointId(id);
            require(is_dormant.get_mut(id.index()).is_some_and(std::mem::take) && !self.records[id].is_stale)?;
            let joint = self.take(id);
            let [base, moving] = joint.ends().map(|body| &bodies.records[body]);
            let has_types = joint.is_dynamic == [joint.base.is_some() && base.is_dynamic(), moving.is_dynamic()];
            require(
                has_types && base.properties.enabled && moving.properties.enabled && joint.is_solvable(bodies, false),
            )?;
            self.records[id].slot = self.constraints.insert_into(group as usize, joint)?;
        }
        for id in stream.read_list::<JointId>(is_dormant.len())? {
            require(!self.records[id].slot.is_dormant())?;
            self.monitor(id, true);
        }
        [self.next_serial, ..] = stream.words([0; 4]);
        stream.end_row()
    }
}
