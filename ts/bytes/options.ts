import type { Body } from '../body/body.js';
import type { Collider } from '../colliders/collider.js';
import { colliderHandle } from '../colliders/record.js';
import type { ColliderHandle } from '../engine/colliders.js';
import { checkArray, checkOptions } from '../input/check.js';
import type { Names } from '../input/names.js';

/** What `World.fromBytes` and `World.loadBytes` take. */
export interface FromBytesOptions {
  /** Colliders whose hulls, meshes and heightfields both sides have. The bytes name those by a hash of their content. */
  shared?: readonly Collider[];
}

/** What `World.toBytes` takes. */
export interface ToBytesOptions extends FromBytesOptions {
  /** Whether to keep the cache that makes the loaded world go on to the same bits. It is most of the size. @default true */
  exact?: boolean;
}

/** How `World.loadBytes` has changed a world's bodies. */
export interface LoadedChanges {
  /** Those that are new, and so have no object yet. */
  added: Body[];
  /** Those that the bytes do not have, and that are now in no world. */
  removed: Body[];
}

const FROM_BYTES_OPTIONS: Names<FromBytesOptions> = { shared: 1 };
export const TO_BYTES_OPTIONS: Names<ToBytesOptions> = { shared: 1, exact: 1 };

export function sharedHandles(options: FromBytesOptions, call: string, names = FROM_BYTES_OPTIONS): ColliderHandle[] {
  const { shared = [] } = checkOptions(options, call, names);
  const label = `${call}: shared`;
  return Array.from(checkArray(shared, label), (collider) => colliderHandle(collider, label));
}
