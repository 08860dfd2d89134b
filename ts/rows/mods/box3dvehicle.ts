// A car of a chassis, four wheels and four wheel joints. It faces along its x, with y up and its axles along z.
import { Vector3 } from 'three';
import * as v from 'valibot';
import { PhysicsError } from '../../index.js';
import { MASS } from '../../internal.js';
import { isRow } from '../actors.js';
import type { BodyEntry } from '../format/body.js';
import type { JointEntry } from '../format/joint.js';
import { COEFFICIENT, DAMPING_RATIO, fields, FRACTION, list, NO_TURN, number, OFF, POINT } from '../format/values.js';
import { read, ROTATION, SIZE, someFields, VECTOR, vectorOf, within, ZERO } from '../format/values.js';
import { dataOf, dataPath, writableDataOf } from '../physics/overrides.js';
import { physicsOf, type Rows } from '../rows.js';
import { gravity } from '../rules/world.js';
import type { ModKinds, Row } from '../types.js';
import { rotation, toVec3, vector } from '../vectors.js';

const BODYWORK = {
  /** The chassis's half length, height and width, in metres. @default [1.9, 0.3, 0.8] */
  halfExtents: v.optional(vectorOf(SIZE), [1.9, 0.3, 0.8]),
  /** Of the chassis, in kg. @default 1000 */
  mass: v.optional(number(MASS), 1000),
};

const HANDLING = {
  /** At full throttle, in m/s. @default 25 */
  topSpeed: v.optional(COEFFICIENT, 25),
  /** What each wheel drives with, in N·m. @default 600 */
  driveTorque: v.optional(COEFFICIENT, 600),
  /** What each front wheel brakes with, in N·m. A rear one has half. @default 1800 */
  brakeTorque: v.optional(COEFFICIENT, 1800),
  /** How far the front wheels turn at full lock, in radians. @default 0.5 */
  steeringAngle: v.optional(number({ min: 0, max: 1.5 }), 0.5),
};

const SUSPENSION = {
  /** How fast the chassis bounces. @default 1.5 */
  rideHertz: v.optional(number({ min: 0.1, max: 100 }), 1.5),
  /** Below 1 it bounces more than once. @default 0.7 */
  rideDampingRatio: v.optional(DAMPING_RATIO, 0.7),
  /** How far a wheel can rise or drop from where it rests, in metres. @default 0.25 */
  travel: v.optional(SIZE, 0.25),
};

const TYRE = {
  /** In metres. @default 0.45 */
  radius: v.optional(SIZE, 0.45),
  /** In kg. @default 40 */
  mass: v.optional(number(MASS), 40),
  /** Its friction. @default 1.5 */
  grip: v.optional(COEFFICIENT, 1.5),
};

const CAR = fields({
  /** Where the middle of the chassis is. */
  pos: v.optional(VECTOR, ZERO),
  /** How it is turned. It faces along its x, with y up. */
  rot: v.optional(ROTATION, NO_TURN),
  ...BODYWORK,
  ...HANDLING,
  ...SUSPENSION,
  /** The front wheels. */
  front: v.optional(fields(TYRE), {}),
  /** The rear wheels. */
  rear: v.optional(fields(TYRE), {}),
});

const CONTROLS = fields({
  /** From -1, full reverse, to 1. At 0 the car coasts. @default 0 */
  throttle: v.optional(within(1), 0),
  /** From -1, full right, to 1, full left. @default 0 */
  steer: v.optional(within(1), 0),
  /** From 0 to 1. It wins over the throttle. @default 0 */
  brake: v.optional(FRACTION, 0),
});

/**
 * What `box3dvehicle.spawn` takes.
 * @interface
 */
export type CarOptions = v.InferInput<typeof CAR>;
/**
 * What `box3dvehicle.drive` takes.
 * @interface
 */
export type CarControls = v.InferInput<typeof CONTROLS>;

const CHASSIS_ROW = someFields({ ...BODYWORK, ...HANDLING, wheelJoints: v.optional(list(COEFFICIENT), []) });
const WHEEL_ROW = someFields(TYRE);
const JOINT_ROW = someFields({ ...SUSPENSION, hub: POINT, steers: OFF });

/** A quarter turn about z, which stands a wheel joint's x upright. */
const UPRIGHT = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
const STEERING_HERTZ = 30;
/** Braking takes load off the rear wheels, and the car spins if they lock. */
const REAR_BRAKING = 0.5;
/** The share of the driving torque that slows a coasting car. */
const ENGINE_BRAKING = 0.05;

function numbersOf<T>(schema: v.GenericSchema<unknown, T>, row: Row | undefined): T {
  return read(schema, row?.data ?? {}, row ? dataPath(row) : '');
}

function chassis(row: Row): BodyEntry {
  const { halfExtents, mass } = numbersOf(CHASSIS_ROW, row);
  const [x, y, z] = halfExtents;
  return { shapes: [{ box: halfExtents, density: mass / (8 * x * y * z), baseMaterial: { friction: 0.3 } }] };
}

/** A ball, which rolls over the edges of cells more smoothly than any prism. */
function wheel(row: Row): BodyEntry {
  const { radius, mass, grip } = numbersOf(WHEEL_ROW, row);
  const density = mass / ((4 / 3) * Math.PI * radius * radius * radius);
  return { shapes: [{ sphere: { radius }, density, baseMaterial: { friction: grip } }], allowFastRotation: true };
}

function wheelJoint(w: Rows, row: Row): JointEntry {
  const { hub, steers, rideHertz, rideDampingRatio, travel } = numbersOf(JOINT_ROW, row);
  const { halfExtents, mass, brakeTorque } = numbersOf(CHASSIS_ROW, w.get(row.data.a ?? 0));
  const tyre = numbersOf(WHEEL_ROW, w.get(row.data.b ?? 0));
  // A joint's hertz counts against the mass that it moves when nothing else holds the two, which is mostly the wheel's.
  const [x, y, z] = halfExtents.map((half) => half * half);
  const turning = (3 * hub[0] * hub[0]) / (x + y) + (3 * hub[2] * hub[2]) / (y + z);
  const stiffer = Math.sqrt((mass / 4) * (1 / tyre.mass + (1 + turning) / mass));
  // The spring is slack that much lower, so that the car's weight brings the wheel to its hub.
  const rate = 2 * Math.PI * rideHertz;
  const sag = vector(gravity(w)).length() / (rate * rate);
  return {
    type: 'wheel',
    localFrameA: { pos: [hub[0], hub[1] - sag, hub[2]], rot: UPRIGHT },
    localFrameB: { rot: UPRIGHT },
    suspensionHertz: rideHertz * stiffer,
    suspensionDampingRatio: rideDampingRatio * stiffer,
    enableSuspensionLimit: true,
    lowerSuspensionLimit: sag - travel,
    upperSuspensionLimit: sag + travel,
    enableSpinMotor: true,
    maxSpinTorque: brakeTorque,
    enableSteering: steers,
    steeringHertz: STEERING_HERTZ,
    steeringDampingRatio: 1,
    maxSteeringTorque: 10 * mass,
  };
}

/** A `kinds` mod that makes cars: the kinds `chassis`, `wheel` and `wheeljoint`, each from the numbers on its row. */
export const box3dvehicle = Object.freeze({
  /** For `world.box3d.mods.kinds`. */
  kinds(w: Rows): ModKinds {
    return { bodies: { chassis, wheel }, joints: { wheeljoint: (row) => wheelJoint(w, row) } };
  },

  /** Spawns the nine rows of a car with its brakes on, and returns the chassis. Its `wheelJoints` lead to the rest. */
  spawn(w: Rows, options: CarOptions = {}): Row {
    physicsOf(w, 'box3dvehicle.spawn');
    const { front, rear, rideHertz, rideDampingRatio, travel, ...own } = read(
      CAR,
      options,
      'box3dvehicle.spawn: options',
    );
    const { pos, rot, halfExtents } = own;
    const car = w.spawn('chassis', own);
    car.data.wheelJoints = [1, -1].flatMap((end) =>
      [1, -1].map((side) => {
        const tyre = end > 0 ? front : rear;
        // Wheels of any size reach equally far down, so that the chassis stands level.
        const height = tyre.radius - Math.max(front.radius, rear.radius) - halfExtents[1];
        const hub = new Vector3(0.7 * end * halfExtents[0], height, side * (halfExtents[2] + 0.4 * tyre.radius));
        const place = toVec3(hub.clone().applyQuaternion(rotation(rot)).add(vector(pos)));
        const { id } = w.spawn('wheel', { pos: place, rot, ...tyre });
        const suspension = { hub: toVec3(hub), steers: end > 0, rideHertz, rideDampingRatio, travel };
        return w.spawn('wheeljoint', { a: car.id, b: id, ...suspension }).id;
      }),
    );
    return car;
  },

  /** Sets a car's controls, which hold until they are set again. */
  drive(w: Rows, car: Row, controls: CarControls = {}): void {
    physicsOf(w, 'box3dvehicle.drive');
    if (!isRow(car) || car.kind !== 'chassis')
      throw new PhysicsError('box3dvehicle.drive: car must be the row that spawn returned.');
    const { throttle, steer, brake } = read(CONTROLS, controls, 'box3dvehicle.drive: controls');
    const { wheelJoints, topSpeed, driveTorque, brakeTorque, steeringAngle } = numbersOf(CHASSIS_ROW, car);
    // Every wheel is read before any is written, so that a refusal changes nothing.
    const wheels = wheelJoints
      .flatMap((id) => w.get(id) ?? [])
      .map((joint) => ({ joint, radius: numbersOf(WHEEL_ROW, w.get(dataOf(joint).b ?? 0)).radius }));
    for (const { joint, radius } of wheels) {
      const data = writableDataOf(joint);
      const braking = brake * brakeTorque * (data.steers ? 1 : REAR_BRAKING);
      // Rolling along x is turning backward about z.
      data.spinSpeed = brake > 0 ? 0 : 0 - (throttle * topSpeed) / radius;
      data.maxSpinTorque = brake > 0 ? braking : driveTorque * (throttle === 0 ? ENGINE_BRAKING : 1);
      if (data.steers) data.targetSteeringAngle = steer * steeringAngle + 0;
    }
  },
});
