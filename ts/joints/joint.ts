import type { Vector3 } from 'three';
import type { Body } from '../body/body.js';
import { PhysicsError } from '../errors.js';
import { mustBe } from '../input/check.js';
import { LoadRecord } from '../wasm/generated/clatter.js';
import type { World } from '../world/world.js';
import { COMMON, type CollideConnected, type JointOptions, type JointState } from './state.js';

/** @internal What lies behind a joint, or nothing for any other value. */
export let findJointState: (value: unknown) => JointState | undefined;

/** @internal What lies behind a joint. Refuses any other value. */
export function jointState(value: unknown, label: string): JointState {
  const state = findJointState(value);
  if (state) return state;
  throw new PhysicsError(mustBe(label, 'a Joint, such as a HingeJoint', value));
}

/**
 * Ties a body to another, or to the world. It acts once it is given to `World.addJoint`.
 *
 * Every setting can be replaced or edited in place at any time, which wakes the bodies.
 */
export abstract class Joint {
  /** Yours to use. */
  userData: Record<string, unknown>;

  readonly #state: JointState;

  static {
    findJointState = (value) => (typeof value === 'object' && value && #state in value ? value.#state : undefined);
  }

  /** @internal */
  protected constructor(state: JointState, { userData = {} }: JointOptions) {
    this.#state = state;
    this.userData = userData;
  }

  /** The world that it is in. */
  get world(): World | undefined {
    return this.#state.link?.table.world;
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
    return this.#state.link?.collides ?? this.collideConnectedSetting !== false;
  }
  set collideConnected(value: CollideConnected) {
    if (this.#state.link) {
      throw new PhysicsError(
        'Joint.collideConnected: it is fixed while the joint is in a world. Remove the joint, set it, and add it again.',
      );
    }
    COMMON.set(this.#state.common, 'collideConnected', value, this.#state);
  }

  /** What was asked for as {@link collideConnected}. */
  get collideConnectedSetting(): CollideConnected {
    return this.#state.common.collideConnected;
  }

  /** It breaks once its {@link force} is above this, in N. @default Infinity */
  get breakForce(): number {
    return this.#state.common.breakForce;
  }
  set breakForce(value: number) {
    COMMON.set(this.#state.common, 'breakForce', value, this.#state);
  }

  /** It breaks once its {@link torque} is above this, in N·m. @default Infinity */
  get breakTorque(): number {
    return this.#state.common.breakTorque;
  }
  set breakTorque(value: number) {
    COMMON.set(this.#state.common, 'breakTorque', value, this.#state);
  }

  /** Whether it has broken, and so left its world. Adding it again mends it. */
  get broken(): boolean {
    return this.#state.breakage !== undefined;
  }

  /** Its mean force on the moving body in the last step, in N along the world's axes. A new vector. */
  get force(): Vector3 {
    return this.#state.load(LoadRecord.Force);
  }

  /** Its mean torque on the moving body in the last step, in N·m about that body's anchor. A new vector. */
  get torque(): Vector3 {
    return this.#state.load(LoadRecord.Torque);
  }
}
