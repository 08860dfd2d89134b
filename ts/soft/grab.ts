import type { Vector3, Vector3Like } from 'three';
import { liveVector, MAX_COORDINATE } from '../internal.js';

/** A hold on a few particles, which drags them toward a point. */
export interface Grab {
  /** Where the point that was grabbed is dragged to, in the world. Assign it or edit it in place. */
  get target(): Vector3;
  set target(value: Vector3Like);
  /** Lets go. */
  release(): void;
}

const TARGET = { label: 'Grab.target', start: 0, limit: MAX_COORDINATE };

/** All that is fixed about a grab. */
export interface Grip {
  readonly particles: readonly number[];
  /** x, y and z of each, from the point that was grabbed. */
  readonly offsets: readonly number[];
  /** On all of them together, in newtons. */
  readonly maxForce: number;
}

/** @internal */
export class ActiveGrab implements Grab {
  readonly grip: Grip;
  readonly #target: Vector3;
  readonly #release: (grab: ActiveGrab) => void;

  constructor(grip: Grip, target: Vector3Like, release: (grab: ActiveGrab) => void) {
    const cells = [target.x, target.y, target.z];
    this.grip = grip;
    this.#target = liveVector(
      { read: (axis) => cells[axis], write: (axis, value) => (cells[axis] = value), edited() {} },
      TARGET,
    );
    this.#release = release;
  }

  get target(): Vector3 {
    return this.#target;
  }
  set target(value: Vector3Like) {
    this.#target.copy(value);
  }

  release(): void {
    this.#release(this);
  }
}
