//! A wheel's rows, and how fast it takes the ground to move along them.
//!
//! A loose plank cannot bear a damper that suits a car, and one that lies on the floor must bear it all. So the rows take any
//! ground for immovable, and a change in its speed is felt only as fast as it could take the answering force.

use super::chassis::Frame;
use super::model::Wheel;
use super::row::Row;
use super::tyre::rubber_resistance;
use crate::body::{Displacement, Velocity};
use crate::math::{Quat, Vec3A};
use crate::solver::SolverBodies;

/// How much more slowly the remembered speed of light ground follows it than the share that is felt at once.
const MEMORY: f32 = 4.0;

/// A wheel pushes on a body with up to this many N for each kg of that body…
pub const MOST_ACCELERATION: f32 = 600.0;

/// …and with half of that if the body has just gained this speed, in m/s.
const ESCAPE_SPEED: f32 = 1.0;

/// Where a wheel is on its ground in one substep.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footing {
    /// From the ground's centre of mass to where the tyre touches, halfway through the substep.
    pub arm: Vec3A,
    /// How far the ground had moved when the substep began.
    displacement: Displacement,
}

impl Wheel {
    /// The chassis in `slot` has turned by `turn` in this step. `lift` takes a height to how far the sideways force is raised.
    #[inline(never)]
    pub(super) fn prepare_rows(
        &mut self,
        bodies: &SolverBodies,
        slot: usize,
        (turn, lift): (Quat, Vec3A),
        frame: &Frame,
        (index, h): (u32, f32),
    ) {
        let Some(patch) = &self.patch else { return };
        let displacement =
            if patch.is_dynamic { bodies.displacements[patch.slot] } else { patch.velocity * (index as f32 * h) };
        // The chassis moves along a chord, which on a turntable has the ground's velocity at its middle.
        let to_middle = (bodies.velocities[slot].linear - patch.velocity.linear) * (0.5 * h);
        let arm = turn * patch.arm;
        let offset = patch.offset + (frame.displacement.linear - displacement.linear) + to_middle;
        self.footing = Footing { arm: offset + arm, displacement };
        let ground = patch.velocity.at(self.footing.arm) + patch.belt;
        let rolling = (turn * self.axle).cross(patch.normal).normalize_or_zero();
        let raised = arm - lift * patch.arm.dot(frame.up);
        for (axis, (along, pushed_at)) in
            [(rolling, arm), (patch.normal.cross(rolling), raised), (patch.normal, arm)].into_iter().enumerate()
        {
            let jacobian = Velocity { linear: along, angular: arm.cross(along) };
            self.rows[axis] = Row::new(jacobian, pushed_at.cross(along), &bodies.inverse_masses[slot]);
            if !patch.is_dynamic || patch.is_new && index == 0 && patch.mass > self.sprung_mass {
                self.state.ground_speeds[axis] = ground.dot(along);
                self.state.remembered_speeds[axis] = ground.dot(along);
            }
            self.rows[axis].ground_speed = self.state.ground_speeds[axis];
        }
    }

    /// The slot of its ground, if that is dynamic, and what the wheel's impulses do to it.
    ///
    /// They were worked out for ground that stays put. A can that slipped out from under a car's weight would be a bullet, so
    /// no body is given more than an acceleration, and less once it has begun to get away.
    #[inline(never)]
    pub(super) fn reaction(&self, bodies: &SolverBodies, h: f32) -> Option<(usize, Velocity)> {
        let (patch, arm) = (self.patch.as_ref().filter(|patch| patch.is_dynamic)?, self.footing.arm);
        let (mut impulse, mut escape) = (Vec3A::ZERO, bodies.velocities[patch.slot].at(arm) + patch.belt);
        for (row, remembered) in self.rows.iter().zip(self.state.remembered_speeds) {
            (impulse, escape) = (impulse - row.along.linear * row.impulse, escape - row.along.linear * remembered);
        }
        let most = patch.mass * MOST_ACCELERATION * h / (1.0 + (escape / ESCAPE_SPEED).length_squared());
        let impulse = impulse.clamp_length_max(most);
        Some((patch.slot, bodies.inverse_masses[patch.slot].response(impulse, arm.cross(impulse))))
    }

    /// Takes in how dynamic ground has moved in a substep. That is not quite its velocity, as being pushed into place leaves none.
    #[inline(never)]
    pub(super) fn feel_ground(&mut self, bodies: &SolverBodies, frame: &Frame, h: f32) {
        let Some(patch) = self.patch.as_ref().filter(|patch| patch.is_dynamic) else { return };
        let Footing { arm, displacement } = self.footing;
        let velocity = (bodies.displacements[patch.slot] - displacement).at(arm) / h + patch.belt;
        let (rubber, phase) = (rubber_resistance(h / frame.timestep), self.mount.frequency * h);
        for (axis, resistance) in
            [rubber, rubber, phase * (phase + 2.0 * self.mount.damping_ratio)].into_iter().enumerate()
        {
            let (along, remembered) = (self.rows[axis].along.linear, &mut self.state.remembered_speeds[axis]);
            let give = bodies.inverse_masses[patch.slot].response(along, arm.cross(along)).at(arm).dot(along);
            let change = (velocity.dot(along) - *remembered) / (1.0 + resistance * frame.mass * give);
            self.state.ground_speeds[axis] = *remembered + change;
            *remembered += change / MEMORY;
        }
        // A spring that lagged the ground would feed its vibrations.
        self.bypass_damper((velocity.dot(patch.normal) - self.rows[2].ground_speed) * h);
    }
}
