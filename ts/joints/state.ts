import type { BodyState } from '../body/state.js';
import { handleOf } from '../engine/handle.js';
import { JointHandle, JointTable } from '../engine/joints.js';
import type { Version } from '../engine/persistent-array.js';
import { PhysicsError } from '../errors.js';
import { mustBe } from '../input/check.js';
import { Scope } from '../live/scope.js';
import { JointRecord, type RawWorld } from '../wasm/generated/clatter.js';
import { isLost } from '../wasm/runtime.js';
import type { World } from '../world/world.js';
import type { Joint } from './joint.js';

/** A joint's handle, with what leads from it to the public objects. */
export class JointState extends JointHandle<BodyState, Joints> {
  readonly joint: Joint;
  /** For a kind of joint with settings of its own, works the rest of the record out from those. */
  derive: ((state: JointState) => void) | undefined = undefined;
  private root: Scope | undefined = undefined;

  constructor(joint: Joint, record: number[], a: BodyState, b: BodyState | undefined) {
    super(record, a, b);
    this.joint = joint;
  }

  /** What the live views of its settings hang from. */
  get scope(): Scope {
    return (this.root ??= new Scope(this));
  }

  override edited(start = 0): void {
    if (start >= Number(JointRecord.Own)) this.derive?.(this);
    super.edited(start);
  }
}

/** What lies behind a joint. Refuses any other value. */
export function jointState(value: unknown, label: string): JointState {
  const state = handleOf(value, JointState);
  if (state) return state;
  throw new PhysicsError(mustBe(label, 'a Joint, such as a HingeJoint', value));
}

/** A world's joints. */
export class Joints extends JointTable<JointState> {
  readonly world: World;
  private lent: readonly Joint[] | undefined;

  constructor(raw: RawWorld, world: World) {
    super(raw);
    this.world = world;
  }

  /** The list that users see. Later changes leave it alone. */
  lend(): readonly Joint[] {
    if (this.lent) return this.lent;
    const states = isLost(this.raw) ? [...this.handles.values()] : this.list();
    return (this.lent = Object.freeze(states.map(({ joint }) => joint)));
  }

  override add(state: JointState): void {
    if (state.table === this) return;
    for (const [name, body] of [
      ['bodyA', state.a],
      ['bodyB', state.b],
    ] as const) {
      if (!body || body.simulation?.world === this.world) continue;
      throw new PhysicsError(`World.addJoint: the joint's ${name} is not in this world. Add the body first.`);
    }
    super.add(state);
  }

  override rebind(version: Version<JointState>): void {
    if (!this.handles.isAt(version)) this.lent = undefined;
    super.rebind(version);
  }

  protected override bind(state: JointState, slot: number): void {
    super.bind(state, slot);
    this.lent = undefined;
  }

  protected override unbind(state: JointState, slot: number): void {
    super.unbind(state, slot);
    this.lent = undefined;
  }
}
