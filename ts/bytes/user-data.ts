// What is stored of `userData`: its JSON, without the objects of three.js and clatter that programs often keep there.
import { HANDLE } from '../engine/handle.js';
import { PhysicsError } from '../errors.js';
import { isObject } from '../live/forms.js';
import type { Details } from './details.js';

/** Objects, geometries, materials and textures all dispatch events. Their own JSON would be that of a whole scene. */
function isStored(value: unknown): boolean {
  if (isObject(value)) return !(HANDLE in value || 'addEventListener' in value);
  return value !== undefined && typeof value !== 'function' && typeof value !== 'symbol';
}

/** It drops from each parent, as a replacer is called on a value only after its `toJSON`. */
function withoutUnstored(_key: string, value: unknown): unknown {
  if (!isObject(value) || Object.values(value).every(isStored)) return value;
  if (Array.isArray(value)) return value.map((entry: unknown) => (isStored(entry) ? entry : null));
  return Object.fromEntries(Object.entries(value).filter(([, entry]) => isStored(entry)));
}

export function hasStoredData(userData: unknown): boolean {
  if (!isObject(userData) || Array.isArray(userData)) return isStored(userData);
  for (const key in userData) if (isStored((userData as Record<string, unknown>)[key])) return isStored(userData);
  return false;
}

/** Undefined for what has no JSON. */
export function jsonOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value, withoutUnstored);
  } catch {
    return undefined;
  }
}

export function stringifyDetails(details: Details, call: string): string {
  const json = jsonOf(details);
  if (json) return json;
  const owners = (['bodies', 'colliders', 'joints'] as const).flatMap((list) =>
    Object.entries(details[list]).flatMap(([row, entry]) =>
      jsonOf(entry) ? [] : list === 'colliders' ? 'a collider' : `world.${list}[${row}]`,
    ),
  );
  throw new PhysicsError(
    `${call}: the userData of ${owners[0]} cannot be written as JSON. Take any cycle or BigInt out of it.`,
  );
}

type Entries = Record<string, unknown>;

/**
 * What `present` becomes by taking a `stored` value. Whatever JSON cannot make again stays: an entry that is not stored, and an
 * instance of a class, which takes the fields that it has in common with its JSON.
 */
function merge(present: unknown, stored: unknown): unknown {
  if (!isStored(present)) return present ?? stored;
  if (!isObject(present)) return stored;
  const [own, loaded] = [present as Entries, (isObject(stored) ? stored : {}) as Entries];
  const common = Object.keys(own).filter((key) => Object.hasOwn(loaded, key));
  // The prototype of a plain object has none of its own, in any realm.
  if (!Array.isArray(own) && Object.getPrototypeOf(Object.getPrototypeOf(own) ?? Object.prototype)) {
    if (!('toJSON' in own)) for (const key of common) Reflect.set(own, key, merge(own[key], loaded[key]));
    return stored === undefined ? undefined : own;
  }
  if (!isObject(stored) || Array.isArray(own) !== Array.isArray(stored)) return stored;
  for (const key of common) if (isStored(own[key]) || loaded[key] === null) loaded[key] = merge(own[key], loaded[key]);
  if (Array.isArray(own)) return stored;
  return { ...Object.fromEntries(Object.entries(own).filter(([, value]) => !isStored(value))), ...loaded };
}

/** Gives an object the `userData` that was stored for it. */
export function loadUserData(owner: { userData: unknown }, stored: unknown): void {
  const present = owner.userData;
  if (!hasStoredData(present) ? stored === undefined : jsonOf(present) === jsonOf(stored)) return;
  owner.userData = isStored(present) ? merge(present, stored === undefined ? {} : stored) : stored;
}
