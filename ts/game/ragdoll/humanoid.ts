import { Bone, Group, Quaternion, Vector3, type Vector3Tuple } from 'three';
import { BoxCollider, CapsuleCollider, type Collider } from '../../index.js';
import { checkNumber, checkRotation, checkVector, MAX_COMPONENT } from '../../internal.js';
import { SIZE } from '../limits.js';
import type { HumanoidOptions, RagdollLimits } from './options.js';
import type { PartPlan, Plan } from './plan.js';

/** A part of a standing figure that is 1.8 m tall, with its arms at its sides. */
interface Segment {
  name: string;
  parent?: string;
  joint: Vector3Tuple;
  /** The heights of its two ends. */
  span: [low: number, high: number];
  /** The radius of a capsule, or the width and depth of a box. */
  girth: number | [width: number, depth: number];
  limits?: RagdollLimits;
}

const HEIGHT = 1.8;
const MASS = 70;

function ball(swingLimit: number, twist: number): RagdollLimits {
  return { swingLimit, twistLimits: { lower: -twist, upper: twist } };
}

function hinge(lower: number, upper: number): RagdollLimits {
  return { axis: { x: 1, y: 0, z: 0 }, swingLimit: 0.1, twistLimits: { lower, upper } };
}

function limbs(side: string, x: number): Segment[] {
  return [
    {
      name: `${side}UpperArm`,
      parent: 'chest',
      joint: [0.235 * x, 1.45, 0],
      span: [1.12, 1.5],
      girth: 0.048,
      limits: ball(1.9, 0.8),
    },
    {
      name: `${side}LowerArm`,
      parent: `${side}UpperArm`,
      joint: [0.235 * x, 1.15, 0],
      span: [0.74, 1.18],
      girth: 0.042,
      limits: hinge(-2.4, 0),
    },
    {
      name: `${side}UpperLeg`,
      parent: 'hips',
      joint: [0.09 * x, 0.92, 0],
      span: [0.46, 0.97],
      girth: 0.078,
      limits: ball(1.2, 0.4),
    },
    {
      name: `${side}LowerLeg`,
      parent: `${side}UpperLeg`,
      joint: [0.09 * x, 0.5, 0],
      span: [0, 0.54],
      girth: 0.056,
      limits: hinge(0, 2.3),
    },
  ];
}

function segments(): Segment[] {
  return [
    { name: 'hips', joint: [0, 0.98, 0], span: [0.88, 1.12], girth: [0.32, 0.2] },
    {
      name: 'chest',
      parent: 'hips',
      joint: [0, 1.12, 0],
      span: [1.12, 1.52],
      girth: [0.34, 0.2],
      limits: ball(0.6, 0.5),
    },
    { name: 'head', parent: 'chest', joint: [0, 1.54, 0], span: [1.54, 1.8], girth: 0.095, limits: ball(0.7, 0.9) },
    ...limbs('left', 1),
    ...limbs('right', -1),
  ];
}

function colliderOf({ joint, span: [low, high], girth }: Segment, scale: number): Collider {
  const offset = new Vector3(0, scale * ((low + high) / 2 - joint[1]), 0);
  return typeof girth === 'number'
    ? new CapsuleCollider({ radius: scale * girth, length: scale * (high - low - 2 * girth), offset })
    : new BoxCollider({ size: new Vector3(girth[0], high - low, girth[1]).multiplyScalar(scale), offset });
}

/** Eleven parts, on bones of their own. */
export function planHumanoid({ height = HEIGHT, position, quaternion }: HumanoidOptions): Plan {
  const scale = checkNumber(height, SIZE, 'Ragdoll: height') / HEIGHT;
  const root = new Group();
  if (position !== undefined) root.position.copy(checkVector(position, MAX_COMPONENT, 'Ragdoll: position'));
  if (quaternion !== undefined) {
    const { x, y, z, w = NaN } = quaternion ?? {};
    checkRotation(root.quaternion.copy(new Quaternion(x, y, z, w)), 'Ragdoll: quaternion', new Quaternion());
    root.quaternion.normalize();
  }
  const all = segments();
  const parts: PartPlan[] = [];
  for (const segment of all) {
    const parent = segment.parent ? all.findIndex(({ name }) => name === segment.parent) : undefined;
    const bone = new Bone();
    bone.name = segment.name;
    bone.position.fromArray(segment.joint);
    if (parent !== undefined) bone.position.sub(new Vector3(...all[parent].joint));
    bone.position.multiplyScalar(scale);
    (parent === undefined ? root : parts[parent].bone).add(bone);
    const collider = colliderOf(segment, scale);
    parts.push({ bone, parent, collider, along: collider.offset.clone(), limits: segment.limits });
  }
  return {
    root,
    parts,
    meshes: [],
    up: new Vector3(0, 1, 0),
    forward: new Vector3(0, 0, 1),
    mass: MASS * scale * scale * scale,
  };
}
