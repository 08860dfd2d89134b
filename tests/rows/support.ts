import { readFileSync } from 'node:fs';
import { boot } from 'clatter/rows';
import { expect, onTestFinished } from 'vitest';

export const FLOOR = { pos: [0, -0.5, 0], shapes: [{ box: [50, 0.5, 50] }] };
/** One metre, and one kilogram. */
export const CUBE = { box: [0.5, 0.5, 0.5], density: 1 };
export const BALL = { sphere: { radius: 0.5 }, density: 1 };
export const WEIGHTLESS = { gravity: [0, 0, 0] };

export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');

/** Boots a scene, which lasts as long as the test. */
export function open(scene, sim?, options?) {
  const w = boot(scene, sim, options);
  onTestFinished(() => w.dispose());
  return w;
}

/** Boots a `world.box3d` that has the kinds `cube` and `ball` as well as its own. */
export function start(box3d = {}, options?, sim?) {
  const kinds = { cube: { shapes: [CUBE] }, ball: { shapes: [BALL] }, ...box3d.kinds };
  return open({ world: { box3d: { ...box3d, kinds } } }, sim, options);
}

export function run(w, steps) {
  for (let step = 0; step < steps; step++) w.step();
  return w;
}

/** Matches a list of numbers to within `tolerance`. */
export const near = (numbers, tolerance = 1e-3) =>
  numbers.map((number) => expect.closeTo(number, -Math.log10(2 * tolerance)));

export const about = (axis, angle) => [...axis.map((part) => part * Math.sin(angle / 2)), Math.cos(angle / 2)];
