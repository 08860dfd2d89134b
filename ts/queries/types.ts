import type { QuaternionLike, Vector3, Vector3Like } from 'three';
import type { Body } from '../body/body.js';
import type { Collider } from '../colliders/collider.js';
import type { Names } from '../input/names.js';

/** Which colliders a query finds. */
export interface QueryFilter {
  /** Only those in one of these collision groups. By default, those in any. */
  collidesWith?: number;
  /** Whether sensors are found. @default false */
  includeSensors?: boolean;
  /** Bodies to look through. */
  exclude?: Body | readonly Body[];
  /** Returns false to skip a collider. It may change the world, and query it. */
  filter?: (body: Body, collider: Collider) => boolean;
}

export const QUERY_FILTER: Names<QueryFilter> = { collidesWith: 1, includeSensors: 1, exclude: 1, filter: 1 };

/** What a cast takes. */
export interface CastOptions extends QueryFilter {
  /** How far it reaches, in metres. @default Infinity */
  maxDistance?: number;
}

/** What a query for what a shape touches takes. */
export interface OverlapOptions extends QueryFilter {
  /** How the shape is turned. By default, not at all. */
  quaternion?: QuaternionLike;
}

/** What a shape cast takes. */
export interface ShapeCastOptions extends CastOptions, OverlapOptions {}

/** Every query accepts them all, as programs share one object of options between queries. */
export const QUERY_OPTIONS: Names<ShapeCastOptions> = { ...QUERY_FILTER, maxDistance: 1, quaternion: 1 };

/** The convex hull of some points, grown by a radius. */
export interface PointCloud {
  /** One or more, in metres. They may lie in a plane or on a line. */
  points: readonly Vector3Like[];
  /** In metres. @default 0 */
  radius?: number;
}

/** A point cloud, or any collider but a plane, heightfield or mesh. Its `offset` and `rotation` count. */
export type ConvexShape = Collider | PointCloud;

/** A collider that was found. */
export interface OverlapHit {
  /** The body that carries it. */
  body: Body;
  /** Which of that body's colliders it is. */
  collider: Collider;
}

/** Which triangle was touched. Both numbers are absent unless a mesh or a heightfield was. */
export interface TouchedFace {
  /** The triangle's number in its geometry, as three's `Raycaster` gives it. A heightfield's geometry is `toGeometry()`. */
  faceIndex?: number;
  /** That of the triangle's group, or 0 if it is in none. */
  materialIndex?: number;
}

/** Where a query met a collider. */
export interface QueryHit extends OverlapHit, TouchedFace {
  /** From the start, in metres. It is 0 for a cast that starts inside. */
  distance: number;
  /** On the collider's surface, in the world. */
  point: Vector3;
  /** The surface's unit normal there, facing the ray or the shape. */
  normal: Vector3;
}
