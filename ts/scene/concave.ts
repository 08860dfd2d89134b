// Concave shapes for dynamic bodies. The program supplies the function, so that only those who use it download it.
import { BufferAttribute, BufferGeometry } from 'three';
import { ConvexCollider, PhysicsError, type ColliderOptions, type ConvexColliderOptions } from '../index.js';
import { checkPoints, fittedHullOptions, MAX_OFFSET, mustBe, type Solid } from '../internal.js';
import { trianglesOf } from './triangles.js';

/** Divides a geometry into convex colliders, as `decompose` from `clatter/concave` does. */
export type Decomposer = (geometry: BufferGeometry) => readonly ConvexCollider[];

/** How many decompositions are kept. An object whose scale is animated would otherwise leave one for every size. */
const CAPACITY = 256;

/** Meshes are equal if no coordinate differs by more than this share of the largest. Turned copies differ by rounding. */
const ROUNDING = 1e-6;

const FNV_PRIME = 0x01000193;

interface Entry {
  /** Of the indices. */
  readonly hash: number;
  readonly positions: Float32Array;
  readonly hulls: readonly ConvexColliderOptions[];
}

function hashOf(indices: Uint32Array): number {
  return indices.reduce((hash, index) => Math.imul(hash ^ index, FNV_PRIME), indices.length);
}

/** Options from which any number of colliders can be made that share a hull. Its offset and rotation are baked in. */
function templateOf({ vertices, offset, rotation, densityScale }: ConvexCollider): ConvexColliderOptions {
  const call = 'decompose';
  const points = vertices.map((vertex) => vertex.clone().applyQuaternion(rotation).add(offset));
  return { ...fittedHullOptions(checkPoints(points, MAX_OFFSET, call), call), densityScale };
}

/** Decomposes equal meshes once. */
export class Decompositions {
  private readonly decompose: Decomposer;
  /** The one that was used last is last. */
  private readonly entries: Entry[] = [];

  constructor(decompose: Decomposer) {
    this.decompose = decompose;
  }

  collidersFor(meshes: readonly Solid[], options: ColliderOptions): ConvexCollider[] {
    const { entries } = this;
    const { positions: exact, indices } = trianglesOf(meshes, 'decompose');
    const [positions, hash] = [new Float32Array(exact), hashOf(indices)];
    const margin = ROUNDING * positions.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
    const found = entries.findIndex(
      (other) =>
        other.hash === hash &&
        other.positions.length === positions.length &&
        other.positions.every((value, index) => Math.abs(value - positions[index]) <= margin),
    );
    const entry =
      found < 0 ? { hash, positions, hulls: this.hullsOf(positions, indices) } : entries.splice(found, 1)[0];
    if (entries.push(entry) > CAPACITY) entries.shift();
    return entry.hulls.map((hull) => new ConvexCollider({ ...options, ...hull }));
  }

  private hullsOf(positions: Float32Array, indices: Uint32Array): ConvexColliderOptions[] {
    const { decompose } = this;
    const geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
    const hulls: unknown = decompose(geometry.setAttribute('position', new BufferAttribute(positions.slice(), 3)));
    if (Array.isArray(hulls) && hulls.length > 0 && hulls.every((hull) => hull instanceof ConvexCollider)) {
      return hulls.map(templateOf);
    }
    throw new PhysicsError(mustBe('the result of decompose', 'an array of at least one ConvexCollider', hulls));
  }
}
