import { Vector3, type Vector3Like } from 'three';
import { HANDLE } from '../engine/handle.js';
import { checkOptions, checkTarget } from '../input/check.js';
import { COEFFICIENT, LENGTH, STIFFNESS } from '../input/limits.js';
import type { Names } from '../input/names.js';
import { flag, Form, numberIn } from '../live/forms.js';
import { AxisRecord, DriveRecord, JointKind, JointRecord, SpringRecord } from '../wasm/generated/clatter.js';
import { locateOrigin } from './frames.js';
import { Joint, JOINT_OPTIONS, type JointOptions } from './joint.js';
import { POINT } from './settings.js';
import type { JointState } from './state.js';

/** What `new DistanceJoint` takes. */
export interface DistanceJointOptions extends JointOptions {
  /** Where it holds body A, in A's frame. @default (0, 0, 0) */
  anchorA?: Vector3Like;
  /** Where it holds body B, in B's frame, or its fixed end in the world if there is no B. @default (0, 0, 0) */
  anchorB?: Vector3Like;
  /** The distance to keep, in metres. By default, the distance now. */
  length?: number;
  /** In m/N. Above 0 it is a spring of stiffness 1 / compliance. @default 0 */
  compliance?: number;
  /** Whether it only pulls, like a rope. @default false */
  slack?: boolean;
  /** The rate at which a spring's motion along itself decays, in 1/s. @default 0 */
  damping?: number;
}

const OPTIONS: Names<DistanceJointOptions> = {
  ...JOINT_OPTIONS,
  anchorA: 1,
  anchorB: 1,
  length: 1,
  compliance: 1,
  slack: 1,
  damping: 1,
};

/** The two ends of a distance joint. */
export interface JointAnchors {
  /** The end on body A, in the world. */
  pointA: Vector3;
  /** The other end, in the world. */
  pointB: Vector3;
  /** Between them, in metres. */
  distance: number;
}

interface DistanceSettings {
  anchorA: Vector3;
  anchorB: Vector3;
  length: number;
  compliance: number;
  slack: boolean;
  damping: number;
}

const CALL = 'DistanceJoint';
const DISTANCE = /* @__PURE__ */ new Form<DistanceSettings>(CALL, {
  anchorA: [JointRecord.FrameA, POINT],
  anchorB: [JointRecord.FrameB, POINT],
  length: [JointRecord.Own, numberIn(LENGTH, 0)],
  compliance: [JointRecord.Own + 1, numberIn(COEFFICIENT, 0)],
  slack: [JointRecord.Own + 2, flag(false)],
  damping: [JointRecord.Decay, numberIn(COEFFICIENT, 0)],
});

/** Holds the distance with limits, or else with a spring. One that is slack pulls, but never pushes. */
function derive(state: JointState): void {
  const [length, compliance, slack] = state.copy(JointRecord.Own, 3);
  const isElastic = compliance * STIFFNESS.max > 1;
  const drive = JointRecord.Axes + AxisRecord.Drive;
  state.write(JointRecord.Axes + AxisRecord.IsLimited, Number(!isElastic));
  state.write(JointRecord.Axes + AxisRecord.Lower, slack ? -Infinity : length);
  state.write(JointRecord.Axes + AxisRecord.Upper, length);
  state.write(drive + DriveRecord.IsPresent, Number(isElastic));
  state.write(drive + DriveRecord.TargetPosition, length);
  state.write(drive + SpringRecord.Stiffness, 1 / Math.abs(compliance));
  state.write(drive + SpringRecord.Frequency, NaN);
  state.write(drive + SpringRecord.Strength, slack ? 0 : Infinity);
}

/** Keeps two points a distance apart: a rod, a rope or a spring. */
export class DistanceJoint extends Joint {
  constructor(options: DistanceJointOptions) {
    super(checkOptions(options, CALL, new.target === DistanceJoint && OPTIONS), CALL);
    const state = this[HANDLE];
    DISTANCE.encodeOptions(options, state.detached, CALL);
    state.write(JointRecord.Kind, JointKind.Distance);
    state.write(JointRecord.ByDistance, 1);
    state.write(JointRecord.MinForce, -Infinity);
    (state.derive = derive)(state);
    if (options.length === undefined) this.length = this.currentAnchors().distance;
  }

  /** Where it holds body A, in A's frame. */
  get anchorA(): Vector3 {
    return DISTANCE.get(this[HANDLE].scope, 'anchorA');
  }
  set anchorA(value: Vector3Like) {
    DISTANCE.set(this[HANDLE].scope, 'anchorA', value);
  }

  /** Where it holds body B, in B's frame, or its fixed end in the world if there is no B. */
  get anchorB(): Vector3 {
    return DISTANCE.get(this[HANDLE].scope, 'anchorB');
  }
  set anchorB(value: Vector3Like) {
    DISTANCE.set(this[HANDLE].scope, 'anchorB', value);
  }

  /** The distance to keep, in metres. */
  get length(): number {
    return DISTANCE.get(this[HANDLE].scope, 'length');
  }
  set length(value: number) {
    DISTANCE.set(this[HANDLE].scope, 'length', value);
  }

  /** In m/N. Above 0 it is a spring of stiffness 1 / compliance. @default 0 */
  get compliance(): number {
    return DISTANCE.get(this[HANDLE].scope, 'compliance');
  }
  set compliance(value: number) {
    DISTANCE.set(this[HANDLE].scope, 'compliance', value);
  }

  /** Whether it only pulls, like a rope. @default false */
  get slack(): boolean {
    return DISTANCE.get(this[HANDLE].scope, 'slack');
  }
  set slack(value: boolean) {
    DISTANCE.set(this[HANDLE].scope, 'slack', value);
  }

  /** The rate at which a spring's motion along itself decays, in 1/s. @default 0 */
  get damping(): number {
    return DISTANCE.get(this[HANDLE].scope, 'damping');
  }
  set damping(value: number) {
    DISTANCE.set(this[HANDLE].scope, 'damping', value);
  }

  /** How hard it pulled in the last step, in N. It is negative for a push, and 0 while a rope is slack. */
  get tension(): number {
    const { force } = this;
    const { pointA, pointB } = this.currentAnchors();
    const outward = this.bodyB ? pointB.sub(pointA) : pointA.sub(pointB);
    return !this.slack && force.dot(outward) > 0 ? -force.length() : force.length();
  }

  /** Where its ends are, as the bodies stand now. */
  currentAnchors(target: JointAnchors = { pointA: new Vector3(), pointB: new Vector3(), distance: 0 }): JointAnchors {
    checkTarget(target?.pointA, 'DistanceJoint.currentAnchors: target.pointA');
    checkTarget(target.pointB, 'DistanceJoint.currentAnchors: target.pointB');
    locateOrigin(this[HANDLE], JointRecord.FrameA, target.pointA);
    target.distance = locateOrigin(this[HANDLE], JointRecord.FrameB, target.pointB).distanceTo(target.pointA);
    return target;
  }
}
