// Hulls, meshes and heightfields: what they are cooked from, and a world's store of those that are cooked.
import { ShapeKind, type RawWorld } from '../wasm/generated/clatter.js';
import { checkMemory, isLost } from '../wasm/runtime.js';
import type { ColliderHandle, ColliderTable } from './colliders.js';
import { geometryError } from './faults.js';

type Content = Float64Array | Float32Array | Uint32Array;

/** The memory that cooking takes at its peak, as a multiple of what it is given. */
const MESH_GROWTH = 14;
const HEIGHTFIELD_GROWTH = 3;

const FNV_PRIME = 0x01000193;

function wordsOf({ buffer, byteOffset, byteLength }: Content): Int32Array {
  return new Int32Array(buffer, byteOffset, byteLength / Int32Array.BYTES_PER_ELEMENT);
}

/** The geometry of a shape that can be edited, at one moment. */
export interface Revision {
  /** Brings it back in all of the collider's worlds, of which one has been `restored` to that moment. */
  restore(handle: ColliderHandle, restored: ColliderTable): void;
}

/** The numbers that a hull, mesh or heightfield is cooked from. Equal ones share one cooked shape in a world. */
export class ShapeSource {
  readonly hash: number;
  readonly kind: ShapeKind;
  /** A hull's corners, as x, y, z, x, y, z…, and its `MassRecord` at unit density, with its `densityScale` and without. */
  hull:
    | { readonly corners: Float64Array; readonly mass: readonly number[]; readonly unscaledMass: readonly number[] }
    | undefined = undefined;
  /** Its present geometry, if it can be edited. */
  revision: Revision | undefined = undefined;
  /** Whether it has been, after which it equals no other. */
  isEdited = false;
  readonly content: readonly Content[];
  private readonly cookIn: (raw: RawWorld) => number | undefined;

  constructor(kind: ShapeKind, content: readonly Content[], cookIn: (raw: RawWorld) => number | undefined) {
    this.kind = kind;
    this.content = content;
    this.cookIn = cookIn;
    let hash: number = kind;
    for (const words of content.map(wordsOf)) {
      // The shift brings high bits down, as round numbers differ in no others.
      for (let index = 0; index < words.length; index++)
        hash = Math.imul(hash ^ (hash >>> 15) ^ words[index], FNV_PRIME);
    }
    this.hash = hash;
  }

  equals(other: ShapeSource): boolean {
    const same = (mine: Content, part: number): boolean => {
      const theirs = other.content[part];
      return mine.length === theirs.length && mine.every((value, index) => value === theirs[index]);
    };
    return (
      this === other || (this.kind === other.kind && !this.isEdited && !other.isEdited && this.content.every(same))
    );
  }

  /** Returns the id of the cooked shape. */
  cook(raw: RawWorld, call: string): number {
    const bytes = this.content.reduce((sum, { byteLength }) => sum + byteLength, 0);
    checkMemory(bytes * (this.kind === ShapeKind.Heightfield ? HEIGHTFIELD_GROWTH : MESH_GROWTH), call);
    const id = this.cookIn(raw);
    if (id === undefined) throw geometryError(call);
    return id;
  }
}

/** A hull, mesh or heightfield that has been cooked in wasm. */
export interface StoredShape {
  readonly source: ShapeSource;
  readonly id: number;
  references: number;
}

/** Cooks each distinct shape once for a world, and frees it with the last collider that uses it. */
export class ShapeStore {
  private readonly raw: RawWorld;
  private readonly byHash = new Map<number, StoredShape[]>();

  constructor(raw: RawWorld) {
    this.raw = raw;
  }

  /** Unless it is `shared`, the shape is cooked anew. */
  acquire(source: ShapeSource, call: string, shared = !source.isEdited): StoredShape {
    const stored = shared ? this.byHash.get(source.hash)?.find((other) => other.source.equals(source)) : undefined;
    if (!stored) return this.keep(source, source.cook(this.raw, call));
    stored.references++;
    return stored;
  }

  /** Acquires a collider's shape, which is not cooked again if the collider is in a world. */
  share(collider: ColliderHandle, call: string): StoredShape {
    const { table, source } = collider as ColliderHandle & { source: ShapeSource };
    if (!table || isLost(table.raw)) return this.acquire(source, call);
    return this.keep(source, this.raw.shareShape(table.raw, (table.shapeOf(collider) as StoredShape).id));
  }

  release(stored: StoredShape): void {
    if (--stored.references > 0) return;
    this.raw.freeShape(stored.id);
    const { hash } = stored.source;
    const others = this.byHash.get(hash)?.filter((other) => other !== stored);
    if (others?.length) this.byHash.set(hash, others);
    else this.byHash.delete(hash);
  }

  private keep(source: ShapeSource, id: number): StoredShape {
    const stored = { source, id, references: 1 };
    this.byHash.set(source.hash, [...(this.byHash.get(source.hash) ?? []), stored]);
    return stored;
  }
}
