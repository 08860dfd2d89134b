// Reads a vertex's four bones or weights.
import type { BufferAttribute, InterleavedBufferAttribute } from 'three';

/** Not by `getComponent`, which an interleaved attribute lacks in three r160. */
export function influences(attribute: BufferAttribute | InterleavedBufferAttribute, vertex: number): number[] {
  return [attribute.getX(vertex), attribute.getY(vertex), attribute.getZ(vertex), attribute.getW(vertex)];
}
