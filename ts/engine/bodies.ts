import { BodyKind, BodyRecord, Edit, type RawWorld } from '../wasm/generated/clatter.js';
import { heap, isLost } from '../wasm/runtime.js';
import { Handle, HandleTable, type Table } from './handle.js';
import { entryOf, type Version } from './persistent-array.js';

/** Outside a world, a body's record goes on to say whether it is asleep, and whether its object shows its pose. */
export const SLEEPING: number = BodyRecord.Length;
export const DRAWN = SLEEPING + 1;

const STRIDE: number = BodyRecord.Length;

interface BodyHome extends Table {
  /** The address of a count, then that many edits. It has room for all. */
  readonly editQueue: number;
}

export class BodyHandle<Home extends BodyHome = BodyHome> extends Handle<Home> {
  /** Live vectors come this way in every frame, and code that sees one class of handle is several times faster. */
  override read(index: number): number {
    const { table } = this;
    return table ? heap()[table.address + this.slot * STRIDE + index] : this.detached[index];
  }

  get kind(): BodyKind {
    return this.read(BodyRecord.Kind);
  }

  get isSleeping(): boolean {
    if (this.kind !== BodyKind.Dynamic || !this.read(BodyRecord.Enabled)) return false;
    return this.table ? !this.table.raw.isAwake(this.slot) : this.detached[SLEEPING] === 1;
  }

  edited(start: BodyRecord): void {
    if (start > BodyRecord.Edits) this.table?.raw.applyBodySettings(this.slot);
    else this.mark(start < BodyRecord.Velocity ? Edit.Pose : start < BodyRecord.Force ? Edit.Velocity : Edit.Push);
  }

  /** Queues an edit to its motion, for the world to take up at its next call. */
  mark(edit: Edit): void {
    const { table } = this;
    if (!table) {
      this.detached[SLEEPING] = 0;
      if (edit === Edit.Pose) this.detached[DRAWN] = 0;
      return;
    }
    const view = heap();
    const edits = table.address + this.slot * STRIDE + BodyRecord.Edits;
    if ((view[edits] & edit) !== 0) return;
    view[edits] |= edit;
    view[table.editQueue + ++view[table.editQueue]] = this.slot * Edit.Span + edit;
  }

  wake(): void {
    if (this.table) this.table.raw.wake(this.slot);
    else this.detached[SLEEPING] = 0;
  }

  sleep(): void {
    if (this.kind !== BodyKind.Dynamic) return;
    this.clear(BodyRecord.Velocity);
    if (this.table) this.table.raw.sleep(this.slot);
    else this.detached[SLEEPING] = 1;
  }

  setKind(kind: BodyKind): void {
    // A static body may have been given velocities, which meant nothing.
    this.clear(kind === BodyKind.Static || this.kind === BodyKind.Static ? BodyRecord.Velocity : BodyRecord.Force);
    this.edit(BodyRecord.Kind, kind);
    this.mark(Edit.Velocity);
  }

  /** Takes a `MassRecord`. */
  setMass(mass: readonly number[]): void {
    for (let index = 0; index < mass.length; index++) this.write(BodyRecord.Mass + index, mass[index]);
    this.table?.raw.applyMass(this.slot);
    this.mark(Edit.Velocity);
  }

  override leave(table: Table): void {
    super.leave(table);
    this.detached[BodyRecord.Edits] = 0;
    this.detached.push(0, 0);
  }

  /** Having none is no edit, so it leaves a sleeping body asleep. */
  clearForces(): void {
    for (let index: number = BodyRecord.Force; index < Number(BodyRecord.Edits); index++) this.edit(index, 0);
  }

  /** Zeroes the velocities and the pending force, or only the force. Saves miss that unless the caller tells the world. */
  private clear(from: BodyRecord.Velocity | BodyRecord.Force): void {
    for (let index: number = from; index < Number(BodyRecord.Edits); index++) this.write(index, 0);
  }
}

/** The bodies in a world. */
export class BodyTable<Body extends BodyHandle> extends HandleTable<Body> {
  editQueue = 0;
  count = 0;
  /** Made when it is first asked for, as most programs never look up an id. */
  private byId: Map<number, Body> | undefined;
  private listed: Body[] | undefined;

  constructor(raw: RawWorld) {
    super(raw, STRIDE);
  }

  /** In the order that users see, which a lost world can no longer tell. */
  get list(): readonly Body[] {
    return (this.listed ??= isLost(this.raw)
      ? [...this.handles.values()]
      : Array.from(this.raw.bodyOrder(), (slot) => this.at(slot)));
  }

  find(id: number): Body | undefined {
    this.byId ??= new Map(this.list.map((body) => [body.read(BodyRecord.Id), body]));
    return this.byId.get(id);
  }

  /** Adds a body without its colliders. */
  add(body: Body): void {
    body.post();
    const slot = this.raw.addBody();
    this.locate();
    this.bind(body, slot);
    this.listed?.push(body);
  }

  /** Removes a body whose joints and colliders have gone. That has woken it, so `sleeping` says how it was before. */
  remove(body: Body, sleeping: boolean): void {
    this.unbind(body, body.slot);
    body.detached[SLEEPING] = Number(sleeping);
    this.raw.removeBody(body.slot);
    this.listed = undefined;
  }

  // A body that was removed and added again may be in the same slot, with another id and another place in the order.

  override release(version: Version<Body>): void {
    for (const slot of this.handles.suspects(version))
      this.byId?.delete(this.handles.at(slot)?.read(BodyRecord.Id) ?? 0);
    super.release(version);
  }

  override rebind(version: Version<Body>): void {
    const suspects = this.handles.suspects(version);
    super.rebind(version);
    for (const slot of suspects) {
      const body = entryOf(version, slot);
      if (body) this.restored(body);
      this.listed = undefined;
    }
  }

  /** A lost world cannot say which bodies sleep. */
  override dispose(): void {
    const canSay = !isLost(this.raw);
    for (const body of this.handles.values()) this.detach(body, canSay && body.isSleeping);
  }

  /** Takes note of a body whose slot a restore may have changed. */
  protected restored(body: Body): void {
    this.byId?.set(body.read(BodyRecord.Id), body);
  }

  protected override bind(body: Body, slot: number): void {
    super.bind(body, slot);
    this.count++;
    this.byId?.set(body.read(BodyRecord.Id), body);
  }

  protected override unbind(body: Body, slot: number): void {
    this.byId?.delete(body.read(BodyRecord.Id));
    this.count--;
    this.handles.set(slot, undefined);
    this.detach(body, body.isSleeping);
  }

  locate(): void {
    this.address = this.raw.bodiesAddress();
    this.editQueue = this.raw.editQueueAddress();
  }

  private detach(body: Body, sleeping: boolean): void {
    body.leave(this);
    body.detached[SLEEPING] = Number(sleeping);
  }
}
