// Finds and reads the components in an object's `userData`.
import type { Object3D } from 'three';
import { isGroupOfPrimitives, isPrimitive, isSolid, partsOf } from '../internal.js';
import * as field from './fields.js';
import { reference } from './references.js';

const anyNumber = field.numberWhere('a number', (value) => !Number.isNaN(value));
const strength = field.numberWhere('a number from 0 up', (value) => value >= 0);

/** Rapier takes a restitution above 1, and programs written for it do give one. */
const cappedBounce: field.Reader<number> = (value, label) => Math.min(field.notNegative(value, label), 1);

const MATERIAL = {
  mass: field.notNegative,
  friction: field.notNegative,
  linearDamping: field.notNegative,
  angularDamping: field.notNegative,
};

export const READERS = {
  collision: field.record({
    type: field.choice('box', 'sphere', 'capsule', 'cylinder', 'cone', 'mesh', 'compound'),
    halfExtents: field.extents,
    radius: field.positive,
    height: field.positive,
    axis: field.axis,
    linearOffset: field.vector,
    angularOffset: field.rotation,
    convexHull: field.flag,
    renderAsset: reference,
    modelAsset: reference,
    collisionGroups: field.bits,
    collidesWith: field.bits,
  }),
  rigidbody: field.record({
    type: field.choice('static', 'dynamic', 'kinematic'),
    ...MATERIAL,
    restitution: field.fraction,
    density: field.positive,
    rollingResistance: field.notNegative,
    damping: field.notNegative,
    gravityScale: field.finite,
  }),
  joint: field.record({
    type: field.choice('hinge', 'slider', 'ball', 'fixed'),
    connectedTo: reference,
    anchor: field.vector,
    axis: field.direction,
    limits: field.tuple(['lower', 'upper'], 'two numbers, lower and upper', anyNumber),
    motor: field.record({
      targetPosition: field.finite,
      targetVelocity: field.finite,
      maxForce: strength,
      stiffness: field.notNegative,
      damping: strength,
      frequency: field.notNegative,
      dampingRatio: field.notNegative,
    }),
    friction: field.notNegative,
    collideConnected: field.flag,
    breakForce: strength,
    breakTorque: strength,
  }),
  // This one is three's, and programs keep things of their own in it.
  physics: field.record({ ...MATERIAL, restitution: cappedBounce }, 'ignored'),
};

export type Kind = keyof typeof READERS;
export type Markup<K extends Kind> = ReturnType<(typeof READERS)[K]>;

function written({ userData }: Object3D, kind: Kind): unknown {
  return userData[field.findKey(userData, kind) ?? kind];
}

/** GLTFLoader copies the extras of a mesh to each of its primitives. Gives what they all say. */
function writtenOnPrimitives(group: Object3D | null, kind: Kind): unknown {
  if (!group || !isGroupOfPrimitives(group)) return undefined;
  const [first, second] = group.children;
  return isSame(written(first, kind), written(second, kind)) ? written(first, kind) : undefined;
}

function isSame(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

/** Whether there is anything for three's convention to take a shape from. A scene is never one body. */
function hasLooseMesh(object: Object3D): boolean {
  if (isSolid(object)) return true;
  return !('isScene' in object) && partsOf(object).some(isLoose);
}

/** Whether it has a mesh that goes into the shape of what it hangs under. */
export function isLoose(child: Object3D): boolean {
  return !has(child, 'collision') && !isSeparate(child) && hasLooseMesh(child);
}

function find(object: Object3D, kind: Kind): unknown {
  const value = written(object, kind) ?? writtenOnPrimitives(object, kind);
  // A property that is switched off or left blank is none.
  if (!value || (kind === 'physics' && !hasLooseMesh(object))) return undefined;
  const shared = isPrimitive(object) ? writtenOnPrimitives(object.parent, kind) : undefined;
  return shared && isSame(value, shared) ? undefined : value;
}

export function has(object: Object3D, kind: Kind): boolean {
  return find(object, kind) !== undefined;
}

export function read<K extends Kind>(object: Object3D, kind: K): Markup<K> | undefined {
  const value = find(object, kind);
  return value === undefined ? undefined : (READERS[kind](value, kind) as Markup<K>);
}

/** Whether it is a body apart from whatever it hangs under. */
export function isSeparate(object: Object3D): boolean {
  return has(object, 'rigidbody') || has(object, 'physics');
}

/** The children that may give a compound shapes. Of a LOD's levels, that is the nearest that has any to give. */
export function childrenOf(object: Object3D): Object3D[] {
  return 'isLOD' in object ? partsOf(object, (part) => has(part, 'collision') && !isSeparate(part)) : object.children;
}

/** The outermost compound that takes in an object's shape. */
export function compoundOver(object: Object3D): Object3D | undefined {
  let compound: Object3D | undefined;
  for (let at = object; at.parent && !isSeparate(at); at = at.parent) {
    if (read(at.parent, 'collision')?.type === 'compound') compound = at.parent;
  }
  return compound;
}
