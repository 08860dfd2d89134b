import type { Object3D, Vector3Like } from 'three';
import type { Body } from '../../index.js';
import { checkNames, type Names } from '../../internal.js';

/** A wheel's spring and damper. They are sized for the wheel's share of the chassis, so they suit any mass. */
export interface SuspensionOptions {
  /** How far the hub moves up from rest, and as far down, in metres. By default, 0.6 of the radius. */
  travel?: number;
  /** How fast the chassis bounces, in Hz. By default, such that twice its weight uses half of the travel. */
  frequency?: number;
  /** Below 1 the chassis overshoots. @default 0.5 */
  dampingRatio?: number;
  /** The stiffness that a bar to the opposite wheel adds in roll, as a share of the spring's. @default 0 */
  antiRoll?: number;
}

const SUSPENSION_OPTIONS: Names<SuspensionOptions> = { travel: 1, frequency: 1, dampingRatio: 1, antiRoll: 1 };

/** A tyre whose force grows with its slip up to a peak, and then falls off. */
export interface TyreOptions {
  /** The slip ratio at which it drives and brakes hardest. @default 0.12 */
  peakSlipRatio?: number;
  /** The slip angle at which it corners hardest, in radians. @default 0.14 */
  peakSlipAngle?: number;
  /** The share of its grip that is left in a full slide. @default 0.8 */
  slidingGrip?: number;
  /** At twice its load at rest, its grip is divided by 1 + this. @default 0.1 */
  loadSensitivity?: number;
}

const TYRE_OPTIONS: Names<TyreOptions> = { peakSlipRatio: 1, peakSlipAngle: 1, slidingGrip: 1, loadSensitivity: 1 };

/** An engine with a gearbox. */
export interface EngineOptions {
  /** Two or more pairs of rpm and N·m, joined by straight lines. It idles at the first rpm, and is limited to the last. */
  torqueCurve: readonly (readonly number[])[];
  /** The ratio of each forward gear, first gear first. */
  gears: readonly number[];
  /** The ratio of reverse. By default, first gear's. */
  reverse?: number;
  /** What multiplies every ratio. @default 1 */
  finalDrive?: number;
  /** Whether it changes gear by itself. @default true */
  automatic?: boolean;
  /** How long a change of gear interrupts the drive, in seconds. @default 0.2 */
  shiftTime?: number;
  /** What it holds back with at its limit, with the throttle closed, as a share of its greatest torque. @default 0.15 */
  braking?: number;
}

const ENGINE_OPTIONS: Names<EngineOptions> = {
  torqueCurve: 1,
  gears: 1,
  reverse: 1,
  finalDrive: 1,
  automatic: 1,
  shiftTime: 1,
  braking: 1,
};

/** Tracks: the wheels of each side turn together, and steering makes the two sides differ. */
export interface TrackOptions {
  /** How fast full steering would turn the vehicle if its tracks did not slip, in rad/s. @default 1 */
  turnRate?: number;
}

const TRACK_OPTIONS: Names<TrackOptions> = { turnRate: 1 };

/** A rider, who keeps a two-wheeler up and leans it into turns. */
export interface BalanceOptions {
  /** In radians. At speed, full steering asks for the turn that needs this lean. @default 0.7 */
  maxLean?: number;
}

const BALANCE_OPTIONS: Names<BalanceOptions> = { maxLean: 1 };

/** One wheel of a `RaycastVehicle`. */
export interface VehicleWheelOptions {
  /** What draws it: a descendant of the chassis's object, with its origin at the hub. It is moved, steered and spun. */
  object?: Object3D;
  /** The hub of the vehicle at rest, in the chassis's frame, in metres. By default, where the object is. */
  position?: Vector3Like;
  /** In metres. By default, the vehicle's `wheelRadius`, or else measured from the object. */
  radius?: number;
  /** In metres. A wheel that has one is swept as a cylinder, and not cast as a ray. By default, the vehicle's `wheelWidth`. */
  width?: number;
  /** About its axle, in kg·m². It counts with `tyre` or `tracks`. By default the wheels add 4% to the mass that is driven. */
  inertia?: number;
  /** By default, true for the wheels in the front half. */
  steers?: boolean;
  /** Whether the engine turns it. @default true */
  driven?: boolean;
  /** In place of the vehicle's. */
  grip?: number;
  /** In place of the vehicle's, field by field. */
  suspension?: SuspensionOptions;
}

const WHEEL_OPTIONS: Names<VehicleWheelOptions> = {
  object: 1,
  position: 1,
  radius: 1,
  width: 1,
  inertia: 1,
  steers: 1,
  driven: 1,
  grip: 1,
  suspension: 1,
};

/** What `new RaycastVehicle` takes. */
export interface RaycastVehicleOptions {
  /** A dynamic body, whose colliders stay clear of the ground. */
  chassis: Body;
  /** One or more. */
  wheels: readonly VehicleWheelOptions[];
  /** For wheels that give no radius, in metres. */
  wheelRadius?: number;
  /** For wheels that give no width, in metres. @default 0 */
  wheelWidth?: number;
  /** The most force that a tyre gives on ordinary ground, as a share of its load. @default 1 */
  grip?: number;
  /** For every wheel. */
  suspension?: SuspensionOptions;
  /** What the driven wheels push with together at full throttle, in N. By default, 5 for each kg of the chassis. */
  engineForce?: number;
  /** What the brakes hold together, in N. By default, all that the tyres can. */
  brakeForce?: number;
  /** The speed at which the engine stops pushing, in m/s. @default 50 */
  maxSpeed?: number;
  /** How far full steering turns a wheel midway between the front ones, in radians. @default 0.6 */
  maxSteeringAngle?: number;
  /** The force that slows a rolling wheel, as a share of its load. @default 0.015 */
  rollingResistance?: number;
  /** How much cornering rolls the chassis: 1 as in life, and less to keep it from overturning. @default 0.5 */
  rollInfluence?: number;
  /** Gives it tyres that slip, so that it can spin its wheels, understeer and drift. */
  tyre?: TyreOptions;
  /** In place of `engineForce`. With it, `maxSpeed` is unlimited by default. */
  engine?: EngineOptions;
  /** The share of the drive that the differentials can move from spinning wheels to the others. @default 0 */
  limitedSlip?: number;
  /** What the air presses it down with, in N for each (m/s)² of forward speed. @default 0 */
  downforce?: number;
  /** What the air holds it back with, in N for each (m/s)². @default 0 */
  drag?: number;
  /** Makes it a tracked vehicle, which can pivot. Its tracks slip as `tyre` says. */
  tracks?: TrackOptions;
  /** Makes it lean as a two-wheeler does. With it, `rollInfluence` is 1 by default. */
  balance?: BalanceOptions;
  /** The way that it drives, in the chassis's frame. @default (0, 0, 1) */
  forward?: Vector3Like;
  /** In the chassis's frame. @default (0, 1, 0) */
  up?: Vector3Like;
  /** Whether the world's `saveState` and `restoreState` take in its own state too. @default false */
  rewindsWithWorld?: boolean;
}

export const VEHICLE_OPTIONS: Names<RaycastVehicleOptions> = {
  chassis: 1,
  wheels: 1,
  wheelRadius: 1,
  grip: 1,
  suspension: 1,
  engineForce: 1,
  brakeForce: 1,
  maxSpeed: 1,
  maxSteeringAngle: 1,
  rollingResistance: 1,
  rollInfluence: 1,
  wheelWidth: 1,
  tyre: 1,
  engine: 1,
  limitedSlip: 1,
  downforce: 1,
  drag: 1,
  tracks: 1,
  balance: 1,
  forward: 1,
  up: 1,
  rewindsWithWorld: 1,
};

/** Warns of the unknown options of a vehicle's parts. */
export function checkPartNames(options: RaycastVehicleOptions): void {
  const { wheels, suspension = {} } = options;
  checkNames(options.tyre ?? {}, TYRE_OPTIONS, 'RaycastVehicle: tyre');
  checkNames(options.engine ?? {}, ENGINE_OPTIONS, 'RaycastVehicle: engine');
  checkNames(options.tracks ?? {}, TRACK_OPTIONS, 'RaycastVehicle: tracks');
  checkNames(options.balance ?? {}, BALANCE_OPTIONS, 'RaycastVehicle: balance');
  checkNames(suspension, SUSPENSION_OPTIONS, 'RaycastVehicle: suspension');
  for (const wheel of wheels) {
    checkNames(wheel, WHEEL_OPTIONS, 'RaycastVehicle: wheels');
    checkNames(wheel?.suspension ?? {}, SUSPENSION_OPTIONS, 'RaycastVehicle: suspension');
  }
}

/** The options that cannot be changed later, as plain data. */
export type FixedOptions = Omit<RaycastVehicleOptions, 'chassis' | 'engineForce' | 'brakeForce' | 'maxSpeed'>;

const VECTOR: Names<Vector3Like> = { x: 1, y: 1, z: 1 };

/** The names of the options that have parts of their own. */
const PARTS: Record<string, object | undefined> = {
  suspension: SUSPENSION_OPTIONS,
  tyre: TYRE_OPTIONS,
  engine: ENGINE_OPTIONS,
  tracks: TRACK_OPTIONS,
  balance: BALANCE_OPTIONS,
  forward: VECTOR,
  up: VECTOR,
  position: VECTOR,
};

const UNFIXED = ['chassis', 'wheels', 'object', 'engineForce', 'brakeForce', 'maxSpeed'];

/** A copy of the options that have these `names`, in their order. */
function pick(options: object, names: object): object {
  const entries = Object.keys(names).flatMap((name) => {
    const [value, parts] = [(options as Record<string, unknown>)[name], PARTS[name]];
    if (value == null || UNFIXED.includes(name)) return [];
    return [[name, parts ? pick(value, parts) : copyOf(value)] as const];
  });
  return Object.fromEntries(entries);
}

function copyOf(value: unknown): unknown {
  return Array.isArray(value) ? Array.from(value, copyOf) : value;
}

/** @param measured Each wheel's place and size, which may have come from its object. */
export function fixedOptionsOf(
  options: FixedOptions,
  measured: readonly VehicleWheelOptions[] = options.wheels,
): FixedOptions {
  const wheels = measured.map(({ position, radius }, index) => ({
    ...pick(options.wheels[index], WHEEL_OPTIONS),
    ...pick({ position, radius }, WHEEL_OPTIONS),
  }));
  return { ...pick(options, VEHICLE_OPTIONS), wheels: wheels.map((wheel) => pick(wheel, WHEEL_OPTIONS)) };
}
