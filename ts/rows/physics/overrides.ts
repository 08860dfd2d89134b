// The settings that a row carries over its entry's. A field that is null or undefined is not carried.
import { copy, same, type Fields } from '../format/data.js';
import type { Row } from '../types.js';

/** A copy of the fields that a row carried. It is never changed, so saved states share it. */
export type Overrides = ReadonlyMap<string, unknown>;

/** What errors call a row's data. */
export function dataPath({ id, kind }: Row): string {
  return `row ${id} (${kind}): data`;
}

export function readOverrides(data: Fields, names: ReadonlySet<string>, path: string): Overrides {
  const carried = Object.entries(data).filter(([name, value]) => value != null && names.has(name));
  return new Map(Object.entries(copy(Object.fromEntries(carried), path)));
}

/** Allocates nothing, as it is asked of every row in every step. */
export function hasChanged(data: Fields, names: ReadonlySet<string>, last: Overrides): boolean {
  let count = 0;
  for (const name in data) {
    if (!names.has(name) || data[name] == null) continue;
    if (!same(data[name], last.get(name))) return true;
    count++;
  }
  return count !== last.size;
}

export function override(entry: object, overrides: Overrides): Fields {
  return { ...entry, ...Object.fromEntries(overrides) };
}
