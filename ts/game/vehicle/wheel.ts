import { Vector3, type Object3D } from 'three';
import type { Body, Collider } from '../../index.js';
import {
  atan2,
  checkBoolean,
  checkNumber,
  checkOptions,
  checkVector,
  keepUnproxied,
  MAX_COMPONENT,
  type Range,
} from '../../internal.js';
import { HitRecord, WheelRecord } from '../../wasm/generated/clatter.js';
import { COEFFICIENT, FREQUENCY, SIZE } from '../limits.js';
import { WheelDrawing } from './drawing.js';
import type { Layout } from './layout.js';
import { ANGLE, TORQUE } from './limits.js';
import type { RaycastVehicleOptions } from './options.js';
import type { VehicleState } from './state.js';

/** A wheel of a `RaycastVehicle`, as of the last step. */
export interface VehicleWheel {
  /** In metres. */
  readonly radius: number;
  /** The most force that it gives on ordinary ground, as a share of its load. */
  grip: number;
  /** What turns it forward besides the engine, in N·m. */
  driveTorque: number;
  /** What holds it besides the vehicle's brakes, in N·m. It can lock the wheel. */
  brakeTorque: number;
  /** What it is steered by besides the vehicle's `steering`, in radians. Positive is left. */
  steeringOffset: number;
  /** What it stands on. */
  readonly ground: Body | undefined;
  /** Which of that body's colliders it is. */
  readonly collider: Collider | undefined;
  /** The triangle that it stands on, if that is a mesh's or a heightfield's, as in a query's hit. */
  readonly faceIndex?: number;
  /** That triangle's material. */
  readonly materialIndex?: number;
  /** Where it last touched the ground, in the world. */
  readonly point: Vector3;
  /** The unit normal of the ground there. */
  readonly normal: Vector3;
  /** How far the hub is above its rest position, in metres. */
  readonly compression: number;
  /** What it presses on the ground with, in N. */
  readonly load: number;
  /** Whether it is at the limit of its grip. */
  readonly isSkidding: boolean;
  /** How much faster its tread goes than the road, over the faster of the two: -1 when locked, and 1 when spinning on the spot. */
  readonly slipRatio: number;
  /** The angle between the way that it rolls and the way that it goes, in radians. It is positive if it slides to its left. */
  readonly slipAngle: number;
  /** How far it is steered, in radians, right-handed about the vehicle's up. */
  readonly steeringAngle: number;
  /** How far it has rolled forward, in radians. */
  readonly spinAngle: number;
  /** How fast it rolls forward, in rad/s. */
  readonly spinSpeed: number;
  /** Has an object draw it from the next step on. That is a descendant of the chassis's object. */
  bind(object: Object3D | undefined): void;
}

/** The gravity that the default spring is chosen for, in m/s². */
const EARTH = 9.81;
const TRAVEL: Range = { min: SIZE.min / 10, max: SIZE.max };

const WIDTH: Range = { min: 0, max: SIZE.max };
const INERTIA: Range = { min: 1e-12, max: 1e12 };
const ANTI_ROLL: Range = { min: 0, max: 100 };
const BRAKE_TORQUE: Range = { min: 0, max: Infinity };
/** What the inertia of all the wheels adds to the mass that is driven, by default. */
const ROTATING_SHARE = 0.04;
/** Slip is measured against no less than this many radii a second, so that it does not flicker at rest. */
const CRAWL = 3;

export class Wheel implements VehicleWheel {
  /** A `WheelRecord`. */
  readonly cells: Float64Array;
  readonly position: Vector3;
  readonly radius: number;
  readonly driven: boolean;
  readonly point = new Vector3();
  readonly normal = new Vector3();
  #drawing: WheelDrawing | undefined;
  readonly #chassis: Body;
  readonly #state: VehicleState;
  readonly #index: number;

  constructor(vehicle: RaycastVehicleOptions, index: number, layout: Layout, state: VehicleState) {
    const label = `RaycastVehicle: wheels[${index}]`;
    const options = checkOptions(vehicle.wheels[index], label);
    const { object, inertia, driven = true, grip = vehicle.grip ?? 1, width = vehicle.wheelWidth ?? 0 } = options;
    const cells = (this.cells = state.wheelCells.subarray(
      index * WheelRecord.Length,
      (index + 1) * WheelRecord.Length,
    ));
    this.#chassis = vehicle.chassis;
    this.#state = state;
    this.#index = index;
    this.#drawing = object === undefined ? undefined : new WheelDrawing(object, vehicle.chassis, `${label}.object`);
    const position = options.position ?? this.#drawing?.hub;
    this.position = new Vector3().copy(checkVector(position!, MAX_COMPONENT, `${label}.position`));
    this.position.toArray(cells, WheelRecord.Position);
    const radius = options.radius ?? vehicle.wheelRadius ?? this.#drawing?.measureRadius(layout.left);
    this.radius = cells[WheelRecord.Radius] = checkNumber(radius, SIZE, `${label}.radius`);
    this.driven = checkBoolean(driven, `${label}.driven`);
    this.normal.copy(layout.up).toArray(cells, WheelRecord.Ground + HitRecord.Normal);
    cells[WheelRecord.Width] = checkNumber(width, WIDTH, `${label}.width`);
    cells[WheelRecord.Grip] = checkNumber(grip, COEFFICIENT, `${label}.grip`);
    cells[WheelRecord.Steering + 1] = 1;
    cells[WheelRecord.TreadMass] =
      inertia === undefined
        ? (ROTATING_SHARE * vehicle.chassis.mass) / vehicle.wheels.length
        : checkNumber(inertia, INERTIA, `${label}.inertia`) / (this.radius * this.radius);

    const suspension = { ...vehicle.suspension, ...options.suspension };
    const { travel = 0.6 * this.radius, frequency, dampingRatio = 0.5, antiRoll = 0 } = suspension;
    cells[WheelRecord.Travel] = checkNumber(travel, TRAVEL, `${label}.suspension.travel`);
    cells[WheelRecord.DampingRatio] = checkNumber(dampingRatio, COEFFICIENT, `${label}.suspension.dampingRatio`);
    cells[WheelRecord.AntiRoll] = checkNumber(antiRoll, ANTI_ROLL, `${label}.suspension.antiRoll`);
    cells[WheelRecord.Frequency] =
      frequency === undefined
        ? Math.sqrt((2 * EARTH) / travel)
        : 2 * Math.PI * checkNumber(frequency, FREQUENCY, `${label}.suspension.frequency`);
  }

  get grip(): number {
    return this.cells[WheelRecord.Grip];
  }
  set grip(value: number) {
    this.cells[WheelRecord.Grip] = checkNumber(value, COEFFICIENT, 'VehicleWheel.grip');
  }

  get driveTorque(): number {
    return this.cells[WheelRecord.DriveTorque];
  }
  set driveTorque(value: number) {
    this.#control(WheelRecord.DriveTorque, checkNumber(value, TORQUE, 'VehicleWheel.driveTorque'));
  }

  get brakeTorque(): number {
    return this.cells[WheelRecord.BrakeTorque];
  }
  set brakeTorque(value: number) {
    this.#control(WheelRecord.BrakeTorque, checkNumber(value, BRAKE_TORQUE, 'VehicleWheel.brakeTorque'));
  }

  get steeringOffset(): number {
    return this.cells[WheelRecord.SteeringOffset];
  }
  set steeringOffset(value: number) {
    this.#control(WheelRecord.SteeringOffset, checkNumber(value, ANGLE, 'VehicleWheel.steeringOffset'));
  }

  get ground(): Body | undefined {
    return this.#state.bodies[this.#index];
  }

  get collider(): Collider | undefined {
    return this.#state.colliders[this.#index];
  }

  get faceIndex(): number | undefined {
    const index = this.cells[WheelRecord.Ground + HitRecord.Face];
    return this.ground && index >= 0 ? index : undefined;
  }

  get materialIndex(): number | undefined {
    return this.faceIndex === undefined ? undefined : this.cells[WheelRecord.Ground + HitRecord.Face + 1];
  }

  get compression(): number {
    return this.cells[WheelRecord.Compression];
  }

  get load(): number {
    return this.cells[WheelRecord.Load];
  }

  get isSkidding(): boolean {
    return this.cells[WheelRecord.IsSkidding] === 1;
  }

  get slipRatio(): number {
    const tread = this.cells[WheelRecord.TreadSpeed];
    const road = this.cells[WheelRecord.RoadSpeeds];
    return this.ground ? (tread - road) / Math.max(Math.abs(tread), Math.abs(road), CRAWL * this.radius) : 0;
  }

  get slipAngle(): number {
    const road = Math.max(Math.abs(this.cells[WheelRecord.RoadSpeeds]), CRAWL * this.radius);
    return atan2(this.cells[WheelRecord.RoadSpeeds + 1], road);
  }

  get steeringAngle(): number {
    return atan2(this.cells[WheelRecord.Steering], this.cells[WheelRecord.Steering + 1]);
  }

  get spinAngle(): number {
    return this.cells[WheelRecord.SpinAngle];
  }

  get spinSpeed(): number {
    return this.cells[WheelRecord.TreadSpeed] / this.radius;
  }

  bind(object: Object3D | undefined): void {
    this.#drawing =
      object === undefined ? undefined : new WheelDrawing(object, this.#chassis, 'VehicleWheel.bind: object');
  }

  /** Brings its vectors and its object up to date with its record. */
  show(layout: Layout): void {
    this.point.fromArray(this.cells, WheelRecord.Ground + HitRecord.Point);
    this.normal.fromArray(this.cells, WheelRecord.Ground + HitRecord.Normal);
    this.#drawing?.draw(this.cells, layout);
  }

  #control(field: WheelRecord, value: number): void {
    if (this.cells[field] === value) return;
    this.cells[field] = value;
    this.#chassis.wakeUp();
  }
}

keepUnproxied(Wheel.prototype);
