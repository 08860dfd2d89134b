// The axles and the ranges of a figure's knees and elbows.
import { Matrix4, Quaternion, Vector3, type Object3D } from 'three';
import { atan2, cos, sin } from '../../internal.js';
import { rigidFrameOf } from '../pose.js';
import { posingOf, type BoundBone } from './bind.js';
import type { Figure } from './figure.js';
import type { Limb } from './limbs.js';
import type { RagdollLimits } from './options.js';

/** A knee or an elbow. */
export interface Hinge {
  readonly limits: RagdollLimits;
  /** The lower bone's world matrix if it were unfolded to its bind pose, in the plane that it is bent in now. */
  readonly hingeRest: () => Matrix4;
}

/** How far each folds from straight, in radians. */
const KNEE = 2.3;
const ELBOW = 2.4;
/** The sine of a bend that shows the plane of a hinge, if it is near the usual plane. A lesser one may be a bow leg. */
const CLEAR_BEND = 0.25;
/** The same, whichever way it goes. */
const DEEP_BEND = 0.45;

/** Takes a direction from the space of the bind pose to the frame of a bone's body. */
export function toBodyFrame(direction: Vector3, bone: BoundBone): Vector3 {
  return direction.clone().transformDirection(rigidFrameOf(bone.object).invert().multiply(posingOf(bone)));
}

/**
 * How far a pose has turned the plane of a bend about the upper bone, in radians. Animators often do that at the elbow
 * in place of rolling the arm. `bound` and `posed` are the ways along the lower bone.
 */
function rollOf(along: Vector3, toward: Vector3, bound: Vector3, posed: Vector3): number {
  const side = new Vector3().crossVectors(along, toward);
  const [x, y, bow] = [posed.dot(toward), posed.dot(side), bound.dot(side)];
  if (x < CLEAR_BEND) return 0;
  return atan2(y, x) - atan2(bow, Math.sqrt(Math.max(x * x + y * y - bow * bow, 0)));
}

/** `usual` is the way that the limb's tip goes as a person's starts to fold. */
function hingeOf({ upper, lower, tip }: Limb, usual: Vector3, range: number): Hinge {
  const along = lower.joint.clone().sub(upper.joint).normalize();
  const onward = tip.clone().sub(lower.joint).normalize();
  const own = onward.clone().projectOnPlane(along);
  const toward = usual.clone().projectOnPlane(along).normalize();
  const sine = own.length();
  if (sine > DEEP_BEND || (sine > CLEAR_BEND && Math.abs(own.dot(toward)) > 0.7 * sine)) toward.copy(own).normalize();
  const bend = atan2(onward.dot(toward), onward.dot(along));
  // The product is taken in the body's frame, as a mirror on the way there would reverse it.
  const axis = new Vector3().crossVectors(toBodyFrame(along, lower), toBodyFrame(toward, lower));
  // A swing of 0 is locked about both axes, which holds far better in a blow than a narrow cone.
  const limits = { axis, swingLimit: 0, twistLimits: { lower: Math.min(-bend, 0), upper: Math.max(range - bend, 0) } };
  const hingeRest = (): Matrix4 => {
    const above = posingOf(lower.parent!);
    const posed = onward.clone().transformDirection(above.clone().invert().multiply(posingOf(lower)));
    const half = rollOf(along, toward, onward, posed) / 2;
    const roll = new Quaternion(...along.clone().multiplyScalar(sin(half)).toArray(), cos(half));
    return above.multiply(new Matrix4().makeRotationFromQuaternion(roll)).multiply(lower.matrix);
  };
  return { limits, hingeRest };
}

/** By the bone that each one moves. */
export function hingesOf({ legs, arms, up, forward }: Figure): Map<Object3D, Hinge> {
  const hinges = new Map<Object3D, Hinge>();
  for (const leg of legs) hinges.set(leg.lower.object, hingeOf(leg, forward.clone().negate(), KNEE));
  for (const arm of arms) {
    const isHeldOut = arm.lower.joint.clone().sub(arm.upper.joint).normalize().dot(forward) > 0.8;
    hinges.set(arm.lower.object, hingeOf(arm, isHeldOut ? up : forward, ELBOW));
  }
  return hinges;
}
