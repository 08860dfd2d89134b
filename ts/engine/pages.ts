import type { RawWorld } from '../wasm/generated/clatter.js';
import { heap } from '../wasm/runtime.js';
import { entryOf, PersistentArray, type Version } from './persistent-array.js';

const NO_BASES: Version<Uint8Array> = [];

/** More views than this are a sign that most are of lists that have since moved. It covers 512 MB. */
const MAX_VIEWS = 32_768;

/** Views of pages of wasm memory, by address. They are kept because making one allocates. */
const views = /* @__PURE__ */ new Map<number, Float64Array>();
let viewed: Float64Array | undefined;

function viewAt(address: number, length: number): Float64Array {
  const memory = heap();
  if (memory !== viewed || views.size > MAX_VIEWS) views.clear();
  viewed = memory;
  let view = views.get(address);
  if (!view) views.set(address, (view = memory.subarray(address, address + length)));
  return view;
}

/** A world's latest copy of each block of each of wasm's tables. States share those that have not changed. */
export type Bases = PersistentArray<Uint8Array>[];

/** The bytes of a saved state, outside wasm memory so that the garbage collector frees them. */
export class Pages {
  private readonly pages: Float64Array[] = [];
  private readonly versions: Version<Uint8Array>[] = [];
  private bases: Bases = [];

  /** Returns how many bytes were copied. */
  save(raw: RawWorld, bases: Bases): number {
    this.bases = bases;
    const copied = raw.save(this);
    for (let table = 0; table < bases.length; table++) this.versions[table] = bases[table].save();
    if (this.versions.length > bases.length) this.versions.length = bases.length;
    return copied;
  }

  restore(raw: RawWorld): void {
    const { bases, versions } = this;
    raw.restore(this);
    for (let table = 0; table < bases.length; table++) bases[table].restore(versions[table] ?? NO_BASES);
  }

  // Wasm calls the rest.

  keep(page: number, address: number, length: number): void {
    (this.pages[page] ??= new Float64Array(length)).set(viewAt(address, length));
  }

  recall(page: number, address: number): void {
    heap().set(this.pages[page], address);
  }

  keepBase(table: number, block: number, bytes: Uint8Array): void {
    while (this.bases.length <= table) this.bases.push(new PersistentArray());
    this.bases[table].set(block, bytes.slice());
  }

  recallBase(table: number, block: number, bytes: Uint8Array): void {
    bytes.set(entryOf(this.versions[table], block) as Uint8Array);
  }

  hasSameBase(table: number, block: number | undefined): boolean {
    const bases = this.bases.at(table);
    const version = this.versions[table] ?? NO_BASES;
    return block === undefined ? (bases?.isAt(version) ?? true) : bases?.at(block) === entryOf(version, block);
  }
}
