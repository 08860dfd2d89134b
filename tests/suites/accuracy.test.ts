// The benchmark's scenes with a known answer, held to their targets. `npm run bench -- accuracy` lists them all.
import { describe, expect, test } from 'vitest';
import { accuracyScenes, chain, squeeze, targets } from '../../bench/scenes/accuracy.js';
import { resized } from '../../bench/scenes/resize.js';
import { bySolver } from '../api/support.js';
import { errorOf } from './support.js';

const BEHAVIOURS: Record<string, string> = {
  column: 'a column of twenty cubes stands for a minute',
  dice: 'dice stack at their true height',
  far: 'a column stands 100 km from the origin',
  press: 'a cube bears one of 100 times its mass',
  crush: 'a cube bears one of 1,000 times its mass',
  slope: 'a crate slides down a slope as its friction says',
  bounce: 'a ball rebounds as its restitution says',
  pendulum: 'a pendulum keeps its height',
  wrecker: "a wrecking ball's chain stays closed",
  wall: 'fast pellets stop at a thin wall',
  plate: 'fast pellets stop at a thin loose plate',
  seams: "sliding bodies do not feel a mesh's inner edges",
  tiles: 'sliding bodies do not feel the joins between flush boxes',
  roll: 'a rolling barrel keeps its speed',
  tumble: 'a tumbling brick keeps its angular momentum',
};

/** The sizes to try, as multiples of a scene's own. Its error is then judged relative to its size. */
const USUAL_SIZES = [0.1, 0.25, 4];
const MORE_SIZES: Record<string, number[]> = { far: [0.5], pendulum: [0.5], crush: [2] };

describe.each(Object.keys(accuracyScenes).map((name) => [BEHAVIOURS[name], name]))('%s', (_, name) => {
  test('as benchmarked', () => {
    expect(errorOf(accuracyScenes[name]())).toBeLessThanOrEqual(targets[name]);
  });

  for (const size of [...USUAL_SIZES, ...(MORE_SIZES[name] ?? [])]) {
    test(`at ${size} times the size`, () => {
      expect(errorOf(resized(accuracyScenes[name], { size }))).toBeLessThanOrEqual(targets[name]);
    });
  }

  test.each([0.001, 20])('at %d times the mass', (density) => {
    expect(errorOf(resized(accuracyScenes[name], { density }))).toBeLessThanOrEqual(targets[name]);
  });
});

describe('other ratios of mass', () => {
  test.each([3, 10, 30, 300])('a cube bears one of %d times its mass', (ratio) => {
    expect(errorOf(squeeze(ratio))).toBeLessThanOrEqual(targets.press);
  });

  // XPBD's limit is about 1,000.
  bySolver(test, test.fails)('a cube bears one of 3,000 times its mass', () => {
    expect(errorOf(squeeze(3000))).toBeLessThanOrEqual(targets.crush);
  });

  test.each([20, 1000])('a chain of 1 kg links stays closed under %d kg', (ballMass) => {
    expect(errorOf(chain(ballMass))).toBeLessThanOrEqual(targets.wrecker);
  });
});
