// Playing a scene with a known answer, and reading its error.
import { times } from './math.js';
import type { Simulation } from './scene.js';

/** Steps for so many seconds, and returns what `read` gave after each step. */
export function record<T>(world: Simulation, seconds: number, read: () => T): T[] {
  return times(Math.round(seconds * 60), () => {
    world.step();
    return read();
  });
}

export function play(world: Simulation, seconds: number): void {
  record(world, seconds, () => undefined);
}

export function highest(world: Simulation, seconds: number, read: () => number): number {
  return Math.max(...record(world, seconds, read));
}

export const percentOff = (found: number, right: number): number => 100 * Math.abs(found / right - 1);
