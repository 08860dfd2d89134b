// Bodies of many parts.
import { ConvexCollider, type ColliderOptions } from 'clatter';
import type { Vector3 } from 'three';
import { times } from '../../bench/scenes/math.js';
import { box } from './props.js';
import { vec } from './support.js';

/** A slab cut into `columns` by `rows`: square into boxes, or at a slant into hulls. */
export function slabParts(
  size: Vector3,
  columns: number,
  rows: number,
  kind: 'boxes' | 'hulls' = 'boxes',
  next = () => 0.5,
  options: ColliderOptions = {},
) {
  const shift = (index: number, count: number) => (index % count === 0 ? 0 : 0.4 * (next() - 0.5));
  const cuts = [columns, rows].map((count) =>
    times(count + 1, (index) => times(2, () => (index + shift(index, count)) / count - 0.5)),
  );
  return times(columns * rows, (n) => {
    const [column, row] = [n % columns, Math.floor(n / columns)];
    const offset = vec((column + 0.5) / columns - 0.5, 0, (row + 0.5) / rows - 0.5).multiply(size);
    if (kind === 'boxes') return box(size.x / columns, size.y, size.z / rows, { offset, ...options });
    const corner = (bits: number) =>
      vec(cuts[0][column + (bits & 1)][bits >> 2], (bits >> 2) - 0.5, cuts[1][row + ((bits >> 1) & 1)][bits >> 2]);
    return new ConvexCollider({ points: times(8, (bits) => corner(bits).multiply(size)), ...options });
  });
}

/** The corners of each part of a hemisphere's shell, 1 m across and 8 cm thick, whose centre is the origin. */
export function bowlParts(around: number, rings: number) {
  return times(around * rings, (n) =>
    times(8, (bits) => {
      const longitude = (2 * Math.PI * ((n % around) + (bits & 1))) / around;
      const tilt = ((Math.PI / 2) * (Math.floor(n / around) + ((bits >> 1) & 1))) / rings;
      return vec().setFromSphericalCoords(bits & 4 ? 0.5 : 0.42, Math.PI - tilt, longitude);
    }),
  );
}

export const chairParts = (thickness = 0.06) => [
  box(0.5, thickness, 0.5),
  box(0.5, 0.5, thickness, { offset: vec(0, 0.25 + thickness / 2, -0.22) }),
  ...times(4, (n) =>
    box(thickness, 0.42, thickness, { offset: vec(n & 1 ? 0.22 : -0.22, -0.21 - thickness / 2, n & 2 ? 0.22 : -0.22) }),
  ),
];
