import { decompose, type DecomposeOptions, type Decomposition } from 'clatter/concave';
import { Vector3, type BufferGeometry } from 'three';
import { expect } from 'vitest';
import { sampleError } from '../../bench/concave/error.js';

export function longestSide(geometry: BufferGeometry) {
  geometry.computeBoundingBox();
  return Math.max(...geometry.boundingBox!.getSize(new Vector3()));
}

export const cornersOf = (hulls: Decomposition) =>
  hulls.map(({ vertices, offset }) => vertices.map((vertex) => vertex.clone().add(offset)));

/** Checks by brute force that the reported error is no less than the true one, and returns that. */
export function expectHonest(geometry: BufferGeometry, hulls: Decomposition, isSheet = false) {
  const { outside, uncovered } = sampleError(geometry, cornersOf(hulls), 3000, isSheet);
  const error = Math.max(outside, uncovered);
  expect(error).toBeLessThanOrEqual(hulls.error + 1e-5 * longestSide(geometry));
  return error;
}

/** Decomposes a model, and checks that it keeps the tolerance and says so truly. */
export function decomposeWithin(geometry: BufferGeometry, options: DecomposeOptions = {}, isSheet = false) {
  const hulls = decompose(geometry, options);
  expect(hulls.error).toBeLessThanOrEqual((options.tolerance ?? 0.025 * longestSide(geometry)) * (1 + 1e-9));
  expectHonest(geometry, hulls, isSheet);
  return hulls;
}

/** Points as a sorted list of text, to compare them in any order. */
export const spelled = (points: readonly Vector3[]) =>
  [
    ...new Set(
      points.map((point) =>
        point
          .toArray()
          .map((value) => Math.round(1e4 * value) + 0)
          .join(),
      ),
    ),
  ].sort();

export const verticesOf = ({ attributes: { position } }: BufferGeometry) =>
  Array.from({ length: position.count }, (_, index) => new Vector3().fromBufferAttribute(position, index));
