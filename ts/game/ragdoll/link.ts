import { Quaternion, Vector3 } from 'three';
import { ConeTwistJoint, type Body, type JointLimits } from '../../index.js';
import { atan2 } from '../../internal.js';

/** What a joint may do. */
export interface Range {
  readonly axis: Vector3;
  readonly swingLimit: number;
  readonly twistLimits: JointLimits;
}

/** A joint's friction, as a share of the torque that would hold its limb level on Earth. It lets a fallen body rest. */
const FRICTION = 0.05 * 9.81;

const X_AXIS = /* @__PURE__ */ new Vector3(1, 0, 0);
const _turn = /* @__PURE__ */ new Quaternion();
const _other = /* @__PURE__ */ new Quaternion();

/** The mass of some parts, and its first and second moments about the first one's joint, each at its most. */
export function heftOf(limb: readonly Body[]): { mass: number; moment: number; inertia: number } {
  const sum = { mass: 0, moment: 0, inertia: 0 };
  for (const { massProperties, worldCenterOfMass } of limb) {
    const { mass, inertia } = massProperties!;
    const reach = worldCenterOfMass.distanceTo(limb[0].position);
    sum.mass += mass;
    sum.moment += mass * reach;
    sum.inertia += mass * reach * reach + (inertia.elements[0] + inertia.elements[4] + inertia.elements[8]) / 3;
  }
  return sum;
}

/** The joint between a part and its parent. */
export class Link {
  readonly joint: ConeTwistJoint;
  /** Of all that the joint moves, about the joint, in kg·m². */
  private readonly inertia: number;

  /**
   * `limb` is the part and all that hangs from it, and `rest` the part's orientation in the world if it were at rest.
   */
  constructor(parent: Body, limb: readonly Body[], rest: Quaternion, { axis, swingLimit, twistLimits }: Range) {
    const [part] = limb;
    const { moment, inertia } = heftOf(limb);
    this.inertia = inertia;
    const frame = new Quaternion().setFromUnitVectors(X_AXIS, axis);
    this.joint = new ConeTwistJoint({
      bodyA: parent,
      bodyB: part,
      frameA: { quaternion: parent.quaternion.clone().conjugate().multiply(rest).multiply(frame) },
      frameB: { quaternion: frame },
      swingLimit,
      twistLimits,
      friction: FRICTION * moment,
      collideConnected: false,
    });
  }

  /** Makes the pose that the two parts are in a legal one. */
  fit(): void {
    const { joint } = this;
    const { bodyA, bodyB } = joint;
    joint.frameA.position.copy(bodyA.worldToLocal(bodyB!.position.clone()));
    this.allow(this.turnBetween(bodyA.quaternion, bodyB!.quaternion));
  }

  /** Gives it a critically damped muscle that suits its whole limb. `frequency` is in rad/s. */
  tense(frequency: number, maxTorque: number): void {
    const { inertia, joint } = this;
    const target = joint.orientationDrive?.target;
    joint.orientationDrive = {
      target,
      stiffness: inertia * frequency * frequency,
      damping: 2 * inertia * frequency,
      maxTorque,
    };
  }

  /** Aims the muscle at the pose in which the two parts are turned so. */
  aim(parent: Quaternion, part: Quaternion): void {
    const turn = this.turnBetween(parent, part);
    this.allow(turn);
    this.joint.orientationDrive?.target.copy(turn);
  }

  private turnBetween(parent: Quaternion, part: Quaternion): Quaternion {
    const { frameA, frameB } = this.joint;
    _other.multiplyQuaternions(part, frameB.quaternion);
    return _turn.multiplyQuaternions(parent, frameA.quaternion).conjugate().multiply(_other).normalize();
  }

  /** Widens the limits to take in a turn, so that they never fight the pose that a model or an animation is in. */
  private allow({ x, y, z, w }: Quaternion): void {
    const { swingLimit, twistLimits } = this.joint;
    const swing = 2 * atan2(Math.sqrt(y * y + z * z), Math.sqrt(x * x + w * w));
    const twist = 2 * atan2(w < 0 ? -x : x, Math.abs(w));
    if (typeof swingLimit === 'number' && swing > swingLimit) this.joint.swingLimit = Math.min(swing, Math.PI);
    if (twistLimits && twist > twistLimits.upper) twistLimits.upper = twist;
    if (twistLimits && twist < twistLimits.lower) twistLimits.lower = twist;
  }
}
