import { Vector3 } from 'three';
import type { Body } from '../../index.js';
import {
  checkBoolean,
  checkNumber,
  checkOptions,
  checkVector,
  keepUnproxied,
  MAX_COMPONENT,
  type Range,
} from '../../internal.js';
import { COEFFICIENT, FREQUENCY, SIZE } from '../limits.js';
import { WheelDrawing } from './drawing.js';
import type { Layout } from './layout.js';
import type { RaycastVehicleOptions, VehicleWheelOptions } from './options.js';
import type { WheelState } from './state.js';

/** A wheel of a `RaycastVehicle`, as of the last step. */
export interface VehicleWheel {
  /** In metres. */
  readonly radius: number;
  /** The most force that it gives on ordinary ground, as a share of its load. */
  grip: number;
  /** What it stands on. */
  readonly ground: Body | undefined;
  /** The triangle that it stands on, if that is a mesh's or a heightfield's, as in a query's hit. */
  readonly faceIndex?: number;
  /** That triangle's material. */
  readonly materialIndex?: number;
  /** Where it last touched the ground, in the world. */
  readonly point: Vector3;
  /** How far the hub is above its rest position, in metres. */
  readonly compression: number;
  /** What it presses on the ground with, in N. */
  readonly load: number;
  /** Whether it is at the limit of its grip. */
  readonly isSkidding: boolean;
  /** How far it is steered, in radians, right-handed about the vehicle's up. */
  readonly steeringAngle: number;
  /** How far it has rolled forward, in radians. */
  readonly spinAngle: number;
  /** How fast it rolls forward, in rad/s. */
  readonly spinSpeed: number;
}

/** The gravity that the default spring is chosen for, in m/s². */
const EARTH = 9.81;
const TRAVEL: Range = { min: SIZE.min / 10, max: SIZE.max };

export class Wheel implements VehicleWheel {
  readonly state: WheelState;
  readonly position: Vector3;
  readonly radius: number;
  readonly travel: number;
  /** Of its spring, in rad/s. */
  readonly frequency: number;
  readonly dampingRatio: number;
  readonly driven: boolean;
  readonly drawing: WheelDrawing | undefined;
  steers = false;
  /** How much of the chassis it bears at rest. */
  share = 0;
  #grip: number;

  constructor(
    options: VehicleWheelOptions,
    vehicle: RaycastVehicleOptions,
    layout: Layout,
    state: WheelState,
    label: string,
  ) {
    const { object, driven = true, grip = vehicle.grip ?? 1 } = checkOptions(options, label);
    this.state = state;
    this.drawing = object === undefined ? undefined : new WheelDrawing(object, vehicle.chassis, `${label}.object`);
    const position = options.position ?? this.drawing?.hub;
    this.position = new Vector3().copy(checkVector(position!, MAX_COMPONENT, `${label}.position`));
    const radius = options.radius ?? vehicle.wheelRadius ?? this.drawing?.measureRadius(layout.left);
    this.radius = checkNumber(radius, SIZE, `${label}.radius`);
    this.driven = checkBoolean(driven, `${label}.driven`);
    this.#grip = checkNumber(grip, COEFFICIENT, `${label}.grip`);

    const suspension = { ...vehicle.suspension, ...options.suspension };
    const { travel = 0.6 * this.radius, frequency, dampingRatio = 0.5 } = suspension;
    this.travel = checkNumber(travel, TRAVEL, `${label}.suspension.travel`);
    this.dampingRatio = checkNumber(dampingRatio, COEFFICIENT, `${label}.suspension.dampingRatio`);
    this.frequency =
      frequency === undefined
        ? Math.sqrt((2 * EARTH) / travel)
        : 2 * Math.PI * checkNumber(frequency, FREQUENCY, `${label}.suspension.frequency`);
  }

  get grip(): number {
    return this.#grip;
  }
  set grip(value: number) {
    this.#grip = checkNumber(value, COEFFICIENT, 'VehicleWheel.grip');
  }

  get ground(): Body | undefined {
    return this.state.ground;
  }

  get faceIndex(): number | undefined {
    return this.state.faceIndex;
  }

  get materialIndex(): number | undefined {
    return this.state.materialIndex;
  }

  get point(): Vector3 {
    return this.state.point;
  }

  get compression(): number {
    return this.state.compression;
  }

  get load(): number {
    return this.state.load;
  }

  get isSkidding(): boolean {
    return this.state.isSkidding;
  }

  get steeringAngle(): number {
    return this.state.steeringAngle;
  }

  get spinAngle(): number {
    return this.state.spinAngle;
  }

  get spinSpeed(): number {
    return this.state.spinSpeed;
  }
}

keepUnproxied(Wheel.prototype);
