import { Vector3, type Vector3Like } from 'three';
import { HANDLE } from '../engine/handle.js';
import { PhysicsError } from '../errors.js';
import { checkOptions, checkTarget, checkVector } from '../input/check.js';
import { MAX_COORDINATE } from '../input/limits.js';
import type { Names } from '../input/names.js';
import { readVector } from '../live/vectors.js';
import { BodyRecord, JointKind, JointRecord } from '../wasm/generated/clatter.js';
import { AXES, FRAMES } from './axes.js';
import { measureFrames, orientAlong, placeFrames, type JointMeasurement } from './frames.js';
import { Joint, JOINT_OPTIONS, type JointOptions } from './joint.js';
import type {
  JointDrive,
  JointFrame,
  JointFrameOptions,
  JointFreedom,
  OrientationDrive,
  OrientationDriveOptions,
} from './settings.js';
import type { JointState } from './state.js';

/** Where a joint is: an anchor and an axis as its bodies stand now, or else a frame in each. */
export interface AnchoredJointOptions extends JointOptions {
  /** The point that it is at, in the world. By default, body A's origin. */
  anchor?: Vector3Like;
  /** Its x axis, in the world. @default (1, 0, 0) */
  axis?: Vector3Like;
  /** Its frame in body A. With `frameB`, it takes the place of `anchor` and `axis`. */
  frameA?: JointFrameOptions;
  /** Its frame in body B, or in the world if there is no B. */
  frameB?: JointFrameOptions;
}

export const ANCHORED_OPTIONS: Names<AnchoredJointOptions> = {
  ...JOINT_OPTIONS,
  anchor: 1,
  axis: 1,
  frameA: 1,
  frameB: 1,
};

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

const OPTIONS: Names<SixDofJointOptions> = {
  ...ANCHORED_OPTIONS,
  linear: 1,
  angular: 1,
  linearDrives: 1,
  angularDrives: 1,
  orientationDrive: 1,
  friction: 1,
  linearFriction: 1,
};

function encodeFrames(state: JointState, options: AnchoredJointOptions, call: string): void {
  const { anchor, axis, frameA, frameB } = options;
  if (frameA !== undefined && frameB !== undefined) return FRAMES.encodeOptions(options, state.detached, call);
  if (frameA !== undefined || frameB !== undefined) {
    throw new PhysicsError(`${call}: only one of frameA and frameB is given. Give both, or an anchor and an axis.`);
  }
  if (anchor !== undefined) checkVector(anchor, MAX_COORDINATE, `${call}: anchor`);
  placeFrames(state, anchor ?? readVector(state.a, BodyRecord.Position, new Vector3()), orientAlong(axis, call));
}

/** The general joint: each of the six ways in which one frame can move against another is locked, limited or free. */
export class SixDofJoint extends Joint {
  /** @internal What errors call it. */
  protected static readonly label: string = 'SixDofJoint';
  /** @internal What stored worlds call it. */
  static readonly kind: JointKind = JointKind.SixDof;

  constructor(options: SixDofJointOptions) {
    const call = new.target.label;
    super(checkOptions(options, call, new.target === SixDofJoint && OPTIONS), call);
    this[HANDLE].write(JointRecord.Kind, new.target.kind);
    encodeFrames(this[HANDLE], options, call);
    AXES.encodeOptions(options, this[HANDLE].detached, call);
  }

  /** Its frame in body A. */
  get frameA(): JointFrame {
    return FRAMES.get(this[HANDLE].scope, 'frameA');
  }
  set frameA(value: JointFrameOptions) {
    FRAMES.set(this[HANDLE].scope, 'frameA', value);
  }

  /** Its frame in body B, or in the world if there is no B. */
  get frameB(): JointFrame {
    return FRAMES.get(this[HANDLE].scope, 'frameB');
  }
  set frameB(value: JointFrameOptions) {
    FRAMES.set(this[HANDLE].scope, 'frameB', value);
  }

  /** How it may move along the base frame's x, y and z. */
  get linear(): PerAxis<JointFreedom> {
    return AXES.get(this[HANDLE].scope, 'linear');
  }
  set linear(value: readonly JointFreedom[]) {
    AXES.set(this[HANDLE].scope, 'linear', value);
  }

  /** How it may twist about the moving frame's x, and swing about y and z. */
  get angular(): PerAxis<JointFreedom> {
    return AXES.get(this[HANDLE].scope, 'angular');
  }
  set angular(value: readonly JointFreedom[]) {
    AXES.set(this[HANDLE].scope, 'angular', value);
  }

  /** A drive, or none, along each axis. */
  get linearDrives(): PerAxis<JointDrive | undefined> {
    return AXES.get(this[HANDLE].scope, 'linearDrives');
  }
  set linearDrives(value: readonly (JointDrive | undefined)[]) {
    AXES.set(this[HANDLE].scope, 'linearDrives', value);
  }

  /** A drive, or none, about each axis. */
  get angularDrives(): PerAxis<JointDrive | undefined> {
    return AXES.get(this[HANDLE].scope, 'angularDrives');
  }
  set angularDrives(value: readonly (JointDrive | undefined)[]) {
    AXES.set(this[HANDLE].scope, 'angularDrives', value);
  }

  /** A drive on the whole rotation. */
  get orientationDrive(): OrientationDrive | undefined {
    return AXES.get(this[HANDLE].scope, 'orientationDrive');
  }
  set orientationDrive(value: OrientationDriveOptions | undefined) {
    AXES.set(this[HANDLE].scope, 'orientationDrive', value);
  }

  /** The torque that resists turning, in N·m: about each free axis, or in all if none is locked. @default 0 */
  get friction(): number {
    return AXES.get(this[HANDLE].scope, 'friction');
  }
  set friction(value: number) {
    AXES.set(this[HANDLE].scope, 'friction', value);
  }

  /** The force that resists sliding along each free axis, in N. @default 0 */
  get linearFriction(): number {
    return AXES.get(this[HANDLE].scope, 'linearFriction');
  }
  set linearFriction(value: number) {
    AXES.set(this[HANDLE].scope, 'linearFriction', value);
  }

  /** Where the moving frame is against the base frame, as the bodies stand now. */
  measure(target: JointMeasurement = { linear: new Vector3(), twist: 0, swing: new Vector3() }): JointMeasurement {
    checkTarget(target?.linear, 'SixDofJoint.measure: target.linear');
    checkTarget(target.swing, 'SixDofJoint.measure: target.swing');
    return measureFrames(this[HANDLE], target);
  }
}
