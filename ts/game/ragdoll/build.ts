import { Quaternion, type Matrix4, type Object3D } from 'three';
import { Body, DEFAULT_DENSITY, PhysicsError } from '../../index.js';
import { checkNames, checkNumber, checkOptions, worldMatrixOf } from '../../internal.js';
import { swimmers } from '../buoyancy/swimmers.js';
import { checkAxis, MASS } from '../limits.js';
import { rigidFrameOf, rotationOf } from '../pose.js';
import { Link, type Range } from './link.js';
import { RAGDOLL_LIMITS, type RagdollOptions } from './options.js';
import type { PartPlan, Plan } from './plan.js';

/** A model that weighs as much as water would hang in it, so it floats as a person does with full lungs: at 950 kg/m³. */
const LUNGS = 1 / 0.95;

export function buildBodies({ parts, mass: usual }: Plan, options: RagdollOptions): Body[] {
  const { mass = usual, friction = 0.8, collisionGroups, collidesWith } = options;
  const volume = parts.reduce((sum, { collider }) => sum + collider.massProperties({ density: 1 })!.mass, 0);
  const density = mass === undefined ? DEFAULT_DENSITY : checkNumber(mass, MASS, 'Ragdoll: mass') / volume;
  return parts.map(({ bone, collider }) => {
    collider.friction = friction;
    swimmers.set(collider, mass === undefined ? LUNGS : 1);
    if (collisionGroups !== undefined) collider.collisionGroups = collisionGroups;
    if (collidesWith !== undefined) collider.collidesWith = collidesWith;
    return new Body({ object: bone, colliders: [collider], density });
  });
}

function rangeOf({ bone, along, limits: natural }: PartPlan, options: RagdollOptions): Range {
  const { swingLimit, twistLimits } = options;
  const limits = options.limits ?? {};
  const common = swingLimit === undefined && twistLimits === undefined ? natural : { swingLimit, twistLimits };
  if (Object.hasOwn(limits, bone.name)) checkNames(limits[bone.name], RAGDOLL_LIMITS, 'Ragdoll: limits');
  const chosen = { ...common, ...(Object.hasOwn(limits, bone.name) ? limits[bone.name] : undefined) };
  return {
    axis: checkAxis(chosen.axis ?? along, `Ragdoll: limits.${bone.name}.axis`),
    swingLimit: chosen.swingLimit ?? 0.8,
    twistLimits: chosen.twistLimits ?? { lower: -0.5, upper: 0.5 },
  };
}

/** The turn in the world that takes a bone to `rest`. */
function turnTo(rest: Matrix4, bone: Object3D): Quaternion {
  return rotationOf(rest, new Quaternion()).multiply(rotationOf(worldMatrixOf(bone), new Quaternion()).conjugate());
}

/** How a bone's body would be turned in that of `parent` if the bone were at `rest`. */
function restIn(parent: Object3D, bone: Object3D, rest: Matrix4): Quaternion {
  const [outer, own] = [parent, bone].map((each) => rotationOf(rigidFrameOf(each), new Quaternion()));
  return outer.conjugate().multiply(turnTo(rest, bone)).multiply(own);
}

/** One for each part but the first. */
export function buildLinks({ parts }: Plan, bodies: readonly Body[], options: RagdollOptions): Link[] {
  const jointed = parts.slice(1).map(({ bone }) => bone.name);
  const named = Object.keys(checkOptions(options.limits ?? {}, 'Ragdoll: limits'));
  const stranger = named.find((name) => !jointed.includes(name));
  if (stranger !== undefined) {
    throw new PhysicsError(
      `Ragdoll: limits names "${stranger}", which has no joint. Use one of: ${jointed.join(', ')}.`,
    );
  }
  const limbs = bodies.map((body) => [body]);
  for (let index = parts.length - 1; index > 0; index--) limbs[parts[index].parent!].push(...limbs[index]);
  return parts.slice(1).map((part, before) => {
    const limb = limbs[before + 1];
    const { bone, rest, hingeRest } = part;
    const link = new Link(
      bodies[part.parent!],
      limb,
      (rest ? turnTo(rest, bone) : new Quaternion()).multiply(limb[0].quaternion),
      rangeOf(part, options),
      hingeRest && (() => restIn(parts[part.parent!].bone, bone, hingeRest())),
    );
    link.seat();
    link.fit();
    return link;
  });
}
