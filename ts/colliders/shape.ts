// A collider's geometry as plain data, which never changes and may be shared.
import type { Vector3Like } from 'three';
import { geometryError } from '../geometry/faults.js';
import { checkNumber, mustBe } from '../input/check.js';
import { LENGTH, SIZE } from '../input/limits.js';
import type { Mass } from '../mass/records.js';
import { ShapeKind, type RawWorld } from '../wasm/generated/clatter.js';
import { checkMemory } from '../wasm/runtime.js';

export interface ShapeData {
  readonly kind: ShapeKind;
  /** The dimensions of a primitive, as `ShapeKind` lists them. */
  readonly size: readonly number[];
  /** What any other shape is cooked from. */
  readonly source?: ShapeSource;
  /** Of a hull, as x, y, z, x, y, z… */
  readonly corners?: Float64Array;
  /** Of a hull, at unit density. */
  readonly mass?: Mass;
}

/** The key under which options carry a shape that is ready, in place of the geometry to make it from. */
export const PREPARED = Symbol('prepared');

export interface Prepared {
  readonly [PREPARED]?: ShapeData;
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

type Content = Float64Array | Float32Array | Uint32Array;

/** The memory that cooking takes at its peak, as a multiple of what it is given. */
const MESH_GROWTH = 14;
const HEIGHTFIELD_GROWTH = 3;

const FNV_PRIME = 0x01000193;

function wordsOf({ buffer, byteOffset, byteLength }: Content): Int32Array {
  return new Int32Array(buffer, byteOffset, byteLength / Int32Array.BYTES_PER_ELEMENT);
}

/** The numbers that a hull, mesh or heightfield is cooked from. Equal ones share one cooked shape in a world. */
export class ShapeSource {
  readonly hash: number;
  private readonly kind: ShapeKind;
  private readonly content: readonly Content[];
  private readonly cookIn: (raw: RawWorld) => number | undefined;

  constructor(kind: ShapeKind, content: readonly Content[], cookIn: (raw: RawWorld) => number | undefined) {
    this.kind = kind;
    this.content = content;
    this.cookIn = cookIn;
    let hash: number = kind;
    for (const words of content.map(wordsOf)) {
      // The shift brings high bits down, as round numbers differ in no others.
      for (let index = 0; index < words.length; index++)
        hash = Math.imul(hash ^ (hash >>> 15) ^ words[index], FNV_PRIME);
    }
    this.hash = hash;
  }

  equals(other: ShapeSource): boolean {
    const same = (mine: Content, part: number): boolean => {
      const theirs = other.content[part];
      return mine.length === theirs.length && mine.every((value, index) => value === theirs[index]);
    };
    return this === other || (this.kind === other.kind && this.content.every(same));
  }

  /** Returns the id of the cooked shape. */
  cook(raw: RawWorld, call: string): number {
    const bytes = this.content.reduce((sum, { byteLength }) => sum + byteLength, 0);
    checkMemory(bytes * (this.kind === ShapeKind.Heightfield ? HEIGHTFIELD_GROWTH : MESH_GROWTH), call);
    const id = this.cookIn(raw);
    if (id === undefined) throw geometryError(call);
    return id;
  }
}
