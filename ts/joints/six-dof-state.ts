import { Vector3, type Vector3Like } from 'three';
import { PhysicsError } from '../errors.js';
import { NOT_NEGATIVE } from '../input/limits.js';
import { Form, numberIn, TripleForm, type Triple } from '../live/forms.js';
import { BodyRow, type RawWorld } from '../wasm/generated/clatter.js';
import { draftDrive, draftFrames, draftFreedom, draftFriction, draftOrientationDrive } from './draft.js';
import { frameIn, measureFrames, orientAlong, unwrapAngle, type JointMeasurement } from './frames.js';
import { DRIVE, FRAME, FREEDOM, OPTIONAL_LIMITS, ORIENTATION_DRIVE, POINT } from './settings.js';
import type {
  JointDrive,
  JointFrame,
  JointFrameOptions,
  JointFreedom,
  JointLimits,
  OrientationDrive,
  SwingLimit,
} from './settings.js';
import { JointState, type JointOptions } from './state.js';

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

interface Frames {
  frameA: JointFrame;
  frameB: JointFrame;
}

interface Axes {
  linear: Triple<JointFreedom>;
  angular: Triple<JointFreedom>;
  linearDrives: Triple<JointDrive | undefined>;
  angularDrives: Triple<JointDrive | undefined>;
  orientationDrive: OrientationDrive | undefined;
  friction: number;
  linearFriction: number;
}

const NAME = 'SixDofJoint';
const FRICTION = /* @__PURE__ */ numberIn(NOT_NEGATIVE, 0);
const FREEDOMS = /* @__PURE__ */ new TripleForm(`${NAME}.linear or angular`, FREEDOM);
const DRIVES = /* @__PURE__ */ new TripleForm(`${NAME}.linearDrives or angularDrives`, DRIVE);

export const FRAMES = /* @__PURE__ */ new Form<Frames>(NAME, { frameA: FRAME, frameB: FRAME });
export const AXES = /* @__PURE__ */ new Form<Axes>(NAME, {
  linear: FREEDOMS,
  angular: FREEDOMS,
  linearDrives: DRIVES,
  angularDrives: DRIVES,
  orientationDrive: ORIENTATION_DRIVE,
  friction: FRICTION,
  linearFriction: FRICTION,
});

/** Wasm counts the three linear axes, then twist, then the swings about y and z. */
const TWIST = 3;
const SWING_Y = 4;
const SWING_Z = 5;
/** A cone narrower than this, in radians, is a fan: its rim has no direction that 32 bits can tell. */
const FLAT_CONE = 1e-3;

const _measurement: JointMeasurement = {
  linear: /* @__PURE__ */ new Vector3(),
  twist: 0,
  swing: /* @__PURE__ */ new Vector3(),
};

function draftCone(raw: RawWorld, cone: number | SwingLimit): void {
  const aboutY = typeof cone === 'number' ? cone : cone.aboutY;
  const aboutZ = typeof cone === 'number' ? cone : cone.aboutZ;
  if (Math.min(aboutY, aboutZ) >= FLAT_CONE) return raw.draftCone(aboutY, aboutZ);
  raw.draftLimits(SWING_Y, -aboutY, aboutY);
  raw.draftLimits(SWING_Z, -aboutZ, aboutZ);
}

function draftAxis(
  raw: RawWorld,
  axis: number,
  freedom: JointFreedom,
  drive: JointDrive | undefined,
  friction: number,
): void {
  draftFreedom(raw, axis, freedom);
  if (freedom === 'locked') return;
  draftDrive(raw, axis, drive);
  draftFriction(raw, friction, axis);
}

/** What lies behind a joint that has frames. */
export class SixDofState extends JointState {
  readonly frames: Frames;
  readonly axes: Axes;
  swingLimit: number | SwingLimit | undefined = undefined;

  constructor(options: AnchoredJointOptions, call: string) {
    super(options, call);
    this.frames = this.readFrames(options, call);
    this.axes = AXES.fromOptions(options, call);
  }

  draft(raw: RawWorld): void {
    const { frameA, frameB } = this.frames;
    const { linear, angular, linearDrives, angularDrives, orientationDrive, friction, linearFriction } = this.axes;
    const isBall = !angular.includes('locked');
    draftFrames(raw, this.b ? frameA : frameB, this.b ? frameB : frameA, false);
    for (let axis = 0; axis < 3; axis++) {
      draftAxis(raw, axis, linear[axis], linearDrives[axis], linearFriction);
      draftAxis(raw, TWIST + axis, angular[axis], angularDrives[axis], isBall ? 0 : friction);
    }
    if (this.swingLimit !== undefined) draftCone(raw, this.swingLimit);
    draftOrientationDrive(raw, orientationDrive);
    if (isBall) draftFriction(raw, friction);
  }

  /** Without a target, the result lasts until the next call. */
  measure(target: JointMeasurement = _measurement): JointMeasurement {
    const { frameA, frameB } = this.frames;
    if (this.b) measureFrames(this.a, frameA, this.b, frameB, target);
    else measureFrames(undefined, frameB, this.a, frameA, target);
    target.twist = unwrapAngle(target.twist, this.axes.angular[0]);
    return target;
  }

  /** The limits along or about x, which is the axis of a hinge, a slider or a cone. */
  limitsOf(motion: 'linear' | 'angular'): JointLimits | undefined {
    const freedom = FREEDOMS.get(this.axes[motion], 0, this);
    return typeof freedom === 'string' ? undefined : freedom;
  }

  setLimits(motion: 'linear' | 'angular', limits: JointLimits | undefined, label: string): void {
    FREEDOMS.set(this.axes[motion], 0, OPTIONAL_LIMITS.copy(limits, label) ?? 'free', this);
  }

  /** The drive along or about x. */
  motorOf(drives: 'linearDrives' | 'angularDrives'): JointDrive | undefined {
    return DRIVES.get(this.axes[drives], 0, this);
  }

  setMotor(drives: 'linearDrives' | 'angularDrives', motor: JointDrive | undefined, label: string): void {
    DRIVES.set(this.axes[drives], 0, motor, this, label);
  }

  private readFrames(options: AnchoredJointOptions, call: string): Frames {
    const { anchor, axis, frameA, frameB } = options;
    if (frameA !== undefined && frameB !== undefined) return FRAMES.fromOptions(options, call);
    if (frameA !== undefined || frameB !== undefined) {
      throw new PhysicsError(`${call}: only one of frameA and frameB is given. Give both, or an anchor and an axis.`);
    }
    const position = POINT.copy(anchor, `${call}: anchor`);
    if (anchor === undefined) this.a.row.getVector(BodyRow.Position, position);
    const frame = { position, quaternion: orientAlong(axis, call) };
    return { frameA: frameIn(this.a, frame), frameB: frameIn(this.b, frame) };
  }
}
