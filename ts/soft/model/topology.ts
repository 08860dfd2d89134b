// Measures and edges of triangles that share their corners.
import { Box3, Vector3 } from 'three';

type Points = ArrayLike<number>;

export interface Edge {
  readonly ends: readonly [number, number];
  /** For each triangle that has it, where the edge starts in the list of corners. */
  readonly sides: number[];
}

export const pointAt = (points: Points, index: number): Vector3 => new Vector3().fromArray(points, 3 * index);

/** The corner that is `turns` on from one in its triangle. */
export const cornerAfter = (corner: number, turns = 1): number => corner - (corner % 3) + ((corner + turns) % 3);

export function edgesOf(triangles: Uint32Array): Edge[] {
  const edges = new Map<number, Edge>();
  triangles.forEach((start, corner) => {
    const end = triangles[cornerAfter(corner)];
    const key = Math.min(start, end) * 2 ** 24 + Math.max(start, end);
    if (!edges.get(key)?.sides.push(corner)) edges.set(key, { ends: [start, end], sides: [corner] });
  });
  return [...edges.values()];
}

const [_a, _b, _c] = /* @__PURE__ */ [new Vector3(), new Vector3(), new Vector3()];

/** Twice the area of the triangle that starts at a `corner`, along its normal. The next call overwrites it. */
export function areaVector(points: Points, triangles: Points, corner: number, stride = 3): Vector3 {
  _a.fromArray(points, stride * triangles[corner]);
  _c.fromArray(points, stride * triangles[corner + 2]).sub(_a);
  return _b
    .fromArray(points, stride * triangles[corner + 1])
    .sub(_a)
    .cross(_c);
}

export function areaOf(points: Points, triangles: Points): number {
  let area = 0;
  for (let corner = 0; corner < triangles.length; corner += 3)
    area += areaVector(points, triangles, corner).length() / 2;
  return area;
}

/** It is negative if the triangles face inward. */
export function volumeOf(points: Points, triangles: Points, stride = 3): number {
  let volume = 0;
  for (let corner = 0; corner < triangles.length; corner += 3)
    volume += areaVector(points, triangles, corner, stride).dot(_a) / 6;
  return volume;
}

/** The longest side of their bounds. */
export function extentOf(points: Points): number {
  return Math.max(...new Box3().setFromArray(points).getSize(_a));
}

export function median(values: ArrayLike<number>): number {
  return Float64Array.from(values).sort()[values.length >> 1] ?? 0;
}

/** The usual length of an edge. */
export function spacingOf(points: Points, triangles: Uint32Array): number {
  const lengthFrom = (start: number, corner: number): number =>
    _a.fromArray(points, 3 * start).distanceTo(_b.fromArray(points, 3 * triangles[cornerAfter(corner)]));
  return median(Array.from(triangles, lengthFrom));
}

/** The same triangles, with those of each connected piece all facing out of it. */
export function facingOutward(points: Points, triangles: Uint32Array): Uint32Array {
  const across = new Map<number, number>();
  for (const { sides } of edgesOf(triangles))
    if (sides.length === 2) across.set(sides[0], sides[1]).set(sides[1], sides[0]);
  const [signs, oriented] = [new Int8Array(triangles.length / 3), triangles.slice()];
  for (let seed = 0; seed < signs.length; seed++) {
    if (signs[seed]) continue;
    const [piece, origin] = [[seed], pointAt(points, triangles[3 * seed])];
    let volume = 0;
    signs[seed] = 1;
    for (const triangle of piece) {
      volume += signs[triangle] * areaVector(points, triangles, 3 * triangle).dot(_a.sub(origin));
      for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const other = across.get(corner);
        if (other === undefined || signs[Math.floor(other / 3)]) continue;
        // Neighbours that face alike run along their edge in opposite directions.
        signs[Math.floor(other / 3)] = triangles[other] === triangles[corner] ? -signs[triangle] : signs[triangle];
        piece.push(Math.floor(other / 3));
      }
    }
    for (const triangle of piece) {
      if (signs[triangle] * volume < 0) oriented.subarray(3 * triangle + 1, 3 * triangle + 3).reverse();
    }
  }
  return oriented;
}
