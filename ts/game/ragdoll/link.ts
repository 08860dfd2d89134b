import { Matrix3, Quaternion, Vector3 } from 'three';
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
/** A swing of less than this, in radians, must not unlock a joint that has none. */
const ROUNDING = 1e-4;
/** The share of a target's roll that a hinge takes up in a step. All at once would be a jolt. */
const FOLLOWING = 0.25;

const X_AXIS = /* @__PURE__ */ new Vector3(1, 0, 0);
/** Stands for a part that loaded bytes have made a static body with no mass. */
const UNWEIGHED = { mass: 1, inertia: /* @__PURE__ */ new Matrix3() };
const _turn = /* @__PURE__ */ new Quaternion();
const _other = /* @__PURE__ */ new Quaternion();

/** The mass of some parts, and its first and second moments about the first one's joint, each at its most. */
export function heftOf(limb: readonly Body[]): { mass: number; moment: number; inertia: number } {
  const sum = { mass: 0, moment: 0, inertia: 0 };
  for (const { massProperties, worldCenterOfMass } of limb) {
    const { mass, inertia } = massProperties ?? UNWEIGHED;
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
  /** In the part's frame, as it was built. */
  private readonly frame: Quaternion;
  private readonly hingeRest: (() => Quaternion) | undefined;
  /** A hinge's limits from before they were widened, and what they were widened to. */
  private widening: { from: number[]; to: number[] } | undefined;

  /**
   * `limb` is the part and all that hangs from it, and `rest` the part's orientation in the world if it were at rest.
   * A model's knee or elbow has `hingeRest`, which gives that orientation in the parent's frame, as the bones are now.
   */
  constructor(
    parent: Body,
    limb: readonly Body[],
    rest: Quaternion,
    { axis, swingLimit, twistLimits }: Range,
    hingeRest?: () => Quaternion,
  ) {
    const [part] = limb;
    const { moment, inertia } = heftOf(limb);
    this.inertia = inertia;
    this.hingeRest = hingeRest;
    const frame = (this.frame = new Quaternion().setFromUnitVectors(X_AXIS, axis));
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

  /**
   * Lines a model's hinge up with the pose that its bones are in. Animations roll forearms and twist bones, and a hinge
   * that was widened to take that in would be a cone. What earlier poses widened is undone, unless it was edited since.
   */
  seat(): void {
    const { joint, frame, hingeRest, widening } = this;
    if (!hingeRest) return;
    if (widening && this.limits().every((limit, index) => limit === widening.to[index])) {
      const [swing, lower, upper] = widening.from;
      joint.swingLimit = swing;
      joint.twistLimits = { lower, upper };
    }
    this.widening = undefined;
    joint.frameA.quaternion.copy(hingeRest().multiply(frame));
    joint.frameB.quaternion.copy(frame);
    this.absorb(this.turnBetween(joint.bodyA.quaternion, joint.bodyB!.quaternion), 1);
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
    if (this.isHinge) this.absorb(this.turnBetween(parent, part), FOLLOWING);
    const turn = this.turnBetween(parent, part);
    this.allow(turn);
    this.joint.orientationDrive?.target.copy(turn);
  }

  private turnBetween(parent: Quaternion, part: Quaternion): Quaternion {
    const { frameA, frameB } = this.joint;
    _other.multiplyQuaternions(part, frameB.quaternion);
    return _turn.multiplyQuaternions(parent, frameA.quaternion).conjugate().multiply(_other).normalize();
  }

  /** Whether it is a model's knee or elbow that has been left with no swing. */
  private get isHinge(): boolean {
    return this.hingeRest !== undefined && this.joint.swingLimit === 0;
  }

  /** Turns the part's frame to take up a share of the swing in a turn, which is overwritten. */
  private absorb(turn: Quaternion, share: number): void {
    if (2 * Math.sqrt(turn.y * turn.y + turn.z * turn.z) < ROUNDING) return;
    const { quaternion } = this.joint.frameB;
    const { x, y, z, w } = _other.set(turn.x, 0, 0, turn.w).normalize().premultiply(turn.conjugate());
    _other.set(share * x, share * y, share * z, share * w + 1 - share).normalize();
    quaternion.copy(_other.premultiply(quaternion));
  }

  /** NaN stands for a limit that is no single number. */
  private limits(): number[] {
    const { swingLimit, twistLimits } = this.joint;
    return [typeof swingLimit === 'number' ? swingLimit : NaN, twistLimits?.lower ?? NaN, twistLimits?.upper ?? NaN];
  }

  /** Widens the limits to take in a turn, so that they never fight the pose that a model or an animation is in. */
  private allow({ x, y, z, w }: Quaternion): void {
    const { swingLimit, twistLimits } = this.joint;
    const swing = 2 * atan2(Math.sqrt(y * y + z * z), Math.sqrt(x * x + w * w));
    const twist = 2 * atan2(w < 0 ? -x : x, Math.abs(w));
    const before = this.hingeRest && this.limits();
    if (!this.isHinge && typeof swingLimit === 'number' && swing > Math.max(swingLimit, ROUNDING))
      this.joint.swingLimit = Math.min(swing, Math.PI);
    if (twistLimits && twist > twistLimits.upper) twistLimits.upper = twist;
    if (twistLimits && twist < twistLimits.lower) twistLimits.lower = twist;
    if (!before) return;
    const { from, to } = this.widening ?? { from: before, to: before };
    this.widening = { from: before.every((limit, index) => limit === to[index]) ? from : before, to: this.limits() };
  }
}
