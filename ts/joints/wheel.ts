import { Quaternion, type Vector3Like } from 'three';
import { PhysicsError } from '../errors.js';
import { mustBe } from '../input/check.js';
import { Form, type Watcher } from '../live/forms.js';
import { orientAlong, unitAlong } from './frames.js';
import { DRIVE, OPTIONAL_LIMITS, type JointDrive, type JointLimits } from './settings.js';
import { SixDofState, type AnchoredJointOptions } from './six-dof-state.js';
import { SixDofJoint } from './six-dof.js';

/** What `new WheelJoint` takes. Body A is the chassis, body B the wheel, `anchor` the hub and `axis` the axle. */
export interface WheelJointOptions extends AnchoredJointOptions {
  /** The joint's y, which the wheel travels along and steers about, in the world. @default (0, 1, 0) */
  up?: Vector3Like;
  /** The spring that carries the chassis. Without it or its limits, the wheel does not travel. */
  suspension?: JointDrive;
  /** How far the wheel may travel up, in metres. */
  suspensionLimits?: JointLimits;
  /** What steers the wheel. Without it or its limits, the wheel points straight ahead. */
  steering?: JointDrive;
  /** How far the wheel may steer, in radians. */
  steeringLimits?: JointLimits;
  /** What spins the wheel, or brakes it. */
  motor?: JointDrive;
  /** The torque that resists spinning and steering, in N·m. @default 0 */
  friction?: number;
}

interface Mount {
  suspension: JointDrive | undefined;
  suspensionLimits: JointLimits | undefined;
  steering: JointDrive | undefined;
  steeringLimits: JointLimits | undefined;
}

const CALL = 'WheelJoint';
const MOUNT = /* @__PURE__ */ new Form<Mount>(CALL, {
  suspension: DRIVE,
  suspensionLimits: OPTIONAL_LIMITS,
  steering: DRIVE,
  steeringLimits: OPTIONAL_LIMITS,
});

/** The sine of the least angle between `up` and the axle. Any nearer, and rounding would pick the direction. */
const LEAST_SINE = 1e-6;

/** The turn about the axle that brings the joint's y as near to `up` as it can come. */
function rollToward({ axis, up = { x: 0, y: 1, z: 0 } }: WheelJointOptions): Quaternion {
  const { y, z } = unitAlong(up, `${CALL}: up`).applyQuaternion(orientAlong(axis, CALL).conjugate());
  const across = Math.sqrt(y * y + z * z);
  if (across < LEAST_SINE) throw new PhysicsError(mustBe(`${CALL}: up`, 'across the axle, which is axis', up));
  // Two forms of the tangent of the half angle, each taken where it has no cancellation.
  return (y >= 0 ? new Quaternion(z, 0, 0, across + y) : new Quaternion(across - y, 0, 0, z)).normalize();
}

/** Holds a wheel to a chassis. It spins about its axle, and can travel on a spring and steer. */
export class WheelJoint extends SixDofJoint {
  readonly #state: SixDofState;
  readonly #mount: Mount;
  readonly #watcher: Watcher = { edited: () => this.#apply() };

  constructor(options: WheelJointOptions) {
    const state = new SixDofState(options, CALL);
    super(options, state);
    this.#state = state;
    state.own = this.#mount = MOUNT.fromOptions(options, CALL);
    if (options.frameA === undefined) {
      const roll = rollToward(options);
      state.frames.frameA.quaternion.multiply(roll);
      state.frames.frameB.quaternion.multiply(roll);
    }
    state.axes.angular[0] = 'free';
    state.setMotor('angularDrives', options.motor, `${CALL}: motor`);
    this.#apply();
  }

  /** The spring that carries the chassis. */
  get suspension(): JointDrive | undefined {
    return MOUNT.get(this.#mount, 'suspension', this.#watcher);
  }
  set suspension(value: JointDrive | undefined) {
    MOUNT.set(this.#mount, 'suspension', value, this.#watcher);
  }

  /** How far the wheel may travel up, in metres. */
  get suspensionLimits(): JointLimits | undefined {
    return MOUNT.get(this.#mount, 'suspensionLimits', this.#watcher);
  }
  set suspensionLimits(value: JointLimits | undefined) {
    MOUNT.set(this.#mount, 'suspensionLimits', value, this.#watcher);
  }

  /** What steers the wheel. Its `targetPosition` is the angle to steer to. */
  get steering(): JointDrive | undefined {
    return MOUNT.get(this.#mount, 'steering', this.#watcher);
  }
  set steering(value: JointDrive | undefined) {
    MOUNT.set(this.#mount, 'steering', value, this.#watcher);
  }

  /** How far the wheel may steer, in radians. */
  get steeringLimits(): JointLimits | undefined {
    return MOUNT.get(this.#mount, 'steeringLimits', this.#watcher);
  }
  set steeringLimits(value: JointLimits | undefined) {
    MOUNT.set(this.#mount, 'steeringLimits', value, this.#watcher);
  }

  /** What spins the wheel, right-handed about its axle, or brakes it. */
  get motor(): JointDrive | undefined {
    return this.#state.motorOf('angularDrives');
  }
  set motor(value: JointDrive | undefined) {
    this.#state.setMotor('angularDrives', value, 'WheelJoint.motor');
  }

  /** How far the wheel has travelled up since the joint was made, in metres. */
  get suspensionTravel(): number {
    return this.#state.measure().linear.y;
  }

  /** How far the wheel is steered, in radians, right-handed about `up`. */
  get steeringAngle(): number {
    return this.#state.measure().swing.y;
  }

  #apply(): void {
    const { axes } = this.#state;
    const { suspension, suspensionLimits, steering, steeringLimits } = this.#mount;
    axes.linear[1] = suspensionLimits ?? (suspension ? 'free' : 'locked');
    axes.linearDrives[1] = suspension;
    axes.angular[1] = steeringLimits ?? (steering ? 'free' : 'locked');
    axes.angularDrives[1] = steering;
    this.#state.edited();
  }
}
