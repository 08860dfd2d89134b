import { CylinderGeometry, PlaneGeometry, TorusKnotGeometry } from 'three';
import { expect, it } from 'vitest';
import { weld } from '../../ts/soft/mesh/read.js';
import { Constraints } from '../../ts/soft/model/bundles.js';
import { cageOf } from '../../ts/soft/model/cage.js';
import { edgesOfCell } from '../../ts/soft/model/model.js';
import { tethersOf } from '../../ts/soft/model/tethers.js';
import { edgesOf, pointAt } from '../../ts/soft/model/topology.js';
import { Random } from '../api/random-shapes.js';
import { expectNear, expectVector, vec } from '../api/support.js';
import { meshAt, seeds } from './support.js';

/** The used lanes of each bundle of two particles and a number. */
function unpack(words: Uint32Array, count: number) {
  const floats = new Float32Array(words.buffer);
  return Array.from({ length: words.length / 12 }, (_, bundle) =>
    [0, 1, 2, 3]
      .map((lane) => 12 * bundle + lane)
      .filter((at) => words[at] < count)
      .map((at) => [words[at], words[at + 4], floats[at + 8]]),
  );
}

it('packs every constraint once, and no particle twice in a bundle', () => {
  for (const seed of seeds(20)) {
    const [random, constraints] = [new Random(seed), new Constraints(2)];
    // The first particles have more constraints than there are colours.
    for (let number = 0; number < 300; number++)
      constraints.add([random.below(seed), seed + random.below(50)], [number]);
    const bundles = unpack(constraints.pack(seed + 50), seed + 50);
    for (const bundle of bundles) expect(new Set(bundle.flatMap(([a, b]) => [a, b])).size).toBe(2 * bundle.length);
    expect(bundles.flatMap((bundle) => bundle.map((it) => it[2])).sort((a, b) => a - b)).toEqual([
      ...Array(300).keys(),
    ]);
  }
});

it.each([
  ['a plane', new PlaneGeometry(2, 1, 12, 9), (a, b) => a.distanceTo(b)],
  [
    'half a cylinder',
    new CylinderGeometry(1, 1, 2, 24, 12, true, 0, Math.PI),
    (a, b) => Math.hypot(a.y - b.y, (48 / Math.PI) * Math.sin(Math.PI / 48) * (Math.acos(a.z) - Math.acos(b.z))),
  ],
])('measures tethers straight along %s', (_, geometry, distance) => {
  const rest = geometry.attributes.position.array;
  const [count, pinned] = [rest.length / 3, [0, 40]];
  const tethers = unpack(tethersOf({ rest, triangles: Uint32Array.from(geometry.index.array) }, pinned), count).flat();
  expect(tethers).toHaveLength(2 * (count - 2));
  for (const [particle, pin, length] of tethers)
    expectNear(length, distance(pointAt(rest, particle), pointAt(rest, pin)), 1e-3);
});

it.each([1, 3, 7])(
  'makes a closed cage of %i cells that is nowhere inside out, and gives back its mesh',
  (resolution) => {
    const mesh = weld(meshAt(new TorusKnotGeometry(0.4, 0.12, 32, 6)), true, '');
    const { points, cells, triangles, corners, weights } = cageOf(mesh.points, mesh.triangles, resolution);
    for (let start = 0; start < cells.length; start += 4)
      expect(edgesOfCell(points, cells, start).determinant()).toBeGreaterThan(0);
    expect(edgesOf(triangles).every(({ sides }) => sides.length % 2 === 0)).toBe(true);
    for (let point = 0; point < mesh.points.length / 3; point++) {
      const blend = [0, 1, 2, 3].reduce(
        (sum, at) => sum.addScaledVector(pointAt(points, corners[4 * point + at]), weights[4 * point + at]),
        vec(),
      );
      expectVector(blend, pointAt(mesh.points, point), 1e-5);
    }
  },
);
