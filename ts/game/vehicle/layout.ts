import { Vector3 } from 'three';
import { PhysicsError } from '../../index.js';
import { checkDirection, mustBe } from '../../internal.js';
import { checkAxis } from '../limits.js';
import type { RaycastVehicleOptions } from './options.js';

/** A vehicle's axes, in the chassis's frame. */
export class Layout {
  readonly up: Vector3;
  readonly forward: Vector3;
  readonly left: Vector3;
  /** The numbers of `up`, then of `left`. */
  readonly axes: Float64Array;

  constructor({ up = { x: 0, y: 1, z: 0 }, forward = { x: 0, y: 0, z: 1 } }: RaycastVehicleOptions) {
    this.up = checkAxis(up, 'RaycastVehicle: up');
    this.left = this.up.clone().cross(checkDirection(forward, 'RaycastVehicle: forward')).normalize();
    if (this.left.lengthSq() === 0) throw new PhysicsError(mustBe('RaycastVehicle: forward', 'across up', forward));
    this.forward = this.left.clone().cross(this.up);
    this.axes = Float64Array.of(...this.up, ...this.left);
  }

  /** How far each hub is ahead of the mean of the `pivots`, and to the left of it. */
  placesOf(hubs: readonly Vector3[], pivots: readonly Vector3[]): [ahead: number, aside: number][] {
    const pivot = pivots.reduce((sum, hub) => sum.add(hub), new Vector3()).divideScalar(pivots.length);
    return hubs.map((hub) => hub.clone().sub(pivot)).map((offset) => [offset.dot(this.forward), offset.dot(this.left)]);
  }

  /** For each hub, the one that is nearest to its mirror image. It is its own opposite unless the two agree. */
  oppositesOf(hubs: readonly Vector3[]): number[] {
    const places = this.placesOf(hubs, hubs);
    const nearest = places.map(([ahead, aside]) => {
      const distances = places.map((other) => Math.abs(other[0] - ahead) + Math.abs(other[1] + aside));
      return distances.indexOf(Math.min(...distances));
    });
    return nearest.map((other, own) => (nearest[other] === own ? other : own));
  }
}
