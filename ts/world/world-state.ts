import { HANDLE, handleOf } from '../engine/handle.js';
import { PhysicsError } from '../errors.js';
import { mustBe } from '../input/check.js';
import { keepUnproxied } from '../input/proxies.js';
import { Snapshot } from './snapshot.js';

/** @internal What lies behind a state. Refuses any other value. */
export function snapshotOf(value: unknown, label: string): Snapshot {
  const snapshot = handleOf(value, Snapshot);
  if (snapshot) return snapshot;
  throw new PhysicsError(mustBe(label, 'a WorldState from World.saveState', value));
}

/**
 * A world at one moment, from `World.saveState`. It keeps that world's bodies, joints and shapes alive, and needs no
 * freeing. It lives in memory only: it is not a file format. A new one is empty, until a world is saved into it.
 */
export class WorldState {
  readonly #snapshot = new Snapshot();

  /** @internal */
  get [HANDLE](): Snapshot {
    return this.#snapshot;
  }

  /** The world's `stepCount` at that moment. */
  get stepCount(): number {
    return this.#snapshot.stepCount;
  }

  /** How many bytes were copied. What it shares with earlier states adds none, nor do hulls, meshes and heightfields. */
  get byteLength(): number {
    return this.#snapshot.byteLength;
  }
}

keepUnproxied(WorldState.prototype);
