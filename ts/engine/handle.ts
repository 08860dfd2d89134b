// A handle is what JavaScript keeps of a world's settings, a body, a collider or a joint. All that can change about one
// is a record of 64-bit floats, which lies in wasm memory while it is in a world, and in a plain array while it is not.
import type { RawWorld } from '../wasm/generated/clatter.js';
import { blankRecord, collect, heap, longRecordAddress, post } from '../wasm/runtime.js';
import { entryOf, PersistentArray, type Version } from './persistent-array.js';

/** The key under which a public object gives its handle to the rest of the package. No entry point exports it. */
export const HANDLE = Symbol('handle');

/** The handle behind a value, if that is a public object of the given kind. */
export function handleOf<H>(value: unknown, Kind: abstract new (...values: never[]) => H): H | undefined {
  const handle = (value as { [HANDLE]?: unknown } | undefined)?.[HANDLE];
  return handle instanceof Kind ? handle : undefined;
}

/** Numbers that live views read and write, and whose owner wants to hear of edits. */
export interface Cells {
  read(index: number): number;
  write(index: number, value: number): void;
  /** Called once the field that begins at `start` holds a new value. */
  edited(start: number): void;
}

/** Writes one number of the field that begins at `start`. Writing an equal value is not an edit. */
export function editCell(cells: Cells, start: number, component: number, value: number): void {
  if (cells.read(start + component) === value) return;
  cells.write(start + component, value);
  cells.edited(start);
}

/** Where a world keeps its records of one kind. */
export interface Table {
  readonly raw: RawWorld;
  /** The length of each record. */
  readonly stride: number;
  /** It moves as the world grows. */
  readonly address: number;
}

const NO_RECORD = /* @__PURE__ */ blankRecord(0);

export abstract class Handle<Home extends Table = Table> implements Cells {
  table: Home | undefined = undefined;
  slot = 0;
  /** Empty while it is in a world. */
  detached: number[];

  constructor(record: number[]) {
    this.detached = record;
  }

  abstract edited(start: number): void;

  read(index: number): number {
    const { table } = this;
    return table ? heap()[table.address + this.slot * table.stride + index] : this.detached[index];
  }

  write(index: number, value: number): void {
    const { table } = this;
    if (table) heap()[table.address + this.slot * table.stride + index] = value;
    else this.detached[index] = value;
  }

  /** Changes a field that is a single number. */
  edit(index: number, value: number): void {
    editCell(this, index, 0, value);
  }

  /** A copy of a part of its record. */
  copy(start: number, length: number): number[] {
    const { table } = this;
    if (!table) return this.detached.slice(start, start + length);
    return collect(blankRecord(length), table.address + this.slot * table.stride + start);
  }

  /** Leaves its record for the next call into wasm. */
  post(): void {
    const { table } = this;
    if (!table) return post(this.detached, 1);
    const start = table.address + this.slot * table.stride;
    heap().copyWithin(longRecordAddress(), start, start + table.stride);
  }

  /** Switches to a record that wasm has made or restored. */
  enter(table: Table, slot: number): void {
    this.table = table as Home;
    this.slot = slot;
    this.detached = NO_RECORD;
  }

  /** Takes a copy of its record, before wasm drops that. It makes no call, so that it can leave a world that is lost. */
  leave(table: Table): void {
    this.detached = this.copy(0, table.stride);
    this.table = undefined;
  }
}

/** Leads from the slots that wasm names back to their handles. */
export abstract class HandleTable<H extends Handle> implements Table {
  readonly raw: RawWorld;
  readonly stride: number;
  address = 0;
  readonly handles = new PersistentArray<H>();

  constructor(raw: RawWorld, stride: number) {
    this.raw = raw;
    this.stride = stride;
  }

  /** Looks up the address, after a call that may have moved it. */
  abstract locate(): void;

  at(slot: number): H {
    return this.handles.at(slot) as H;
  }

  /** Before wasm restores a state, detaches the handles that are not where that state has them. */
  release(version: Version<H>): void {
    for (const slot of this.handles.suspects(version)) {
      const handle = this.handles.at(slot);
      if (handle && handle !== entryOf(version, slot)) this.unbind(handle, slot);
    }
  }

  /** Once it has, binds the state's handles to their records. */
  rebind(version: Version<H>): void {
    this.locate();
    for (const slot of this.handles.suspects(version)) {
      const handle = entryOf(version, slot);
      if (handle && handle !== this.handles.at(slot)) this.bind(handle, slot);
    }
    this.handles.restore(version);
  }

  /** Binds a handle to a record that wasm has loaded. */
  adopt(handle: H, slot: number): void {
    this.bind(handle, slot);
  }

  /** Detaches every handle, for a world that is about to be freed. */
  dispose(): void {
    for (const handle of this.handles.values()) handle.leave(this);
  }

  protected bind(handle: H, slot: number): void {
    this.handles.set(slot, handle);
    handle.enter(this, slot);
  }

  protected unbind(handle: H, slot: number): void {
    this.handles.set(slot, undefined);
    handle.leave(this);
  }
}
