// Tethers from each particle of a cloth to its nearest few groups of pins, at their distances along the surface.
//
// A path along edges is too long to hold the cloth. So Dijkstra's search also unfolds each triangle whose other corners are
// known, and measures straight from where the pin would then lie (Novotni and Klein, 2002).
import TinyQueue from 'tinyqueue';
import { Constraints } from './bundles.js';
import type { Recipe } from './recipe.js';
import { cornerAfter } from './topology.js';

const MAX_TETHERS = 4;

interface Tether {
  readonly particle: number;
  readonly pin: number;
  readonly length: number;
}

/** The distance to the far corner of a triangle, from a source that is `fromA` and `fromB` away behind the edge AB. */
function unfold(fromA: number, fromB: number, ab: number, ac: number, bc: number): number {
  const [sourceX, cornerX] = [
    (fromA * fromA - fromB * fromB + ab * ab) / (2 * ab),
    (ac * ac - bc * bc + ab * ab) / (2 * ab),
  ];
  const [behind, ahead] = [
    Math.sqrt(Math.max(fromA * fromA - sourceX * sourceX, 0)),
    Math.sqrt(ac * ac - cornerX * cornerX),
  ];
  const [run, rise] = [cornerX - sourceX, behind + ahead];
  const crossing = sourceX + (run * behind) / rise;
  return crossing >= 0 && crossing <= ab ? Math.sqrt(run * run + rise * rise) : Infinity;
}

/** The bundles for some `pinned` particles. */
export function tethersOf({ rest, triangles }: Recipe, pinned: readonly number[]): Uint32Array {
  const count = rest.length / 3;
  const corners = Array.from({ length: count }, (): number[] => []);
  triangles.forEach((particle, corner) => corners[particle].push(corner));
  const distance = (a: number, b: number): number => {
    const [x, y, z] = [rest[3 * a] - rest[3 * b], rest[3 * a + 1] - rest[3 * b + 1], rest[3 * a + 2] - rest[3 * b + 2]];
    return Math.sqrt(x * x + y * y + z * z);
  };
  // Pins that are neighbours make one group, such as a hem.
  const [groups, isPinned] = [new Int32Array(count).fill(-1), new Set(pinned)];
  for (const seed of pinned) {
    const group = groups[seed] < 0 ? new Set([seed]) : [];
    for (const member of group) {
      groups[member] = seed;
      const others = corners[member].flatMap((corner) => [1, 2].map((turns) => triangles[cornerAfter(corner, turns)]));
      for (const other of others) if (isPinned.has(other)) (group as Set<number>).add(other);
    }
  }
  const found = Array.from({ length: count }, (): Tether[] => []);
  const isOpen = (particle: number, pin: number): boolean =>
    found[particle].length < MAX_TETHERS && found[particle].every((known) => groups[known.pin] !== groups[pin]);
  const queue = new TinyQueue<Tether>(
    pinned.map((pin) => ({ particle: pin, pin, length: 0 })),
    (a, b) => a.length - b.length || a.pin - b.pin || a.particle - b.particle,
  );
  for (let tether; (tether = queue.pop());) {
    const { particle: a, pin, length } = tether;
    if (!isOpen(a, pin)) continue;
    found[a].push(tether);
    for (const corner of corners[a]) {
      for (const turns of [1, 2]) {
        const [c, b] = [triangles[cornerAfter(corner, turns)], triangles[cornerAfter(corner, 3 - turns)]];
        if (!isOpen(c, pin)) continue;
        const other = found[b].find((known) => known.pin === pin);
        const straight = other
          ? unfold(length, other.length, distance(a, b), distance(a, c), distance(b, c))
          : Infinity;
        queue.push({ particle: c, pin, length: Math.min(straight, length + distance(a, c)) });
      }
    }
  }
  const tethers = new Constraints(2);
  for (const { particle, pin, length } of found.flat())
    if (!isPinned.has(particle)) tethers.add([particle, pin], [length]);
  return tethers.pack(count, 1);
}
