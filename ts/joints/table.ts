import type { BodyState } from '../body/state.js';
import { PhysicsError } from '../errors.js';
import type { JointMemento } from '../rollback/joints.js';
import { Handle, LoadRecord, type RawWorld } from '../wasm/generated/clatter.js';
import { blankRecord, collect } from '../wasm/runtime.js';
import type { Member } from '../world/member.js';
import { Roster } from '../world/roster.js';
import type { World } from '../world/world.js';
import { Breakages } from './breakages.js';
import { jointState, type Joint } from './joint.js';
import type { JointState } from './state.js';

/** A joint's place in a world. */
export interface Link {
  readonly table: JointTable;
  readonly joint: Joint;
  readonly state: JointState;
  readonly handle: number;
  readonly members: readonly Member[];
  /** What `collideConnected` came to. */
  readonly collides: boolean;
  /** What saved states hold of it, until it is next changed. */
  memento: JointMemento | undefined;
}

const _load = /* @__PURE__ */ blankRecord(LoadRecord.Length);

/** The joints in a world. */
export class JointTable {
  readonly world: World;
  readonly roster = new Roster<Joint>();
  readonly breakages = new Breakages();
  private readonly raw: RawWorld;
  private readonly bySlot: (Link | undefined)[] = [];
  private readonly byMember = new Map<Member, Set<Link>>();

  constructor(world: World, raw: RawWorld) {
    this.world = world;
    this.raw = raw;
  }

  add(joint: Joint): void {
    const state = jointState(joint, 'World.addJoint: joint');
    if (state.link?.table === this) return;
    const a = this.memberOf(state.a, 'bodyA');
    const b = state.b && this.memberOf(state.b, 'bodyB');
    const wish = state.common.collideConnected;
    const collides = wish === 'unlessOverlapping' ? !(b && this.raw.bodiesOverlap(a.handle, b.handle)) : wish;
    this.draft(state, collides);
    const handle = this.raw.addJoint(b && a.handle, (b ?? a).handle);
    const members = b ? [a, b] : [a];
    this.roster.add(joint);
    this.enter({ table: this, joint, state, handle, members, collides, memento: undefined });
  }

  /** Takes back the joints that wasm has restored, in their order, which is the order that a body loses them in. */
  revive(links: readonly Link[]): void {
    this.byMember.clear();
    for (const link of links) this.enter(link);
  }

  remove(link: Link): void {
    this.raw.removeJoint(link.handle);
    this.forget(link);
  }

  removeAllOn(member: Member): void {
    const links = this.byMember.get(member);
    if (links) for (const link of links) this.remove(link);
  }

  /** Takes note that the step has removed the joint in a slot, under the load that wasm has answered with. */
  noteBreak(slot: number): Joint {
    const link = this.bySlot[slot] as Link;
    this.breakages.add(link.state, collect(_load).slice());
    this.forget(link);
    return link.joint;
  }

  send(link: Link): void {
    link.memento = undefined;
    this.draft(link.state, link.collides);
    this.raw.setJoint(link.handle);
  }

  /** A `LoadRecord`, which the next call overwrites. */
  loadOf({ handle }: Link): readonly number[] {
    this.raw.jointLoad(handle);
    return collect(_load);
  }

  dispose(): void {
    for (const link of this.bySlot) if (link) link.state.link = undefined;
  }

  private draft(state: JointState, collides: boolean): void {
    state.draft(this.raw);
    if (state.give) this.raw.draftGive(state.give.hertz, state.give.dampingRatio);
    this.raw.draftBond(collides, state.common.breakForce, state.common.breakTorque);
  }

  private enter(link: Link): void {
    link.state.link = this.bySlot[link.handle & Handle.SlotMask] = link;
    this.breakages.mend(link.state);
    for (const member of link.members) this.byMember.set(member, (this.byMember.get(member) ?? new Set()).add(link));
  }

  private forget(link: Link): void {
    link.memento = undefined;
    link.state.link = this.bySlot[link.handle & Handle.SlotMask] = undefined;
    this.roster.delete(link.joint);
    for (const member of link.members) {
      const links = this.byMember.get(member);
      if (links?.delete(link) && links.size === 0) this.byMember.delete(member);
    }
  }

  private memberOf({ member }: BodyState, name: string): Member {
    if (member?.simulation.world === this.world) return member;
    throw new PhysicsError(`World.addJoint: the joint's ${name} is not in this world. Add the body first.`);
  }
}
