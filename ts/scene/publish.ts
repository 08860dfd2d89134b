import type { Object3D } from 'three';
import type { Body } from '../index.js';
import { instancesOf } from './instances.js';

/**
 * Puts `body` and `collider` in an object's `userData.physics`, if it has one, as three's addons do: arrays for an
 * `InstancedMesh`. They are not enumerable, so that `clone` and exporters, which go through JSON, pass them by.
 */
export function publish(object: Object3D, made: readonly { readonly body: Body }[]): void {
  const physics: unknown = object.userData.physics;
  if (typeof physics !== 'object' || physics === null) return;
  const bodies = made.map(({ body }) => body);
  const results = { body: bodies, collider: bodies.map((body) => body.colliders[0]) };
  for (const [name, all] of Object.entries(results)) {
    const value = instancesOf(object) ? all : all[0];
    Reflect.defineProperty(physics, name, { value, writable: true, configurable: true, enumerable: false });
  }
}
