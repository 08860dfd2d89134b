import { JointRecord, LoadRecord, type RawWorld } from '../wasm/generated/clatter.js';
import { blankRecord, collect } from '../wasm/runtime.js';
import type { BodyHandle } from './bodies.js';
import { Breakages, type Breakage } from './breakages.js';
import { Handle, HandleTable, type Table } from './handle.js';

/** The value of `CollideConnected` that leaves it to whether the bodies overlap. */
export const UNLESS_OVERLAPPING = 2;

const _load = /* @__PURE__ */ blankRecord(LoadRecord.Length);

export class JointHandle<Body extends BodyHandle = BodyHandle, Home extends Table = Table> extends Handle<Home> {
  readonly a: Body;
  /** Absent from a joint to the world. */
  readonly b: Body | undefined;
  breakage: Breakage | undefined = undefined;

  constructor(record: number[], a: Body, b: Body | undefined) {
    super(record);
    this.a = a;
    this.b = b;
    record[JointRecord.ToWorld] = Number(!b);
  }

  edited(start = 0): void {
    this.table?.raw.applyJoint(this.slot, start);
  }

  /** The `LoadRecord` of its last step, if it is in a world or broke in one. The next call overwrites it. */
  get load(): readonly number[] | undefined {
    if (!this.table) return this.breakage?.load;
    this.table.raw.jointLoad(this.slot);
    return collect(_load);
  }
}

/** The joints in a world. */
export class JointTable<Joint extends JointHandle> extends HandleTable<Joint> {
  readonly breakages = new Breakages();
  /** Whether it has ever had a joint, which saves asking wasm about each body that is removed. */
  private isUsed = false;

  constructor(raw: RawWorld) {
    super(raw, JointRecord.Length);
  }

  /** Those of one body, or else all, in the order that they were added. */
  list(body?: BodyHandle): Joint[] {
    return this.isUsed ? Array.from(this.raw.jointOrder(body?.slot), (slot) => this.at(slot)) : [];
  }

  /** Its bodies must be in this world. */
  add(joint: Joint): void {
    const { a, b } = joint;
    const wish = joint.read(JointRecord.CollideConnected);
    const collides = wish === UNLESS_OVERLAPPING ? Number(!(b && this.raw.bodiesOverlap(a.slot, b.slot))) : wish;
    joint.write(JointRecord.Collides, collides);
    joint.post();
    const slot = this.raw.addJoint(b && a.slot, (b ?? a).slot);
    this.locate();
    this.bind(joint, slot);
  }

  remove(joint: Joint): void {
    this.raw.removeJoint(joint.slot);
    this.unbind(joint, joint.slot);
  }

  /** Takes note that the step has removed the joint in a slot, under the load that wasm has answered with. */
  noteBreak(slot: number): Joint {
    const joint = this.at(slot);
    this.breakages.add(joint, collect(_load).slice());
    this.unbind(joint, slot);
    return joint;
  }

  protected override bind(joint: Joint, slot: number): void {
    super.bind(joint, slot);
    this.breakages.mend(joint);
    this.isUsed = true;
  }

  locate(): void {
    this.address = this.raw.jointsAddress();
  }
}
