import { Quaternion, type QuaternionLike, type Vector3Like } from 'three';
import type { Body } from '../body/body.js';
import { bodyState } from '../body/state.js';
import { HANDLE } from '../engine/handle.js';
import { checkOptions, checkRotation, checkVector } from '../input/check.js';
import { DAMPING_RATIO, FREQUENCY, MAX_COORDINATE, MAX_SPEED } from '../input/limits.js';
import type { Names } from '../input/names.js';
import { flag, Form, maybeIn, numberIn, ROTATION } from '../live/forms.js';
import {
  AxisRecord,
  DriveRecord,
  JointKind,
  JointRecord,
  OrientationRecord,
  PoseRecord,
  SpringRecord,
} from '../wasm/generated/clatter.js';
import { axisAt } from './axes.js';
import type { JointOptions } from './joint.js';
import { FRAME, POINT, STRENGTH, type JointFrame } from './settings.js';
import { SixDofJoint, type SixDofJointOptions } from './six-dof.js';
import type { JointState } from './state.js';

/** What `new TargetJoint` takes. */
export interface TargetJointOptions extends Pick<JointOptions, 'breakForce' | 'breakTorque' | 'userData'> {
  /** The body to pull. */
  body: Body;
  /** The point that is pulled, in the body's frame. @default (0, 0, 0) */
  anchor?: Vector3Like;
  /** Where it is pulled to, in the world. By default, where the anchor is. */
  position?: Vector3Like;
  /** The orientation that the body is turned to. By default, the one that it has. */
  quaternion?: QuaternionLike;
  /** How fast it springs to the target, in Hz, whatever its mass. 0 lets go. @default 5 */
  frequency?: number;
  /** How fast it turns to the target, in Hz. By default, `frequency`. */
  turnFrequency?: number;
  /** Below 1 it overshoots. @default 1 */
  dampingRatio?: number;
  /** The most that it pulls with along each axis of the world, in N. @default Infinity */
  maxForce?: number;
  /** The most that it turns with, in N·m. @default Infinity */
  maxTorque?: number;
  /** Whether it turns the body as well. @default true */
  turns?: boolean;
}

const OPTIONS: Names<TargetJointOptions> = {
  body: 1,
  anchor: 1,
  position: 1,
  quaternion: 1,
  frequency: 1,
  turnFrequency: 1,
  dampingRatio: 1,
  maxForce: 1,
  maxTorque: 1,
  turns: 1,
  breakForce: 1,
  breakTorque: 1,
  userData: 1,
};

interface Pull {
  frequency: number;
  turnFrequency: number | undefined;
  dampingRatio: number;
  maxForce: number;
  maxTorque: number;
  turns: boolean;
}

const CALL = 'TargetJoint';
const PULL = /* @__PURE__ */ new Form<Pull>(CALL, {
  frequency: [JointRecord.Own, numberIn(FREQUENCY, 5)],
  turnFrequency: [JointRecord.Own + 1, maybeIn(FREQUENCY)],
  dampingRatio: [JointRecord.Own + 2, numberIn(DAMPING_RATIO, 1)],
  maxForce: [JointRecord.Own + 3, STRENGTH],
  maxTorque: [JointRecord.Own + 4, STRENGTH],
  turns: [JointRecord.Own + 5, flag(true)],
});

/** Where the target's pose lies in the record, and its velocity after that. */
const GOAL = JointRecord.Own + 6;
const GOAL_VELOCITY = GOAL + PoseRecord.Length;

const UNHELD: Partial<SixDofJointOptions> = {
  linear: ['free', 'free', 'free'],
  angular: ['free', 'free', 'free'],
  linearDrives: [{}, {}, {}],
  orientationDrive: {},
  frameB: {},
};
const STILL: Vector3Like = { x: 0, y: 0, z: 0 };
const _rotation = /* @__PURE__ */ new Quaternion();

/** The base frame sits at the target but keeps the world's axes, so that the force limits do not turn with it. */
function derive(state: JointState): void {
  const { scope } = state;
  const joint = state.joint as SixDofJoint;
  const frequency = PULL.get(scope, 'frequency');
  const setSpring = (at: number, hertz: number, strength: 'maxForce' | 'maxTorque'): void => {
    state.write(at + SpringRecord.Frequency, hertz);
    state.write(at + SpringRecord.DampingRatio, PULL.get(scope, 'dampingRatio'));
    state.write(at + SpringRecord.Strength, PULL.get(scope, strength));
  };
  for (let axis = 0; axis < 3; axis++) {
    const drive = axisAt(axis) + AxisRecord.Drive;
    if (!state.read(drive + DriveRecord.IsPresent)) joint.linearDrives[axis] = {};
    state.write(JointRecord.FrameB + axis, state.read(GOAL + axis));
    state.write(drive + DriveRecord.TargetVelocity, state.read(GOAL_VELOCITY + axis));
    setSpring(drive, frequency, 'maxForce');
  }
  const turn: number = JointRecord.OrientationDrive;
  if (!state.read(turn + OrientationRecord.IsPresent)) joint.orientationDrive = {};
  for (let part = 0; part < 4; part++) {
    state.write(turn + OrientationRecord.Target + part, state.read(GOAL + PoseRecord.Quaternion + part));
  }
  setSpring(turn, PULL.get(scope, 'turns') ? (PULL.get(scope, 'turnFrequency') ?? frequency) : 0, 'maxTorque');
}

/** Pulls a body toward a pose in the world, as a spring does: to drag it, carry it or lead it. */
export class TargetJoint extends SixDofJoint {
  /** @internal */
  protected static override readonly label: string = CALL;
  /** @internal */
  static override readonly kind: JointKind = JointKind.Target;

  constructor(options: TargetJointOptions) {
    checkOptions(options, CALL, new.target === TargetJoint && OPTIONS);
    const { anchor = STILL, position, quaternion, breakForce, breakTorque, userData } = options;
    const { body: bodyA } = bodyState(options.body, `${CALL}: body`);
    const frameA = { position: checkVector(anchor, MAX_COORDINATE, `${CALL}: anchor`) };
    super({ ...UNHELD, bodyA, frameA, breakForce, breakTorque, userData });
    const state = this[HANDLE];
    PULL.encodeOptions(options, state.detached, CALL);
    POINT.encode(position ?? bodyA.pointToWorld(anchor), state.detached, GOAL, `${CALL}: position`);
    ROTATION.encode(
      quaternion ?? bodyA.quaternion,
      state.detached,
      GOAL + PoseRecord.Quaternion,
      `${CALL}: quaternion`,
    );
    (state.derive = derive)(state);
  }

  /** The body that it pulls. */
  get body(): Body {
    return this.bodyA;
  }

  /** The pose that it pulls toward, in the world. It may be edited in place. */
  get target(): JointFrame {
    return FRAME.decode(this[HANDLE].scope, GOAL);
  }

  /** How fast it springs to the target, in Hz, whatever its mass. 0 lets go. @default 5 */
  get frequency(): number {
    return PULL.get(this[HANDLE].scope, 'frequency');
  }
  set frequency(value: number) {
    PULL.set(this[HANDLE].scope, 'frequency', value);
  }

  /** How fast it turns to the target, in Hz. While undefined, it follows {@link frequency}. */
  get turnFrequency(): number {
    return PULL.get(this[HANDLE].scope, 'turnFrequency') ?? this.frequency;
  }
  set turnFrequency(value: number | undefined) {
    PULL.set(this[HANDLE].scope, 'turnFrequency', value);
  }

  /** Below 1 it overshoots. @default 1 */
  get dampingRatio(): number {
    return PULL.get(this[HANDLE].scope, 'dampingRatio');
  }
  set dampingRatio(value: number) {
    PULL.set(this[HANDLE].scope, 'dampingRatio', value);
  }

  /** The most that it pulls with along each axis of the world, in N. @default Infinity */
  get maxForce(): number {
    return PULL.get(this[HANDLE].scope, 'maxForce');
  }
  set maxForce(value: number) {
    PULL.set(this[HANDLE].scope, 'maxForce', value);
  }

  /** The most that it turns with, in N·m. @default Infinity */
  get maxTorque(): number {
    return PULL.get(this[HANDLE].scope, 'maxTorque');
  }
  set maxTorque(value: number) {
    PULL.set(this[HANDLE].scope, 'maxTorque', value);
  }

  /** Whether it turns the body as well. @default true */
  get turns(): boolean {
    return PULL.get(this[HANDLE].scope, 'turns');
  }
  set turns(value: boolean) {
    PULL.set(this[HANDLE].scope, 'turns', value);
  }

  /**
   * Moves the target. It keeps its orientation if none is given.
   *
   * @param velocity The target's own, in m/s, so that the body does not trail it. It is 0 unless it is given.
   */
  setTarget(position: Vector3Like, quaternion?: QuaternionLike, velocity: Vector3Like = STILL): void {
    const state = this[HANDLE];
    const { x, y, z } = checkVector(position, MAX_COORDINATE, 'TargetJoint.setTarget: position');
    checkVector(velocity, MAX_SPEED, 'TargetJoint.setTarget: velocity');
    if (quaternion === undefined) _rotation.copy(this.target.quaternion);
    else checkRotation(quaternion, 'TargetJoint.setTarget: quaternion', _rotation);
    const goal = [x, y, z, _rotation.x, _rotation.y, _rotation.z, _rotation.w, velocity.x, velocity.y, velocity.z];
    if (goal.every((value, index) => value === state.read(GOAL + index))) return;
    goal.forEach((value, index) => state.write(GOAL + index, value));
    state.edited(GOAL);
  }
}
