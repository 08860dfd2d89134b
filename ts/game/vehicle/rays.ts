import { Vector3 } from 'three';
import type { Body, CastOptions, Collider, QueryHit, World } from '../../index.js';
import { isSolidToward } from '../surface.js';
import type { Wheel } from './wheel.js';

/** Ground that leans further than this cosine from the strut is a wall. */
const STEEPEST = 0.2;

const _down = /* @__PURE__ */ new Vector3();
const _origin = /* @__PURE__ */ new Vector3();

/** Looks for the ground under a wheel, from the top of its travel, and allocates nothing for ordinary ground. */
export class WheelRay {
  private readonly chassis: Body;
  private readonly origins = new Float64Array(3);
  private readonly directions = new Float64Array(3);
  private readonly results = {
    distances: new Float64Array(1),
    normals: new Float64Array(3),
    bodies: [] as (Body | undefined)[],
    colliders: [] as (Collider | undefined)[],
    faceIndices: new Int32Array(1),
    materialIndices: new Int32Array(1),
  };
  private readonly query: CastOptions;
  private readonly hit = { distance: 0, point: new Vector3(), normal: new Vector3() } as QueryHit;

  constructor(chassis: Body) {
    this.chassis = chassis;
    this.query = { exclude: chassis, maxDistance: 0 };
  }

  /** `up` is the chassis's, in the world. The result is overwritten by the next call. */
  cast(world: World, { position, travel, radius }: Wheel, up: Vector3): QueryHit | undefined {
    const { results, hit, query } = this;
    this.chassis.pointToWorld(position, _origin).addScaledVector(up, travel).toArray(this.origins);
    _down.copy(up).negate().toArray(this.directions);
    query.maxDistance = 2 * travel + radius;
    if (world.castRays(this.origins, this.directions, results, query) === 0) return undefined;
    hit.body = results.bodies[0]!;
    hit.collider = results.colliders[0]!;
    const hasFace = results.faceIndices[0] >= 0;
    hit.faceIndex = hasFace ? results.faceIndices[0] : undefined;
    hit.materialIndex = hasFace ? results.materialIndices[0] : undefined;
    hit.distance = results.distances[0];
    hit.point.copy(_origin).addScaledVector(_down, hit.distance);
    hit.normal.fromArray(results.normals);
    return this.bears(hit) ? hit : world.castRayAll(_origin, _down, query).find((other) => this.bears(other));
  }

  private bears(hit: QueryHit): boolean {
    if (hit.distance === 0 || -hit.normal.dot(_down) < STEEPEST || !isSolidToward(hit, hit.normal)) return false;
    const { colliders } = this.chassis;
    for (let index = 0; index < colliders.length; index++) {
      if (colliders[index].canCollideWith(hit.collider)) return true;
    }
    return colliders.length === 0;
  }
}
