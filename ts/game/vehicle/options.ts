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
}

const SUSPENSION_OPTIONS: Names<SuspensionOptions> = { travel: 1, frequency: 1, dampingRatio: 1 };

/** One wheel of a `RaycastVehicle`. */
export interface VehicleWheelOptions {
  /** What draws it: a descendant of the chassis's object, with its origin at the hub. It is moved, steered and spun. */
  object?: Object3D;
  /** The hub of the vehicle at rest, in the chassis's frame, in metres. By default, where the object is. */
  position?: Vector3Like;
  /** In metres. By default, the vehicle's `wheelRadius`, or else measured from the object. */
  radius?: number;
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
  forward: 1,
  up: 1,
  rewindsWithWorld: 1,
};

/** Warns of the unknown options of wheels and suspensions. */
export function checkWheelNames({ wheels, suspension = {} }: RaycastVehicleOptions): void {
  checkNames(suspension, SUSPENSION_OPTIONS, 'RaycastVehicle: suspension');
  for (const wheel of wheels) {
    checkNames(wheel, WHEEL_OPTIONS, 'RaycastVehicle: wheels');
    checkNames(wheel?.suspension ?? {}, SUSPENSION_OPTIONS, 'RaycastVehicle: suspension');
  }
}
