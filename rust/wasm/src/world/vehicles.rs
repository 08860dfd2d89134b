//! Vehicles. JavaScript keeps their records, and lends those that are to drive for the length of one step.
//!
//! These are free functions, whose bindings a bundler can drop.

use clatter_core::vehicle::{Build, Controls, Mount, SlipTyre, Vehicle, Vehicles, Wheel, WheelState};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use super::stats::Extension;
use crate::layout::{Field, HitRecord, VehicleRecord, WheelRecord};
use crate::mailbox::{Record, address_of};
use crate::records::face_fields;

type VehicleCells = Record<{ VehicleRecord::Length as usize }>;
type WheelCells = Record<{ WheelRecord::Length as usize }>;

/// The vehicles of one step.
#[derive(Default)]
pub struct VehicleBatch {
    records: Vec<VehicleCells>,
    /// Those of each vehicle, in order.
    wheels: Vec<WheelCells>,
    vehicles: Vehicles,
}

impl<const LENGTH: usize> Record<LENGTH> {
    #[inline(always)]
    fn floats<const COUNT: usize>(&self, field: impl Field) -> [f32; COUNT] {
        self.numbers(field).map(|number| number as f32)
    }
}

impl VehicleCells {
    fn read_into(&self, vehicle: &mut Vehicle) {
        let [ratio, sine, sliding_grip, load_sensitivity] = self.floats(VehicleRecord::Tyre);
        vehicle.chassis.0 = self.integer(VehicleRecord::Chassis);
        vehicle.wheels.resize_with(self.integer(VehicleRecord::WheelCount) as usize, Wheel::default);
        vehicle.build = Build {
            up: self.vector(VehicleRecord::Up),
            forward: self.vector(VehicleRecord::Forward),
            rolling_resistance: self.float(VehicleRecord::RollingResistance),
            roll_influence: self.float(VehicleRecord::RollInfluence),
            max_steering_angle: self.float(VehicleRecord::MaxSteeringAngle),
            wheelbase: self.float(VehicleRecord::Wheelbase),
            tyre: (ratio > 0.0).then_some(SlipTyre { peaks: [ratio, sine], sliding_grip, load_sensitivity }),
            limited_slip: self.float(VehicleRecord::LimitedSlip),
            track_speed: self.float(VehicleRecord::TrackSpeed),
            lean_sine: self.float(VehicleRecord::LeanSine),
            downforce: self.float(VehicleRecord::Downforce),
            drag: self.float(VehicleRecord::Drag),
        };
        vehicle.controls = Controls {
            drive_speed: self.float(VehicleRecord::DriveSpeed),
            drive_forces: self.floats(VehicleRecord::DriveForces),
            brake: self.float(VehicleRecord::Brake),
            brake_force: self.float(VehicleRecord::BrakeForce) / vehicle.wheels.len() as f32,
            steering: self.float(VehicleRecord::Steering),
            handbrake: self.flag(VehicleRecord::Handbrake),
            is_powered: self.flag(VehicleRecord::Throttle),
        };
    }
}

impl WheelCells {
    fn read_into(&self, wheel: &mut Wheel) {
        wheel.mount = Mount {
            position: self.vector(WheelRecord::Position),
            radius: self.float(WheelRecord::Radius),
            width: self.float(WheelRecord::Width),
            travel: self.float(WheelRecord::Travel),
            frequency: self.float(WheelRecord::Frequency),
            damping_ratio: self.float(WheelRecord::DampingRatio),
            anti_roll: self.float(WheelRecord::AntiRoll),
            grip: self.float(WheelRecord::Grip),
            place: self.floats(WheelRecord::Place),
            drive_share: self.float(WheelRecord::DriveShare),
            tread_mass: self.float(WheelRecord::TreadMass),
            steers: self.flag(WheelRecord::Steers),
            opposite: self.integer(WheelRecord::Opposite) as usize,
            shaft: self.integer(WheelRecord::Shaft) as usize,
        };
        wheel.drive_force = self.float(WheelRecord::DriveTorque) / wheel.mount.radius;
        wheel.brake_force = self.float(WheelRecord::BrakeTorque) / wheel.mount.radius;
        wheel.steering_offset = self.float(WheelRecord::SteeringOffset);
        wheel.state = WheelState {
            compression: self.float(WheelRecord::Compression),
            strut: self.float(WheelRecord::Strut),
            stretch: self.floats(WheelRecord::Stretch),
            ground_speeds: self.floats(WheelRecord::GroundSpeeds),
            remembered_speeds: self.floats(WheelRecord::RememberedSpeeds),
            forces: self.floats(WheelRecord::Forces),
            tread_speed: self.float(WheelRecord::TreadSpeed),
            road_speeds: self.floats(WheelRecord::RoadSpeeds),
            ..WheelState::default()
        };
    }

    fn write(&mut self, Wheel { state, mount, steering, .. }: &Wheel) {
        let spin_angle = self.number(WheelRecord::SpinAngle) + f64::from(state.rolled / mount.radius);
        self.put(WheelRecord::Compression, [state.compression, state.strut])
            .put(WheelRecord::Stretch, state.stretch)
            .put(WheelRecord::GroundSpeeds, state.ground_speeds)
            .put(WheelRecord::RememberedSpeeds, state.remembered_speeds)
            .put(WheelRecord::Forces, state.forces)
            .put(WheelRecord::TreadSpeed, [state.tread_speed])
            .put(WheelRecord::RoadSpeeds, state.road_speeds)
            .put(WheelRecord::Load, [state.load])
            .put(WheelRecord::IsSkidding, [state.is_skidding])
            .put(WheelRecord::SpinAngle, [spin_angle])
            .put(WheelRecord::Steering, *steering);
    }
}

/// Makes room for so many `VehicleRecord`s, and returns where.
#[wasm_bindgen(js_name = vehiclesAddress)]
pub fn vehicles_address(raw: &mut RawWorld, count: usize) -> usize {
    raw.vehicles.records.resize(count, Record::blank());
    address_of(&raw.vehicles.records)
}

/// Makes room for all of their `WheelRecord`s, and returns where.
#[wasm_bindgen(js_name = wheelsAddress)]
pub fn wheels_address(raw: &mut RawWorld, count: usize) -> usize {
    raw.vehicles.wheels.resize(count, Record::blank());
    address_of(&raw.vehicles.wheels)
}

/// Has them drive in the step that must follow.
#[wasm_bindgen(js_name = startVehicles)]
pub fn start_vehicles(raw: &mut RawWorld) {
    let start = raw.stopwatch.extension_clock(true);
    raw.current();
    let VehicleBatch { records, wheels, vehicles } = &mut raw.vehicles;
    vehicles.list.resize_with(records.len(), Vehicle::default);
    let mut wheels = wheels.iter();
    for (record, vehicle) in records.iter().zip(&mut vehicles.list) {
        record.read_into(vehicle);
        vehicle.wheels.iter_mut().zip(&mut wheels).for_each(|(wheel, record)| record.read_into(wheel));
    }
    vehicles.start_step(&mut raw.world);
    raw.stopwatch.add(Extension::Vehicles, true, start);
}

/// After that step, writes the records of their wheels.
#[wasm_bindgen(js_name = finishVehicles)]
pub fn finish_vehicles(raw: &mut RawWorld) {
    let start = raw.stopwatch.extension_clock(false);
    let (VehicleBatch { wheels, vehicles, .. }, at) = (&mut raw.vehicles, WheelRecord::Ground.offset());
    vehicles.finish_step(&mut raw.world);
    let solved = vehicles.list.iter().flat_map(|vehicle| &vehicle.wheels);
    for ((record, ground), wheel) in wheels.iter_mut().zip(&vehicles.grounds).zip(solved) {
        record.write(wheel);
        record.put(at + HitRecord::Collider.offset(), [-1.0]);
        if let Some(ground) = ground {
            record
                .put(at + HitRecord::Collider.offset(), [ground.body.0, raw.definitions.of[ground.collider]])
                .put(at + HitRecord::Point.offset(), ground.point.to_array())
                .put(at + HitRecord::Normal.offset(), ground.normal.to_array())
                .put(at + HitRecord::Face.offset(), face_fields(ground.face));
        }
    }
    raw.stopwatch.add(Extension::Vehicles, false, start);
}
