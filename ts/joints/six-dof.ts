import { Vector3 } from 'three';
import { checkTarget } from '../input/check.js';
import type { JointMeasurement } from './frames.js';
import { Joint } from './joint.js';
import type {
  JointDrive,
  JointFrame,
  JointFrameOptions,
  JointFreedom,
  OrientationDrive,
  OrientationDriveOptions,
} from './settings.js';
import { AXES, FRAMES, SixDofState, type AnchoredJointOptions } from './six-dof-state.js';

/** One setting for each of a joint's x, y and z. */
export type PerAxis<T> = [x: T, y: T, z: T];

/** What `new SixDofJoint` takes. */
export interface SixDofJointOptions extends AnchoredJointOptions {
  /** How it may move along the base frame's x, y and z. All are locked by default. */
  linear?: readonly JointFreedom[];
  /** How it may twist about x, and swing about y and z. All are locked by default. */
  angular?: readonly JointFreedom[];
  /** A drive, or none, along each axis. */
  linearDrives?: readonly (JointDrive | undefined)[];
  /** A drive, or none, about each axis. */
  angularDrives?: readonly (JointDrive | undefined)[];
  /** A drive on the whole rotation. */
  orientationDrive?: OrientationDriveOptions;
  /** The torque that resists turning, in N·m. @default 0 */
  friction?: number;
  /** The force that resists sliding along each axis, in N. @default 0 */
  linearFriction?: number;
}

/** The general joint: each of the six ways in which one frame can move against another is locked, limited or free. */
export class SixDofJoint extends Joint {
  readonly #state: SixDofState;

  constructor(options: SixDofJointOptions);
  /** @internal */
  constructor(options: SixDofJointOptions, state: SixDofState);
  constructor(options: SixDofJointOptions, state = new SixDofState(options, 'SixDofJoint')) {
    super(state, options);
    this.#state = state;
  }

  /** Its frame in body A. */
  get frameA(): JointFrame {
    return FRAMES.get(this.#state.frames, 'frameA', this.#state);
  }
  set frameA(value: JointFrameOptions) {
    FRAMES.set(this.#state.frames, 'frameA', value, this.#state);
  }

  /** Its frame in body B, or in the world if there is no B. */
  get frameB(): JointFrame {
    return FRAMES.get(this.#state.frames, 'frameB', this.#state);
  }
  set frameB(value: JointFrameOptions) {
    FRAMES.set(this.#state.frames, 'frameB', value, this.#state);
  }

  /** How it may move along the base frame's x, y and z. */
  get linear(): PerAxis<JointFreedom> {
    return AXES.get(this.#state.axes, 'linear', this.#state);
  }
  set linear(value: readonly JointFreedom[]) {
    AXES.set(this.#state.axes, 'linear', value, this.#state);
  }

  /** How it may twist about the moving frame's x, and swing about y and z. */
  get angular(): PerAxis<JointFreedom> {
    return AXES.get(this.#state.axes, 'angular', this.#state);
  }
  set angular(value: readonly JointFreedom[]) {
    AXES.set(this.#state.axes, 'angular', value, this.#state);
  }

  /** A drive, or none, along each axis. */
  get linearDrives(): PerAxis<JointDrive | undefined> {
    return AXES.get(this.#state.axes, 'linearDrives', this.#state);
  }
  set linearDrives(value: readonly (JointDrive | undefined)[]) {
    AXES.set(this.#state.axes, 'linearDrives', value, this.#state);
  }

  /** A drive, or none, about each axis. */
  get angularDrives(): PerAxis<JointDrive | undefined> {
    return AXES.get(this.#state.axes, 'angularDrives', this.#state);
  }
  set angularDrives(value: readonly (JointDrive | undefined)[]) {
    AXES.set(this.#state.axes, 'angularDrives', value, this.#state);
  }

  /** A drive on the whole rotation. */
  get orientationDrive(): OrientationDrive | undefined {
    return AXES.get(this.#state.axes, 'orientationDrive', this.#state);
  }
  set orientationDrive(value: OrientationDriveOptions | undefined) {
    AXES.set(this.#state.axes, 'orientationDrive', value, this.#state);
  }

  /** The torque that resists turning, in N·m: about each free axis, or in all if none is locked. @default 0 */
  get friction(): number {
    return this.#state.axes.friction;
  }
  set friction(value: number) {
    AXES.set(this.#state.axes, 'friction', value, this.#state);
  }

  /** The force that resists sliding along each free axis, in N. @default 0 */
  get linearFriction(): number {
    return this.#state.axes.linearFriction;
  }
  set linearFriction(value: number) {
    AXES.set(this.#state.axes, 'linearFriction', value, this.#state);
  }

  /** Where the moving frame is against the base frame, as the bodies stand now. */
  measure(target: JointMeasurement = { linear: new Vector3(), twist: 0, swing: new Vector3() }): JointMeasurement {
    checkTarget(target?.linear, 'SixDofJoint.measure: target.linear');
    checkTarget(target.swing, 'SixDofJoint.measure: target.swing');
    return this.#state.measure(target);
  }
}
