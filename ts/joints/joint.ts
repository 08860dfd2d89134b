import { Vector3 } from 'three';
import type { Body } from '../body/body.js';
import { bodyState } from '../body/state.js';
import { HANDLE } from '../engine/handle.js';
import { PhysicsError } from '../errors.js';
import { checkOptions } from '../input/check.js';
import type { Names } from '../input/names.js';
import { keepUnproxied, refuseProxy } from '../input/proxies.js';
import { choice, Form } from '../live/forms.js';
import { JointRecord, LoadRecord } from '../wasm/generated/clatter.js';
import { blankRecord } from '../wasm/runtime.js';
import type { World } from '../world/world.js';
import { STRENGTH } from './settings.js';
import { JointState } from './state.js';

/** Whether two joined bodies collide. `'unlessOverlapping'` is decided when the joint is added to a world. */
export type CollideConnected = boolean | 'unlessOverlapping';

/** What every joint takes. Vectors, limits and drives are copied. */
export interface JointOptions {
  /** The base, which B moves against. Without a B, this moves against the world. */
  bodyA: Body;
  /** The body that moves against A. */
  bodyB?: Body;
  /** Whether the two still collide. @default true */
  collideConnected?: CollideConnected;
  /** It breaks once it carries more than this, in N. @default Infinity */
  breakForce?: number;
  /** It breaks once it carries more than this, in N·m. @default Infinity */
  breakTorque?: number;
  /** Yours to use. @default {} */
  userData?: Record<string, unknown>;
}

export const JOINT_OPTIONS: Names<JointOptions> = {
  bodyA: 1,
  bodyB: 1,
  collideConnected: 1,
  breakForce: 1,
  breakTorque: 1,
  userData: 1,
};

interface CommonSettings {
  collideConnected: CollideConnected;
  breakForce: number;
  breakTorque: number;
}

const COMMON = /* @__PURE__ */ new Form<CommonSettings>('Joint', {
  collideConnected: [
    JointRecord.CollideConnected,
    choice([false, true, 'unlessOverlapping'] as const, 'true, false or "unlessOverlapping"'),
  ],
  breakForce: [JointRecord.BreakForce, STRENGTH],
  breakTorque: [JointRecord.BreakTorque, STRENGTH],
});

const BLANK = /* @__PURE__ */ blankRecord(JointRecord.Length);

/**
 * Ties a body to another, or to the world. It acts once it is given to `World.addJoint`.
 *
 * Every setting can be replaced or edited in place at any time, which wakes the bodies.
 */
export abstract class Joint {
  /** Yours to use. */
  userData: Record<string, unknown>;

  readonly #state: JointState;

  /** @internal */
  protected constructor(options: JointOptions, call: string) {
    const { bodyA, bodyB, userData = {} } = checkOptions(options, call);
    const record = BLANK.slice();
    COMMON.encodeOptions(options, record, call);
    const a = bodyState(bodyA, `${call}: bodyA`);
    const b = bodyB == null ? undefined : bodyState(bodyB, `${call}: bodyB`);
    if (a === b) {
      throw new PhysicsError(`${call}: bodyA and bodyB are the same body. Leave bodyB out to tie it to the world.`);
    }
    this.#state = new JointState(this, record, a, b);
    this.userData = userData;
  }

  /** @internal */
  get [HANDLE](): JointState {
    return #state in this ? this.#state : refuseProxy('Joint');
  }

  /** The world that it is in. */
  get world(): World | undefined {
    return this.#state.table?.world;
  }

  /** The base, or the body that moves if there is no {@link bodyB}. */
  get bodyA(): Body {
    return this.#state.a.body;
  }

  /** The body that moves against A. A joint to the world has none. */
  get bodyB(): Body | undefined {
    return this.#state.b?.body;
  }

  /** Whether its bodies collide. It can be set only while the joint is in no world. @default true */
  get collideConnected(): boolean {
    return this.#state.read(this.world ? JointRecord.Collides : JointRecord.CollideConnected) !== 0;
  }
  set collideConnected(value: CollideConnected) {
    if (this.world) {
      throw new PhysicsError(
        'Joint.collideConnected: it is fixed while the joint is in a world. Remove the joint, set it, and add it again.',
      );
    }
    COMMON.set(this.#state.scope, 'collideConnected', value);
  }

  /** What was asked for as {@link collideConnected}. */
  get collideConnectedSetting(): CollideConnected {
    return COMMON.get(this.#state.scope, 'collideConnected');
  }

  /** It breaks once its {@link force} is above this, in N. @default Infinity */
  get breakForce(): number {
    return this.#state.read(JointRecord.BreakForce);
  }
  set breakForce(value: number) {
    COMMON.set(this.#state.scope, 'breakForce', value);
  }

  /** It breaks once its {@link torque} is above this, in N·m. @default Infinity */
  get breakTorque(): number {
    return this.#state.read(JointRecord.BreakTorque);
  }
  set breakTorque(value: number) {
    COMMON.set(this.#state.scope, 'breakTorque', value);
  }

  /** Whether it has broken, and so left its world. Adding it again mends it. */
  get broken(): boolean {
    return this.#state.breakage !== undefined;
  }

  /** Its mean force on the moving body in the last step, in N along the world's axes. A new vector. */
  get force(): Vector3 {
    return this.#load(LoadRecord.Force);
  }

  /** Its mean torque on the moving body in the last step, in N·m about that body's anchor. A new vector. */
  get torque(): Vector3 {
    return this.#load(LoadRecord.Torque);
  }

  #load(part: LoadRecord): Vector3 {
    const { load } = this.#state;
    return load ? new Vector3().fromArray(load, part) : new Vector3();
  }
}

keepUnproxied(Joint.prototype);
