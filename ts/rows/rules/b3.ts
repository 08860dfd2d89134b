// Geometry on two shapes, under Box3D's names. Shape A is at the origin, and answers are in its frame.
import * as v from 'valibot';
import { ConvexCollider, shapeCast, shapeDistance, shapeManifold, shapeTimeOfImpact } from '../../index.js';
import type { Collider, MovingShape, PlacedShape, PointCloud, ShapeContact } from '../../index.js';
import { blame } from '../format/data.js';
import { CAPSULE, HULL, SPHERE } from '../format/shape.js';
import {
  fields,
  FRACTION,
  FRAME,
  NO_TURN,
  NOT_NEGATIVE,
  POINT,
  read,
  ROTATION,
  VECTOR,
  ZERO,
} from '../format/values.js';
import type { Schema, Vec3 } from '../format/values.js';
import { capsuleCollider, sphereCollider } from '../physics/colliders.js';
import { hullPoints } from '../physics/geometry.js';
import { rotation, toVec3, vector } from '../vectors.js';
import { readCloud, readVector } from './queries.js';

/**
 * A position and a rotation.
 * @interface
 */
export type Frame = v.InferInput<typeof FRAME>;

const SWEEP = fields({
  /** The point of the shape that it turns about. */
  localCenter: v.optional(POINT, ZERO),
  /** Where that point starts. */
  c1: v.optional(VECTOR, ZERO),
  /** Where it ends. By default, where it starts. */
  c2: v.optional(VECTOR),
  /** How the shape is turned at the start. */
  q1: v.optional(ROTATION, NO_TURN),
  /** How it is turned at the end. By default, as at the start. */
  q2: v.optional(ROTATION),
});

/**
 * A steady motion from time 0 to time 1.
 * @interface
 */
export type Sweep = v.InferInput<typeof SWEEP>;

/** The nearest points of two shapes. */
export interface DistanceOutput {
  /** In metres, and 0 if they overlap. */
  distance: number;
  /** On A. */
  pointA: Vec3;
  /** On B. */
  pointB: Vec3;
  /** From A to B. */
  normal: Vec3;
}

/** Where a moving shape first touches another. */
export interface CastOutput {
  /** Whether it does. */
  hit: boolean;
  /** The share of the motion until then, or `maxFraction` for a miss. */
  fraction: number;
  /** On A, or zero for a miss. */
  point: Vec3;
  /** From A to B, or zero for a miss. */
  normal: Vec3;
}

/** Where two shapes touch, or come within 2 cm. */
export interface LocalManifold {
  /** From A to B, or zero if there are no points. */
  normal: Vec3;
  /** Up to four, midway between the surfaces. A separation is negative for an overlap. */
  points: { point: Vec3; separation: number }[];
  /** How many there are. */
  pointCount: number;
}

/** @inline */
type Points = ArrayLike<number>;
/** @inline */
type Collide<A, B> = (a: A, b: B, transformB?: Frame) => LocalManifold;

/** Box3D's speculative distance, in metres. */
const REACH = 0.02;

function placed<Shape extends Collider | PointCloud>(
  shape: Shape,
  frame: Frame | undefined,
  call: string,
): PlacedShape<Shape> {
  const { pos, rot } = read(FRAME, frame ?? {}, `${call}: transformB`);
  return { shape, position: vector(pos), quaternion: rotation(rot) };
}

function moving({ points, radius }: PointCloud, sweep: Sweep, label: string): MovingShape {
  const { localCenter, c1, c2 = c1, q1, q2 = q1 } = read(SWEEP, sweep, label);
  const shape = { points: points.map((point) => vector(localCenter).negate().add(point)), radius };
  return {
    shape,
    position: vector(c1),
    quaternion: rotation(q1),
    endPosition: vector(c2),
    endQuaternion: rotation(q2),
  };
}

function castOutput(contact: ShapeContact | undefined, fraction: number, maxFraction: number): CastOutput {
  if (!contact || fraction > maxFraction)
    return { hit: false, fraction: maxFraction, point: [0, 0, 0], normal: [0, 0, 0] };
  return { hit: true, fraction, point: toVec3(contact.point), normal: toVec3(contact.normal) };
}

/** The distance between the hulls of two flat lists of points, each rounded by its radius if `useRadii`. */
function b3ShapeDistance(
  pointsA: Points,
  radiusA: number,
  pointsB: Points,
  radiusB: number,
  transformB?: Frame,
  useRadii = true,
): DistanceOutput {
  const call = 'b3ShapeDistance';
  const a = readCloud(pointsA, useRadii ? radiusA : 0, call, 'A');
  const b = readCloud(pointsB, useRadii ? radiusB : 0, call, 'B');
  const { distance, point, normal } = shapeDistance(placed(b, transformB, call), { shape: a });
  const across = point.clone().addScaledVector(normal, distance);
  if (distance < 0) across.copy(point.lerp(across, 0.5));
  return { distance: Math.max(distance, 0), pointA: toVec3(point), pointB: toVec3(across), normal: toVec3(normal) };
}

/** Where B first touches A as it slides by up to `maxFraction` of `translationB`. */
function b3ShapeCast(
  pointsA: Points,
  radiusA: number,
  pointsB: Points,
  radiusB: number,
  transformB: Frame | undefined,
  translationB: readonly number[],
  maxFraction = 1,
): CastOutput {
  const call = 'b3ShapeCast';
  const a = { shape: readCloud(pointsA, radiusA, call, 'A') };
  const b = placed(readCloud(pointsB, radiusB, call, 'B'), transformB, call);
  const way = readVector(translationB, `${call}: translationB`);
  const length = way.length();
  read(NOT_NEGATIVE, maxFraction, `${call}: maxFraction`);
  const contact = length > 0 ? shapeCast(b, a, way) : shapeCast(b, a, way.setY(1), { maxDistance: 0 });
  return castOutput(contact, contact?.distance ? contact.distance / length : 0, maxFraction);
}

/** Where two shapes first touch as each follows its sweep, up to the time `maxFraction`. The answer is in the world. */
function b3TimeOfImpact(
  pointsA: Points,
  radiusA: number,
  pointsB: Points,
  radiusB: number,
  sweepA: Sweep,
  sweepB: Sweep,
  maxFraction = 1,
): CastOutput {
  const call = 'b3TimeOfImpact';
  const a = moving(readCloud(pointsA, radiusA, call, 'A'), sweepA, `${call}: sweepA`);
  const b = moving(readCloud(pointsB, radiusB, call, 'B'), sweepB, `${call}: sweepB`);
  const contact = shapeTimeOfImpact(b, a);
  return castOutput(contact, contact?.time ?? 0, read(FRACTION, maxFraction, `${call}: maxFraction`));
}

function reader<Input, Output>(schema: Schema<Input, Output>, make: (geometry: Output) => Collider) {
  return (geometry: Input, label: string): Collider => {
    const checked = read(schema, geometry, label);
    return blame(label, () => make(checked));
  };
}

const sphere = reader(SPHERE, sphereCollider);
const capsule = reader(CAPSULE, capsuleCollider);
const hull = reader(HULL, (geometry) => new ConvexCollider({ points: hullPoints(geometry) }));

function collide<A, B>(
  call: string,
  readA: (a: A, label: string) => Collider,
  readB: (b: B, label: string) => Collider,
): Collide<A, B> {
  return (a, b, transformB) => {
    const first = { shape: readA(a, `${call}: a`) };
    const manifold = shapeManifold(placed(readB(b, `${call}: b`), transformB, call), first, { maxDistance: REACH });
    if (!manifold) return { normal: [0, 0, 0], points: [], pointCount: 0 };
    const points = manifold.points.map(({ point, depth }) => ({
      point: toVec3(point.addScaledVector(manifold.normal, depth / 2)),
      separation: 0 - depth,
    }));
    return { normal: toVec3(manifold.normal), points, pointCount: points.length };
  };
}

/** Box3D's geometry functions, which need no world. A sphere, a capsule or a hull is written as it is in a shape. */
export const b3 = Object.freeze({
  b3ShapeDistance,
  b3ShapeCast,
  b3TimeOfImpact,
  /** The manifold of two spheres. */
  b3CollideSpheres: collide('b3CollideSpheres', sphere, sphere),
  /** The manifold of a capsule and a sphere. */
  b3CollideCapsuleAndSphere: collide('b3CollideCapsuleAndSphere', capsule, sphere),
  /** The manifold of a hull and a sphere. */
  b3CollideHullAndSphere: collide('b3CollideHullAndSphere', hull, sphere),
  /** The manifold of two capsules. */
  b3CollideCapsules: collide('b3CollideCapsules', capsule, capsule),
  /** The manifold of a hull and a capsule. */
  b3CollideHullAndCapsule: collide('b3CollideHullAndCapsule', hull, capsule),
  /** The manifold of two hulls. */
  b3CollideHulls: collide('b3CollideHulls', hull, hull),
});
