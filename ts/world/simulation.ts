import { checkDrawnRigid } from '../body/binding.js';
import type { RowTable } from '../body/row.js';
import type { BodyState } from '../body/state.js';
import { InstanceDrawer } from '../draw/instances.js';
import { ObjectDrawer } from '../draw/objects.js';
import type { Bases } from '../engine/pages.js';
import { PhysicsError } from '../errors.js';
import type { Dispatcher } from '../events/dispatcher.js';
import { Reports } from '../events/reports.js';
import { MAX_BODIES } from '../input/limits.js';
import { JointTable } from '../joints/table.js';
import type { RawWorld } from '../wasm/generated/clatter.js';
import { allocateWorld, checkMemory, freeWorld, heap, isLost, mailbox, post } from '../wasm/runtime.js';
import { BodyList } from './body-list.js';
import { ColliderTable } from './collider-table.js';
import { Member } from './member.js';
import type { Roster } from './roster.js';
import { Stopwatch } from './stats.js';
import type { World } from './world.js';

/** What doubling the tables may take, for each body that is in them, with room to step. */
const BYTES_PER_BODY = 3000;

/** The part of a world that owns wasm memory, and the tables that lead from wasm's slots back to JavaScript. */
export class Simulation implements RowTable {
  readonly world: World;
  readonly raw: RawWorld;
  readonly bodies = new BodyList();
  readonly colliders: ColliderTable;
  readonly joints: JointTable;
  readonly reports: Reports;
  readonly objects: ObjectDrawer;
  readonly instances: InstanceDrawer;
  readonly behaving: Roster<BodyState>;
  readonly stopwatch = new Stopwatch();
  readonly bases: Bases = [];
  rows = 0;
  editQueue = 0;
  /** How many bodies there is known to be memory for. */
  private vettedSize = 1000;

  constructor(world: World, settings: readonly number[], behaving: Roster<BodyState>, dispatcher: Dispatcher) {
    this.world = world;
    this.behaving = behaving;
    this.raw = allocateWorld(this, settings);
    this.colliders = new ColliderTable(this.raw, () => this.reports.gather());
    this.joints = new JointTable(world, this.raw);
    this.reports = new Reports(this, dispatcher);
    this.objects = new ObjectDrawer(this.raw);
    this.instances = new InstanceDrawer(this.raw);
  }

  checkRoomFor(count: number, call: string): void {
    if (this.bodies.size + count <= MAX_BODIES) return;
    throw new RangeError(
      `${call}: a world holds up to ${MAX_BODIES} bodies, and this would make ${this.bodies.size + count}. Remove some first.`,
    );
  }

  /** Adds all of some bodies, or none. */
  addAll(states: readonly BodyState[], call: string): void {
    // Taking bodies out again would wake those around them.
    for (const state of states) this.checkUnbound(state, call);
    try {
      for (const state of states) this.add(state, call);
    } catch (error) {
      for (const { member } of states) if (member) this.remove(member);
      throw error;
    }
  }

  add(state: BodyState, call: string): void {
    if (state.member?.simulation === this) return;
    this.checkAdmissible(state, call);
    const { sleeping, drawn } = state.row;
    const member = this.createMember(state);
    try {
      for (const collider of state.colliders) member.attach(collider, call);
    } catch (error) {
      this.remove(member);
      throw error;
    }
    this.objects.bind(member);
    this.instances.bind(member);
    if (!drawn) this.raw.redraw(member.handle);
    if (sleeping) member.sleep();
    if (state.behaviors.length > 0) this.behaving.add(state);
  }

  remove(member: Member): void {
    this.joints.removeAllOn(member);
    this.release(member, member.state.isSleeping);
    for (const attachment of member.attachments) this.colliders.detach(attachment);
    this.raw.removeBody(member.handle);
    this.objects.unbind(member);
    this.instances.unbind(member);
    this.bodies.remove(member);
  }

  step(): void {
    this.stopwatch.start();
    this.raw.step(this.stopwatch);
    this.reports.gather();
  }

  /** `alpha` comes in a field, as a fraction that is passed to a call is boxed. */
  draw(moment: { readonly alpha: number }): void {
    heap()[mailbox()] = moment.alpha;
    this.raw.setAlpha();
    // An instanced mesh may hang from a bound object, so objects go first.
    this.objects.draw();
    this.instances.draw();
  }

  /** Turns every body back into plain data, and frees the wasm memory. */
  dispose(): void {
    const isWhole = !isLost(this.raw);
    for (const member of this.bodies.members) this.release(member, isWhole && member.state.isSleeping);
    this.colliders.dispose();
    this.joints.dispose();
    freeWorld(this.raw);
  }

  /** Looks up where wasm keeps the rows, after a call that may have moved them. */
  findRows(): void {
    this.rows = this.raw.rowsAddress();
    this.editQueue = this.raw.editQueueAddress();
  }

  private release(member: Member, sleeping: boolean): void {
    const { state } = member;
    member.memento = undefined;
    state.row.moveOut(sleeping);
    state.member = undefined;
    this.behaving.delete(state);
  }

  private checkAdmissible(state: BodyState, call: string): void {
    const { member, object, bound, type } = state;
    if (member) throw new PhysicsError(`${call}: the body is in another world. Remove it from that one first.`);
    this.checkRoomFor(1, call);
    this.checkMemory(call);
    this.checkUnbound(state, call);
    if (type === 'dynamic') checkDrawnRigid(object, bound?.instance, call);
  }

  private checkUnbound({ object, bound }: BodyState, call: string): void {
    const instance = bound?.instance;
    if (object ? this.objects.bodyOf(object) : instance && this.instances.bodyOf(instance.mesh, instance.index)) {
      const what = instance ? `instance ${instance.index}` : `the object${object?.name ? ` "${object.name}"` : ''}`;
      throw new PhysicsError(`${call}: ${what} already has a body in this world. Find it with bodyOf, or remove it.`);
    }
  }

  /** Wasm's tables double as they fill, so it is enough to look ahead each time that they have. */
  private checkMemory(call: string): void {
    if (this.bodies.size < this.vettedSize) return;
    checkMemory(this.bodies.size * BYTES_PER_BODY, call);
    this.vettedSize *= 2;
  }

  private createMember(state: BodyState): Member {
    post(state.values);
    post(state.row.values, 1);
    if (state.mass) post(state.mass, 2);
    const member = new Member(this, state, this.raw.addBody(state.mass !== undefined));
    this.findRows();
    state.row.moveInto(this, member.slot);
    state.member = member;
    this.bodies.add(member);
    return member;
  }
}
