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
function jsonOf(value: unknown): string | undefined {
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

/** Gives an object the `userData` that was stored for it. Entries that bytes do not hold, such as a mesh, stay. */
export function loadUserData(owner: { userData: unknown }, stored: unknown): void {
  const present = owner.userData;
  if (!hasStoredData(present) ? stored === undefined : jsonOf(present) === jsonOf(stored)) return;
  const kept = isObject(present) ? Object.entries(present).filter(([, value]) => !isStored(value)) : [];
  const loaded = stored === undefined ? {} : stored;
  owner.userData = kept.length > 0 && isObject(loaded) ? { ...Object.fromEntries(kept), ...loaded } : loaded;
}
