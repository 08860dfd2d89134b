import type { World } from './world.js';

/** Logic for a whole world. Every hook is optional, and may add, remove and edit anything. */
export interface Plugin {
  /** What it is called. */
  readonly name: string;
  /** Runs when it is given to `World.use`. */
  install?(world: World): void;
  /** Runs first in each step. `timestep` is in seconds. */
  beforeStep?(world: World, timestep: number): void;
  /** Runs after the bodies' behaviours, just before the simulation. */
  applyForces?(world: World, timestep: number): void;
  /** Runs last in each step, once the clock has advanced. */
  afterStep?(world: World, timestep: number): void;
  /** Runs when it is removed, or when the world is disposed of. */
  dispose?(world: World): void;
}
