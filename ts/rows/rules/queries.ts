// Casts and overlaps. They ask the world as the last step left it, and answer in ids.
import { Box3, Vector3 } from 'three';
import type * as v from 'valibot';
import type { OverlapHit, PointCloud, QueryFilter, QueryHit, World } from '../../index.js';
import { unpackPoints } from '../../internal.js';
import { POINTS } from '../format/shape.js';
import { ALL_BITS, fields, LENGTH, read, tuple, VECTOR, within, type Vec3 } from '../format/values.js';
import { shapeOf, solidOf } from '../physics/solid.js';
import type { Rows } from '../rows.js';
import { toVec3, vector } from '../vectors.js';
import { steppedPhysics } from './world.js';

/** `[minX, minY, minZ, maxX, maxY, maxZ]`. */
export type Bounds = [minX: number, minY: number, minZ: number, maxX: number, maxY: number, maxZ: number];

/** Where a cast met a shape. */
export interface RayHit {
  /** A row's, -(i + 1) for a static body, or 0 for the ground. */
  id: number;
  /** On the shape's surface. */
  point: Vec3;
  /** The surface's unit normal there. */
  normal: Vec3;
  /** The share of the translation that was travelled. */
  fraction: number;
}

const FILTER = fields({
  /** It finds shapes whose `maskBits` have one of these. By default, all. */
  categoryBits: ALL_BITS,
  /** It finds shapes whose `categoryBits` have one of these. By default, all. */
  maskBits: ALL_BITS,
});
const BOUNDS = tuple<Bounds>(['minX', 'minY', 'minZ', 'maxX', 'maxY', 'maxZ'], within(Infinity));
const ANY_WAY = new Vector3(0, 1, 0);

/**
 * Which shapes a query finds.
 * @interface
 */
export type Filter = v.InferInput<typeof FILTER>;

/** The world, and the options that make a query of it heed a filter. */
export function prepare(w: Rows, filter: Filter | undefined, call: string): [World, QueryFilter] {
  const { world } = steppedPhysics(w, call);
  const { categoryBits, maskBits } = read(FILTER, filter ?? {}, `${call}: filter`);
  const accepts: QueryFilter['filter'] = (_, collider) => (collider.collidesWith & categoryBits) !== 0;
  return [world, { collidesWith: maskBits, includeSensors: true, filter: accepts }];
}

export function readVector(value: readonly number[], label: string): Vector3 {
  return vector(read(VECTOR, value, label));
}

export function readCloud(points: ArrayLike<number>, radius: number, call: string, name = ''): Required<PointCloud> {
  return {
    points: unpackPoints(read(POINTS, points, `${call}: points${name}`)),
    radius: read(LENGTH, radius, `${call}: radius${name}`),
  };
}

/** Nearest first, then by id, with one for each shape: a compound has many colliders. */
function toRayHits(hits: readonly QueryHit[], length: number): RayHit[] {
  const firstOfShape = (hit: QueryHit, index: number): boolean => {
    const shape = shapeOf(hit.collider);
    if (!shape.compound) return true;
    return hits.findIndex(({ body, collider }) => body === hit.body && shapeOf(collider) === shape) === index;
  };
  return hits
    .filter(firstOfShape)
    .map(({ body, point, normal, distance }) => ({
      id: solidOf(body).id,
      point: toVec3(point),
      normal: toVec3(normal),
      fraction: distance > 0 ? Math.min(distance / length, 1) : 0,
    }))
    .sort((a, b) => a.fraction - b.fraction || a.id - b.id);
}

function toIds(hits: readonly OverlapHit[]): number[] {
  return [...new Set(hits.map(({ body }) => solidOf(body).id))].sort((a, b) => a - b);
}

function rayHits(
  w: Rows,
  origin: readonly number[],
  translation: readonly number[],
  filter: Filter | undefined,
  call: string,
): RayHit[] {
  const [world, options] = prepare(w, filter, call);
  const start = readVector(origin, `${call}: origin`);
  const way = readVector(translation, `${call}: translation`);
  const maxDistance = way.length();
  return maxDistance > 0 ? toRayHits(world.castRayAll(start, way, { ...options, maxDistance }), maxDistance) : [];
}

/** The first shape that a ray from `origin` along `translation` meets, other than those that it starts in. */
export function castRayClosest(
  w: Rows,
  origin: readonly number[],
  translation: readonly number[],
  filter?: Filter,
): RayHit | undefined {
  return rayHits(w, origin, translation, filter, 'castRayClosest').find(({ fraction }) => fraction > 0);
}

/** Every shape that a ray meets, nearest first. One that it starts in is met at 0. */
export function castRay(w: Rows, origin: readonly number[], translation: readonly number[], filter?: Filter): RayHit[] {
  return rayHits(w, origin, translation, filter, 'castRay');
}

/** Every shape that the hull of a flat list of `points` about `origin`, rounded by `radius`, meets. Nearest first. */
export function castShape(
  w: Rows,
  origin: readonly number[],
  points: ArrayLike<number>,
  radius: number,
  translation: readonly number[],
  filter?: Filter,
): RayHit[] {
  const call = 'castShape';
  const [world, options] = prepare(w, filter, call);
  const start = readVector(origin, `${call}: origin`);
  const way = readVector(translation, `${call}: translation`);
  const maxDistance = way.length();
  const cloud = readCloud(points, radius, call);
  return toRayHits(
    world.castShapeAll(cloud, start, maxDistance > 0 ? way : ANY_WAY, { ...options, maxDistance }),
    maxDistance,
  );
}

/** The ids of the bodies that such a hull overlaps. Sorted, each once. */
export function overlapShape(
  w: Rows,
  origin: readonly number[],
  points: ArrayLike<number>,
  radius: number,
  filter?: Filter,
): number[] {
  const call = 'overlapShape';
  const [world, options] = prepare(w, filter, call);
  return toIds(world.overlap(readCloud(points, radius, call), readVector(origin, `${call}: origin`), options));
}

/** The ids of the bodies that have a shape whose bounds overlap a box. Sorted, each once. */
export function overlapAABB(w: Rows, aabb: readonly number[], filter?: Filter): number[] {
  const [world, options] = prepare(w, filter, 'overlapAABB');
  const bounds = read(BOUNDS, aabb, 'overlapAABB: aabb');
  return toIds(world.overlapBounds(new Box3(vector(bounds), vector(bounds, 3)), options));
}
