// What characters, vehicles, ragdolls and water accept, where that is less than the engine does.
import { Vector3, type Vector3Like } from 'three';
import { PhysicsError } from '../index.js';
import { checkVector, MAX_COMPONENT, MAX_COORDINATE, mustBe, type Range } from '../internal.js';

/** In metres. */
export const SIZE: Range = { min: 1e-3, max: 1e4 };
/** In kg. */
export const MASS: Range = { min: 1e-6, max: 1e9 };
/** In m/s. */
export const SPEED: Range = { min: 0, max: 1e5 };
/** In Hz. */
export const FREQUENCY: Range = { min: 0.01, max: 1000 };
export const COEFFICIENT: Range = { min: 0, max: 1e6 };

/** A little short of the farthest that a world takes a pose or a query, in metres. Some hours of falling pass it. */
const REACH = 0.99 * MAX_COORDINATE;

export function isInReach({ x, y, z }: Vector3Like): boolean {
  return Math.abs(x) < REACH && Math.abs(y) < REACH && Math.abs(z) < REACH;
}

export function checkVelocity(value: Vector3Like, label: string): Vector3Like {
  const { x, y, z } = checkVector(value, MAX_COMPONENT, label);
  if (x * x + y * y + z * z <= SPEED.max * SPEED.max) return value;
  throw new RangeError(mustBe(label, `no faster than ${SPEED.max} m/s`, value));
}

/** A direction that is long enough to be normalised, as a new unit vector. */
export function checkAxis(value: Vector3Like, label: string): Vector3 {
  const axis = new Vector3().copy(checkVector(value, MAX_COMPONENT, label));
  if (axis.lengthSq() > 0) return axis.normalize();
  throw new PhysicsError(mustBe(label, 'longer than zero', value));
}
