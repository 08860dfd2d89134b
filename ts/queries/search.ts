// The queries of a world. A world that has been disposed of has no simulation, and its queries are still checked.
import type { Box3, Vector3Like } from 'three';
import { checkVector } from '../input/check.js';
import { MAX_COORDINATE } from '../input/limits.js';
import { QueryRecord } from '../wasm/generated/clatter.js';
import { heap, mailbox } from '../wasm/runtime.js';
import type { Simulation } from '../world/simulation.js';
import { sendBounds } from './bounds.js';
import { allPassing, firstPassing, readHit, readOverlap } from './hits.js';
import { CAST_DEPTH, readPlane, withoutSeams, type MoverHit } from './mover.js';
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

type Scope = Simulation | undefined;

const CAST_RAY = /* @__PURE__ */ labelsFor('World.castRay');
const CAST_RAY_ALL = /* @__PURE__ */ labelsFor('World.castRayAll');
const CAST_SHAPE = /* @__PURE__ */ labelsFor('World.castShape');
const CAST_SHAPE_ALL = /* @__PURE__ */ labelsFor('World.castShapeAll');
const OVERLAP = /* @__PURE__ */ labelsFor('World.overlap');
const OVERLAP_BOUNDS = /* @__PURE__ */ labelsFor('World.overlapBounds');
const CLOSEST_POINT = /* @__PURE__ */ labelsFor('World.closestPoint');
const CAST_MOVER = /* @__PURE__ */ labelsFor('World.castMover');
const COLLIDE_MOVER = /* @__PURE__ */ labelsFor('World.collideMover');

function sendRay(
  scope: Scope,
  origin: Vector3Like,
  direction: Vector3Like,
  options: CastOptions,
  labels: Labels,
): void {
  sendOptions(scope, options, labels);
  sendOrigin(origin, labels.origin);
  sendDirection(direction, labels.direction);
}

function sendPlaced(
  scope: Scope,
  shape: ConvexShape,
  position: Vector3Like,
  options: ShapeCastOptions,
  labels: Labels,
): ShapeArguments {
  sendOptions(scope, options, labels);
  return sendShape(shape, position, options.quaternion, labels);
}

export function castRay(
  scope: Scope,
  origin: Vector3Like,
  direction: Vector3Like,
  options: CastOptions,
): QueryHit | undefined {
  sendRay(scope, origin, direction, options, CAST_RAY);
  const { filter } = options;
  return scope && firstPassing(scope, scope.raw.castRay(filter !== undefined), filter);
}

export function castRayAll(
  scope: Scope,
  origin: Vector3Like,
  direction: Vector3Like,
  options: CastOptions,
): QueryHit[] {
  sendRay(scope, origin, direction, options, CAST_RAY_ALL);
  return scope ? allPassing(scope, scope.raw.castRay(true), options.filter, readHit) : [];
}

export function castShape(
  scope: Scope,
  shape: ConvexShape,
  position: Vector3Like,
  direction: Vector3Like,
  options: ShapeCastOptions,
): QueryHit | undefined {
  const { kind, points } = sendPlaced(scope, shape, position, options, CAST_SHAPE);
  sendDirection(direction, CAST_SHAPE.direction);
  const { filter } = options;
  return scope && firstPassing(scope, scope.raw.castShape(kind, points, 0, filter !== undefined), filter);
}

export function castShapeAll(
  scope: Scope,
  shape: ConvexShape,
  position: Vector3Like,
  direction: Vector3Like,
  options: ShapeCastOptions,
): QueryHit[] {
  const { kind, points } = sendPlaced(scope, shape, position, options, CAST_SHAPE_ALL);
  sendDirection(direction, CAST_SHAPE_ALL.direction);
  return scope ? allPassing(scope, scope.raw.castShape(kind, points, 0, true), options.filter, readHit) : [];
}

export function overlap(
  scope: Scope,
  shape: ConvexShape,
  position: Vector3Like,
  options: OverlapOptions,
): OverlapHit[] {
  const { kind, points } = sendPlaced(scope, shape, position, options, OVERLAP);
  return scope ? allPassing(scope, scope.raw.overlap(kind, points), options.filter, readOverlap) : [];
}

export function overlapBounds(scope: Scope, box: Box3, options: QueryFilter): OverlapHit[] {
  sendOptions(scope, options, OVERLAP_BOUNDS);
  if (!sendBounds(box, 'World.overlapBounds: box') || !scope) return [];
  return allPassing(scope, scope.raw.overlapBounds(), options.filter, readOverlap);
}

export function closestPoint(scope: Scope, position: Vector3Like, options: CastOptions): QueryHit | undefined {
  sendOptions(scope, options, CLOSEST_POINT);
  sendOrigin(position, CLOSEST_POINT.position);
  const { filter } = options;
  return scope && firstPassing(scope, scope.raw.closestPoints(filter !== undefined), filter);
}

export function castMover(
  scope: Scope,
  shape: ConvexShape,
  position: Vector3Like,
  translation: Vector3Like,
  options: OverlapOptions,
): number {
  const label = 'World.castMover: translation';
  const { kind, points } = sendPlaced(scope, shape, position, options, CAST_MOVER);
  const { x, y, z } = checkVector(translation, MAX_COORDINATE, label);
  const length = Math.sqrt(x * x + y * y + z * z);
  if (length === 0 || !scope) return 1;
  sendDirection(translation, label);
  heap()[mailbox() + QueryRecord.MaxDistance] = length;
  const { filter } = options;
  const hit = firstPassing(scope, scope.raw.castShape(kind, points, CAST_DEPTH, filter !== undefined), filter);
  return hit ? Math.min(hit.distance / length, 1) : 1;
}

export function collideMover(
  scope: Scope,
  shape: ConvexShape,
  position: Vector3Like,
  options: OverlapOptions,
): MoverHit[] {
  const { kind, points } = sendPlaced(scope, shape, position, options, COLLIDE_MOVER);
  return scope ? withoutSeams(allPassing(scope, scope.raw.collideMover(kind, points), options.filter, readPlane)) : [];
}
