const CHUNK_BITS = 8;
const CHUNK_LENGTH = 1 << CHUNK_BITS;

type Chunk<T> = (T | undefined)[];

/** What a {@link PersistentArray} held at one moment. */
export type Version<T> = readonly (Readonly<Chunk<T>> | undefined)[];

export function entryOf<T>(version: Version<T>, index: number): T | undefined {
  return version[index >> CHUNK_BITS]?.[index & (CHUNK_LENGTH - 1)];
}

/** An array whose versions cost nothing to keep. They share its chunks, and a chunk is copied when it is next written. */
export class PersistentArray<T> {
  private chunks: (Chunk<T> | undefined)[] = [];
  /** Which chunks no version has. It is absent while a version has the list of chunks too. */
  private owned: boolean[] | undefined;

  at(index: number): T | undefined {
    return entryOf(this.chunks, index);
  }

  set(index: number, value: T | undefined): void {
    const number = index >> CHUNK_BITS;
    if (!this.owned) [this.chunks, this.owned] = [this.chunks.slice(), []];
    if (!this.owned[number]) {
      this.chunks[number] = this.chunks[number]?.slice() ?? new Array<T>(CHUNK_LENGTH);
      this.owned[number] = true;
    }
    (this.chunks[number] as Chunk<T>)[index & (CHUNK_LENGTH - 1)] = value;
  }

  values(): T[] {
    return ([] as Chunk<T>).concat(...this.chunks).filter((value) => value !== undefined);
  }

  save(): Version<T> {
    this.owned = undefined;
    return this.chunks;
  }

  restore(version: Version<T>): void {
    this.owned = undefined;
    this.chunks = version as Chunk<T>[];
  }

  /** Whether nothing has been written since `version` was saved or restored. */
  isAt(version: Version<T>): boolean {
    return version === this.chunks;
  }

  /** The indices of all the chunks that have been written in it or in `version` since they were one. */
  suspects(version: Version<T>): number[] {
    const indices: number[] = [];
    if (this.isAt(version)) return indices;
    for (let number = 0; number < Math.max(version.length, this.chunks.length); number++) {
      if (version[number] === this.chunks[number]) continue;
      for (let offset = 0; offset < CHUNK_LENGTH; offset++) indices.push(number * CHUNK_LENGTH + offset);
    }
    return indices;
  }
}
