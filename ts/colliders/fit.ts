import { Box3, Vector3 } from 'three';
import { InvalidMeshError } from '../errors.js';
import { FLAT_THICKNESS } from '../geometry/flat.js';
import type { Triangles } from '../geometry/read.js';
import { checkChoice } from '../input/check.js';
import { SIZE } from '../input/limits.js';
import type { Collider } from './collider.js';
import { ConvexCollider, fittedHullOptions } from './convex.js';
import { MeshCollider, meshOptions, type MeshColliderOptions } from './mesh.js';
import { BoxCollider, CapsuleCollider, ConeCollider, CylinderCollider, SphereCollider } from './primitives.js';
import type { FittedOptions } from './record.js';

/** A shape to fit around meshes. The round ones stand along y. */
export type ColliderShorthand = 'box' | 'sphere' | 'capsule' | 'cylinder' | 'cone' | 'convex' | 'mesh';

/** Makes another collider of one fitted shape, so that each body can have a material of its own. */
export type ColliderMaker = () => Collider;

const SHORTHANDS: readonly ColliderShorthand[] = ['box', 'sphere', 'capsule', 'cylinder', 'cone', 'convex', 'mesh'];

/** Bounds thinner than this share of their length are flat, but for 32-bit rounding. */
const FLAT_SHARE = 1e-6;

function sizeOf(bounds: Box3): Vector3 {
  const size = bounds.getSize(new Vector3());
  const flat = Math.max(FLAT_SHARE * Math.max(size.x, size.y, size.z), SIZE.min);
  const thickened = (edge: number): number => (edge < flat ? Math.max(edge, FLAT_THICKNESS) : edge);
  return size.set(thickened(size.x), thickened(size.y), thickened(size.z));
}

function farthestFrom(center: Vector3, positions: Float64Array): number {
  const point = new Vector3();
  let squared = 0;
  for (let index = 0; index < positions.length; index += 3) {
    squared = Math.max(squared, point.fromArray(positions, index).distanceToSquared(center));
  }
  return Math.sqrt(squared);
}

function maker<Options>(Kind: new (options: Options) => Collider, form: Options, rest?: FittedOptions): ColliderMaker {
  const options = rest ? { ...form, ...rest } : form;
  return () => new Kind(options);
}

export function fit(
  shorthand: string,
  triangles: Triangles,
  call: string,
  rest?: FittedOptions,
  materials?: MeshColliderOptions['materials'],
): ColliderMaker {
  const shape = checkChoice(shorthand, SHORTHANDS, `${call}: collider`);
  const { positions } = triangles;
  if (positions.length === 0) {
    throw new InvalidMeshError(
      `${call}: there are no meshes to fit a '${shape}' collider to. Pass a collider instead.`,
    );
  }
  if (shape === 'convex') return maker(ConvexCollider, fittedHullOptions(positions, call), rest);
  if (shape === 'mesh') return maker(MeshCollider, meshOptions(triangles, call, materials), rest);

  const bounds = new Box3().setFromArray(positions);
  const offset = bounds.getCenter(new Vector3());
  if (shape === 'sphere') return maker(SphereCollider, { offset, radius: farthestFrom(offset, positions) }, rest);
  const size = sizeOf(bounds);
  if (shape === 'box') return maker(BoxCollider, { offset, size }, rest);
  const radius = Math.max(size.x, size.z) / 2;
  if (shape === 'capsule')
    return maker(CapsuleCollider, { offset, radius, length: Math.max(size.y - 2 * radius, 0) }, rest);
  return maker(shape === 'cone' ? ConeCollider : CylinderCollider, { offset, radius, height: size.y }, rest);
}
