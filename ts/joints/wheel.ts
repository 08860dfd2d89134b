import { Quaternion, type Vector3Like } from 'three';
import { HANDLE } from '../engine/handle.js';
import { PhysicsError } from '../errors.js';
import { checkOptions, mustBe } from '../input/check.js';
import type { Names } from '../input/names.js';
import { AxisRecord, DriveRecord, JointKind, JointRecord, PoseRecord } from '../wasm/generated/clatter.js';
import { ANGULAR, axisAt, AxisSetting, LINEAR } from './axes.js';
import { measureFrames, orientAlong, unitAlong } from './frames.js';
import { DRIVE, FREEDOM, OPTIONAL_LIMITS, type JointDrive, type JointLimits } from './settings.js';
import { ANCHORED_OPTIONS, SixDofJoint, type AnchoredJointOptions } from './six-dof.js';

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

const OPTIONS: Names<WheelJointOptions> = {
  ...ANCHORED_OPTIONS,
  up: 1,
  suspension: 1,
  suspensionLimits: 1,
  steering: 1,
  steeringLimits: 1,
  motor: 1,
  friction: 1,
};

const CALL = 'WheelJoint';
const TRAVEL = LINEAR + 1;
const STEER = ANGULAR + 1;
const SUSPENSION = /* @__PURE__ */ new AxisSetting(CALL, 'suspension', TRAVEL, AxisRecord.Drive, DRIVE);
const SUSPENSION_LIMITS = /* @__PURE__ */ new AxisSetting(
  CALL,
  'suspensionLimits',
  TRAVEL,
  AxisRecord.Lower,
  OPTIONAL_LIMITS,
);
const STEERING = /* @__PURE__ */ new AxisSetting(CALL, 'steering', STEER, AxisRecord.Drive, DRIVE);
const STEERING_LIMITS = /* @__PURE__ */ new AxisSetting(
  CALL,
  'steeringLimits',
  STEER,
  AxisRecord.Lower,
  OPTIONAL_LIMITS,
);
const MOTOR = /* @__PURE__ */ new AxisSetting(CALL, 'motor', ANGULAR, AxisRecord.Drive, DRIVE);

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
  /** @internal */
  protected static override readonly label: string = CALL;
  /** @internal */
  static override readonly kind: JointKind = JointKind.Wheel;

  constructor(options: WheelJointOptions) {
    super(checkOptions(options, CALL, new.target === WheelJoint && OPTIONS));
    const state = this[HANDLE];
    const record = state.detached;
    SUSPENSION.encode(options.suspension, state);
    SUSPENSION_LIMITS.encode(options.suspensionLimits, state);
    STEERING.encode(options.steering, state);
    STEERING_LIMITS.encode(options.steeringLimits, state);
    if (options.frameA === undefined) {
      const roll = rollToward(options);
      for (const at of [JointRecord.FrameA, JointRecord.FrameB].map((frame) => frame + PoseRecord.Quaternion)) {
        new Quaternion().fromArray(record, at).multiply(roll).toArray(record, at);
      }
    }
    FREEDOM.encode('free', record, axisAt(ANGULAR), CALL);
    MOTOR.encode(options.motor, state);
    this.#lockUnlessDriven(TRAVEL);
    this.#lockUnlessDriven(STEER);
  }

  /** The spring that carries the chassis. */
  get suspension(): JointDrive | undefined {
    return SUSPENSION.get(this[HANDLE]);
  }
  set suspension(value: JointDrive | undefined) {
    SUSPENSION.set(this[HANDLE], value);
    this.#lockUnlessDriven(TRAVEL);
  }

  /** How far the wheel may travel up, in metres. */
  get suspensionLimits(): JointLimits | undefined {
    return SUSPENSION_LIMITS.get(this[HANDLE]);
  }
  set suspensionLimits(value: JointLimits | undefined) {
    SUSPENSION_LIMITS.set(this[HANDLE], value);
  }

  /** What steers the wheel. Its `targetPosition` is the angle to steer to. */
  get steering(): JointDrive | undefined {
    return STEERING.get(this[HANDLE]);
  }
  set steering(value: JointDrive | undefined) {
    STEERING.set(this[HANDLE], value);
    this.#lockUnlessDriven(STEER);
  }

  /** How far the wheel may steer, in radians. */
  get steeringLimits(): JointLimits | undefined {
    return STEERING_LIMITS.get(this[HANDLE]);
  }
  set steeringLimits(value: JointLimits | undefined) {
    STEERING_LIMITS.set(this[HANDLE], value);
  }

  /** What spins the wheel, right-handed about its axle, or brakes it. */
  get motor(): JointDrive | undefined {
    return MOTOR.get(this[HANDLE]);
  }
  set motor(value: JointDrive | undefined) {
    MOTOR.set(this[HANDLE], value);
  }

  /** How far the wheel has travelled up since the joint was made, in metres. */
  get suspensionTravel(): number {
    return measureFrames(this[HANDLE]).linear.y;
  }

  /** How far the wheel is steered, in radians, right-handed about `up`. */
  get steeringAngle(): number {
    return measureFrames(this[HANDLE]).swing.y;
  }

  /** Limits overrule the lock. */
  #lockUnlessDriven(axis: number): void {
    const at = axisAt(axis);
    this[HANDLE].edit(at + AxisRecord.IsLocked, 1 - this[HANDLE].read(at + AxisRecord.Drive + DriveRecord.IsPresent));
  }
}
