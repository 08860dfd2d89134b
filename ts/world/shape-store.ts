import type { ShapeSource } from '../colliders/shape.js';
import type { RawWorld } from '../wasm/generated/clatter.js';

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

  acquire(source: ShapeSource, call: string): StoredShape {
    const alike = this.byHash.get(source.hash) ?? [];
    let stored = alike.find((other) => other.source.equals(source));
    if (!stored) {
      stored = { source, id: source.cook(this.raw, call), references: 0 };
      this.byHash.set(source.hash, [...alike, stored]);
    }
    stored.references++;
    return stored;
  }

  release(stored: StoredShape): void {
    if (--stored.references > 0) return;
    this.raw.freeShape(stored.id);
    const { hash } = stored.source;
    const others = this.byHash.get(hash)?.filter((other) => other !== stored);
    if (others?.length) this.byHash.set(hash, others);
    else this.byHash.delete(hash);
  }
}
