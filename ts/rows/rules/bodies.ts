// What a rule can ask of one body, as the last step left it.
import { Matrix3, Vector3 } from 'three';
import { type Body, PhysicsError } from '../../index.js';
import { manifoldsOf, mustBe } from '../../internal.js';
import { isRow } from '../actors.js';
import type { MassData } from '../format/body.js';
import type { Vec3 } from '../format/values.js';
import { solidOf } from '../physics/solid.js';
import type { Rows } from '../rows.js';
import type { Row } from '../types.js';
import { toVec3, vector } from '../vectors.js';
import { readVector, type Bounds } from './queries.js';
import { steppedPhysics } from './world.js';

/** One point of a manifold. */
export interface ManifoldPoint {
  /** From body a's centre of mass to the point, along the world's axes. */
  anchorA: Vec3;
  /** The same from body b's. */
  anchorB: Vec3;
  /** The gap, in metres. It is negative for an overlap. */
  separation: number;
  /** The push in the last substep, in N·s. */
  normalImpulse: number;
  /** The push over the whole step, in N·s. */
  totalNormalImpulse: number;
  /** How fast the two were parting before the step, in m/s. */
  normalVelocity: number;
  /** Tells the point from the others, from step to step. */
  featureId: number;
  /** Whether it was there in the step before. */
  persisted: boolean;
}

/** A patch where two shapes touch. */
export interface Manifold {
  /** From a to b. */
  normal: Vec3;
  /** Against turning about the normal, in N·m·s. */
  twistImpulse: number;
  /** Against sliding, in N·s. */
  frictionImpulse: Vec3;
  /** Against rolling, in N·m·s. */
  rollingImpulse: Vec3;
  /** One to four. */
  points: ManifoldPoint[];
}

/** Two shapes that touch. */
export interface Contact {
  /** The id of one body. */
  a: number;
  /** The id of the other. */
  b: number;
  /** Whichever of them was not asked about. */
  with: number;
  /** One for two convex shapes, and maybe more on a mesh or a height field. */
  manifolds: Manifold[];
}

function bodyOf(w: Rows, row: Row, call: string): Body {
  const { bodies } = steppedPhysics(w, call);
  if (!isRow(row)) throw new PhysicsError(mustBe(`${call}: row`, 'a row', row));
  const found = bodies.get(row.id);
  if (found?.row === row) return found.body;
  throw new PhysicsError(
    `${call}: row ${row.id} (${row.kind}) has no body. A row of a body's kind gets one in its first step.`,
  );
}

/** Every contact that a row's body is in, by the other body's id. */
export function contacts(w: Rows, row: Row): Contact[] {
  const manifolds = manifoldsOf(bodyOf(w, row, 'contacts'));
  const byFirst = new Map<number, Contact>();
  for (const { bodyA, bodyB, colliderA, colliderB, points, ...manifold } of manifolds) {
    const [a, b] = [solidOf(bodyA).id, solidOf(bodyB).id];
    const first = manifolds.findIndex((other) => other.colliderA === colliderA && other.colliderB === colliderB);
    const contact = byFirst.get(first) ?? { a, b, with: a === row.id ? b : a, manifolds: [] };
    byFirst.set(first, contact);
    contact.manifolds.push({
      normal: toVec3(manifold.normal),
      twistImpulse: manifold.twistImpulse,
      frictionImpulse: toVec3(manifold.frictionImpulse),
      rollingImpulse: toVec3(manifold.rollingImpulse),
      points: points.map(({ point, ...figures }) => ({
        anchorA: toVec3(new Vector3().subVectors(point, bodyA.worldCenterOfMass)),
        anchorB: toVec3(new Vector3().subVectors(point, bodyB.worldCenterOfMass)),
        ...figures,
      })),
    });
  }
  return [...byFirst.values()].sort((one, other) => one.with - other.with);
}

/** A body's mass, its centre of mass in its own frame, and its inertia about that. All are zero unless it is dynamic. */
export function massOf(w: Rows, row: Row): MassData {
  const { isDynamic, massProperties } = bodyOf(w, row, 'massOf');
  const weightless = { mass: 0, centerOfMass: new Vector3(), inertia: new Matrix3().multiplyScalar(0) };
  const { mass, centerOfMass, inertia } = (isDynamic && massProperties) || weightless;
  const [cx, cy, cz] = [0, 3, 6].map((start) => toVec3(vector(inertia.elements, start)));
  return { mass, center: toVec3(centerOfMass), inertia: { cx, cy, cz } };
}

/** The velocity of a point of the world as it rides on a body, in m/s. */
export function pointVelocity(w: Rows, row: Row, point: readonly number[]): Vec3 {
  return toVec3(bodyOf(w, row, 'pointVelocity').pointVelocity(readVector(point, 'pointVelocity: point')));
}

/** The box around a body's shapes, or its origin if it has none. */
export function boundsOf(w: Rows, row: Row): Bounds {
  const body = bodyOf(w, row, 'boundsOf');
  const box = body.getBounds();
  if (box.isEmpty()) box.expandByPoint(body.position);
  return [...toVec3(box.min), ...toVec3(box.max)];
}
