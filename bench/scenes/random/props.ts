// Things that a level has lying about.
import { length, subtract, type Vector } from '../math.js';
import { box, capsule, cylinder, rock } from '../parts.js';
import type { Compound, ConvexShape, Shape } from '../scene.js';
import type { Dice } from './dice.js';

export interface Prop {
  description: string;
  /** Centred on its centre of mass. */
  shape: Shape;
  /** No part of it is further than this from its centre. */
  reach: number;
  /** It may roll for ever. */
  isRound: boolean;
}

/** Points on a box, each moved by up to half of `roughness`, as a sculpt or a scan has them. */
export function roughPoints(dice: Dice, size: Vector, roughness: number): Vector[] {
  const points: Vector[] = [];
  for (let n = 0; n < 64; n++) {
    const cell = [n & 3, (n >> 2) & 3, n >> 4];
    const along = (axis: number) => (cell[axis] / 3 - 0.5) * size[axis] + (dice.next() - 0.5) * roughness;
    if (cell.some((at) => at === 0 || at === 3)) points.push([along(0), along(1), along(2)]);
  }
  return points;
}

/** A top of `x` by `z` on four legs of length `y`. */
function table(x: number, y: number, z: number): Compound {
  const leg = 0.08 * Math.min(x, z);
  const [topVolume, legsVolume] = [x * leg * z, 4 * leg * y * leg];
  const centre: Vector = [0, (topVolume * (y + leg / 2) + (legsVolume * y) / 2) / (topVolume + legsVolume), 0];
  const part = (shape: ConvexShape, at: Vector) => ({ shape, offset: subtract(at, centre) });
  const legs = [-1, 1].flatMap((i) =>
    [-1, 1].map((k) => part(box(leg, y, leg), [(i * (x - leg)) / 2, y / 2, (k * (z - leg)) / 2])),
  );
  return { kind: 'compound', parts: [part(box(x, leg, z), [0, y + leg / 2, 0]), ...legs] };
}

const SHAPES = {
  box: (size) => box(...size),
  rough: (size, dice) => ({ kind: 'hull', points: roughPoints(dice, size, dice.scale(0.0003, 0.01)) }),
  rock: ([, , z], dice) => rock(z / 2, 20, dice.next),
  table: ([x, , z], dice) => table(x / 2 + 0.3, dice.between(0.3, 0.9), z / 2 + 0.3),
  cylinder: ([x, y]) => cylinder(y / 2 + 0.02, x),
  capsule: ([x, y]) => capsule(y / 2 + 0.02, x),
} satisfies Record<string, (size: Vector, dice: Dice) => Shape>;

export function drawProp(dice: Dice): Prop {
  const kind = dice.pick(['box', 'box', 'rough', 'rock', 'table', 'cylinder', 'capsule'] as const);
  const size: Vector = [dice.scale(0.5, 5), dice.scale(0.04, 1), dice.scale(0.2, 2)];
  return {
    description: `${kind} ${size.map((edge) => edge.toFixed(2)).join(' x ')}`,
    shape: SHAPES[kind](size, dice),
    reach: length(size) / 2 + 0.6,
    isRound: kind === 'cylinder' || kind === 'capsule',
  };
}
