// What the tests of restitution have in common.
import { type ColliderOptions } from 'clatter';
import type { Vector3 } from 'three';
import { times } from '../../bench/scenes/math.js';
import type { Dice } from '../../bench/scenes/random/dice.js';
import { X, Y } from './joint-support.js';
import { ball, vec } from './support.js';

export const ELASTIC = { restitution: 1, friction: 0 };
export const POOL_RADIUS = 0.028575;

/** How far a speed or an energy may be from the closed form, as a share of it. */
export const TOLERANCE = 0.01;

export const heading = (degrees: number) => X.clone().applyAxisAngle(Y, (degrees * Math.PI) / 180);
export const seeds = (count: number) => times(count, (n) => n + 1);
export const anyVector = (dice: Dice, reach: number) => vec(...times(3, () => dice.between(-reach, reach)));

export function shuffled<T>(dice: Dice, items: T[]) {
  const keyed = items.map((item) => ({ item, key: dice.next() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

/** A ball that stays awake, and that comes to `place` after 0.113 s, which is no whole number of steps. */
export function striker(radius: number, place: Vector3, velocity: Vector3, material: ColliderOptions, mass = 1) {
  const position = place.clone().addScaledVector(velocity, -0.113);
  return ball(radius, { position, velocity, mass, canSleep: false }, material);
}
