import { BufferAttribute, BufferGeometry, Vector3 } from 'three';
import { readTriangles, type GeometrySource } from './read.js';

/** A new indexed geometry with normals, which shares no array with its input. */
export function toBufferGeometry(positions: ArrayLike<number>, indices: ArrayLike<number>): BufferGeometry {
  const geometry = new BufferGeometry();
  geometry.setAttribute('position', new BufferAttribute(Float32Array.from(positions), 3));
  geometry.setIndex(new BufferAttribute(Uint32Array.from(indices), 1));
  geometry.computeVertexNormals();
  return geometry;
}

/**
 * The triangles that the engine reads from a geometry or an object, as one new geometry: unpacked, posed, scaled
 * and merged. Use it to see what a model is weighed and fitted from.
 */
export function bakeGeometry(source: GeometrySource): BufferGeometry {
  const { positions, indices } = readTriangles(source, 'bakeGeometry');
  return toBufferGeometry(positions, indices);
}

/** Vectors from x, y, z, x, y, z… */
export function unpackPoints(packed: ArrayLike<number>): Vector3[] {
  return Array.from({ length: packed.length / 3 }, (_, index) => new Vector3().fromArray(packed, 3 * index));
}
