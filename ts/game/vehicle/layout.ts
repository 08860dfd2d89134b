import { Vector3 } from 'three';
import { PhysicsError } from '../../index.js';
import { atan2, checkDirection, cos, mustBe, sin } from '../../internal.js';
import { checkAxis } from '../limits.js';
import type { RaycastVehicleOptions } from './options.js';
import type { Wheel } from './wheel.js';

/** No wheel is sprung for less than this share of an even split of the mass. */
const LEAST_SHARE = 0.1;
/** Keeps the balance solvable for wheels that stand in one line. */
const REGULARIZATION = 1e-9;

const _offset = /* @__PURE__ */ new Vector3();

function meanOf(wheels: readonly Wheel[]): Vector3 {
  return wheels.reduce((sum, { position }) => sum.add(position), new Vector3()).divideScalar(wheels.length);
}

/** A vehicle's axes, in the chassis's frame. */
export class Layout {
  readonly up: Vector3;
  readonly forward: Vector3;
  readonly left: Vector3;

  constructor({ up = { x: 0, y: 1, z: 0 }, forward = { x: 0, y: 0, z: 1 } }: RaycastVehicleOptions) {
    this.up = checkAxis(up, 'RaycastVehicle: up');
    this.left = this.up.clone().cross(checkDirection(forward, 'RaycastVehicle: forward')).normalize();
    if (this.left.lengthSq() === 0) throw new PhysicsError(mustBe('RaycastVehicle: forward', 'across up', forward));
    this.forward = this.left.clone().cross(this.up);
  }

  /** Gives each wheel the share of the weight that it would bear on equal springs under a rigid chassis. */
  balance(wheels: readonly Wheel[], centerOfMass: Vector3): void {
    const middle = meanOf(wheels);
    const x = (point: Vector3) => _offset.subVectors(point, middle).dot(this.left);
    const z = (point: Vector3) => _offset.subVectors(point, middle).dot(this.forward);
    const moment = (a: typeof x, b: typeof x) =>
      wheels.reduce((sum, { position }) => sum + a(position) * b(position), 0);
    const floor = REGULARIZATION * (moment(x, x) + moment(z, z)) || 1;
    const [xx, xz, zz] = [moment(x, x) + floor, moment(x, z), moment(z, z) + floor];
    const perX = (zz * x(centerOfMass) - xz * z(centerOfMass)) / (xx * zz - xz * xz);
    const perZ = (xx * z(centerOfMass) - xz * x(centerOfMass)) / (xx * zz - xz * xz);
    const even = 1 / wheels.length;
    const shares = wheels.map(({ position }) =>
      Math.max(even + perX * x(position) + perZ * z(position), LEAST_SHARE * even),
    );
    const total = shares.reduce((sum, share) => sum + share);
    wheels.forEach((wheel, index) => (wheel.share = shares[index] / total));
  }
}

/** Ackermann steering: every axle points at one centre, level with the fixed wheels, so that no tyre scrubs. */
export class Steering {
  private readonly wheels: readonly Wheel[];
  /** For each wheel, how far it is ahead of the pivot and to the left of it. */
  private readonly places: readonly { ahead: number; aside: number }[];
  private readonly wheelbase: number;

  constructor(wheels: readonly Wheel[], { forward, left }: Layout) {
    const fixed = wheels.filter(({ steers }) => !steers);
    const pivot = meanOf(fixed.length > 0 ? fixed : wheels);
    this.wheels = wheels;
    this.places = wheels.map(({ position }) => {
      _offset.subVectors(position, pivot);
      return { ahead: _offset.dot(forward), aside: _offset.dot(left) };
    });
    this.wheelbase = Math.max(...this.places.map(({ ahead }, index) => (wheels[index].steers ? Math.abs(ahead) : 0)));
  }

  /** A positive angle turns the vehicle to its left. */
  turn(angle: number): void {
    const { wheels, places, wheelbase } = this;
    const sine = sin(angle);
    const cosine = cos(angle);
    for (let index = 0; index < wheels.length; index++) {
      if (!wheels[index].steers) continue;
      const { ahead, aside } = places[index];
      wheels[index].state.steeringAngle =
        wheelbase > 0 ? atan2(ahead * sine, Math.max(wheelbase * cosine - aside * sine, 0)) : angle;
    }
  }
}
