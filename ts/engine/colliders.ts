import { ColliderRecord, type RawWorld, type ShapeKind } from '../wasm/generated/clatter.js';
import { heap } from '../wasm/runtime.js';
import { Handle, HandleTable } from './handle.js';
import { entryOf, PersistentArray, type Version } from './persistent-array.js';
import { ShapeStore, type Revision, type ShapeSource, type StoredShape } from './shapes.js';

/**
 * A collider may be in several worlds. Each has a copy of its record, and an edit reaches them all.
 *
 * Nothing leads from here to a body or a world, or a collider that is shared would keep every world alive.
 */
export class ColliderHandle extends Handle<ColliderTable> {
  /** What a hull, a mesh or a heightfield is cooked from. */
  readonly source: ShapeSource | undefined;
  /** Gives the triangles that a mesh has at present, if it is the surface of a cloth, a rope or a soft body. */
  deformed: (() => { positions: Float32Array; indices: Uint32Array }) | undefined = undefined;
  /** Its slots in the worlds other than that of `table`. */
  others: Map<ColliderTable, number> | undefined = undefined;

  constructor(record: number[], source: ShapeSource | undefined) {
    super(record);
    this.source = source;
  }

  get kind(): ShapeKind {
    return this.read(ColliderRecord.Kind);
  }

  slotIn(table: ColliderTable): number | undefined {
    return table === this.table ? this.slot : this.others?.get(table);
  }

  override write(index: number, value: number): void {
    super.write(index, value);
    if (this.others) for (const [table, slot] of this.others) heap()[table.addressOf(slot) + index] = value;
  }

  edited(start: ColliderRecord): void {
    this.table?.apply(this.slot, start);
    if (this.others) for (const [table, slot] of this.others) table.apply(slot, start);
  }

  override enter(table: ColliderTable, slot: number): void {
    if (!this.table) return super.enter(table, slot);
    (this.others ??= new Map()).set(table, slot);
    table.hasShared = this.table.hasShared = true;
  }

  override leave(table: ColliderTable): void {
    const { others } = this;
    if (!others?.size) return super.leave(table);
    if (others.delete(table)) return;
    [[this.table, this.slot]] = others;
    others.delete(this.table);
  }

  /** The table and the slot that it has in each of its worlds. */
  homes(): [ColliderTable, number][] {
    return this.table ? [[this.table, this.slot], ...(this.others ?? [])] : [];
  }

  /** Passes the record that one world has restored on to its other worlds. */
  spread(from: ColliderTable, slot: number): void {
    for (const [table, own] of this.homes()) {
      for (const [start, end] of PARTS) {
        const source = heap().subarray(from.addressOf(slot) + start, from.addressOf(slot) + end);
        if (source.every((value, index) => value === heap()[table.addressOf(own) + start + index])) continue;
        heap().set(source, table.addressOf(own) + start);
        table.apply(own, start);
      }
    }
  }
}

/** Wasm applies the size apart from the rest. */
const PARTS = [
  [ColliderRecord.Offset, ColliderRecord.Size],
  [ColliderRecord.Size, ColliderRecord.Length],
];

/** The colliders in a world, each once however many bodies carry it. */
export class ColliderTable extends HandleTable<ColliderHandle> {
  /** Whether any of them has been in another world as well. */
  hasShared = false;
  /** The geometry of each one that can be edited, for saved states to keep. */
  readonly revisions = new PersistentArray<Revision>();
  private readonly shapes: ShapeStore;
  private readonly cooked = new Map<ColliderHandle, StoredShape>();
  /** Their shapes are kept until it is known that a restore does not bring them back in other slots. */
  private readonly unbound: ColliderHandle[] = [];

  constructor(raw: RawWorld, shapes = new ShapeStore(raw)) {
    super(raw, ColliderRecord.Length);
    this.shapes = shapes;
  }

  addressOf(slot: number): number {
    return this.address + slot * this.stride;
  }

  /** The shape that it shares with all the equal hulls, meshes or heightfields here. */
  shapeOf(collider: ColliderHandle): StoredShape | undefined {
    return this.cooked.get(collider);
  }

  /** Gives a collider a cooked shape that no other has, so that it can be edited. */
  unshare(collider: ColliderHandle, call: string): void {
    const shared = this.shapeOf(collider) as StoredShape;
    if (shared.references === 1 && shared.source === collider.source) return;
    const own = this.shapes.acquire(collider.source as ShapeSource, call, false);
    this.cooked.set(collider, own);
    this.raw.setCooked(collider.slotIn(this) as number, own.id);
    this.shapes.release(shared);
  }

  /** Ends a restore, by undoing the edits to geometry that have been made since. */
  restoreRevisions(version: Version<Revision>): void {
    for (const slot of this.revisions.suspects(version)) entryOf(version, slot)?.restore(this.at(slot), this);
    this.revisions.restore(version);
  }

  /** Takes up an edit to the field that begins at `start`. */
  apply(slot: number, start: ColliderRecord): void {
    this.raw.applyCollider(slot, start >= ColliderRecord.Size);
  }

  /** Binds a collider to a record that wasm has loaded, and to its `shape` if it has one. */
  adoptCooked(collider: ColliderHandle, slot: number, shape: StoredShape | undefined): void {
    if (shape) {
      shape.references++;
      this.cooked.set(collider, shape);
    }
    this.adopt(collider, slot);
  }

  /** Puts a collider on the body in a slot, and returns its own slot. */
  attach(body: number, collider: ColliderHandle, call: string): number {
    let slot = collider.slotIn(this);
    if (slot === undefined) {
      this.cook(collider, call);
      collider.post();
      slot = this.raw.defineCollider();
      this.locate();
      this.bind(collider, slot);
    }
    this.raw.attachCollider(body, slot);
    return slot;
  }

  /** Takes a collider off a body, and returns its slot if that is now free. `removed` runs while the slot leads to it. */
  detach(body: number, collider: ColliderHandle, removed: () => void): number | undefined {
    const slot = collider.slotIn(this);
    const isFree = slot !== undefined && this.raw.detachCollider(body, slot);
    removed();
    if (!isFree) return undefined;
    this.unbind(collider, slot);
    this.discardShapes();
    return slot;
  }

  /** Cooks the shapes that a restore will bring back. It is the one part of a restore that can be refused. */
  prepare(version: Version<ColliderHandle>, call: string): void {
    for (const slot of this.handles.suspects(version)) {
      const collider = entryOf(version, slot);
      if (collider) this.cook(collider, call);
    }
  }

  override rebind(version: Version<ColliderHandle>): void {
    super.rebind(version);
    this.discardShapes();
    this.raw.restoreShapes();
    if (!this.hasShared) return;
    for (const slot of this.raw.restoredDefinitions()) {
      const collider = this.handles.at(slot);
      if (collider?.others) collider.spread(this, slot);
    }
  }

  protected override bind(collider: ColliderHandle, slot: number): void {
    super.bind(collider, slot);
    if (collider.source) this.raw.setCooked(slot, (this.shapeOf(collider) as StoredShape).id);
    if (collider.source?.revision) this.revisions.set(slot, collider.source.revision);
  }

  protected override unbind(collider: ColliderHandle, slot: number): void {
    super.unbind(collider, slot);
    if (collider.source) this.unbound.push(collider);
    if (collider.source?.revision) this.revisions.set(slot, undefined);
  }

  locate(): void {
    this.address = this.raw.collidersAddress();
  }

  private cook(collider: ColliderHandle, call: string): void {
    const { source } = collider;
    if (source && !this.cooked.has(collider)) this.cooked.set(collider, this.shapes.acquire(source, call));
  }

  private discardShapes(): void {
    for (let collider; (collider = this.unbound.pop());) {
      if (collider.slotIn(this) !== undefined) continue;
      this.shapes.release(this.shapeOf(collider) as StoredShape);
      this.cooked.delete(collider);
    }
  }
}
