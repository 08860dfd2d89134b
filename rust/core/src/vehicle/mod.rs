//! Vehicles: dynamic bodies on wheels that are each a cast, a spring and a tyre.
//!
//! The caller keeps each [`Vehicle`], and lends the world those that are to drive for the length of one step. This module
//! finds their ground before the step. The solver works out their forces in its substeps.

mod cast;
mod cylinder;
mod ground;
mod layout;

use cast::Prober;

use crate::math::{DVec3, Vec3A, max};
use crate::shape::Face;
use crate::solver::Frame;
pub use crate::solver::{Build, Controls, Mount, SlipTyre, Vehicle, Wheel, WheelState};
use crate::world::{BodyId, ColliderId, Velocity, World};

/// A sleeping vehicle wakes when the ground under a wheel moves by this share of the travel.
const DISTURBANCE: f32 = 0.02;

/// Each track is steered with up to this many N for each kg of the vehicle, which is more than it grips with.
const TRACK_STEERING: f32 = 10.0;

/// A wheel has at least this share of the mass that it bears at its tread. The iterations could not drive a lighter one.
const LEAST_TREAD_MASS: f32 = 1e-3;

/// Where a wheel touches as a step begins.
#[derive(Clone, Copy, Debug)]
pub struct Ground {
    /// What it stands on.
    pub body: BodyId,
    /// Which of that body's colliders.
    pub collider: ColliderId,
    /// Where.
    pub point: DVec3,
    /// The surface's unit normal.
    pub normal: Vec3A,
    /// The triangle there, if there is one.
    pub face: Option<Face>,
}

/// The vehicles that drive in one step, with the working memory for that.
#[derive(Default)]
pub struct Vehicles {
    /// It is empty while the world has them.
    pub list: Vec<Vehicle>,
    /// That of each wheel of each vehicle, in order.
    pub grounds: Vec<Option<Ground>>,
    nearby: Vec<u64>,
}

impl Vehicles {
    /// Finds each wheel's ground, and lends the vehicles to the world for the step that follows.
    pub fn start_step(&mut self, world: &mut World) {
        world.sync_for_queries();
        self.grounds.clear();
        for vehicle in &mut self.list {
            if vehicle.prepare(world, &mut self.nearby, &mut self.grounds) {
                world.wake(vehicle.chassis);
            }
            for patch in vehicle.wheels.iter().filter_map(|wheel| wheel.patch.as_ref()) {
                if patch.is_dynamic {
                    world.wake(patch.body);
                    world.bodies.records[patch.body].feels_wheels = true;
                }
                if world.is_awake(vehicle.chassis) {
                    world.bodies.records[vehicle.chassis].feels_wheels = true;
                }
            }
        }
        std::mem::swap(&mut self.list, &mut world.vehicles);
    }

    /// Takes them back after that step.
    pub fn finish_step(&mut self, world: &mut World) {
        std::mem::swap(&mut self.list, &mut world.vehicles);
        for vehicle in &mut self.list {
            let is_asleep = !world.is_awake(vehicle.chassis);
            for Wheel { state, mount, .. } in &mut vehicle.wheels {
                state.compression = max(state.compression, -mount.travel);
                if is_asleep {
                    (state.tread_speed, state.road_speeds) = (0.0, [0.0; 2]);
                    state.load = state.forces[2];
                }
            }
        }
    }
}

impl Vehicle {
    /// Makes it ready for the solver, even if it is asleep, as something may wake it within the step. Returns whether it must be awake.
    #[inline(never)]
    fn prepare(&mut self, world: &World, nearby: &mut Vec<u64>, grounds: &mut Vec<Option<Ground>>) -> bool {
        let (body, motion, settings) =
            (&world.bodies.records[self.chassis], &world.bodies.motions[self.chassis], world.settings());
        let (rotation, gravity) = (motion.pose.rotation, body.properties.acceleration(settings.gravity));
        let mass = body.inertia.inverse_mass.recip();
        self.frame = Frame {
            up: rotation * self.build.up,
            forward: rotation * self.build.forward,
            mass,
            gravity: gravity.length(),
            timestep: settings.timestep,
            steering_force: if self.controls.handbrake {
                0.0
            } else {
                TRACK_STEERING * mass * (1.0 - self.controls.brake)
            },
            ..Frame::default()
        };
        self.share_mass(body.inertia.center);
        let lean = self.steer(motion.velocity.linear.dot(self.frame.forward) - self.wheels[0].state.ground_speeds[0]);

        let is_asleep = !world.is_awake(self.chassis);
        let mut is_active = self.controls.is_powered
            || self.build.track_speed * self.controls.steering * self.frame.steering_force != 0.0;
        let prober = Prober::new(world, self, nearby);
        for wheel in &mut self.wheels {
            let (found, travel, mut old) = (prober.find(wheel), wheel.mount.travel, wheel.state);
            if old.compression == 0.0 && old.forces == [0.0; 3] {
                // A vehicle that is made in motion has its wheels rolling.
                let ground = found.map_or(Vec3A::ZERO, |(.., patch)| patch.velocity.at(patch.offset) + patch.belt);
                old.tread_speed = (motion.velocity.linear - ground).dot(self.frame.forward);
                old.road_speeds[0] = old.tread_speed;
                old.ground_speeds = [ground.dot(self.frame.forward), ground.dot(wheel.axle), ground.dot(self.frame.up)];
                old.remembered_speeds = old.ground_speeds;
            }
            wheel.mount.tread_mass = max(wheel.mount.tread_mass, LEAST_TREAD_MASS * wheel.sprung_mass);
            wheel.patch = found.map(|(.., patch)| patch);
            grounds.push(found.map(|(_, ground, _)| ground));
            wheel.state = match found {
                Some((compression, _, patch)) => {
                    // What the last step did not foresee, such as a teleport, does not strike the damper.
                    let strut = old.strut + if patch.is_new { 0.0 } else { compression - old.compression };
                    is_active |= patch.is_dynamic || patch.velocity != Velocity::ZERO || patch.belt != Vec3A::ZERO;
                    WheelState { compression, strut: max(strut, compression), rolled: 0.0, load: 0.0, ..old }
                }
                None => WheelState {
                    compression: -travel,
                    strut: old.strut,
                    tread_speed: old.tread_speed,
                    road_speeds: [old.road_speeds[0], 0.0],
                    ground_speeds: old.ground_speeds,
                    remembered_speeds: old.remembered_speeds,
                    ..WheelState::default()
                },
            };
            wheel.start = wheel.state;
            is_active |= wheel.drive_force != 0.0
                || is_asleep && (wheel.state.compression - old.compression).abs() > DISTURBANCE * travel;
            if is_asleep {
                // Slow changes add up until they wake it.
                wheel.state.compression = old.compression;
                wheel.state.strut = old.strut;
            }
        }
        if self.build.lean_sine > 0.0 {
            self.frame.lean =
                self.lean(lean, gravity, &body.inertia.world_inverse_mass(rotation, body.properties.locks));
        }
        is_active
    }
}
