// The settings that a row carries over its entry's. A field that is null or undefined is not carried.
import { PhysicsError } from '../../index.js';
import { mustBe } from '../../internal.js';
import { copy, isFields, same, type Fields } from '../format/data.js';
import type { Row, RowData } from '../types.js';

/** A copy of the fields that a row carried. It is never changed, so saved states share it. */
export type Overrides = ReadonlyMap<string, unknown>;

/** What errors call a row. */
export function rowLabel({ id, kind }: Row): string {
  return `row ${id} (${kind})`;
}

/** What errors call a row's data. */
export function dataPath(row: Row): string {
  return `${rowLabel(row)}: data`;
}

/** A row's data, which a game may have replaced with anything. */
export function dataOf(row: Row): RowData {
  if (isFields(row.data)) return row.data;
  throw new PhysicsError(mustBe(dataPath(row), 'an object', row.data));
}

/** A row's data, to write to. Data that has been frozen, as an immutable store does, is replaced by a copy. */
export function writableDataOf(row: Row): RowData {
  const data = dataOf(row);
  return Object.isExtensible(data) ? data : (row.data = { ...data });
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
