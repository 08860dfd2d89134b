import type { BodyState } from '../body/state.js';
import { PhysicsError } from '../errors.js';
import { Handle, LoadRecord, type RawWorld } from '../wasm/generated/clatter.js';
import { blankRecord, collect } from '../wasm/runtime.js';
import type { Member } from '../world/member.js';
import { Roster } from '../world/roster.js';
import type { World } from '../world/world.js';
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
}

const _load = /* @__PURE__ */ blankRecord(LoadRecord.Length);

/** The joints in a world. */
export class JointTable {
  readonly world: World;
  readonly roster = new Roster<Joint>();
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
    const link = { table: this, joint, state, handle, members: b ? [a, b] : [a], collides };
    state.link = this.bySlot[handle & Handle.SlotMask] = link;
    state.breakingLoad = undefined;
    this.roster.add(joint);
    for (const member of link.members) this.byMember.set(member, (this.byMember.get(member) ?? new Set()).add(link));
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
    link.state.breakingLoad = collect(_load).slice();
    this.forget(link);
    return link.joint;
  }

  send({ state, handle, collides }: Link): void {
    this.draft(state, collides);
    this.raw.setJoint(handle);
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
    this.raw.draftBond(collides, state.common.breakForce, state.common.breakTorque);
  }

  private forget(link: Link): void {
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
