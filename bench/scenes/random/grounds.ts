// Uneven ground of triangles, about 16 m wide.
import { times } from '../math.js';
import { grid } from '../parts.js';
import type { TriangleMesh } from '../scene.js';
import type { Dice } from './dice.js';

export interface Ground {
  /** It lies between y = 0 and `top`. */
  mesh: TriangleMesh;
  top: number;
}

export type Profile = [x: number, y: number][];

/** A profile drawn out along z. Its front is its upper side, where it runs from left to right. */
export function extruded(profile: Profile, width: number): TriangleMesh {
  const [near, far] = [width / 2, -width / 2];
  const quads = profile.slice(1).map((to, n) => [...profile[n], far, ...profile[n], near, ...to, near, ...to, far]);
  const indices = quads.flatMap((_, n) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * n + corner));
  return { kind: 'mesh', positions: new Float32Array(quads.flat()), indices: new Uint32Array(indices) };
}

export function bumps(dice: Dice): Ground {
  const top = dice.scale(0.02, 0.3);
  const cellSize = dice.scale(0.25, 1);
  return { mesh: grid(Math.ceil(16 / cellSize), cellSize, () => top * dice.next()), top };
}

export function hills(dice: Dice): Ground {
  const top = dice.between(0.3, 1.2);
  const wave = dice.between(0.4, 0.9);
  const phase = dice.between(0, 6);
  return { mesh: grid(16, 1, (x, z) => (top / 2) * (1 + Math.sin(wave * x + phase) * Math.cos(wave * z))), top };
}

export function stairs(dice: Dice): Ground {
  const rise = dice.between(0.1, 0.2);
  const tread = dice.between(0.3, 0.6);
  const risers = times(10, (n): Profile => [n, n + 1].map((level) => [(n - 5) * tread, level * rise]));
  return { mesh: extruded([[-8, 0], ...risers.flat(), [8, 10 * rise]], 16), top: 10 * rise };
}

export function logs(dice: Dice): Ground {
  const radius = dice.between(0.1, 0.4);
  const pitch = radius * dice.between(2.5, 6);
  const profile: Profile = [];
  for (let x = -6; x < 6; x += pitch) {
    for (const angle of times(9, (n) => (n * Math.PI) / 8)) {
      profile.push([x - radius * Math.cos(angle), radius * Math.sin(angle)]);
    }
  }
  return { mesh: extruded(profile, 16), top: radius };
}
