// The benchmark's scenes with a known answer, held to their targets. `npm run bench -- accuracy` lists them all.
import { expect, test } from 'vitest';
import build from '../../bench/engines/clatter.js';
import { accuracyScenes, targets } from '../../bench/scenes/accuracy.js';

test.each([
  ['a column stands 100 km from the origin', 'far'],
  ['a crate slides down a slope as its friction says', 'slope'],
  ['a ball rebounds as its restitution says', 'bounce'],
  ['fast pellets stop at a thin wall', 'wall'],
  ['fast pellets stop at a thin loose plate', 'plate'],
  ["sliding bodies do not feel a mesh's inner edges", 'seams'],
  ['sliding bodies do not feel the joins between flush boxes', 'tiles'],
  ['a rolling barrel keeps its speed', 'roll'],
])('%s', (_, name) => {
  const scene = accuracyScenes[name]();
  expect(scene.measure(build(scene))).toBeLessThanOrEqual(targets[name]);
});
