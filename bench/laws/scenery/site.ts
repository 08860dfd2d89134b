// What all scenery shares. It is walled in, so that nothing can fall off its edge.
import { PlaneCollider, type World } from 'clatter';
import { Quaternion, type Vector3 } from 'three';
import type { Dice } from '../../scenes/random/dice.js';
import type { Drift } from '../energy.js';
import { addStatic, type Lab, vec } from '../lab.js';

export interface Site {
  dice: Dice;
  lab: Lab;
  world: World;
  /** Multiplies every length. */
  scale: number;
}

export interface Scenery {
  /** Its highest point. None is much below y = 0. */
  top: number;
  drift?: Drift;
  /** Whether a point is under or inside it. */
  buries(point: Vector3): boolean;
}

export type SceneryBuilder = (site: Site) => Scenery;

/** From the middle to each wall. */
export const HALF_WIDTH = 5.5;

export function addWalls({ world, scale }: Site): void {
  for (const inward of [vec(1), vec(-1), vec(0, 0, 1), vec(0, 0, -1)]) {
    const quaternion = new Quaternion().setFromUnitVectors(vec(0, 1), inward);
    addStatic(world, new PlaneCollider(), { quaternion, position: inward.multiplyScalar(-HALF_WIDTH * scale) });
  }
}
