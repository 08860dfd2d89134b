// A coarse cage of tetrahedra around a mesh: the cells of a grid that it occupies, shrunk on to its surface.
import { Box3, Matrix3, Triangle, Vector3 } from 'three';
import { edgesOfCell } from './model.js';
import { areaVector, pointAt } from './topology.js';

export interface Cage {
  readonly points: Float64Array;
  readonly cells: Uint32Array;
  /** Its boundary, facing outward. */
  readonly triangles: Uint32Array;
  /** For each point of the mesh, the four corners of its cell and their weights. */
  readonly corners: Uint32Array;
  readonly weights: Float32Array;
  /** How far the mesh bulges out of it, but for a few points. */
  readonly bulge: number;
}

/** The five tetrahedra of a cube, whose corners are numbered by their bits. Every other cube is mirrored, so that faces match. */
const TETRAHEDRA = [
  [0, 3, 5, 6],
  [1, 0, 3, 5],
  [2, 0, 3, 6],
  [4, 0, 5, 6],
  [7, 3, 5, 6],
];
/** The faces of a tetrahedron whose volume is positive, facing outward. */
const FACES = [
  [1, 2, 3],
  [0, 3, 2],
  [0, 1, 3],
  [0, 2, 1],
];
/** The surface is sampled this many times across a cube. */
const SAMPLES = 4;
/** A sample is moved inside by this share of a cube, so that a face that lies between two cubes claims only one. */
const INSET = 0.01;
/** The boundary is drawn on to the surface in so many rounds. */
const ROUNDS = 12;
/** No tetrahedron shrinks to less than this share of its volume. */
const LEAST_VOLUME = 0.12;
/** The share of the mesh's points that are within its bulge. */
const HELD = 0.9;

/** Cubes with a border of empty ones. A cube has the number of its lowest corner. */
class Grid {
  readonly origin: Vector3;
  readonly step: Vector3;
  readonly counts: Vector3;
  /** What one cube along each axis adds to a number. */
  readonly strides: readonly number[];
  readonly size: number;

  constructor(bounds: Box3, resolution: number) {
    const size = bounds.getSize(new Vector3());
    this.counts = size
      .clone()
      .multiplyScalar(resolution / Math.max(...size))
      .round()
      .max(new Vector3(1, 1, 1));
    this.step = size.divide(this.counts);
    this.origin = bounds.min.clone().sub(this.step);
    const { x, y, z } = this.counts.clone().addScalar(3);
    [this.strides, this.size] = [[1, x, x * y], x * y * z];
  }

  cubeAt(point: Vector3): number {
    const along = (axis: 'x' | 'y' | 'z'): number =>
      Math.min(Math.max(Math.floor((point[axis] - this.origin[axis]) / this.step[axis]), 1), this.counts[axis]);
    return along('x') + along('y') * this.strides[1] + along('z') * this.strides[2];
  }

  placeOf(node: number): Vector3 {
    const [, row, layer] = this.strides;
    return new Vector3(node % row, Math.floor((node % layer) / row), Math.floor(node / layer));
  }

  /** From a cube to one of its corners. */
  offsetOf(bits: number): number {
    return this.strides.reduce((sum, stride, axis) => sum + stride * ((bits >> axis) & 1), 0);
  }
}

/** For each cube that the surface passes through, the first corners of its triangles. */
function sampleSurface(grid: Grid, points: ArrayLike<number>, triangles: Uint32Array): Map<number, number[]> {
  const [crossing, sample] = [new Map<number, number[]>(), new Vector3()];
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const [a, b, c] = [0, 1, 2].map((offset) => pointAt(points, triangles[corner + offset]));
    const inward = areaVector(points, triangles, corner).normalize().multiply(grid.step).multiplyScalar(-INSET).clone();
    const [u, v] = [b.sub(a), c.sub(a)];
    const parts = Math.ceil(SAMPLES * Math.max(...[u, v].map((edge) => edge.clone().divide(grid.step).length()))) || 1;
    a.add(inward);
    for (let row = 0; row < parts; row++) {
      for (let column = 0; row + column < parts; column++) {
        sample
          .copy(a)
          .addScaledVector(u, (row + 1 / 3) / parts)
          .addScaledVector(v, (column + 1 / 3) / parts);
        const cube = grid.cubeAt(sample);
        const list = crossing.get(cube);
        if (!list) crossing.set(cube, [corner]);
        else if (list.at(-1) !== corner) list.push(corner);
      }
    }
  }
  return crossing;
}

/** The cubes that cannot be reached from outside without crossing the surface. Small holes in that do no harm. */
function occupiedCubes(grid: Grid, crossing: Map<number, number[]>): number[] {
  const outside = new Set([0]);
  for (const cube of outside) {
    for (const next of grid.strides.flatMap((stride) => [cube - stride, cube + stride])) {
      if (next >= 0 && next < grid.size && !crossing.has(next)) outside.add(next);
    }
  }
  return Array.from({ length: grid.size }, (_, cube) => cube).filter((cube) => !outside.has(cube));
}

function boundaryOf(cells: readonly number[]): Uint32Array {
  const faces = new Map<string, number[]>();
  for (let start = 0; start < cells.length; start += 4) {
    for (const face of FACES.map((corners) => corners.map((corner) => cells[start + corner]))) {
      const key = [...face].sort((a, b) => a - b).join();
      if (!faces.delete(key)) faces.set(key, face);
    }
  }
  return Uint32Array.from([...faces.values()].flat());
}

/** Moves each point toward its target, or else toward the middle of its neighbours, as far as its tetrahedra allow. */
function shrink(points: Float64Array, cells: readonly number[], targets: ReadonlyMap<number, Vector3>): void {
  const [around, edges] = [Array.from({ length: points.length / 3 }, (): number[] => []), new Matrix3()];
  cells.forEach((point, at) => around[point].push(at - (at % 4)));
  const volumeAt = (start: number): number => edgesOfCell(points, cells, start, edges).determinant();
  const least = Array.from({ length: cells.length / 4 }, (_, cell) => LEAST_VOLUME * volumeAt(4 * cell));
  const original = points.slice();
  for (let round = 1; round <= ROUNDS; round++) {
    around.forEach((starts, point) => {
      const [from, target] = [pointAt(points, point), targets.get(point)];
      const goal = pointAt(original, point);
      if (target) goal.lerp(target, Math.min((2 * round) / ROUNDS, 1));
      for (const other of target ? [] : starts.flatMap((start) => cells.slice(start, start + 4))) {
        goal.addScaledVector(pointAt(points, other).sub(pointAt(original, other)), 1 / (4 * starts.length));
      }
      for (const share of [1, 1 / 2, 1 / 4, 0]) {
        from
          .clone()
          .lerp(goal, share)
          .toArray(points, 3 * point);
        if (starts.every((start) => volumeAt(start) >= least[start / 4])) break;
      }
    });
  }
}

/** The weights of each of some points in the tetrahedron that it is deepest in, or least outside of. */
function embed(
  mesh: ArrayLike<number>,
  points: Float64Array,
  cells: readonly number[],
  startsNear: (point: Vector3) => readonly number[],
): Pick<Cage, 'corners' | 'weights' | 'bulge'> {
  const inverses = Array.from({ length: cells.length / 4 }, (_, cell) => edgesOfCell(points, cells, 4 * cell).invert());
  const [corners, weights] = [new Uint32Array((mesh.length / 3) * 4), new Float32Array((mesh.length / 3) * 4)];
  const [point, local, bulges] = [new Vector3(), new Vector3(), new Float64Array(mesh.length / 3)];
  for (let index = 0; index < mesh.length / 3; index++) {
    let best = -Infinity;
    for (const start of startsNear(point.fromArray(mesh, 3 * index))) {
      const { x, y, z } = local
        .fromArray(points, 3 * cells[start])
        .negate()
        .add(point)
        .applyMatrix3(inverses[start / 4]);
      const depth = Math.min(1 - x - y - z, x, y, z);
      if (depth <= best) continue;
      weights.set([1 - x - y - z, x, y, z], 4 * index);
      corners.set(cells.slice(start, start + 4), 4 * index);
      const { elements: m } = inverses[start / 4];
      const [a, b, c] = depth === x ? [1, 0, 0] : depth === y ? [0, 1, 0] : depth === z ? [0, 0, 1] : [1, 1, 1];
      // The weight of a corner falls to zero at the opposite face, at the rate of its gradient.
      bulges[index] =
        -depth /
        local
          .set(m[0] * a + m[1] * b + m[2] * c, m[3] * a + m[4] * b + m[5] * c, m[6] * a + m[7] * b + m[8] * c)
          .length();
      if ((best = depth) >= 0) break;
    }
  }
  return { corners, weights, bulge: bulges.sort()[Math.floor(HELD * (bulges.length - 1))] };
}

/** The mesh's `triangles` must face outward, and have some volume. */
export function cageOf(mesh: ArrayLike<number>, triangles: Uint32Array, resolution: number): Cage {
  const grid = new Grid(new Box3().setFromArray(mesh), resolution);
  const crossing = sampleSurface(grid, mesh, triangles);
  const [numbers, cells, firstCells] = [new Map<number, number>(), [] as number[], new Map<number, number>()];
  for (const cube of occupiedCubes(grid, crossing)) {
    const mirror = grid.placeOf(cube).manhattanLength() % 2;
    firstCells.set(cube, cells.length);
    for (const node of TETRAHEDRA.flat().map((bits) => cube + grid.offsetOf(bits ^ mirror))) {
      if (!numbers.has(node)) numbers.set(node, numbers.size);
      cells.push(numbers.get(node) as number);
    }
  }
  const nodes = [...numbers.keys()];
  const points = Float64Array.from(
    nodes.flatMap((node) => [...grid.placeOf(node).multiply(grid.step).add(grid.origin)]),
  );
  for (let start = 0; start < cells.length; start += 4) {
    if (edgesOfCell(points, cells, start).determinant() < 0)
      [cells[start], cells[start + 1]] = [cells[start + 1], cells[start]];
  }
  const [boundary, targets, triangle] = [boundaryOf(cells), new Map<number, Vector3>(), new Triangle()];
  for (const index of new Set(boundary)) {
    const [point, nearest, found] = [pointAt(points, index), new Vector3(Infinity), new Vector3()];
    for (let bits = 0; bits < 8; bits++) {
      for (const corner of crossing.get(nodes[index] - grid.offsetOf(bits)) ?? []) {
        [triangle.a, triangle.b, triangle.c].forEach((vertex, at) =>
          vertex.fromArray(mesh, 3 * triangles[corner + at]),
        );
        if (triangle.closestPointToPoint(point, found).distanceTo(point) < nearest.distanceTo(point))
          nearest.copy(found);
      }
    }
    targets.set(index, nearest.x < Infinity ? nearest : point);
  }
  shrink(points, cells, targets);
  const near = new Map<number, number[]>();
  const startsNear = (point: Vector3): number[] => {
    const cube = grid.cubeAt(point);
    let starts = near.get(cube);
    if (starts) return starts;
    const around = grid.strides.reduce((all, stride) => all.flatMap((it) => [it, it - stride, it + stride]), [cube]);
    const firsts = around.flatMap((other) => firstCells.get(other) ?? []);
    near.set(
      cube,
      (starts = (firsts.length > 0 ? firsts : [0]).flatMap((first) => TETRAHEDRA.map((_, at) => first + 4 * at))),
    );
    return starts;
  };
  return { points, cells: Uint32Array.from(cells), triangles: boundary, ...embed(mesh, points, cells, startsNear) };
}
