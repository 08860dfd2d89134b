import { Quaternion, Vector3, type Vector3Like } from 'three';
import { checkTarget } from '../input/check.js';
import { COEFFICIENT, LENGTH, STIFFNESS } from '../input/limits.js';
import { flag, Form, numberIn } from '../live/forms.js';
import type { RawWorld } from '../wasm/generated/clatter.js';
import { draftElastic, draftFrames } from './draft.js';
import { locatePoint } from './frames.js';
import { Joint } from './joint.js';
import { POINT } from './settings.js';
import { JointState, type JointOptions } from './state.js';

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
  anchorA: POINT,
  anchorB: POINT,
  length: numberIn(LENGTH, 0),
  compliance: numberIn(COEFFICIENT, 0),
  slack: flag(false),
  damping: numberIn(COEFFICIENT, 0),
});

const _base = { position: /* @__PURE__ */ new Vector3(), quaternion: /* @__PURE__ */ new Quaternion() };
const _moving = { position: /* @__PURE__ */ new Vector3(), quaternion: /* @__PURE__ */ new Quaternion() };

class DistanceState extends JointState {
  readonly settings: DistanceSettings;

  constructor(options: DistanceJointOptions) {
    super(options, CALL);
    this.settings = DISTANCE.fromOptions(options, CALL);
  }

  draft(raw: RawWorld): void {
    const { anchorA, anchorB, length, compliance, slack, damping } = this.settings;
    _base.position.copy(this.b ? anchorA : anchorB);
    _moving.position.copy(this.b ? anchorB : anchorA);
    draftFrames(raw, _base, _moving, true);
    if (compliance * STIFFNESS.max > 1) draftElastic(raw, length, 1 / compliance, damping, slack);
    else raw.draftLimits(0, slack ? -Infinity : length, length);
  }
}

/** Keeps two points a distance apart: a rod, a rope or a spring. */
export class DistanceJoint extends Joint {
  readonly #state: DistanceState;

  constructor(options: DistanceJointOptions) {
    const state = new DistanceState(options);
    super(state, options);
    this.#state = state;
    if (options.length === undefined) this.length = this.currentAnchors().distance;
  }

  /** Where it holds body A, in A's frame. */
  get anchorA(): Vector3 {
    return DISTANCE.get(this.#state.settings, 'anchorA', this.#state);
  }
  set anchorA(value: Vector3Like) {
    DISTANCE.set(this.#state.settings, 'anchorA', value, this.#state);
  }

  /** Where it holds body B, in B's frame, or its fixed end in the world if there is no B. */
  get anchorB(): Vector3 {
    return DISTANCE.get(this.#state.settings, 'anchorB', this.#state);
  }
  set anchorB(value: Vector3Like) {
    DISTANCE.set(this.#state.settings, 'anchorB', value, this.#state);
  }

  /** The distance to keep, in metres. */
  get length(): number {
    return this.#state.settings.length;
  }
  set length(value: number) {
    DISTANCE.set(this.#state.settings, 'length', value, this.#state);
  }

  /** In m/N. Above 0 it is a spring of stiffness 1 / compliance. @default 0 */
  get compliance(): number {
    return this.#state.settings.compliance;
  }
  set compliance(value: number) {
    DISTANCE.set(this.#state.settings, 'compliance', value, this.#state);
  }

  /** Whether it only pulls, like a rope. @default false */
  get slack(): boolean {
    return this.#state.settings.slack;
  }
  set slack(value: boolean) {
    DISTANCE.set(this.#state.settings, 'slack', value, this.#state);
  }

  /** The rate at which a spring's motion along itself decays, in 1/s. @default 0 */
  get damping(): number {
    return this.#state.settings.damping;
  }
  set damping(value: number) {
    DISTANCE.set(this.#state.settings, 'damping', value, this.#state);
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
    const { a, b, settings } = this.#state;
    checkTarget(target?.pointA, 'DistanceJoint.currentAnchors: target.pointA');
    checkTarget(target.pointB, 'DistanceJoint.currentAnchors: target.pointB');
    locatePoint(a, settings.anchorA, target.pointA);
    target.distance = locatePoint(b, settings.anchorB, target.pointB).distanceTo(target.pointA);
    return target;
  }
}
