//! A manifold's row in a world's [cache](crate::cache).

use bytemuck::cast;

use super::manifold::{History, MAX_POINTS, Manifold};
use crate::body::BodyType;
use crate::cache::{Checked, Stream};
use crate::math::{Vec3A, Vec4};
use crate::solver::ConstraintSlot;
use crate::storage::ContactId;

impl Manifold {
    /// Transfers all but its bodies, which are those of its contact, in their order unless it `is_swapped`.
    #[inline(never)]
    pub fn transfer(&mut self, is_swapped: &mut bool, stream: &mut Stream) -> Checked {
        let Self {
            bodies: _,
            normal,
            tangent,
            arms: [first_arm, second_arm],
            roundings: [first_rounding, second_rounding],
            rim_rise,
            x,
            y,
            separations,
            impulses,
            step_impulses,
            friction_impulse,
            creep,
            rolling_impulse,
            surface_velocity,
            coefficients,
            contact: ContactId(contact),
            next: ConstraintSlot(next),
            demand,
            push_share,
            point_count,
            on_face,
            is_turning,
            is_tip,
            is_on_rim,
            is_ahead,
            is_solved,
            partner,
            history: History { ids, solved, persisted },
        } = self;
        // These drop the sign of a zero, for the reason given at `Stream::impulses`.
        *creep += Vec3A::ZERO;
        *rolling_impulse += Vec3A::ZERO;
        stream.vectors(&mut [normal, tangent, first_arm, second_arm]);
        stream.vectors(&mut [friction_impulse, creep, rolling_impulse, surface_velocity]);
        let mut mixed: Vec4 = cast(*coefficients);
        for numbers in [x, y, separations, &mut *impulses, step_impulses, &mut mixed] {
            stream.four(numbers);
        }
        *coefficients = cast(mixed);
        stream.scalars([first_rounding, second_rounding, rim_rise, demand]);
        stream.flags(&mut [is_swapped, on_face, is_turning, is_tip, is_on_rim, is_ahead, is_solved]);
        let (bytes, numbers) = ([*push_share, *point_count | (*partner as u8) << 4, *solved, *persisted], *ids);
        let (bytes_read, numbers_read, count_and_partner);
        [*contact, *next, bytes_read, numbers_read] =
            stream.words([*contact, *next, u32::from_le_bytes(bytes), u32::from_le_bytes(numbers)]);
        [*push_share, count_and_partner, *solved, *persisted] = bytes_read.to_le_bytes();
        (*ids, *point_count) = (numbers_read.to_le_bytes(), count_and_partner & 0b1111);
        *partner =
            [BodyType::Dynamic, BodyType::Kinematic, BodyType::Static][usize::from(count_and_partner >> 4).min(2)];
        stream.require((1..=MAX_POINTS).contains(&usize::from(*point_count)));
        stream.require(normal.is_normalized() && tangent.is_normalized());
        stream.require(impulses.min(mixed).min_element() >= 0.0 && coefficients.allowed_sag > 0.0);
        stream.end_row()
    }
}
