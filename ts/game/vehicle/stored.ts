// A vehicle as part of a stored world. docs/world-format.md specifies it.
import type { Body, World } from '../../index.js';
import { checkNumber, FRACTION, NOT_NEGATIVE, idIn, type PluginDetails, type Range } from '../../internal.js';
import { HitRecord, VehicleRecord, WheelRecord } from '../../wasm/generated/clatter.js';
import { COEFFICIENT } from '../limits.js';
import { bodyWithId, FLAG, fromExactJson, INDEX, MEASURED, readFields, readSurface } from '../stored.js';
import { toExactJson, UNIT, writeFields, writeSurface, type Fields, type Surface } from '../stored.js';
import { ANGLE, EITHER_WAY, FORCE, TORQUE } from './limits.js';
import type { FixedOptions } from './options.js';
import type { RunningGear } from './running-gear.js';

const STATE: Fields = {
  brakeForce: [VehicleRecord.BrakeForce, 1, NOT_NEGATIVE],
  throttle: [VehicleRecord.Throttle, 1, EITHER_WAY],
  brake: [VehicleRecord.Brake, 1, FRACTION],
  steering: [VehicleRecord.Steering, 1, EITHER_WAY],
  handbrake: [VehicleRecord.Handbrake, 1, FLAG],
  gear: [VehicleRecord.Gear, 1, { min: -1, max: 2 ** 30, integer: true }],
  shiftTime: [VehicleRecord.ShiftTime, 1, { min: 0, max: 10 }],
};

const TREAD_MASS: Range = { min: 1e-30, max: Infinity };

const WHEEL: Fields = {
  grip: [WheelRecord.Grip, 1, COEFFICIENT],
  treadMass: [WheelRecord.TreadMass, 1, TREAD_MASS],
  driveTorque: [WheelRecord.DriveTorque, 1, TORQUE],
  brakeTorque: [WheelRecord.BrakeTorque, 1, NOT_NEGATIVE],
  steeringOffset: [WheelRecord.SteeringOffset, 1, ANGLE],
  compression: [WheelRecord.Compression, 1, MEASURED],
  strut: [WheelRecord.Strut, 1, MEASURED],
  stretch: [WheelRecord.Stretch, 2, MEASURED],
  groundSpeeds: [WheelRecord.GroundSpeeds, 3, MEASURED],
  rememberedSpeeds: [WheelRecord.RememberedSpeeds, 3, MEASURED],
  forces: [WheelRecord.Forces, 3, MEASURED],
  treadSpeed: [WheelRecord.TreadSpeed, 1, MEASURED],
  roadSpeeds: [WheelRecord.RoadSpeeds, 2, MEASURED],
  load: [WheelRecord.Load, 1, MEASURED],
  isSkidding: [WheelRecord.IsSkidding, 1, FLAG],
  spinAngle: [WheelRecord.SpinAngle, 1, MEASURED],
  steering: [WheelRecord.Steering, 2, UNIT],
  point: [WheelRecord.Ground + HitRecord.Point, 3, MEASURED],
  normal: [WheelRecord.Ground + HitRecord.Normal, 3, UNIT],
  face: [WheelRecord.Ground + HitRecord.Face, 2, INDEX],
};

export interface StoredVehicle {
  body: number;
  options: FixedOptions;
  engineForce: number;
  maxSpeed: number;
  wheels: { surface?: Surface }[];
}

export function writeVehicle(
  { chassis, options, state, drivetrain, wheels }: RunningGear,
  world: World,
): object | undefined {
  // A rewind can take a chassis back to before it had a mass.
  if (chassis.world !== world || !chassis.massProperties) return undefined;
  const stored: StoredVehicle = {
    body: idIn(world, chassis),
    options,
    engineForce: drivetrain.engineForce,
    maxSpeed: drivetrain.maxSpeed,
    wheels: wheels.map(({ ground, collider, cells }) => ({
      surface: writeSurface(world, ground, collider),
      ...writeFields(WHEEL, cells),
    })),
  };
  return toExactJson({ ...stored, ...writeFields(STATE, state.cells) }) as object;
}

export function readVehicle(details: PluginDetails, world: World): [StoredVehicle, Body] {
  const stored = fromExactJson(details) as StoredVehicle;
  return [stored, bodyWithId(world, stored.body)];
}

/** Gives the rest to a vehicle that has the `stored` options. */
export function resumeVehicle(gear: RunningGear, stored: StoredVehicle, world: World): void {
  const { state, drivetrain, wheels } = gear;
  drivetrain.engineForce = checkNumber(stored.engineForce, FORCE, 'engineForce');
  drivetrain.maxSpeed = checkNumber(stored.maxSpeed, NOT_NEGATIVE, 'maxSpeed');
  readFields(STATE, stored, state.cells);
  wheels.forEach(({ cells }, index) => {
    readFields(WHEEL, stored.wheels[index], cells);
    [state.bodies[index], state.colliders[index]] = readSurface(world, stored.wheels[index].surface);
  });
  gear.show();
}
