import type { Object3D, Vector3Like } from 'three';
import { checkDrawnRigid } from '../body/binding.js';
import { listOf } from '../body/collider-list.js';
import type { BodyState } from '../body/state.js';
import type { Opened } from '../bytes/open.js';
import type { Collider } from '../colliders/collider.js';
import { DRAWN, SLEEPING } from '../engine/bodies.js';
import { ColliderTable } from '../engine/colliders.js';
import { HANDLE, type Table } from '../engine/handle.js';
import type { Bases } from '../engine/pages.js';
import { PersistentArray } from '../engine/persistent-array.js';
import { PhysicsError } from '../errors.js';
import type { Dispatcher } from '../events/dispatcher.js';
import { Reports } from '../events/reports.js';
import { MAX_BODIES } from '../input/limits.js';
import { Joints } from '../joints/state.js';
import type { ExplosionOptions } from '../queries/explosion.js';
import type { OverlapHit } from '../queries/types.js';
import { WorldRecord, type RawWorld } from '../wasm/generated/clatter.js';
import { allocateWorld, checkMemory, freeWith, freeWorld, heap, mailbox } from '../wasm/runtime.js';
import { Bodies } from './bodies.js';
import type { Settings } from './settings.js';
import type { World } from './world.js';

/** What twice as many bodies may take, for each one that there is, with room to step. */
const BYTES_PER_BODY = 3000;

/** Work that an optional entry point has wasm do right before and after each step. It must run none of the user's code. */
export interface Extension {
  /** The lowest goes first, so that their order does not depend on which a program happened to use first. */
  readonly order: number;
  beforeStep(): void;
  afterStep(): void;
  /** Runs once the bodies have been drawn. */
  draw?(alpha: number): void;
  /** Runs once they have been pushed. Of the user's code, it may run the `filter`. */
  explode?(position: Vector3Like, options: ExplosionOptions): void;
}

/** The part of a world that owns wasm memory, and the tables that lead from wasm's slots back to JavaScript. */
export class Simulation implements Table {
  readonly world: World;
  readonly raw: RawWorld;
  /** Of the world's own record. */
  readonly address: number;
  readonly stride = WorldRecord.Length;
  readonly bodies: Bodies;
  readonly colliders: ColliderTable;
  /** The public object of each slot of `colliders`, whose handles must not lead to it. */
  readonly colliderObjects = new PersistentArray<Collider>();
  readonly joints: Joints;
  readonly reports: Reports;
  readonly bases: Bases = [];
  readonly extensions: Extension[] = [];
  /** The options whose names were last checked. They are kept here, as they may lead to the world. */
  readonly lastQuery: { options: unknown; names: unknown } = { options: undefined, names: undefined };
  private readonly settings: Settings;
  /** How many bodies there is known to be memory for. */
  private vettedSize = 1000;
  private readonly gather = (): void => this.reports.gather();

  /** It is empty, unless it takes over a stored world that has been `opened`. */
  constructor(world: World, settings: Settings, dispatcher: Dispatcher, opened?: Opened) {
    settings.post();
    this.raw = opened?.raw ?? allocateWorld();
    this.world = world;
    this.settings = settings;
    this.address = this.raw.recordAddress();
    settings.enter(this, 0);
    this.bodies = new Bodies(this.raw, this);
    this.colliders = new ColliderTable(this.raw, opened?.store);
    this.joints = new Joints(this.raw, world);
    this.reports = new Reports(this, dispatcher, opened !== undefined);
    freeWith(this, this.colliders);
  }

  /** Its one extension of a class, which is made when it is first asked for. */
  extension<Found extends Extension>(Kind: new (simulation: Simulation) => Found): Found {
    const { extensions } = this;
    for (let index = 0; index < extensions.length; index++) {
      const extension = extensions[index];
      if (extension instanceof Kind) return extension;
    }
    const made = new Kind(this);
    extensions.push(made);
    extensions.sort((a, b) => a.order - b.order);
    return made;
  }

  /** The body and the collider that two slots stand for. */
  overlapAt(slots: ArrayLike<number>, at: number): OverlapHit {
    return { body: this.bodies.at(slots[at]).body, collider: this.colliderObjects.at(slots[at + 1]) as Collider };
  }

  checkRoomFor(count: number, call: string): void {
    if (this.bodies.count + count <= MAX_BODIES) return;
    throw new RangeError(
      `${call}: a world holds up to ${MAX_BODIES} bodies, and this would make ${this.bodies.count + count}. Remove some first.`,
    );
  }

  /** Refuses an object, or an instance of a mesh, that has a body here. */
  checkUnbound(object: Object3D, index: number | undefined, call: string): void {
    const { objects, instances } = this.bodies;
    if (!(index === undefined ? objects.bodyOf(object) : instances.bodyOf(object, index))) return;
    const what = index === undefined ? `the object${object.name ? ` "${object.name}"` : ''}` : `instance ${index}`;
    throw new PhysicsError(`${call}: ${what} already has a body in this world. Find it with bodyOf, or remove it.`);
  }

  add(state: BodyState, call: string): void {
    if (state.simulation === this) return;
    if (state.table) throw new PhysicsError(`${call}: the body is in another world. Remove it from that one first.`);
    const { object, origin, follower } = state;
    if (object) this.checkUnbound(object, undefined, call);
    if (origin.mesh) this.checkUnbound(origin.mesh, follower as number, call);
    if (state.isDynamic) checkDrawnRigid(object, origin.mesh, call);
    this.admit(state, call);
  }

  /** Adds a body that is in no world, and whose object or instance can be bound. */
  admit(state: BodyState, call: string): void {
    this.checkRoomFor(1, call);
    this.checkMemory(this.bodies.count, call);
    const { detached } = state;
    this.bodies.add(state);
    try {
      for (const collider of listOf(state.colliders)) this.attach(state, collider, call);
    } catch (error) {
      this.remove(state);
      throw error;
    }
    if (!detached[DRAWN]) this.raw.redraw(state.slot);
    if (detached[SLEEPING]) this.raw.sleep(state.slot);
  }

  remove(state: BodyState): void {
    for (const joint of this.joints.list(state)) this.joints.remove(joint);
    const { isSleeping } = state;
    for (const collider of listOf(state.colliders)) this.detach(state, collider);
    this.bodies.remove(state, isSleeping);
  }

  attach(state: BodyState, collider: Collider, call: string): void {
    this.colliderObjects.set(this.colliders.attach(state.slot, collider[HANDLE], call), collider);
  }

  detach(state: BodyState, collider: Collider): void {
    const freed = this.colliders.detach(state.slot, collider[HANDLE], this.gather);
    if (freed !== undefined) this.colliderObjects.set(freed, undefined);
  }

  step(): void {
    const { extensions } = this;
    this.reports.beforeStep();
    for (let index = 0; index < extensions.length; index++) extensions[index].beforeStep();
    this.raw.step();
    for (let index = 0; index < extensions.length; index++) extensions[index].afterStep();
    this.reports.gather();
  }

  /** By default it draws at the clock's `alpha`, which is left in wasm, as a fraction that is passed to a call is boxed. */
  draw(alpha?: number): void {
    heap()[mailbox()] = alpha ?? heap()[this.address + WorldRecord.Alpha];
    this.raw.setAlpha();
    // An instanced mesh may hang from a bound object, so objects go first.
    this.bodies.objects.draw();
    this.bodies.instances.draw();
    for (let index = 0; index < this.extensions.length; index++) {
      this.extensions[index].draw?.(alpha ?? heap()[this.address + WorldRecord.Alpha]);
    }
  }

  /** Detaches every handle, and frees the wasm memory. */
  dispose(): void {
    this.bodies.dispose();
    this.colliders.dispose();
    this.joints.dispose();
    this.settings.leave(this);
    freeWorld(this.raw);
  }

  /** Makes room for many bodies at once. */
  reserve(count: number, call: string): void {
    this.checkMemory(this.bodies.count + count, call);
    this.raw.reserve(count);
    this.bodies.locate();
    this.colliders.locate();
  }

  /** It looks ahead to twice as many bodies, each time that there are. */
  private checkMemory(size: number, call: string): void {
    if (size < this.vettedSize) return;
    checkMemory(size * BYTES_PER_BODY, call);
    this.vettedSize = Math.max(2 * this.bodies.count, size);
  }
}
