import { Quaternion, Vector3, type QuaternionLike, type Vector3Like } from 'three';
import { bodyState, type Body } from '../body/body.js';
import { checkRotation, checkVector } from '../input/check.js';
import { DAMPING_RATIO, FREQUENCY, MAX_COORDINATE, MAX_SPEED } from '../input/limits.js';
import { flag, Form, numberIn, optional, ROTATION, type Watcher } from '../live/forms.js';
import { DRIVE, FRAME, ORIENTATION_DRIVE, POINT, STRENGTH } from './settings.js';
import type { JointDrive, JointFrame, OrientationDrive } from './settings.js';
import { SixDofState } from './six-dof-state.js';
import { SixDofJoint } from './six-dof.js';
import type { JointOptions } from './state.js';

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
  frequency: numberIn(FREQUENCY, 5),
  turnFrequency: optional(numberIn(FREQUENCY)),
  dampingRatio: numberIn(DAMPING_RATIO, 1),
  maxForce: STRENGTH,
  maxTorque: STRENGTH,
  turns: flag(true),
});

const STILL: Vector3Like = { x: 0, y: 0, z: 0 };
const _rotation = /* @__PURE__ */ new Quaternion();

/** Pulls a body toward a pose in the world, as a spring does: to drag it, carry it or lead it. */
export class TargetJoint extends SixDofJoint {
  readonly #state: SixDofState;
  readonly #pull: Pull;
  readonly #goal: JointFrame;
  readonly #velocity = new Vector3();
  readonly #watcher: Watcher = { edited: () => this.#apply() };
  #target?: JointFrame;

  constructor(options: TargetJointOptions) {
    const pull = PULL.fromOptions(options, CALL);
    const { body: bodyA } = bodyState(options.body, `${CALL}: body`);
    const { breakForce, breakTorque, userData } = options;
    const anchor = POINT.copy(options.anchor, `${CALL}: anchor`);
    const general = { bodyA, frameA: { position: anchor }, frameB: {}, breakForce, breakTorque, userData };
    const state = new SixDofState(general, CALL);
    super(general, state);
    this.#state = state;
    this.#pull = pull;
    this.#goal = {
      position: POINT.copy(options.position ?? bodyA.pointToWorld(anchor), `${CALL}: position`),
      quaternion: ROTATION.copy(options.quaternion ?? bodyA.quaternion, `${CALL}: quaternion`),
    };
    state.own = [pull, this.#goal, this.#velocity];
    state.axes.linear.fill('free');
    state.axes.angular.fill('free');
    this.#apply();
  }

  /** The body that it pulls. */
  get body(): Body {
    return this.bodyA;
  }

  /** The pose that it pulls toward, in the world. It may be edited in place. */
  get target(): JointFrame {
    return (this.#target ??= FRAME.view(this.#goal, this.#watcher));
  }

  /** How fast it springs to the target, in Hz, whatever its mass. 0 lets go. @default 5 */
  get frequency(): number {
    return this.#pull.frequency;
  }
  set frequency(value: number) {
    PULL.set(this.#pull, 'frequency', value, this.#watcher);
  }

  /** How fast it turns to the target, in Hz. While undefined, it follows {@link frequency}. */
  get turnFrequency(): number {
    return this.#pull.turnFrequency ?? this.frequency;
  }
  set turnFrequency(value: number | undefined) {
    PULL.set(this.#pull, 'turnFrequency', value, this.#watcher);
  }

  /** Below 1 it overshoots. @default 1 */
  get dampingRatio(): number {
    return this.#pull.dampingRatio;
  }
  set dampingRatio(value: number) {
    PULL.set(this.#pull, 'dampingRatio', value, this.#watcher);
  }

  /** The most that it pulls with along each axis of the world, in N. @default Infinity */
  get maxForce(): number {
    return this.#pull.maxForce;
  }
  set maxForce(value: number) {
    PULL.set(this.#pull, 'maxForce', value, this.#watcher);
  }

  /** The most that it turns with, in N·m. @default Infinity */
  get maxTorque(): number {
    return this.#pull.maxTorque;
  }
  set maxTorque(value: number) {
    PULL.set(this.#pull, 'maxTorque', value, this.#watcher);
  }

  /** Whether it turns the body as well. @default true */
  get turns(): boolean {
    return this.#pull.turns;
  }
  set turns(value: boolean) {
    PULL.set(this.#pull, 'turns', value, this.#watcher);
  }

  /**
   * Moves the target. It keeps its orientation if none is given.
   *
   * @param velocity The target's own, in m/s, so that the body does not trail it. It is 0 unless it is given.
   */
  setTarget(position: Vector3Like, quaternion?: QuaternionLike, velocity: Vector3Like = STILL): void {
    const goal = this.#goal;
    checkVector(position, MAX_COORDINATE, 'TargetJoint.setTarget: position');
    checkVector(velocity, MAX_SPEED, 'TargetJoint.setTarget: velocity');
    if (quaternion === undefined) _rotation.copy(goal.quaternion);
    else checkRotation(quaternion, 'TargetJoint.setTarget: quaternion', _rotation);
    if (goal.position.equals(position) && goal.quaternion.equals(_rotation) && this.#velocity.equals(velocity)) return;
    goal.position.copy(position);
    goal.quaternion.copy(_rotation);
    this.#velocity.copy(velocity);
    this.#apply();
  }

  /** The base frame sits at the target but keeps the world's axes, so that the force limits do not turn with it. */
  #apply(): void {
    const { frames, axes } = this.#state;
    const { frequency, turnFrequency = frequency, dampingRatio, maxForce, maxTorque, turns } = this.#pull;
    frames.frameB.position.copy(this.#goal.position);
    for (let axis = 0; axis < 3; axis++) {
      const drive = (axes.linearDrives[axis] ??= DRIVE.copy({}, CALL) as JointDrive);
      drive.targetVelocity = this.#velocity.getComponent(axis);
      drive.frequency = frequency;
      drive.dampingRatio = dampingRatio;
      drive.maxForce = maxForce;
    }
    const turn = (axes.orientationDrive ??= ORIENTATION_DRIVE.copy({}, CALL) as OrientationDrive);
    turn.target.copy(this.#goal.quaternion);
    turn.frequency = turns ? turnFrequency : 0;
    turn.dampingRatio = dampingRatio;
    turn.maxTorque = maxTorque;
    this.#state.edited();
  }
}
