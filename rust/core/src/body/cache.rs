//! The bodies' part of a world's [cache](crate::cache).

use bytemuck::{cast, cast_mut};

use super::{Bodies, Body, BodyDef, Dwell, Motion, Path, Travel, Velocity, VelocityTrend};
use crate::cache::{Checked, Stream, require};
use crate::math::{DVec3, Pose, Vec3A, max, min};
use crate::storage::{BodyId, Id};

/// All of a body that a step or an edit may write.
#[derive(Clone, Copy)]
struct Row {
    body: Body,
    motion: Motion,
    previous_pose: Pose,
    previous_velocity: Velocity,
    path: Path,
    edits: u32,
}

impl Bodies {
    /// Has the bodies that are added next take the slots that a cache gives.
    pub fn arrange(&mut self, stream: &mut Stream) -> Checked {
        let mut removed = Body::default();
        removed.properties.enabled = false;
        self.records.arrange(stream, removed)?;
        // Lists may still name a body that has been removed.
        if let Some(last) = self.records.slots().last() {
            self.reset_motion(last, &BodyDef::default(), Vec3A::ZERO);
        }
        Ok(())
    }

    /// Writes the row of a body, which users are `shown` as a rotation and a velocity.
    pub fn write_row(&self, id: BodyId, shown: &BodyDef, timestep: f32, stream: &mut Stream) -> Checked {
        self.row(id).transfer(shown, timestep, stream)
    }

    /// Reads that row into a body that has been added with its colliders.
    pub fn read_row(&mut self, id: BodyId, shown: &BodyDef, timestep: f32, stream: &mut Stream) -> Checked {
        let mut row = self.row(id);
        row.transfer(shown, timestep, stream)?;
        require(row.body.carrier.is_none_or(|carrier| carrier.index() < self.records.slots().len()))?;
        (self.records[id], self.motions[id], self.paths[id]) = (row.body, row.motion, row.path);
        (self.previous_poses[id], self.previous_velocities[id]) = (row.previous_pose, row.previous_velocity);
        self.censuses[id].edits = row.edits;
        Ok(())
    }

    /// Reads the awake list. It comes before the rows, as waking and sleeping write to those.
    pub fn read_awake(&mut self, stream: &mut Stream) -> Checked {
        self.awake.drain(..).for_each(|id| self.solver_slots[id] = Self::RESTING_SLOT);
        for id in stream.read_list(self.records.slots().len())? {
            require(self.records[id].properties.enabled && !self.records[id].is_static() && self.activate(id))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn row(&self, id: BodyId) -> Row {
        Row {
            body: self.records[id],
            motion: self.motions[id],
            previous_pose: self.previous_poses[id],
            previous_velocity: self.previous_velocities[id],
            path: self.paths[id],
            edits: self.censuses[id].edits,
        }
    }
}

impl Row {
    #[inline(never)]
    fn transfer(&mut self, shown: &BodyDef, timestep: f32, stream: &mut Stream) -> Checked {
        let Self { body, motion, previous_pose, previous_velocity, path, edits } = self;
        body.transfer(edits, stream);
        stream.rotation(&mut motion.pose.rotation, shown.pose.rotation);
        motion.center_offset = motion.pose.rotation * body.inertia.center;
        stream.rotation(&mut previous_pose.rotation, motion.pose.rotation);
        transfer_position(&mut previous_pose.position, motion.pose.position, stream);
        stream.vector_near(&mut motion.velocity.linear, shown.velocity.linear);
        stream.vector_near(&mut motion.velocity.angular, shown.velocity.angular);
        stream.vectors(&mut [&mut previous_velocity.linear, &mut previous_velocity.angular]);
        stream.four(&mut path.last.0);
        stream.near(&mut path.next.0, Travel::new(motion.velocity * timestep, body.swing_radius).0);
        stream.end_row()
    }
}

/// Transfers a finite position, which takes no room if it is the `expected` one.
fn transfer_position(position: &mut DVec3, expected: DVec3, stream: &mut Stream) {
    let halves: &mut [[u32; 3]; 2] = cast_mut(position);
    for (half, [x, y, z]) in halves.iter_mut().zip(cast::<_, [[u32; 3]; 2]>(expected)) {
        let words = stream.words([half[0] ^ x, half[1] ^ y, half[2] ^ z, 0]);
        *half = [words[0] ^ x, words[1] ^ y, words[2] ^ z];
    }
    stream.require(position.is_finite());
}

impl Body {
    fn transfer(&mut self, edits: &mut u32, stream: &mut Stream) {
        let Self {
            inertia: _,
            properties: _,
            joint_count: _,
            is_compound: _,
            // A query clears this, and what a program reads must not change the bytes.
            is_stale_for_queries: _,
            force,
            torque,
            angular_acceleration,
            swing_radius,
            inner_radius,
            closing,
            overlap_count,
            carrier,
            still_time,
            trend: VelocityTrend { sample, change, steps, evidence },
            energy_drift,
            dwell: Dwell { drift, time, calm_time, is_calm, is_long },
            buried_steps,
            is_top,
            feels_wheels,
            is_tangled,
            has_settled,
            is_sleep_candidate,
            is_lingering,
            is_edited,
            is_displaced,
            is_newly_asleep,
        } = self;
        let (mut is_closing, mut gap) = (closing.is_some(), closing.unwrap_or(0.0));
        // The radii only widen with edits, so they are no tighter than those of the body's present colliders.
        let (least_swing, most_inner) = (*swing_radius, *inner_radius);
        stream.vectors(&mut [force, torque, angular_acceleration]);
        stream.scalars([swing_radius, inner_radius, &mut gap, energy_drift]);
        stream.scalars([still_time, time, calm_time, &mut 0.0]);
        (*swing_radius, *inner_radius) = (max(*swing_radius, least_swing), min(*inner_radius, most_inner));
        stream.require(*inner_radius > 0.0 && (*swing_radius + gap).is_finite());
        for vector in [sample, change, drift] {
            let mut aligned = Vec3A::from(*vector);
            stream.vector_near(&mut aligned, Vec3A::ZERO);
            *vector = aligned.into();
        }
        [*overlap_count, *steps, *evidence, *edits] = stream.words([*overlap_count, *steps, *evidence, *edits]);
        let [carried, buried, ..] = stream.words([carrier.map_or(0, |id| id.0 + 1), (*buried_steps).into(), 0, 0]);
        (*carrier, *buried_steps) = (carried.checked_sub(1).map(BodyId), buried as u8);
        stream.flags(&mut [
            &mut is_closing,
            is_calm,
            is_long,
            is_top,
            feels_wheels,
            is_tangled,
            has_settled,
            is_sleep_candidate,
            is_lingering,
            is_edited,
            is_displaced,
            is_newly_asleep,
        ]);
        *closing = is_closing.then_some(gap);
    }
}
