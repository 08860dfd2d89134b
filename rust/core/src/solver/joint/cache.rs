//! A joint constraint's row in a world's [cache](crate::cache).

use super::{JointConstraint, JointLoad};
use crate::cache::{Checked, Stream};

impl JointConstraint {
    /// Transfers all that its settings do not tell, with whether it `is_stale`.
    #[inline(never)]
    pub fn transfer(&mut self, is_stale: &mut bool, stream: &mut Stream) -> Checked {
        let Self {
            base: _,
            moving: _,
            id: _,
            rows: _,
            is_soft: _,
            kind: _,
            locks: _,
            settings: _,
            load: JointLoad { force, torque },
            lock_impulses,
            stopped_rows,
            is_dynamic: [is_base_dynamic, is_moving_dynamic],
            allowed_sag,
            demand,
            swing_demand,
            error_history,
            length_change,
            serial,
            row_impulses,
            turn_impulses: [first_turn, second_turn],
        } = self;
        for impulses in [force, torque, first_turn, second_turn] {
            stream.impulses(impulses.as_mut());
        }
        stream.impulses(lock_impulses);
        stream.impulses(row_impulses);
        stream.scalars([allowed_sag, demand, swing_demand, &mut 0.0]);
        stream.require(*allowed_sag > 0.0);
        [*stopped_rows, *serial, ..] = stream.words([*stopped_rows, *serial, 0, 0]);
        stream.flags(&mut [is_stale, is_base_dynamic, is_moving_dynamic]);
        error_history.transfer(stream);
        length_change.transfer(stream);
        stream.end_row()
    }
}
