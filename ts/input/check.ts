// Each check takes a label such as "Body.applyForce: force", and returns the value that it has approved.
import type { Object3D, Quaternion, QuaternionLike, Vector3, Vector3Like } from 'three';
import { PhysicsError } from '../errors.js';
import { MAX_COMPONENT, type Range } from './limits.js';
import { checkNames, type Names } from './names.js';

/** Any value, as an error message shows it. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (!('x' in value)) return `an object (${value.constructor?.name ?? 'Object'})`;
  const { x, y, z, w } = value as Record<string, unknown>;
  const parts = w === undefined ? [x, y, z] : [x, y, z, w];
  return `(${parts.map((part) => (typeof part === 'object' && part ? 'an object' : describe(part))).join(', ')})`;
}

/** The message for a value that is not what it should be. */
export function mustBe(label: string, expected: string, value: unknown): string {
  return `${label} must be ${expected}, but is ${describe(value)}.`;
}

/** Whether `value` is a number no further than `limit` from zero. */
export function isWithin(value: unknown, limit: number): value is number {
  return typeof value === 'number' && Math.abs(value) <= limit;
}

/** The error for components that are not all within `limit`: out of range if they are at least finite. */
export function componentError(label: string, value: unknown, parts: readonly unknown[], limit: number): Error {
  return parts.every((part) => Number.isFinite(part))
    ? new RangeError(mustBe(label, `within ±${limit.toExponential()} on each axis`, value))
    : new PhysicsError(mustBe(label, `finite in ${parts.length > 3 ? 'x, y, z and w' : 'x, y and z'}`, value));
}

export function checkNumber(value: unknown, range: Range, label: string): number {
  const { min, max, integer } = range;
  if (typeof value === 'number' && value >= min && value <= max && (!integer || Number.isInteger(value))) return value;
  throw new RangeError(mustBe(label, `a ${integer ? 'whole ' : ''}number from ${min} to ${max}`, value));
}

export function checkBoolean(value: unknown, label: string): boolean {
  if (typeof value === 'boolean') return value;
  throw new PhysicsError(mustBe(label, 'true or false', value));
}

export function checkChoice<T extends string>(value: unknown, choices: readonly T[], label: string): T {
  if (choices.includes(value as T)) return value as T;
  throw new PhysicsError(mustBe(label, `one of ${choices.map(describe).join(', ')}`, value));
}

/** Warns of any that are not among `names`. A constructor gives none for a subclass, which may have more options. */
export function checkOptions<T extends object>(value: T, call: string, names?: Names<T> | false): T {
  if (typeof value !== 'object' || value === null || Array.isArray(value) || ArrayBuffer.isView(value)) {
    throw new PhysicsError(mustBe(`${call}: options`, 'an object', value));
  }
  if (names) checkNames(value, names, call);
  return value;
}

export function checkArray<T>(value: readonly T[], label: string): readonly T[] {
  if (Array.isArray(value)) return value as T[];
  throw new PhysicsError(mustBe(label, 'an array', value));
}

export function checkObject3D(value: Object3D, label: string): Object3D {
  if (value?.isObject3D) return value;
  throw new PhysicsError(mustBe(label, 'a three.js Object3D', value));
}

/** A vector that a result is written to. */
export function checkTarget(value: Vector3, label: string): Vector3 {
  if (value?.isVector3) return value;
  throw new PhysicsError(mustBe(label, 'a three.js Vector3', value));
}

/** Refuses an optional method that is something else, which would otherwise fail in the middle of a step. */
export function checkHooks<T>(owner: T, names: readonly (keyof T & string)[], label: string): void {
  for (const name of names) {
    const hook = owner[name];
    if (hook != null && typeof hook !== 'function')
      throw new PhysicsError(mustBe(`${label}.${name}`, 'a function', hook));
  }
}

export function checkVector<T extends Vector3Like>(value: T, limit: number, label: string): T {
  if (isWithin(value?.x, limit) && isWithin(value.y, limit) && isWithin(value.z, limit)) return value;
  throw componentError(label, value, [value?.x, value?.y, value?.z], limit);
}

/** A vector of any length but zero. */
export function checkDirection(value: Vector3Like, label: string): Vector3Like {
  const { x, y, z } = checkVector(value, MAX_COMPONENT, label);
  if (x === 0 && y === 0 && z === 0) throw new PhysicsError(mustBe(label, 'longer than zero', value));
  return value;
}

/** Copies a rotation to `target`, at unit length. One that has it already, within rounding, is copied exactly. */
export function checkRotation(value: QuaternionLike, label: string, target: Quaternion): Quaternion {
  const { x, y, z, w } = value ?? {};
  const limit = MAX_COMPONENT;
  if (!(isWithin(x, limit) && isWithin(y, limit) && isWithin(z, limit) && isWithin(w, limit))) {
    throw componentError(label, value, [x, y, z, w], limit);
  }
  if (target.set(x, y, z, w).lengthSq() === 0) {
    throw new PhysicsError(mustBe(label, 'a rotation, such as (0, 0, 0, 1)', value));
  }
  return toUnitLength(target);
}

/** How far from 1 rounding leaves the squared length of a 64-bit unit quaternion. */
const UNIT_TOLERANCE = 1e-14;

/** Normalises a quaternion in place, unless that would only stir its last bits. */
export function toUnitLength(rotation: Quaternion): Quaternion {
  return Math.abs(rotation.lengthSq() - 1) > UNIT_TOLERANCE ? rotation.normalize() : rotation;
}

/** Packs points as x, y, z, x, y, z… */
export function checkPoints(points: readonly Vector3Like[], limit: number, label: string): Float64Array {
  const packed = new Float64Array(3 * checkArray(points, label).length);
  const each = `${label}: each point`;
  for (let index = 0; index < points.length; index++) {
    writeVector(packed, 3 * index, checkVector(points[index], limit, each));
  }
  return packed;
}

/** Like `Vector3.toArray`, for anything with x, y and z. */
export function writeVector(target: number[] | Float64Array, start: number, vector: Vector3Like): void {
  target[start] = vector.x;
  target[start + 1] = vector.y;
  target[start + 2] = vector.z;
}
