// `userData` is copied through JSON by `clone`, `toJSON` and exporters, so a component refers to things by string.
import type { BufferGeometry, Object3D } from 'three';
import { PhysicsError } from '../index.js';
import { finalizer, weakRef, type Weak } from '../internal.js';
import { nameOf } from './blame.js';
import { mustBe, type Reader } from './fields.js';

export type Asset = BufferGeometry | Object3D;

const byUuid = new Map<string, Weak<Asset>>();
const forgotten = finalizer<string>((uuid) => {
  if (!byUuid.get(uuid)?.deref()) byUuid.delete(uuid);
});
/** Keeps what an object refers to alive for as long as the object is. */
const held = new WeakMap<Object3D, Set<Asset>>();

export function isObject3D(value: unknown): value is Object3D {
  return (value as Partial<Object3D> | undefined)?.isObject3D === true;
}

/** Gives a name as it is, and the uuid of a geometry or an object. */
export const reference: Reader<string | undefined> = (value, label) => {
  if (typeof value === 'string') return value || undefined;
  const asset = value as Asset & Partial<BufferGeometry>;
  if (isObject3D(value) || asset.isBufferGeometry) {
    if (byUuid.get(asset.uuid)?.deref() !== asset) forgotten.register(asset, asset.uuid);
    byUuid.set(asset.uuid, weakRef(asset));
    return asset.uuid;
  }
  // Blender writes a property that points at an object as its name and type.
  if (typeof asset.name === 'string') return asset.name;
  throw new PhysicsError(mustBe(label, "an object, a geometry or an object's name", value));
};

/** The asset with a uuid that `reference` has given, which `owner` now keeps alive. */
export function hold(owner: Object3D, uuid: string): Asset | undefined {
  const asset = byUuid.get(uuid)?.deref();
  if (asset) held.set(owner, (held.get(owner) ?? new Set<Asset>()).add(asset));
  return asset;
}

function search(root: Object3D, name: string, searched?: Object3D): Object3D | undefined {
  for (const child of root.children) {
    const found = child === searched ? undefined : isCalled(child, name) ? child : search(child, name);
    if (found) return found;
  }
  return undefined;
}

function isCalled(object: Object3D, name: string): boolean {
  return nameOf(object) === name || object.name === name || object.uuid === name;
}

/** Finds what a component refers to. A name means the nearest object that has it, so each copy of a prop finds its own. */
export function resolve(owner: Object3D, name: string, label: string): Asset {
  let found = hold(owner, name);
  let searched: Object3D | undefined;
  for (let at: Object3D | null = owner; at && !found; searched = at, at = at.parent) {
    found = search(at, name, searched) ?? (isCalled(at, name) ? at : undefined);
  }
  if (found) return found;
  throw new PhysicsError(`${label} is ${JSON.stringify(name)}, but nothing in its scene has that name.`);
}
