import type { Vector3 } from 'three';
import type { Body } from '../body/body.js';
import type { Collider } from '../colliders/collider.js';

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

/** What a cast takes. */
export interface CastOptions extends QueryFilter {
  /** How far it reaches, in metres. @default Infinity */
  maxDistance?: number;
}

/** Where a cast met a collider. */
export interface QueryHit {
  /** The body that was hit. */
  body: Body;
  /** Which of its colliders. */
  collider: Collider;
  /** From the start, in metres. It is 0 for a cast that starts inside. */
  distance: number;
  /** On the collider's surface, in the world. */
  point: Vector3;
  /** The surface's unit normal there, facing back along the cast. */
  normal: Vector3;
}

/** A collider that something overlaps. */
export interface OverlapHit {
  /** The body that it is on. */
  body: Body;
  /** Which of its colliders. */
  collider: Collider;
}
