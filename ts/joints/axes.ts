// Where the settings of a joint's frames and six axes lie in its record.
import { NOT_NEGATIVE } from '../input/limits.js';
import { Form, numberIn, TripleForm, type Kind, type Triple } from '../live/forms.js';
import { AxisRecord, JointRecord } from '../wasm/generated/clatter.js';
import { DRIVE, FRAME, FREEDOM, ORIENTATION_DRIVE } from './settings.js';
import type { JointDrive, JointFrame, JointFreedom, OrientationDrive } from './settings.js';
import type { JointState } from './state.js';

/** Wasm counts the three linear axes, then the twist, then the swings about y and z. */
export const LINEAR = 0;
export const ANGULAR = 3;

/** Where the `AxisRecord` of one of the six axes begins. */
export function axisAt(axis: number): number {
  return JointRecord.Axes + axis * AxisRecord.Length;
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
const FREEDOMS = /* @__PURE__ */ new TripleForm(`${NAME}.linear or angular`, FREEDOM, AxisRecord.Length);
const DRIVES = /* @__PURE__ */ new TripleForm(`${NAME}.linearDrives or angularDrives`, DRIVE, AxisRecord.Length);

export const FRAMES = /* @__PURE__ */ new Form<Record<'frameA' | 'frameB', JointFrame>>(NAME, {
  frameA: [JointRecord.FrameA, FRAME],
  frameB: [JointRecord.FrameB, FRAME],
});

export const AXES = /* @__PURE__ */ new Form<Axes>(NAME, {
  linear: [axisAt(LINEAR), FREEDOMS],
  angular: [axisAt(ANGULAR), FREEDOMS],
  linearDrives: [axisAt(LINEAR) + AxisRecord.Drive, DRIVES],
  angularDrives: [axisAt(ANGULAR) + AxisRecord.Drive, DRIVES],
  orientationDrive: [JointRecord.OrientationDrive, ORIENTATION_DRIVE],
  friction: [JointRecord.Friction, FRICTION],
  linearFriction: [JointRecord.LinearFriction, FRICTION],
});

/** The limits or the drive of one axis under a name of its own, such as a hinge's `motor`. It shares their views. */
export class AxisSetting<T> {
  private readonly call: string;
  private readonly name: string;
  private readonly kind: Kind<T>;
  /** Where the three settings begin that it is one of. */
  private readonly triple: number;
  private readonly offset: number;
  private readonly form: Form<Record<string, T>>;

  constructor(call: string, name: string, axis: number, part: AxisRecord, kind: Kind<T>) {
    this.call = call;
    this.name = name;
    this.kind = kind;
    this.triple = axisAt(axis < ANGULAR ? LINEAR : ANGULAR) + part;
    this.offset = axisAt(axis) + part - this.triple;
    this.form = new Form<Record<string, T>>(call, { [name]: [this.offset, kind] });
  }

  /** Writes a constructor's option. */
  encode(value: T, { detached }: JointState): void {
    this.kind.encode(value, detached, this.triple + this.offset, `${this.call}: ${this.name}`);
  }

  get({ scope }: JointState): T {
    return this.form.get(scope.child(this.triple), this.name);
  }

  set({ scope }: JointState, value: T): void {
    this.form.set(scope.child(this.triple), this.name, value);
  }
}
