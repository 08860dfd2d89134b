import { Vector3 } from 'three';
import { bodyState, type Body } from '../body/body.js';
import type { BodyState } from '../body/state.js';
import { PhysicsError } from '../errors.js';
import { mustBe } from '../input/check.js';
import { Form, type Watcher } from '../live/forms.js';
import type { LoadRecord, RawWorld } from '../wasm/generated/clatter.js';
import type { Breakage } from './breakages.js';
import { STRENGTH } from './settings.js';
import type { Link } from './table.js';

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

interface CommonSettings {
  collideConnected: CollideConnected;
  breakForce: number;
  breakTorque: number;
}

export const COMMON = /* @__PURE__ */ new Form<CommonSettings>('Joint', {
  collideConnected: {
    copy(value = true, label) {
      if (typeof value === 'boolean' || value === 'unlessOverlapping') return value;
      throw new PhysicsError(mustBe(label, 'true, false or "unlessOverlapping"', value));
    },
  },
  breakForce: STRENGTH,
  breakTorque: STRENGTH,
});

/** Everything about a joint, behind its public face. Saved states copy the plain data that its fields lead to. */
export abstract class JointState implements Watcher {
  readonly a: BodyState;
  readonly b: BodyState | undefined;
  readonly common: CommonSettings;
  /** The settings that its public face keeps for itself, and works the others out from. */
  own: object | undefined = undefined;
  /** How soft its locks and limits are, if they are to give more than they must. */
  give: { readonly hertz: number; readonly dampingRatio: number } | undefined = undefined;
  /** Its place in a world. */
  link: Link | undefined = undefined;
  breakage: Breakage | undefined = undefined;

  constructor(options: JointOptions, call: string) {
    this.common = COMMON.fromOptions(options, call);
    this.a = bodyState(options.bodyA, `${call}: bodyA`);
    this.b = options.bodyB == null ? undefined : bodyState(options.bodyB, `${call}: bodyB`);
    if (this.a !== this.b) return;
    throw new PhysicsError(`${call}: bodyA and bodyB are the same body. Leave bodyB out to tie it to the world.`);
  }

  /** Describes its frames and its axes to wasm. */
  abstract draft(raw: RawWorld): void;

  edited(): void {
    this.link?.table.send(this.link);
  }

  /** What it did to its moving body in the last step, as a new vector. */
  load(part: LoadRecord.Force | LoadRecord.Torque): Vector3 {
    const record = this.link?.table.loadOf(this.link) ?? this.breakage?.load;
    return record ? new Vector3().fromArray(record, part) : new Vector3();
  }
}
