// Rapier's heightfields, as three's addon passes them on.
import { PlaneGeometry, Quaternion, type Vector3Like } from 'three';
import { HeightfieldCollider, MeshCollider, type Collider } from '../index.js';
import { extents, finite, mustBe, numberWhere } from './fields.js';

/** Rapier and `PlaneGeometry` split a cell along one diagonal and clatter along the other, until it is turned so. */
const QUARTER_TURN = new Quaternion(0, Math.SQRT1_2, 0, Math.SQRT1_2);
/** Cells whose sides agree to this share are square. */
const SQUARE = 1e-9;

const count = numberWhere('a whole number above 0', (value) => Number.isInteger(value) && value > 0);

interface Grid {
  readonly alongX: number;
  readonly alongZ: number;
  at(x: number, z: number): number;
}

function readGrid(width: number, depth: number, heights: ArrayLike<number>, call: string): Grid {
  const samples = (count(width, `${call}: width`) + 1) * (count(depth, `${call}: depth`) + 1);
  const label = `${call}: each of the heights`;
  // What Rapier takes: counts of cells, the first along z, and heights that run along z.
  if (heights?.length === samples) {
    return { alongX: depth + 1, alongZ: width + 1, at: (x, z) => finite(heights[x * (width + 1) + z], label) };
  }
  // What the addon documents: counts of vertices, which are in the order of a `PlaneGeometry`'s.
  if (heights?.length === width * depth && Math.min(width, depth) > 1) {
    return { alongX: width, alongZ: depth, at: (x, z) => finite(heights[z * width + x], label) };
  }
  const expected = `${samples}, one for each corner of ${width} × ${depth} cells`;
  throw new RangeError(mustBe(`${call}: heights.length`, expected, heights?.length));
}

/** `scale` is the whole size along x and z, and a factor along y. */
export function terrainCollider(
  width: number,
  depth: number,
  heights: ArrayLike<number>,
  scale: Vector3Like,
  call: string,
): Collider {
  const grid = readGrid(width, depth, heights, call);
  const { alongX, alongZ } = grid;
  const [sizeX, factor, sizeZ] = extents(scale, `${call}: scale`);
  const cellSize = sizeX / (alongX - 1);
  if (Math.abs(sizeZ / (alongZ - 1) - cellSize) <= SQUARE * cellSize) {
    const rowAt = (x: number): number[] => Array.from({ length: alongZ }, (_, z) => factor * grid.at(x, z)).reverse();
    const rows = Array.from({ length: alongX }, (_, x) => rowAt(x));
    return new HeightfieldCollider({ heights: rows, cellSize, rotation: QUARTER_TURN });
  }
  // A heightfield's cells are square, so oblong ones are made as triangles.
  const geometry = new PlaneGeometry(sizeX, sizeZ, alongX - 1, alongZ - 1);
  const { position } = geometry.attributes;
  for (let vertex = 0; vertex < position.count; vertex++) {
    const height = factor * grid.at(vertex % alongX, Math.floor(vertex / alongX));
    position.setXYZ(vertex, position.getX(vertex), height, -position.getY(vertex));
  }
  return new MeshCollider({ geometry });
}
