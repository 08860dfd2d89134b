// The benchmark's hard scenes, held to their targets. `npm run bench -- hard` lists them all.
import { expect, test } from 'vitest';
import { hardScenes, hardTargets } from '../../bench/scenes/hard.js';
import { errorOf } from './support.js';

const BEHAVIOURS: Record<string, string> = {
  'busy-dice': 'dice stack at their true height in a busy world',
  'busy-crush': 'a cube bears one of 1,000 times its mass in a busy world',
  'busy-wrecker': "a wrecking ball's chain stays closed in a busy world",
  wreckers: 'the chains of thirty wrecking balls stay closed',
  cable: 'a hundred links stay closed under a tonne',
  whip: 'a chain stays closed as it cracks like a whip',
  bridge: 'a bridge of light planks stays closed under five tonnes',
  cradle: 'a row of balls passes a blow on to the last',
  kiss: 'a slow billiard ball gives all its speed to another',
  tower: 'a tower of forty cubes stands',
  'dice-pyramid': 'a pyramid of 465 dice keeps its height',
  elastic: 'elastic balls in a box keep their energy',
};

for (const [name, scene] of Object.entries(hardScenes)) {
  test(BEHAVIOURS[name], () => expect(errorOf(scene())).toBeLessThanOrEqual(hardTargets[name]));
}
