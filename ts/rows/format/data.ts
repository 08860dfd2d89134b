// JSON values: copying them, comparing them, and saying where in one a mistake is.
import { closestMatch } from 'leven';
import { PhysicsError } from '../../index.js';
import { describe } from '../../internal.js';

export const MAX_DEPTH = 64;

/** @inline */
export type Fields = Record<string, unknown>;
export type Path = readonly (string | number)[];

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

/** Whether a value is an object of no class. */
export function isPlain(value: unknown): value is Fields {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** `root` and then a path, as JavaScript would write it. A root that ends in a space is only a prefix. */
export function pathTo(root: string, ...path: Path): string {
  return path.reduce<string>((text, key) => {
    if (typeof key === 'number' || !/^[A-Za-z_$][\w$]*$/.test(key)) return `${text}[${JSON.stringify(key)}]`;
    return text.endsWith(' ') ? text + key : `${text}.${key}`;
  }, root);
}

export function byLowerCase(names: Iterable<string>): Map<string, string> {
  return new Map(Array.from(names, (name) => [name.toLowerCase(), name]));
}

/** The sentence that offers the nearest right name. */
export function suggest(name: string, names: Iterable<string>): string {
  const choices = byLowerCase(names);
  const nearest = closestMatch(name.toLowerCase(), [...choices.keys()]);
  return nearest === undefined ? 'There are none.' : `Did you mean ${describe(choices.get(nearest))}?`;
}

/** An own field, so that a name such as `constructor` finds nothing that was not put there. */
export function own<T>(fields: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return fields && Object.hasOwn(fields, name) ? fields[name] : undefined;
}

/** Like assignment, except that `__proto__` is a name like any other. */
export function put(fields: Fields, name: string, value: unknown): void {
  if (name !== '__proto__') fields[name] = value;
  else Object.defineProperty(fields, name, { value, writable: true, enumerable: true, configurable: true });
}

function copyAt(value: unknown, root: string, path: (string | number)[], depth: number, isExact: boolean): unknown {
  if (typeof value === 'bigint' && !isExact) return Number(value);
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return value;
  if (path.length >= depth) {
    const start = pathTo(root, ...path.slice(0, 6));
    throw new RangeError(`${start}… is nested beyond ${MAX_DEPTH} levels, or holds itself. Flatten it.`);
  }
  const child = (item: unknown, key: string | number): unknown => {
    if (typeof item === 'number') return item;
    path.push(key);
    const copied = copyAt(item, root, path, depth, isExact);
    path.pop();
    return copied;
  };
  if (Array.isArray(value)) return value.map(child);
  if (ArrayBuffer.isView(value)) {
    const numbers = value as Float64Array;
    // A Node.js Buffer's own `slice` would share its memory.
    return isExact && 'length' in value ? Float64Array.prototype.slice.call(numbers) : Array.from(numbers);
  }
  if (!isPlain(value)) {
    const place = pathTo(root, ...path);
    throw new PhysicsError(`${place} is ${describe(value)}, which JSON cannot hold. Use plain objects and arrays.`);
  }
  const fields: Fields = {};
  for (const name of Object.keys(value)) put(fields, name, child(value[name], name));
  return fields;
}

/** A deep copy. Refuses what JSON cannot hold, at its path from `root`. */
export function copy<T>(value: T, root: string, extraLevels = 0): T {
  return copyAt(value, root, [], MAX_DEPTH + extraLevels, false) as T;
}

/** Like {@link copy}, but a bigint or a typed array stays one, so that a rule computes the same from the copy. */
export function exactCopy<T>(value: T, root: string): T {
  return copyAt(value, root, [], MAX_DEPTH, true) as T;
}

/** Puts the largest number in place of each infinity in some fields of a copy, as JSON would write `null`. */
export function capInfinities(fields: object, names: Iterable<string> = Object.keys(fields)): void {
  for (const name of names) {
    const value = (fields as Fields)[name];
    if (typeof value === 'object' && value !== null) capInfinities(value);
    else if (value === Infinity || value === -Infinity)
      put(fields as Fields, name, Math.sign(value) * Number.MAX_VALUE);
  }
}

/** Whether a value equals one that `copy` made. */
export function same(value: unknown, copied: unknown): boolean {
  if (typeof copied !== 'object' || copied === null) {
    return (typeof value === 'bigint' ? Number(value) : value) === copied;
  }
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(copied)) {
    const list = value as ArrayLike<unknown>;
    if (list.length !== copied.length) return false;
    for (let index = 0; index < copied.length; index++) if (!same(list[index], copied[index])) return false;
    return true;
  }
  for (const name in copied) if (!same((value as Fields)[name], (copied as Fields)[name])) return false;
  for (const name in value) if (!(name in copied)) return false;
  return true;
}

/** Puts `place` before the message of whatever the engine refuses in `work`. */
export function blame<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof PhysicsError || error instanceof RangeError)) throw error;
    throw new (error.constructor as typeof Error)(`${place}: ${error.message}`, { cause: error });
  }
}
