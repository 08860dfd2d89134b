// Questions about two convex shapes that need be in no world.
import type { QuaternionLike, Vector3, Vector3Like } from 'three';
import { Collider } from '../colliders/collider.js';
import { PhysicsError } from '../errors.js';
import { checkNumber, checkOptions, checkVector, mustBe, writeVector } from '../input/check.js';
import { LENGTH, MAX_COORDINATE } from '../input/limits.js';
import {
  castPair,
  collidePair,
  HitRecord,
  ManifoldRecord,
  measurePair,
  PoseRecord,
  sweepPair,
  type ShapeKind,
} from '../wasm/generated/clatter.js';
import { blankRecord, heap, mailbox, post } from '../wasm/runtime.js';
import { readVector } from './hits.js';
import {
  labelsFor,
  sendDirection,
  sendOptions,
  sendShape,
  writeRotation,
  type Labels,
  type ShapeArguments,
} from './request.js';
import { QUERY_OPTIONS, type ConvexShape } from './types.js';

/** A convex shape somewhere. */
export interface PlacedShape<Shape extends ConvexShape = ConvexShape> {
  /** What it is. */
  shape: Shape;
  /** Where it is, in metres. @default (0, 0, 0) */
  position?: Vector3Like;
  /** How it is turned. By default, not at all. */
  quaternion?: QuaternionLike;
}

/** A shape that moves steadily from time 0 to time 1, and turns the shorter way about its position. */
export interface MovingShape extends PlacedShape {
  /** Where it ends. By default, where it starts. */
  endPosition?: Vector3Like;
  /** How it ends up turned. By default, as it starts. */
  endQuaternion?: QuaternionLike;
}

/** Where two shapes are nearest to each other. */
export interface ShapeContact {
  /** On the surface of `b`. */
  point: Vector3;
  /** The unit vector from `b` toward `a`. */
  normal: Vector3;
}

/** Where two shapes touch. */
export interface ShapeManifold {
  /** The unit vector from `b` toward `a`. */
  normal: Vector3;
  /** One to four points on the surface of `a`, each with its depth in `b`, in metres. A gap is negative. */
  points: { point: Vector3; depth: number }[];
}

type PairLabels = Readonly<Record<'own' | 'a' | 'b', Labels>>;

function pairLabels(call: string): PairLabels {
  return { own: labelsFor(call), a: labelsFor(call, 'a.'), b: labelsFor(call, 'b.') };
}

const ORIGIN: Vector3Like = { x: 0, y: 0, z: 0 };
const DISTANCE = /* @__PURE__ */ pairLabels('shapeDistance');
const CAST = /* @__PURE__ */ pairLabels('shapeCast');
const IMPACT = /* @__PURE__ */ pairLabels('shapeTimeOfImpact');
const MANIFOLD = /* @__PURE__ */ pairLabels('shapeManifold');
const _ends = /* @__PURE__ */ blankRecord(2 * PoseRecord.Length);

function sendPlaced(placed: PlacedShape, labels: Labels, place: number): ShapeArguments {
  const { shape, position = ORIGIN, quaternion } = placed ?? {};
  return sendShape(shape, position, quaternion, labels, place);
}

/** Wasm measures from its first shape, so `b` goes first. */
function sendPair(
  a: PlacedShape,
  b: PlacedShape,
  labels: PairLabels,
): [ShapeKind, Float64Array, ShapeKind, Float64Array] {
  const second = sendPlaced(a, labels.a, 2);
  const first = sendPlaced(b, labels.b, 1);
  return [first.kind, first.points, second.kind, second.points];
}

function writeEnd(start: number, moving: MovingShape, name: string): void {
  const { position = ORIGIN, quaternion, endPosition = position, endQuaternion = quaternion } = moving;
  writeVector(_ends, start, checkVector(endPosition, MAX_COORDINATE, `${IMPACT.own.call}: ${name}.endPosition`));
  writeRotation(_ends, start + PoseRecord.Quaternion, endQuaternion, `${IMPACT.own.call}: ${name}.endQuaternion`);
}

function readContact(): ShapeContact & { distance: number } {
  const distance = heap()[mailbox() + HitRecord.Distance];
  return { distance, point: readVector(HitRecord.Point), normal: readVector(HitRecord.Normal) };
}

/**
 * How far apart two shapes are, in metres. The nearest point of `a` is that far from `point`, along `normal`. If they
 * overlap, the distance is negative: moving `a` by as much along `normal` parts them.
 */
export function shapeDistance(a: PlacedShape, b: PlacedShape): ShapeContact & { distance: number } {
  measurePair(...sendPair(a, b, DISTANCE));
  return readContact();
}

/** How far `a` slides along `direction` before it meets `b`, in metres, if it does within `maxDistance`. */
export function shapeCast(
  a: PlacedShape,
  b: PlacedShape,
  direction: Vector3Like,
  options: { maxDistance?: number } = {},
): (ShapeContact & { distance: number }) | undefined {
  sendOptions(undefined, options, CAST.own);
  sendDirection(direction, CAST.own.direction);
  return castPair(...sendPair(a, b, CAST)) ? readContact() : undefined;
}

/** The first time, from 0 to 1, at which two moving shapes touch, if they do. */
export function shapeTimeOfImpact(a: MovingShape, b: MovingShape): (ShapeContact & { time: number }) | undefined {
  const pair = sendPair(a, b, IMPACT);
  writeEnd(0, b, 'b');
  writeEnd(PoseRecord.Length, a, 'a');
  post(_ends);
  if (!sweepPair(...pair)) return undefined;
  const { distance, point, normal } = readContact();
  return { time: distance, point, normal };
}

/** The contact that a simulation would give two colliders, if they are within `maxDistance`, which is 0 by default. */
export function shapeManifold(
  a: PlacedShape<Collider>,
  b: PlacedShape<Collider>,
  options: { maxDistance?: number } = {},
): ShapeManifold | undefined {
  const { maxDistance = 0 } = checkOptions(options, MANIFOLD.own.call, QUERY_OPTIONS);
  const pair = sendPair(a, b, MANIFOLD);
  if (!(a.shape instanceof Collider)) throw new PhysicsError(mustBe(MANIFOLD.a.shape, 'a Collider', a.shape));
  if (!(b.shape instanceof Collider)) throw new PhysicsError(mustBe(MANIFOLD.b.shape, 'a Collider', b.shape));
  const count = collidePair(...pair, checkNumber(maxDistance, LENGTH, MANIFOLD.own.maxDistance));
  const points = Array.from({ length: count }, (_, index) => {
    const start = ManifoldRecord.Points + index * ManifoldRecord.PointLength;
    return { point: readVector(start), depth: heap()[mailbox() + start + 3] };
  });
  return count > 0 ? { normal: readVector(ManifoldRecord.Normal), points } : undefined;
}
