//! The wheels of vehicles, as forces that are solved afresh in every substep.
//!
//! Each wheel on the ground is three soft rows on its chassis: the strut, and the tyre along and across its roll. They are
//! solved before a substep and act in it as gravity does, so they work alike under every method, and contacts and joints
//! answer them within the same substep. Afterwards their springs follow what the chassis really did, so that nothing drifts.

mod chassis;
mod ground;
mod model;
mod row;
mod shaft;
mod strut;
mod tyre;

pub use chassis::{Frame, Lean};
pub use model::{Build, Controls, Mount, Patch, SlipTyre, Vehicle, Wheel, WheelState};
use shaft::Shaft;

use super::SolverBodies;
use crate::body::{Displacement, Velocity};
use crate::math::{Vec3A, clamp, max};

/// Ground that leans further than this cosine from the strut is a wall.
pub const STEEPEST: f32 = 0.2;

/// Iterations over a vehicle's wheels, in turn forward and backward so as to favour none. They start from the last forces.
const ITERATIONS: usize = 2;

/// The slots whose forcings have been changed for a substep, in order, each with the kick that it had.
pub type Kicks = Vec<(usize, Velocity)>;

impl SolverBodies {
    #[inline(never)]
    fn add_kick(&mut self, slot: usize, kick: Velocity, kicks: &mut Kicks) {
        kicks.push((slot, self.forcings[slot].kick));
        self.forcings[slot].kick = self.forcings[slot].kick + kick;
    }
}

impl Vehicle {
    /// Goes back to the start of the step.
    pub(super) fn rewind(&mut self) {
        self.wheels.iter_mut().for_each(|wheel| wheel.state = wheel.start);
    }

    /// Works out its forces for the substep of length `h` that comes after so many others, and adds them to the forcings.
    #[inline(never)]
    pub(super) fn start_substep(&mut self, bodies: &mut SolverBodies, (index, h): (u32, f32), kicks: &mut Kicks) {
        let (slot, turn, inverse_mass) = (self.slot, bodies.turns[self.slot], &bodies.inverse_masses[self.slot]);
        let free = bodies.velocities[slot] + bodies.forcings[slot].kick;
        let mut velocity = free + inverse_mass.response(self.air_force(free.linear, turn) * h, Vec3A::ZERO);
        self.frame.displacement = bodies.displacements[slot];
        self.prepare_wheels(bodies, &mut velocity, (index, h));
        let (mut rider, mut motors) = (self.rider(turn, inverse_mass, h), [0.0; 2]);
        for iteration in 0..ITERATIONS {
            if self.build.tyre.is_some() {
                self.solve_drivetrain(&mut motors, h);
            }
            if let Some((row, spring)) = &mut rider {
                row.set(row.sprung(*spring, row.speed(&velocity), 0.0), &mut velocity);
            }
            self.iterate(&mut velocity, iteration % 2 == 1, h);
        }
        self.shafts.iter_mut().for_each(|shaft| _ = shaft.brake());

        bodies.add_kick(slot, velocity - free, kicks);
        for wheel in &self.wheels {
            if let Some((slot, kick)) = wheel.reaction(bodies, h) {
                bodies.add_kick(slot, kick, kicks);
            }
        }
    }

    /// Makes the rows, and applies the last substep's forces to `velocity` and to the shafts.
    #[inline(never)]
    fn prepare_wheels(&mut self, bodies: &SolverBodies, velocity: &mut Velocity, (index, h): (u32, f32)) {
        let (drive, turn) = (self.plain_drive(), bodies.turns[self.slot]);
        let Self { build, controls, wheels, slot, frame, shafts, .. } = self;
        let up = turn * frame.up;
        shafts.clear();
        shafts.resize(if build.tyre.is_some() { wheels.len() } else { 0 }, Shaft::default());
        for own in 0..wheels.len() {
            let ends = [&wheels[own], &wheels[wheels[own].mount.opposite]];
            let bar = 0.25 * ends.map(|end| end.mount.anti_roll * end.spring_stiffness()).iter().sum::<f32>();
            let (bar, wheel) = ([bar, ends[1].state.strut], &mut wheels[own]);
            let is_locked = controls.handbrake && !wheel.mount.steers;
            wheel.tyre.lock = if is_locked { f32::INFINITY } else { wheel.brake_force * h };
            wheel.tyre.push = (wheel.drive_force + wheel.mount.drive_share * drive) * h;
            wheel.prepare_strut(bar, frame, h);
            if let Some(Patch { friction, .. }) = wheel.patch {
                wheel.prepare_rows(bodies, *slot, (turn, up * (1.0 - build.roll_influence)), frame, (index, h));
                match &build.tyre {
                    Some(tyre) => wheel.prepare_slip_tyre(tyre, friction, &bodies.velocities[*slot], frame, h),
                    None => wheel.prepare_plain_tyre(friction, frame, h),
                }
                for (row, force) in wheel.rows.iter_mut().zip(wheel.state.forces) {
                    row.set(force * h, velocity);
                }
            }
            if let Some(shaft) = shafts.get_mut(wheel.mount.shaft) {
                // Until all its wheels are in, a shaft holds their momentum and their mass.
                shaft.speed +=
                    wheel.mount.tread_mass * wheel.state.tread_speed + wheel.tyre.push - wheel.state.forces[0] * h;
                shaft.inverse_mass += wheel.mount.tread_mass;
                shaft.share += wheel.mount.drive_share;
                wheel.load_shaft(shaft, build, controls, frame, h);
            }
        }
        for shaft in shafts.iter_mut().filter(|shaft| shaft.inverse_mass > 0.0) {
            shaft.inverse_mass = shaft.inverse_mass.recip();
            shaft.speed *= shaft.inverse_mass;
        }
    }

    /// The engine's force on plain tyres, which is no more than takes the fastest of them to its speed in a step.
    fn plain_drive(&self) -> f32 {
        let Controls { drive_speed, drive_forces: [least, most], .. } = self.controls;
        let way = if most > 0.0 { 1.0 } else { -1.0 };
        let driven = self.wheels.iter().filter(|wheel| wheel.mount.drive_share > 0.0 && wheel.patch.is_some());
        let fastest =
            driven.map(|wheel| way * wheel.state.tread_speed).reduce(max).filter(|_| self.build.tyre.is_none());
        fastest.map_or(0.0, |it| clamp((drive_speed - way * it) * self.frame.mass / self.frame.timestep, least, most))
    }

    #[inline(never)]
    fn iterate(&mut self, velocity: &mut Velocity, is_backward: bool, h: f32) {
        let count = self.wheels.len();
        // The struts go first, as they set how much the tyres can give.
        for turn in 0..2 * count {
            let place = if turn < count { turn } else { turn - count };
            let wheel = &mut self.wheels[if is_backward { count - 1 - place } else { place }];
            match self.shafts.get_mut(wheel.mount.shaft) {
                _ if wheel.patch.is_none() => {}
                _ if turn < count => wheel.solve_strut(velocity),
                Some(shaft) => wheel.solve_slip_tyre(velocity, shaft),
                None => wheel.solve_plain_tyre(velocity, &self.build, &self.controls, h),
            }
        }
    }

    /// Has its springs follow the motion of the substep that has just been made.
    #[inline(never)]
    pub(super) fn finish_substep(&mut self, bodies: &SolverBodies, h: f32) {
        let moved: Displacement = bodies.displacements[self.slot] - self.frame.displacement;
        for wheel in &mut self.wheels {
            if let Some(shaft) = self.shafts.get(wheel.mount.shaft) {
                wheel.state.tread_speed = shaft.speed;
            } else if wheel.patch.is_none() && (self.controls.brake > 0.0 || wheel.tyre.lock > 0.0) {
                wheel.state.tread_speed = 0.0;
            }
            let mut rose = 0.0;
            if wheel.patch.is_some() {
                let [along, across, normal] = wheel.rows.each_ref().map(|row| row.speed(&(moved * h.recip())));
                wheel.state.forces = wheel.rows.each_ref().map(|row| row.impulse / h);
                wheel.state.load += wheel.rows[2].impulse / self.frame.timestep;
                (wheel.state.road_speeds, rose) = ([along, across], normal * h);
                wheel.feel_ground(bodies, &self.frame, h);
                match &self.build.tyre {
                    Some(tyre) => wheel.advance_slip_tyre(tyre, [along * h, across * h], h),
                    None => wheel.advance_plain_tyre([along * h, across * h], &self.frame, h),
                }
            }
            wheel.advance_strut(rose, h);
            wheel.state.rolled += wheel.state.tread_speed * h;
        }
    }
}
