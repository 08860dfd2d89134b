import type { Box3, Vector3Like } from 'three';
import { checkVector } from '../input/check.js';
import { MAX_COORDINATE } from '../input/limits.js';
import { QueryRecord } from '../wasm/generated/clatter.js';
import { heap, mailbox } from '../wasm/runtime.js';
import type { Simulation } from '../world/simulation.js';
import { explode, type ExplosionOptions } from './explosion.js';
import { sendBounds } from './bounds.js';
import { allPassing, firstPassing, readHit, readOverlap } from './hits.js';
import { CAST_DEPTH, readPlane, withoutSeams, type MoverHit } from './mover.js';
import { castRays, type Floats, type RayResults } from './rays.js';
import {
  labelsFor,
  sendDirection,
  sendOptions,
  sendOrigin,
  sendShape,
  type Labels,
  type ShapeArguments,
} from './request.js';
import type {
  CastOptions,
  ConvexShape,
  OverlapHit,
  OverlapOptions,
  QueryFilter,
  QueryHit,
  ShapeCastOptions,
} from './types.js';

const NO_OPTIONS = /* @__PURE__ */ Object.freeze({});
const CAST_RAY = /* @__PURE__ */ labelsFor('World.castRay');
const CAST_RAY_ALL = /* @__PURE__ */ labelsFor('World.castRayAll');
const CAST_SHAPE = /* @__PURE__ */ labelsFor('World.castShape');
const CAST_SHAPE_ALL = /* @__PURE__ */ labelsFor('World.castShapeAll');
const OVERLAP = /* @__PURE__ */ labelsFor('World.overlap');
const OVERLAP_BOUNDS = /* @__PURE__ */ labelsFor('World.overlapBounds');
const CLOSEST_POINT = /* @__PURE__ */ labelsFor('World.closestPoint');
const CAST_MOVER = /* @__PURE__ */ labelsFor('World.castMover');
const COLLIDE_MOVER = /* @__PURE__ */ labelsFor('World.collideMover');

/** The methods of a `World` that search its colliders. Each sees every edit that was made before it. */
export abstract class WorldQueries {
  readonly #simulation: () => Simulation | undefined;

  /** @internal */
  protected constructor(simulation: () => Simulation | undefined) {
    this.#simulation = simulation;
  }

  /** The first collider that a ray meets. `direction` may have any length but zero. */
  castRay(origin: Vector3Like, direction: Vector3Like, options: CastOptions = NO_OPTIONS): QueryHit | undefined {
    const simulation = this.#sendRay(origin, direction, options, CAST_RAY);
    const { filter } = options;
    return simulation && firstPassing(simulation, simulation.raw.castRay(filter !== undefined), filter);
  }

  /** Every collider that a ray meets, nearest first. */
  castRayAll(origin: Vector3Like, direction: Vector3Like, options: CastOptions = NO_OPTIONS): QueryHit[] {
    const simulation = this.#sendRay(origin, direction, options, CAST_RAY_ALL);
    return simulation ? allPassing(simulation, simulation.raw.castRay(true), options.filter, readHit) : [];
  }

  /** Casts a ray for every three numbers in `origins`, allocating nothing. Returns how many of them hit. */
  castRays(
    origins: Floats,
    directions: Floats,
    results: RayResults,
    options: Omit<CastOptions, 'filter'> = NO_OPTIONS,
  ): number {
    return castRays(this.#simulation(), origins, directions, results, options);
  }

  /** The first collider that a shape meets as it slides. One that it starts in is met at 0, with the way out as normal. */
  castShape(
    shape: ConvexShape,
    position: Vector3Like,
    direction: Vector3Like,
    options: ShapeCastOptions = NO_OPTIONS,
  ): QueryHit | undefined {
    const { kind, points } = this.#sendShape(shape, position, options, CAST_SHAPE);
    sendDirection(direction, CAST_SHAPE.direction);
    const simulation = this.#simulation();
    const { filter } = options;
    return (
      simulation && firstPassing(simulation, simulation.raw.castShape(kind, points, 0, filter !== undefined), filter)
    );
  }

  /** Every collider that a shape meets as it slides, nearest first. */
  castShapeAll(
    shape: ConvexShape,
    position: Vector3Like,
    direction: Vector3Like,
    options: ShapeCastOptions = NO_OPTIONS,
  ): QueryHit[] {
    const { kind, points } = this.#sendShape(shape, position, options, CAST_SHAPE_ALL);
    sendDirection(direction, CAST_SHAPE_ALL.direction);
    return this.#gather(({ raw }) => raw.castShape(kind, points, 0, true), options, readHit);
  }

  /** Every collider that a shape overlaps or touches. */
  overlap(shape: ConvexShape, position: Vector3Like, options: OverlapOptions = NO_OPTIONS): OverlapHit[] {
    const { kind, points } = this.#sendShape(shape, position, options, OVERLAP);
    return this.#gather(({ raw }) => raw.overlap(kind, points), options, readOverlap);
  }

  /** Every collider whose own axis-aligned bounds overlap or touch `box`. */
  overlapBounds(box: Box3, options: QueryFilter = NO_OPTIONS): OverlapHit[] {
    sendOptions(this.#simulation(), options, OVERLAP_BOUNDS);
    if (!sendBounds(box, 'World.overlapBounds: box')) return [];
    return this.#gather(({ raw }) => raw.overlapBounds(), options, readOverlap);
  }

  /** The nearest point of any collider. Inside a solid that is `position` itself, and the normal is the way out. */
  closestPoint(position: Vector3Like, options: CastOptions = NO_OPTIONS): QueryHit | undefined {
    const simulation = this.#simulation();
    sendOptions(simulation, options, CLOSEST_POINT);
    sendOrigin(position, CLOSEST_POINT.position);
    const { filter } = options;
    return simulation && firstPassing(simulation, simulation.raw.closestPoints(filter !== undefined), filter);
  }

  /**
   * The share of `translation`, from 0 to 1, that a character's shape can move. It may sink 6 mm into a collider, and
   * one that it starts in stops it only from going deeper.
   */
  castMover(
    shape: ConvexShape,
    position: Vector3Like,
    translation: Vector3Like,
    options: OverlapOptions = NO_OPTIONS,
  ): number {
    const label = 'World.castMover: translation';
    const { kind, points } = this.#sendShape(shape, position, options, CAST_MOVER);
    const { x, y, z } = checkVector(translation, MAX_COORDINATE, label);
    const length = Math.sqrt(x * x + y * y + z * z);
    const simulation = this.#simulation();
    if (length === 0 || !simulation) return 1;
    sendDirection(translation, label);
    heap()[mailbox() + QueryRecord.MaxDistance] = length;
    const { filter } = options;
    const hit = firstPassing(
      simulation,
      simulation.raw.castShape(kind, points, CAST_DEPTH, filter !== undefined),
      filter,
    );
    return hit ? Math.min(hit.distance / length, 1) : 1;
  }

  /** The planes of all that a character's shape touches or is sunk in, deepest first, for `solvePlanes`. */
  collideMover(shape: ConvexShape, position: Vector3Like, options: OverlapOptions = NO_OPTIONS): MoverHit[] {
    const { kind, points } = this.#sendShape(shape, position, options, COLLIDE_MOVER);
    return withoutSeams(this.#gather(({ raw }) => raw.collideMover(kind, points), options, readPlane));
  }

  /** Pushes dynamic bodies away at once, each collider at its nearest point and by the area that it turns to the blast. */
  explode(position: Vector3Like, options: ExplosionOptions): void {
    explode(this.#simulation(), position, options);
  }

  #sendRay(origin: Vector3Like, direction: Vector3Like, options: CastOptions, labels: Labels): Simulation | undefined {
    const simulation = this.#simulation();
    sendOptions(simulation, options, labels);
    sendOrigin(origin, labels.origin);
    sendDirection(direction, labels.direction);
    return simulation;
  }

  #sendShape(shape: ConvexShape, position: Vector3Like, options: ShapeCastOptions, labels: Labels): ShapeArguments {
    sendOptions(this.#simulation(), options, labels);
    return sendShape(shape, position, options.quaternion, labels);
  }

  #gather<T extends OverlapHit>(
    run: (simulation: Simulation) => number,
    { filter }: QueryFilter,
    read: (simulation: Simulation) => T,
  ): T[] {
    const simulation = this.#simulation();
    return simulation ? allPassing(simulation, run(simulation), filter, read) : [];
  }
}
