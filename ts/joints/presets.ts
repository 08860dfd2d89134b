// The everyday joints, each a setting of the general one.
import { HANDLE } from '../engine/handle.js';
import { checkOptions } from '../input/check.js';
import type { Names } from '../input/names.js';
import { Form } from '../live/forms.js';
import { AxisRecord, JointKind, JointRecord } from '../wasm/generated/clatter.js';
import { ANGULAR, axisAt, AxisSetting, LINEAR } from './axes.js';
import { measureFrames } from './frames.js';
import { CONE, DRIVE, FREEDOM, LIMITS_OR_FREE } from './settings.js';
import type { JointDrive, JointLimits, OrientationDriveOptions, SwingLimit } from './settings.js';
import { ANCHORED_OPTIONS, SixDofJoint, type AnchoredJointOptions } from './six-dof.js';

const HINGE = 'HingeJoint';
const HINGE_LIMITS = /* @__PURE__ */ new AxisSetting(HINGE, 'limits', ANGULAR, AxisRecord.Lower, LIMITS_OR_FREE);
const HINGE_MOTOR = /* @__PURE__ */ new AxisSetting(HINGE, 'motor', ANGULAR, AxisRecord.Drive, DRIVE);

const SLIDER = 'SliderJoint';
const SLIDER_LIMITS = /* @__PURE__ */ new AxisSetting(SLIDER, 'limits', LINEAR, AxisRecord.Lower, LIMITS_OR_FREE);
const SLIDER_MOTOR = /* @__PURE__ */ new AxisSetting(SLIDER, 'motor', LINEAR, AxisRecord.Drive, DRIVE);

const BALL = 'ConeTwistJoint';
const TWIST_LIMITS = /* @__PURE__ */ new AxisSetting(BALL, 'twistLimits', ANGULAR, AxisRecord.Lower, LIMITS_OR_FREE);
const SWING = /* @__PURE__ */ new Form<Pick<ConeTwistJoint, 'swingLimit'>>(BALL, {
  swingLimit: [JointRecord.Cone, CONE],
});

/** What `new HingeJoint` takes. */
export interface HingeJointOptions extends AnchoredJointOptions {
  /** How far it may turn, in radians. By default, without end. */
  limits?: JointLimits;
  /** What turns it. */
  motor?: JointDrive;
  /** The torque that resists turning, in N·m. @default 0 */
  friction?: number;
}

const HINGE_OPTIONS: Names<HingeJointOptions> = { ...ANCHORED_OPTIONS, limits: 1, motor: 1, friction: 1 };

/** Turns about its axis, and moves in no other way: a door, an axle, a knee. */
export class HingeJoint extends SixDofJoint {
  /** @internal */
  protected static override readonly label: string = HINGE;
  /** @internal */
  static override readonly kind: JointKind = JointKind.Hinge;

  constructor(options: HingeJointOptions) {
    super(checkOptions(options, HINGE, new.target === HingeJoint && HINGE_OPTIONS));
    HINGE_LIMITS.encode(options.limits, this[HANDLE]);
    HINGE_MOTOR.encode(options.motor, this[HANDLE]);
  }

  /** How far it may turn, in radians. */
  get limits(): JointLimits | undefined {
    return HINGE_LIMITS.get(this[HANDLE]);
  }
  set limits(value: JointLimits | undefined) {
    HINGE_LIMITS.set(this[HANDLE], value);
  }

  /** What turns it. */
  get motor(): JointDrive | undefined {
    return HINGE_MOTOR.get(this[HANDLE]);
  }
  set motor(value: JointDrive | undefined) {
    HINGE_MOTOR.set(this[HANDLE], value);
  }

  /** How far it has turned since it was made, in radians, right-handed about its axis. */
  get angle(): number {
    return measureFrames(this[HANDLE]).twist;
  }
}

/** What `new SliderJoint` takes. */
export interface SliderJointOptions extends AnchoredJointOptions {
  /** How far it may slide, in metres. By default, without end. */
  limits?: JointLimits;
  /** What moves it. */
  motor?: JointDrive;
  /** The force that resists sliding, in N. @default 0 */
  linearFriction?: number;
}

const SLIDER_OPTIONS: Names<SliderJointOptions> = { ...ANCHORED_OPTIONS, limits: 1, motor: 1, linearFriction: 1 };

/** Slides along its axis, and moves in no other way: a drawer, a piston, a lift. */
export class SliderJoint extends SixDofJoint {
  /** @internal */
  protected static override readonly label: string = SLIDER;
  /** @internal */
  static override readonly kind: JointKind = JointKind.Slider;

  constructor(options: SliderJointOptions) {
    super(checkOptions(options, SLIDER, new.target === SliderJoint && SLIDER_OPTIONS));
    SLIDER_LIMITS.encode(options.limits, this[HANDLE]);
    SLIDER_MOTOR.encode(options.motor, this[HANDLE]);
  }

  /** How far it may slide, in metres. */
  get limits(): JointLimits | undefined {
    return SLIDER_LIMITS.get(this[HANDLE]);
  }
  set limits(value: JointLimits | undefined) {
    SLIDER_LIMITS.set(this[HANDLE], value);
  }

  /** What moves it. */
  get motor(): JointDrive | undefined {
    return SLIDER_MOTOR.get(this[HANDLE]);
  }
  set motor(value: JointDrive | undefined) {
    SLIDER_MOTOR.set(this[HANDLE], value);
  }

  /** How far it has slid since it was made, in metres. */
  get position(): number {
    return measureFrames(this[HANDLE]).linear.x;
  }
}

/** Holds two bodies as one until it breaks or is removed. What never parts is better made one body. */
export class FixedJoint extends SixDofJoint {
  /** @internal */
  protected static override readonly label: string = 'FixedJoint';
  /** @internal */
  static override readonly kind: JointKind = JointKind.Fixed;

  constructor(options: AnchoredJointOptions) {
    super(checkOptions(options, FixedJoint.label, new.target === FixedJoint && ANCHORED_OPTIONS));
  }
}

/** What `new ConeTwistJoint` takes. */
export interface ConeTwistJointOptions extends AnchoredJointOptions {
  /** How far its axis may tilt, in radians: the half angle of a round cone, or two of an oval one. Free by default. */
  swingLimit?: number | SwingLimit;
  /** How far it may turn about its axis, in radians. Free by default. */
  twistLimits?: JointLimits;
  /** A muscle, which turns it toward an orientation. */
  orientationDrive?: OrientationDriveOptions;
  /** The torque that resists turning in any way, in N·m. @default 0 */
  friction?: number;
}

const BALL_OPTIONS: Names<ConeTwistJointOptions> = {
  ...ANCHORED_OPTIONS,
  swingLimit: 1,
  twistLimits: 1,
  orientationDrive: 1,
  friction: 1,
};

/** A ball joint, whose tilt and twist can be limited: a shoulder, a hip, a link of a chain. */
export class ConeTwistJoint extends SixDofJoint {
  /** @internal */
  protected static override readonly label: string = BALL;
  /** @internal */
  static override readonly kind: JointKind = JointKind.ConeTwist;

  constructor(options: ConeTwistJointOptions) {
    super(checkOptions(options, BALL, new.target === ConeTwistJoint && BALL_OPTIONS));
    const state = this[HANDLE];
    for (let axis = ANGULAR; axis < 6; axis++) FREEDOM.encode('free', state.detached, axisAt(axis), BALL);
    TWIST_LIMITS.encode(options.twistLimits, state);
    SWING.encodeOptions(options, state.detached, BALL);
  }

  /** How far its axis may tilt, in radians: the half angle of a round cone, or two of an oval one. */
  get swingLimit(): number | SwingLimit | undefined {
    return SWING.get(this[HANDLE].scope, 'swingLimit');
  }
  set swingLimit(value: number | SwingLimit | undefined) {
    SWING.set(this[HANDLE].scope, 'swingLimit', value);
  }

  /** How far it may turn about its axis, in radians. */
  get twistLimits(): JointLimits | undefined {
    return TWIST_LIMITS.get(this[HANDLE]);
  }
  set twistLimits(value: JointLimits | undefined) {
    TWIST_LIMITS.set(this[HANDLE], value);
  }
}
