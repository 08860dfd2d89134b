// This entry point is built as a user's code would be, on the public API alone, so it checks its own input.
import type { Vector3Like } from 'three';
import { PhysicsError } from '../index.js';

/** The least and the greatest that a number may be. */
export type Range = readonly [min: number, max: number];

/** In metres. */
export const SIZE: Range = [1e-3, 1e4];
/** In kg. */
export const MASS: Range = [1e-6, 1e9];
/** In m/s. */
export const SPEED: Range = [0, 1e5];
/** In Hz. */
export const FREQUENCY: Range = [0.01, 1000];
export const COEFFICIENT: Range = [0, 1e6];
export const FRACTION: Range = [0, 1];
export const NOT_NEGATIVE: Range = [0, Infinity];

function show(value: unknown): string {
  if (typeof value === 'string') return `"${value}"`;
  if (typeof value !== 'object' || value === null) return String(value);
  const { x, y, z } = value as Partial<Vector3Like>;
  if (x === undefined) return `an object (${value.constructor?.name})`;
  return `(${[x, y, z].map((part) => (typeof part === 'object' && part ? 'an object' : show(part))).join(', ')})`;
}

/** Throws unless `isRight`. `label` names the call and the argument. */
export function demand(isRight: unknown, label: string, expected: string, value: unknown): asserts isRight {
  if (!isRight) throw new PhysicsError(`${label} must be ${expected}, but is ${show(value)}.`);
}

export function inRange(value: number, range: Range, label: string): number {
  if (typeof value === 'number' && value >= range[0] && value <= range[1]) return value;
  throw new RangeError(`${label} must be a number from ${range[0]} to ${range[1]}, but is ${show(value)}.`);
}

export function flag(value: boolean, label: string): boolean {
  demand(typeof value === 'boolean', label, 'true or false', value);
  return value;
}

export function record<T extends object>(value: T, label: string): T {
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  demand(typeof value === 'object' && value !== null && !isList, label, 'an object', value);
  return value;
}

export function finite(value: Vector3Like, label: string): Vector3Like {
  const isFinite = Number.isFinite(value?.x) && Number.isFinite(value.y) && Number.isFinite(value.z);
  demand(isFinite, label, 'finite in x, y and z', value);
  return value;
}

export function direction(value: Vector3Like, label: string): Vector3Like {
  const { x, y, z } = finite(value, label);
  demand(x * x + y * y + z * z > 0, label, 'longer than zero', value);
  return value;
}

export function velocity(value: Vector3Like, label: string): Vector3Like {
  const { x, y, z } = finite(value, label);
  if (x * x + y * y + z * z <= SPEED[1] * SPEED[1]) return value;
  throw new RangeError(`${label} must be no faster than ${SPEED[1]} m/s, but is ${show(value)}.`);
}

/** A little short of the farthest that a world takes a pose or a query, in metres. Some hours of falling pass it. */
const REACH = 0.99e9;

export function isInReach({ x, y, z }: Vector3Like): boolean {
  return Math.abs(x) < REACH && Math.abs(y) < REACH && Math.abs(z) < REACH;
}
