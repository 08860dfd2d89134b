// A ragdoll of eleven capsules. It stands on its origin and faces along z, with its arms down.
import { Quaternion, type Vector3 } from 'three';
import * as v from 'valibot';
import { MASS } from '../../internal.js';
import type { BodyEntry } from '../format/body.js';
import type { JointEntry } from '../format/joint.js';
import { COEFFICIENT, fields, FRAME, LENGTH, NO_TURN, number, POINT, read, ROTATION } from '../format/values.js';
import { SIZE, someFields, tuple, VECTOR, within, ZERO, type Vec3 } from '../format/values.js';
import { dataPath } from '../physics/overrides.js';
import { physicsOf, type Rows } from '../rows.js';
import type { ModKinds, Row } from '../types.js';
import { rotation, toVec3, vector } from '../vectors.js';

const RAGDOLL = fields({
  /** The spot between its feet. */
  pos: v.optional(VECTOR, ZERO),
  /** How it is turned. It faces along its z, with y up. */
  rot: v.optional(ROTATION, NO_TURN),
  /** In m/s. */
  vel: v.optional(VECTOR, ZERO),
  /** In metres. @default 1.8 */
  height: v.optional(number({ min: 0.01, max: 1000 }), 1.8),
  /** In kg. @default 75 */
  mass: v.optional(number(MASS), 75),
});

/**
 * What `ragdoll3d.spawn` takes.
 * @interface
 */
export type RagdollOptions = v.InferInput<typeof RAGDOLL>;

const ANGLES = tuple<[number, number]>(['lower', 'upper'], within(Math.PI));
const BONE_ROW = someFields({ reach: POINT, radius: SIZE, mass: number(MASS) });
const JOINT_ROW = someFields({
  frameA: FRAME,
  frameB: FRAME,
  cone: v.optional(LENGTH),
  turn: ANGLES,
  stiffness: COEFFICIENT,
});

/** In shares of the height and of the mass. */
interface Bone {
  readonly name: string;
  readonly ends: readonly [Vec3, Vec3];
  readonly radius: number;
  readonly share: number;
  readonly parent?: string;
  /** Where it meets its parent. */
  readonly pivot?: Vec3;
  /** Without a cone, it is a hinge about x. */
  readonly cone?: number;
  /** How far it twists about its length, or bends on its hinge. */
  readonly turn?: [number, number];
}

// prettier-ignore
function limbs(side: string, x: number): Bone[] {
  const [arm, leg] = [0.135 * x, 0.055 * x];
  return [
    { name: `${side}UpperArm`, parent: 'chest', pivot: [arm, 0.81, 0], ends: [[arm, 0.8, 0], [arm, 0.66, 0]], radius: 0.028, share: 0.03, cone: 2, turn: [-0.8, 0.8] },
    { name: `${side}Forearm`, parent: `${side}UpperArm`, pivot: [arm, 0.63, 0], ends: [[arm, 0.6, 0], [arm, 0.44, 0]], radius: 0.024, share: 0.025, turn: [-2.4, 0] },
    { name: `${side}Thigh`, parent: 'pelvis', pivot: [leg, 0.51, 0], ends: [[leg, 0.47, 0], [leg, 0.32, 0]], radius: 0.042, share: 0.1, cone: 1.2, turn: [-0.4, 0.4] },
    { name: `${side}Shin`, parent: `${side}Thigh`, pivot: [leg, 0.28, 0], ends: [[leg, 0.245, 0], [leg, 0.033, 0]], radius: 0.033, share: 0.06, turn: [0, 2.4] },
  ];
}

// prettier-ignore
const SKELETON: readonly Bone[] = [
  { name: 'pelvis', ends: [[-0.03, 0.56, 0], [0.03, 0.56, 0]], radius: 0.065, share: 0.17 },
  { name: 'chest', parent: 'pelvis', pivot: [0, 0.62, 0], ends: [[0, 0.69, 0], [0, 0.77, 0]], radius: 0.08, share: 0.32, cone: 0.6, turn: [-0.5, 0.5] },
  { name: 'head', parent: 'chest', pivot: [0, 0.86, 0], ends: [[0, 0.92, 0], [0, 0.945, 0]], radius: 0.055, share: 0.08, cone: 0.7, turn: [-1, 1] },
  ...limbs('left', 1),
  ...limbs('right', -1),
];

/** Turns that take a joint's z along the bones, for a cone, and across them, for a hinge. */
const ALONG = new Quaternion(Math.SQRT1_2, 0, 0, Math.SQRT1_2);
const ACROSS = new Quaternion(0, Math.SQRT1_2, 0, Math.SQRT1_2);
/** The torque of a joint's friction for each kilogram of its bone and each metre of height, in m/s². */
const STIFFNESS = 0.15;

function bone(row: Row): BodyEntry {
  const { reach, radius, mass } = read(BONE_ROW, row.data, dataPath(row));
  const volume = Math.PI * radius * radius * (2 * vector(reach).length() + (4 / 3) * radius);
  const capsule = { center1: toVec3(vector(reach).negate()), center2: reach, radius };
  return { shapes: [{ capsule, density: mass / volume, baseMaterial: { rollingResistance: 0.1 } }] };
}

function bonejoint(row: Row): JointEntry {
  const { frameA, frameB, cone, turn, stiffness } = read(JOINT_ROW, row.data, dataPath(row));
  const common = { localFrameA: frameA, localFrameB: frameB, enableMotor: true, maxMotorTorque: stiffness };
  const [lower, upper] = turn;
  if (cone === undefined)
    return { type: 'revolute', ...common, enableLimit: true, lowerAngle: lower, upperAngle: upper };
  const twist = { enableTwistLimit: true, lowerTwistAngle: lower, upperTwistAngle: upper };
  return { type: 'spherical', ...common, enableConeLimit: true, coneAngle: cone, ...twist };
}

/** A `kinds` mod that makes ragdolls: the kinds `bone` and `bonejoint`, each from the numbers on its row. */
export const ragdoll3d = Object.freeze({
  /** For `world.box3d.mods.kinds`. */
  kinds(): ModKinds {
    return { bodies: { bone }, joints: { bonejoint } };
  },

  /**
   * Spawns a standing ragdoll, and returns its bones by name: `pelvis`, `chest`, `head`, and `UpperArm`, `Forearm`,
   * `Thigh` and `Shin` after `left` or `right`. Each is a capsule of `radius` from `-reach` to `reach`.
   */
  spawn(w: Rows, options: RagdollOptions = {}): Record<string, Row> {
    physicsOf(w, 'ragdoll3d.spawn');
    const { pos, rot, vel, height, mass } = read(RAGDOLL, options, 'ragdoll3d.spawn: options');
    const scaled = (point: Vec3): Vector3 => vector(point).multiplyScalar(height);
    const rows: Record<string, Row> = {};
    const middles: Record<string, Vector3> = {};
    for (const { name, ends, radius, share, parent, pivot, cone, turn } of SKELETON) {
      const middle = (middles[name] = scaled(ends[0]).lerp(scaled(ends[1]), 0.5));
      const place = toVec3(middle.clone().applyQuaternion(rotation(rot)).add(vector(pos)));
      const reach = toVec3(scaled(ends[1]).sub(middle));
      rows[name] = w.spawn('bone', { name, pos: place, rot, vel, reach, radius: radius * height, mass: share * mass });
      if (!parent || !pivot) continue;
      const [frameA, frameB] = [parent, name].map((each) => ({
        pos: toVec3(scaled(pivot).sub(middles[each])),
        rot: [...(cone ? ALONG : ACROSS)],
      }));
      const stiffness = STIFFNESS * share * mass * height;
      w.spawn('bonejoint', {
        a: rows[parent].id,
        b: rows[name].id,
        frameA,
        frameB,
        turn,
        stiffness,
        ...(cone && { cone }),
      });
    }
    return rows;
  },
});
