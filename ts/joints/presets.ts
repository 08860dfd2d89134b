// The everyday joints, each a setting of the general one.
import { Form } from '../live/forms.js';
import { CONE, type JointDrive, type JointLimits, type OrientationDriveOptions, type SwingLimit } from './settings.js';
import { SixDofState, type AnchoredJointOptions } from './six-dof-state.js';
import { SixDofJoint } from './six-dof.js';

/** What `new HingeJoint` takes. */
export interface HingeJointOptions extends AnchoredJointOptions {
  /** How far it may turn, in radians. By default, without end. */
  limits?: JointLimits;
  /** What turns it. */
  motor?: JointDrive;
  /** The torque that resists turning, in N·m. @default 0 */
  friction?: number;
}

/** Turns about its axis, and moves in no other way: a door, an axle, a knee. */
export class HingeJoint extends SixDofJoint {
  readonly #state: SixDofState;

  constructor(options: HingeJointOptions) {
    const state = new SixDofState(options, 'HingeJoint');
    state.setLimits('angular', options.limits, 'HingeJoint: limits');
    state.setMotor('angularDrives', options.motor, 'HingeJoint: motor');
    super(options, state);
    this.#state = state;
  }

  /** How far it may turn, in radians. */
  get limits(): JointLimits | undefined {
    return this.#state.limitsOf('angular');
  }
  set limits(value: JointLimits | undefined) {
    this.#state.setLimits('angular', value, 'HingeJoint.limits');
  }

  /** What turns it. */
  get motor(): JointDrive | undefined {
    return this.#state.motorOf('angularDrives');
  }
  set motor(value: JointDrive | undefined) {
    this.#state.setMotor('angularDrives', value, 'HingeJoint.motor');
  }

  /** How far it has turned since it was made, in radians, right-handed about its axis. */
  get angle(): number {
    return this.#state.measure().twist;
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

/** Slides along its axis, and moves in no other way: a drawer, a piston, a lift. */
export class SliderJoint extends SixDofJoint {
  readonly #state: SixDofState;

  constructor(options: SliderJointOptions) {
    const state = new SixDofState(options, 'SliderJoint');
    state.setLimits('linear', options.limits, 'SliderJoint: limits');
    state.setMotor('linearDrives', options.motor, 'SliderJoint: motor');
    super(options, state);
    this.#state = state;
  }

  /** How far it may slide, in metres. */
  get limits(): JointLimits | undefined {
    return this.#state.limitsOf('linear');
  }
  set limits(value: JointLimits | undefined) {
    this.#state.setLimits('linear', value, 'SliderJoint.limits');
  }

  /** What moves it. */
  get motor(): JointDrive | undefined {
    return this.#state.motorOf('linearDrives');
  }
  set motor(value: JointDrive | undefined) {
    this.#state.setMotor('linearDrives', value, 'SliderJoint.motor');
  }

  /** How far it has slid since it was made, in metres. */
  get position(): number {
    return this.#state.measure().linear.x;
  }
}

/** Holds two bodies as one until it breaks or is removed. What never parts is better made one body. */
export class FixedJoint extends SixDofJoint {
  constructor(options: AnchoredJointOptions) {
    super(options, new SixDofState(options, 'FixedJoint'));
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

const SWING = /* @__PURE__ */ new Form<Pick<SixDofState, 'swingLimit'>>('ConeTwistJoint', { swingLimit: CONE });

/** A ball joint, whose tilt and twist can be limited: a shoulder, a hip, a link of a chain. */
export class ConeTwistJoint extends SixDofJoint {
  readonly #state: SixDofState;

  constructor(options: ConeTwistJointOptions) {
    const state = new SixDofState(options, 'ConeTwistJoint');
    state.axes.angular.fill('free');
    state.setLimits('angular', options.twistLimits, 'ConeTwistJoint: twistLimits');
    state.swingLimit = CONE.copy(options.swingLimit, 'ConeTwistJoint: swingLimit');
    super(options, state);
    this.#state = state;
  }

  /** How far its axis may tilt, in radians: the half angle of a round cone, or two of an oval one. */
  get swingLimit(): number | SwingLimit | undefined {
    return SWING.get(this.#state, 'swingLimit', this.#state);
  }
  set swingLimit(value: number | SwingLimit | undefined) {
    SWING.set(this.#state, 'swingLimit', value, this.#state);
  }

  /** How far it may turn about its axis, in radians. */
  get twistLimits(): JointLimits | undefined {
    return this.#state.limitsOf('angular');
  }
  set twistLimits(value: JointLimits | undefined) {
    this.#state.setLimits('angular', value, 'ConeTwistJoint.twistLimits');
  }
}
