import type { Vector3 } from 'three';
import type { Body, World } from '../index.js';

/** A body's acceleration in free fall, in m/s². */
export function gravityOn(body: Body, world: World, target: Vector3): Vector3 {
  return target.copy(body.gravity ?? world.gravity).multiplyScalar(body.gravityScale);
}
