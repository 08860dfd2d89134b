// Helpers for tests of props on scenery.
import { Body, BoxCollider, type BodyOptions, type ColliderOptions, type World } from 'clatter';
import { Quaternion } from 'three';
import { run, vec } from './support.js';

export { random } from '../../bench/scenes/math.js';

export const box = (x: number, y: number, z: number, options: ColliderOptions = {}) =>
  new BoxCollider({ size: vec(x, y, z), ...options });

export function add(world: World, colliders: BodyOptions['colliders'], options: BodyOptions = {}) {
  return world.addBody(new Body({ colliders, ...options }));
}

export const anyTurn = (next: () => number) =>
  new Quaternion(next() - 0.5, next() - 0.5, next() - 0.5, next() - 0.5).normalize();

/** Steps the world, and returns the highest speed that any of the bodies reached. */
export function topSpeed(world: World, steps: number, bodies: Body[]) {
  let top = 0;
  run(world, steps, () => (top = Math.max(top, ...bodies.map(({ velocity }) => velocity.length()))));
  return top;
}

/** Numbers from 0 to 1 by Park and Miller's generator. */
export const minimalStandard = (seed: number) => () => (seed = (seed * 16807) % 2147483647) / 2147483647;
