// The colliders of a world that is being loaded.
import type { Collider } from '../colliders/collider.js';
import { ConvexCollider } from '../colliders/convex.js';
import { HeightfieldCollider } from '../colliders/heightfield.js';
import { HeightGrid } from '../colliders/heights.js';
import { MeshCollider } from '../colliders/mesh.js';
import {
  BoxCollider,
  CapsuleCollider,
  ConeCollider,
  CylinderCollider,
  PlaneCollider,
  SphereCollider,
} from '../colliders/primitives.js';
import { PREPARED } from '../colliders/shape.js';
import { HANDLE } from '../engine/handle.js';
import type { ShapeSource } from '../engine/shapes.js';
import { ColliderRecord, ShapeKind } from '../wasm/generated/clatter.js';
import { heap } from '../wasm/runtime.js';
import type { ColliderDetails } from './details.js';
import { hashOf } from './shapes.js';
import { jsonOf } from './user-data.js';

/** In the order of `ShapeKind`. Their sizes give way to those of the records that they are bound to. */
const PRIMITIVES: readonly (() => Collider)[] = [
  () => new SphereCollider({ radius: 1 }),
  () => new BoxCollider({ size: { x: 1, y: 1, z: 1 } }),
  () => new CapsuleCollider({ radius: 1, length: 1 }),
  () => new CylinderCollider({ radius: 1, height: 1 }),
  () => new ConeCollider({ radius: 1, height: 1 }),
  () => new PlaneCollider(),
];

/** A collider that can be bound to the record at an `address`. */
export function makeCollider(address: number, source: ShapeSource | undefined, details?: ColliderDetails): Collider {
  if (!source) return PRIMITIVES[heap()[address + ColliderRecord.Kind]]();
  const { densityScale, materials } = details ?? {};
  if (source instanceof HeightGrid) return new HeightfieldCollider({ [PREPARED]: source.copy() } as never);
  if (source.hull) return new ConvexCollider({ densityScale, [PREPARED]: source } as never);
  return new MeshCollider({ materials, [PREPARED]: source } as never);
}

function hasShape(own: ShapeSource | undefined, source: ShapeSource, isElsewhere: boolean): boolean {
  if (!own || own === source || hashOf(own) === hashOf(source)) return own !== undefined;
  return !isElsewhere && own instanceof HeightGrid && source instanceof HeightGrid && own.hasLayoutOf(source);
}

/**
 * Whether a collider that the world had can be bound to the record at an `address`. Its shape must stay as it is, but for
 * what a program may edit, and all of it must if it is in another world too.
 */
export function canKeep(
  collider: Collider,
  address: number,
  source: ShapeSource | undefined,
  details?: ColliderDetails,
): boolean {
  const handle = collider[HANDLE];
  const isElsewhere = handle.table !== undefined;
  const end = handle.kind === ShapeKind.Capsule && !isElsewhere ? ColliderRecord.Size + 1 : ColliderRecord.Length;
  for (let index: number = isElsewhere ? 0 : ColliderRecord.Kind; index < end; index++) {
    if (handle.read(index) !== heap()[address + index]) return false;
  }
  if (collider instanceof ConvexCollider && collider.densityScale !== (details?.densityScale ?? 1)) return false;
  if (collider instanceof MeshCollider && jsonOf(collider.materials) !== jsonOf(details?.materials ?? [])) return false;
  return !source || hasShape(handle.source, source, isElsewhere);
}

/** All the settings of a collider, or of the record at an address, as a key. */
function settingsOf(from: Collider | number): string {
  const read = (index: number): number => (typeof from === 'number' ? heap()[from + index] : from[HANDLE].read(index));
  return Array.from({ length: ColliderRecord.Length }, (_, index) => read(index)).join();
}

/**
 * Pairs the records that a body is to have, by their addresses, with the colliders that it `had`. Places may have shifted,
 * so those with equal settings are paired first, and the rest in order.
 */
export function pairColliders(
  had: readonly Collider[],
  addresses: readonly number[],
): readonly (Collider | undefined)[] {
  if (had.length === 0 || (had.length === 1 && addresses.length === 1)) return had;
  const equals = new Map<string, Collider[]>();
  for (const collider of [...had].reverse()) {
    const key = settingsOf(collider);
    if (!equals.get(key)?.push(collider)) equals.set(key, [collider]);
  }
  const paired = addresses.map((address) => equals.get(settingsOf(address))?.pop());
  const taken = new Set(paired);
  const rest = had.filter((collider) => !taken.has(collider)).reverse();
  return paired.map((collider) => collider ?? rest.pop());
}
