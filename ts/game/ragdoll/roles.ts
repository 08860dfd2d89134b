// Which of a figure's bones need bodies, and from what they hang, so that its limbs bend only at their joints.
import { Line3, Vector3, type Object3D } from 'three';
import { cheapest, isUnder, meanOf, type BindPose, type BoundBone } from './bind.js';
import type { Figure } from './figure.js';
import type { Limb } from './limbs.js';

/** Where a figure departs from the rule that a bone with enough skin gets a body, which hangs from its parent's. */
export interface Roles {
  /** Whether a bone gets a body, however much skin it moves. */
  readonly hasBody: Map<Object3D, boolean>;
  /** What a bone hangs from in the flesh, where the rig has it hang from something else. */
  readonly parents: Map<Object3D, Object3D>;
  /** Twist bones that do not follow their limb in the rig, and so need bodies that are fixed to it. */
  readonly fixed: Set<Object3D>;
}

/** How far from a bone's axis a twist bone may be, as a share of the bone's length. */
const ON_AXIS = 0.1;
/** How far from the end of a shin its foot may start, as a share of the leg's length. */
const AT_ANKLE = 0.15;

export function noRoles(): Roles {
  return { hasBody: new Map(), parents: new Map(), fixed: new Set() };
}

function adopt(roles: Roles, child: BoundBone, parent: BoundBone): void {
  roles.parents.set(child.object, parent.object);
  roles.hasBody.set(child.object, true);
}

function liesAlong({ joint, allSkin }: BoundBone, axis: Line3): boolean {
  const gapOf = (point: Vector3): number => axis.closestPointToPoint(point, true, new Vector3()).distanceTo(point);
  const middle = meanOf(allSkin);
  const share = axis.closestPointToPointParameter(middle, false);
  return share > 0 && share < 1 && Math.max(gapOf(joint), gapOf(middle) / 2) < ON_AXIS * axis.distance();
}

function castLimb(roles: Roles, { upper, lower, end, tip, length }: Limb, bones: readonly BoundBone[]): void {
  for (const [owner, next] of [
    [upper, lower],
    [lower, end],
  ] as const) {
    const axis = new Line3(owner.joint, next?.joint ?? tip);
    roles.hasBody.set(owner.object, true);
    for (const bone of bones) {
      if (isUnder(owner, bone) || (next && isUnder(bone, next))) continue;
      if (isUnder(bone, owner)) {
        if (isUnder(next, bone) || liesAlong(bone, axis)) roles.hasBody.set(bone.object, false);
      } else if (isUnder(owner, bone.parent ?? owner) && liesAlong(bone, axis)) {
        adopt(roles, bone, owner);
        roles.fixed.add(bone.object);
      }
    }
  }
  if (end) return;
  // A foot that is also its leg's IK target hangs from the root.
  const loose = bones.filter((bone) => !isUnder(bone, upper) && !isUnder(upper, bone) && bone.skin.length > 0);
  const foot = cheapest(loose, ({ joint }) => joint.distanceTo(tip));
  if (foot && foot.joint.distanceTo(tip) < AT_ANKLE * length) adopt(roles, foot, lower);
}

function hasSkinAbove({ parent }: BoundBone): boolean {
  return parent !== undefined && (parent.skin.length > 0 || hasSkinAbove(parent));
}

export function rolesOf({ legs, arms }: Figure, pose: BindPose): Roles {
  const roles = noRoles();
  const limbs = [...legs, ...arms];
  const bones = [...pose.values()].filter(({ allSkin }) => allSkin.length > 0);
  for (const limb of limbs) castLimb(roles, limb, bones);
  // Rigify's limbs hang from control bones, or from nothing, and not from the trunk.
  const tops = [...limbs.map(({ upper }) => upper), ...[...roles.parents.keys()].map((bone) => pose.get(bone)!)];
  const trunk = bones.filter((bone) => bone.skin.length > 0 && !tops.some((top) => isUnder(bone, top)));
  for (const pair of [legs, arms]) {
    const middle = meanOf(pair.map(({ upper }) => upper.joint));
    const carrier = cheapest(trunk, ({ skin }) => meanOf(skin).distanceTo(middle));
    for (const { upper } of pair) if (carrier && !hasSkinAbove(upper)) adopt(roles, upper, carrier);
  }
  return roles;
}
