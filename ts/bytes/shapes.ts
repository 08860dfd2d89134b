// Hulls, meshes and heightfields, to and from the arrays that store them.
import { hullSource } from '../colliders/convex.js';
import { HeightGrid } from '../colliders/heights.js';
import { meshSource } from '../colliders/mesh.js';
import type { ShapeSource } from '../engine/shapes.js';
import { isWithin } from '../input/check.js';
import { COEFFICIENT, MAX_COMPONENT, MAX_OFFSET, MAX_TRIANGLES, SIZE } from '../input/limits.js';
import { hashBytes, MassRecord } from '../wasm/generated/clatter.js';
import { collectHash, ensureStarted } from '../wasm/runtime.js';
import { expect, type ShapeDetails } from './details.js';

/** The most corners that a hull is simplified to. */
const MAX_CORNERS = 128;

/** By source, or by revision for one that can be edited. */
const hashes = /* @__PURE__ */ new WeakMap<object, string>();

export function kindOf(source: ShapeSource): ShapeDetails['kind'] {
  return source.hull ? 'hull' : source.revision ? 'heightfield' : 'mesh';
}

export function arraysOf(source: ShapeSource): readonly ArrayBufferView[] {
  const { hull } = source;
  if (hull) return [hull.corners, new Float64Array(hull.unscaledMass)];
  if (!(source instanceof HeightGrid)) return source.content;
  const { columns, cellSize, thickness, revision, heights } = source;
  return [Float64Array.of(columns, cellSize, thickness, ...revision.range), heights];
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** The hashes of its arrays, joined. */
export function hashOf(source: ShapeSource): string {
  const key = source.revision ?? source;
  let hash = hashes.get(key);
  if (hash) return hash;
  ensureStarted();
  hash = '';
  for (const array of arraysOf(source)) {
    hashBytes(bytesOf(array));
    hash += collectHash();
  }
  hashes.set(key, hash);
  return hash;
}

function areWithin(numbers: Float64Array | Float32Array, limit: number): boolean {
  return numbers.every((number) => isWithin(number, limit));
}

function readHull(corners: Float64Array, mass: Float64Array): ShapeSource {
  expect(corners.length % 3 === 0 && corners.length <= 3 * MAX_CORNERS && areWithin(corners, MAX_COMPONENT));
  expect(mass.length === Number(MassRecord.Length) && mass[MassRecord.Mass] > 0 && areWithin(mass, MAX_COMPONENT));
  return hullSource(corners, [...mass]);
}

function readMesh(
  positions: Float32Array,
  indices: Uint32Array,
  runs: Uint32Array,
  materials: Float32Array,
): ShapeSource {
  expect(positions.length % 3 === 0 && indices.length % 3 === 0 && indices.length <= 3 * MAX_TRIANGLES);
  expect(materials.every((value, index) => value >= -1 && value <= (index % 2 ? 1 : COEFFICIENT.max)));
  return meshSource([positions, indices, runs, materials]);
}

function readGrid([columns, cellSize, thickness, low, high]: Float64Array, heights: Float64Array): ShapeSource {
  const rows = heights.length / columns;
  expect(Number.isInteger(columns) && Number.isInteger(rows) && Math.min(cellSize, thickness) >= SIZE.min);
  expect(
    Math.max(cellSize * (Math.max(rows, columns) - 1), thickness, -low, high) <= 1.001 * MAX_OFFSET && low <= high,
  );
  expect(!heights.some((height) => height < low || height > high));
  const grid = new HeightGrid({ row: 0, column: 0, columns, heights }, cellSize, thickness, [low, high]);
  // Its writer may have edited it.
  grid.isEdited = true;
  return grid;
}

/** A shape as it was before any edit, if that is known. */
export function originalOf(source: ShapeSource | undefined): ShapeSource | undefined {
  return source?.isEdited ? (source as HeightGrid).original : source;
}

/** How many arrays a shape has in the bytes. */
export function arrayCountOf({ kind }: ShapeDetails): number {
  return kind === undefined ? 0 : kind === 'mesh' ? 4 : 2;
}

/** Cooking checks the rest. */
export function sourceOf({ kind }: ShapeDetails, arrays: Uint8Array[]): ShapeSource {
  // The copies are aligned, and the shape's own.
  const [a, b, c, d] = arrays.map((bytes) => new Uint8Array(bytes).buffer);
  if (kind === 'mesh')
    return readMesh(new Float32Array(a), new Uint32Array(b), new Uint32Array(c), new Float32Array(d));
  expect(kind === 'hull' || kind === 'heightfield');
  return (kind === 'hull' ? readHull : readGrid)(new Float64Array(a), new Float64Array(b));
}
