// For a character that is moved by hand, as a capsule. Sensors never stop it.
import * as v from 'valibot';
import { clipVelocity, solvePlanes as solve, type MoverPlane, type PointCloud } from '../../index.js';
import { CAPSULE } from '../format/shape.js';
import { list, NOT_NEGATIVE, OFFSET, ON, read, someFields, VECTOR, type Vec3 } from '../format/values.js';
import { solidOf } from '../physics/solid.js';
import type { Rows } from '../rows.js';
import { toVec3, vector } from '../vectors.js';
import { prepare, readVector, type Filter } from './queries.js';

/**
 * A capsule about an origin.
 * @interface
 */
export type Mover = v.InferInput<typeof CAPSULE>;

/** A plane that a mover touches, measured from its origin. */
export interface Plane {
  /** The id of the body that it belongs to. */
  id: number;
  /** Points toward the mover. */
  normal: Vec3;
  /** How far the mover has sunk into it, in metres. */
  offset: number;
  /** On the body's surface. */
  point: Vec3;
}

const COLLISION_PLANE = someFields({
  /** As `collideMover` gives it. */
  plane: someFields({ normal: VECTOR, offset: OFFSET }),
  /** The farthest that it may push the mover, in metres. By default, any distance. */
  pushLimit: v.optional(NOT_NEGATIVE),
  /** How far it pushed the mover, in metres. `solvePlanes` writes this. */
  push: v.optional(NOT_NEGATIVE),
  /** Whether `clipVector` heeds it. @default true */
  clipVelocity: ON,
});
const COLLISION_PLANES = list(COLLISION_PLANE);

/**
 * A plane that a mover may not pass.
 * @interface
 */
export type CollisionPlane = v.InferInput<typeof COLLISION_PLANE>;

function readMover(mover: Mover, call: string): PointCloud {
  const { center1, center2, radius } = read(CAPSULE, mover, `${call}: mover`);
  return { points: [vector(center1), vector(center2)], radius };
}

function readPlanes(planes: readonly CollisionPlane[], call: string): MoverPlane[] {
  return read(COLLISION_PLANES, planes, `${call}: planes`).map(({ plane, pushLimit, push, clipVelocity }) => ({
    normal: vector(plane.normal),
    depth: plane.offset,
    pushLimit,
    push,
    clipVelocity,
  }));
}

/** How far along `translation`, from 0 to 1, a capsule at `origin` moves before it meets something. */
export function castMover(
  w: Rows,
  origin: readonly number[],
  mover: Mover,
  translation: readonly number[],
  filter?: Filter,
): number {
  const call = 'castMover';
  const [world, options] = prepare(w, filter, call);
  const start = readVector(origin, `${call}: origin`);
  const way = readVector(translation, `${call}: translation`);
  return world.castMover(readMover(mover, call), start, way, { ...options, includeSensors: false });
}

/** The planes of all that a capsule at `origin` touches or is sunk in, deepest first. */
export function collideMover(w: Rows, origin: readonly number[], mover: Mover, filter?: Filter): Plane[] {
  const call = 'collideMover';
  const [world, options] = prepare(w, filter, call);
  const start = readVector(origin, `${call}: origin`);
  return world
    .collideMover(readMover(mover, call), start, { ...options, includeSensors: false })
    .map(({ body, normal, depth, point }) => ({
      id: solidOf(body).id,
      normal: toVec3(normal),
      offset: depth + 0,
      point: toVec3(point.sub(start)),
    }));
}

/** The move nearest to `targetDelta` that some planes allow. It writes each plane's `push`. */
export function solvePlanes(
  targetDelta: readonly number[],
  planes: readonly CollisionPlane[],
): { delta: Vec3; iterationCount: number } {
  const solved = readPlanes(planes, 'solvePlanes');
  const { translation, iterations } = solve(readVector(targetDelta, 'solvePlanes: targetDelta'), solved);
  planes.forEach((plane, index) => (plane.push = solved[index].push));
  return { delta: toVec3(translation), iterationCount: iterations };
}

/** A velocity without what goes into the planes that pushed in `solvePlanes`. */
export function clipVector(velocity: readonly number[], planes: readonly CollisionPlane[]): Vec3 {
  return toVec3(clipVelocity(readVector(velocity, 'clipVector: vector'), readPlanes(planes, 'clipVector')));
}
