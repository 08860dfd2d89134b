// A new collider's geometry.
import type { Vector3Like } from 'three';
import type { ShapeSource } from '../engine/shapes.js';
import { checkNumber, mustBe } from '../input/check.js';
import { LENGTH, SIZE } from '../input/limits.js';
import type { ShapeKind } from '../wasm/generated/clatter.js';

/** A primitive's dimensions, as `ShapeKind` lists them, or what any other shape is cooked from. */
export type ShapeData = { readonly kind: ShapeKind; readonly size: readonly number[] } | ShapeSource;

/** The key under which options carry a shape that is ready, in place of the geometry to make it from. */
export const PREPARED = Symbol('prepared');

export interface Prepared {
  readonly [PREPARED]?: ShapeSource;
}

export function sphereSize(radius: number, call: string): number[] {
  return [checkNumber(radius, SIZE, `${call}: radius`)];
}

export function boxSize(size: Vector3Like, call: string): number[] {
  if (typeof size !== 'object' || size === null) throw new RangeError(mustBe(`${call}: size`, 'a Vector3', size));
  const label = `${call}: each edge of size`;
  const { x, y, z } = size;
  return [checkNumber(x, SIZE, label) / 2, checkNumber(y, SIZE, label) / 2, checkNumber(z, SIZE, label) / 2];
}

export function capsuleSize(radius: number, length: number, call: string): number[] {
  return [checkNumber(radius, SIZE, `${call}: radius`), checkNumber(length, LENGTH, `${call}: length`) / 2];
}

/** Of a cylinder or a cone. */
export function roundSize(radius: number, height: number, call: string): number[] {
  return [checkNumber(radius, SIZE, `${call}: radius`), checkNumber(height, SIZE, `${call}: height`) / 2];
}
