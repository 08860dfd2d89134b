import { Box3, Quaternion, Vector3, type QuaternionLike, type Vector3Like } from 'three';
import { COLLIDER_OPTIONS, makeHandle } from '../colliders/record.js';
import { readTriangles } from '../geometry/read.js';
import { ConvexCollider, type ColliderOptions, type GeometrySource } from '../index.js';
import {
  checkNumber,
  checkOptions,
  checkRotation,
  NOT_NEGATIVE,
  unpackPoints,
  type Names,
  type Range,
} from '../internal.js';
import { ShapeKind } from '../wasm/generated/clatter.js';
import { decomposeTriangles } from './module.js';

/** What `decompose` takes. A collider's options are given to every hull. */
export interface DecomposeOptions extends ColliderOptions {
  /**
   * How far the hulls may be from the model, in metres. By default, 2.5% of the model's longest side. Less than 0.1% of
   * that side counts as 0.1%.
   */
  tolerance?: number;
  /** The most hulls that it may make, from 1 to 1,024. It wins where the tolerance would need more. @default 256 */
  maxHulls?: number;
}

/** One hull as plain data, which `new ConvexCollider` takes. */
export interface BakedHull {
  /** Its corners, in its own frame. */
  points: Vector3Like[];
  /** Multiplies the density that it is weighed at. */
  densityScale: number;
  /** Where it is in its body's frame, unless that is the origin. */
  offset?: Vector3Like;
  /** How it is turned in its body's frame, if it is. */
  rotation?: QuaternionLike;
}

/** The hulls that stand for a model. */
export interface Decomposition extends Array<ConvexCollider> {
  /** How far the hulls stand outside the model, or it outside them, at the worst point, in metres. */
  readonly error: number;
  /** Their shapes, weights and places, without materials or filters. `JSON.stringify` calls this. */
  toJSON(): BakedHull[];
}

const OPTIONS: Names<DecomposeOptions> = { ...COLLIDER_OPTIONS, tolerance: 1, maxHulls: 1 };

const MAX_TRIANGLES = 1_000_000;
const HULLS: Range = { min: 1, max: 1024, integer: true };
const DEFAULT_MAX_HULLS = 256;

/** A hull's corners have 32 bits, so those of a model that is this many of its sizes from its origin get an offset. */
const FAR = 64;

/** Those that are for the colliders. A bad one is refused now, before the long work. */
function colliderOptionsIn(options: ColliderOptions, call: string): ColliderOptions {
  makeHandle({ kind: ShapeKind.Sphere, size: [] }, options, call);
  const names = Object.keys(COLLIDER_OPTIONS) as (keyof ColliderOptions)[];
  return Object.fromEntries(names.map((name) => [name, options[name]]));
}

/** The point that the hulls' corners are to be measured from. */
function originFor(corners: readonly Vector3[]): Vector3 {
  const bounds = new Box3().setFromPoints(corners as Vector3[]);
  const center = bounds.getCenter(new Vector3());
  return center.length() > FAR * Math.max(...bounds.getSize(new Vector3())) ? center : center.set(0, 0, 0);
}

function bake({ vertices, densityScale, offset, rotation: { x, y, z, w } }: ConvexCollider): BakedHull {
  const plain = ({ x, y, z }: Vector3Like): Vector3Like => ({ x, y, z });
  const baked: BakedHull = { points: vertices.map(plain), densityScale };
  if (offset.lengthSq() > 0) baked.offset = plain(offset);
  if (x !== 0 || y !== 0 || z !== 0) baked.rotation = { x, y, z, w };
  return baked;
}

function toJSON(this: readonly ConvexCollider[]): BakedHull[] {
  return this.map(bake);
}

/**
 * Divides a concave model into convex colliders, which a dynamic body can carry. They are in the frame that `addBody`
 * gives the same object. The model may be open, in pieces, overlapping or inside out.
 *
 * @example
 * world.addBody(mug, { collider: decompose(mug) });
 * @throws InvalidMeshError if no triangle has any area, and RangeError beyond 1,000,000 triangles.
 */
export function decompose(source: GeometrySource, options: DecomposeOptions = {}): Decomposition {
  const call = 'decompose';
  const { tolerance, maxHulls = DEFAULT_MAX_HULLS } = checkOptions(options, call, OPTIONS);
  if (tolerance !== undefined) checkNumber(tolerance, NOT_NEGATIVE, `${call}: tolerance`);
  checkNumber(maxHulls, HULLS, `${call}: maxHulls`);
  const shared = colliderOptionsIn(options, call);
  const triangles = readTriangles(source, call);
  const count = triangles.indices.length / 3;
  if (count > MAX_TRIANGLES) {
    throw new RangeError(`${call}: the model has ${count} triangles, and the limit is ${MAX_TRIANGLES}. Simplify it.`);
  }

  const { hulls, error } = decomposeTriangles(triangles, tolerance, maxHulls, call);
  const corners = hulls.map((hull) => unpackPoints(hull.corners));
  const origin = originFor(corners.flat());
  const offset = origin.clone();
  if (shared.rotation) offset.applyQuaternion(checkRotation(shared.rotation, call, new Quaternion()));
  if (shared.offset) offset.add(shared.offset);
  const colliders = hulls.map(({ densityScale }, index) => {
    const points = corners[index].map((corner) => corner.sub(origin));
    return new ConvexCollider({ ...shared, offset, points, densityScale });
  });
  return Object.defineProperties(colliders, { error: { value: error }, toJSON: { value: toJSON } }) as Decomposition;
}
