import type { BufferGeometry } from 'three';
import { HANDLE } from '../engine/handle.js';
import { toBufferGeometry } from '../geometry/write.js';
import { checkNumber, checkOptions, isWithin, mustBe } from '../input/check.js';
import { MAX_CELLS, MAX_OFFSET, SIZE } from '../input/limits.js';
import type { Names } from '../input/names.js';
import { Collider } from './collider.js';
import { HeightGrid } from './heights.js';
import { COLLIDER_OPTIONS, type ColliderOptions } from './record.js';
import { PREPARED, type Prepared } from './shape.js';

type Heights = readonly ArrayLike<number | null>[];

/** What `new HeightfieldCollider` takes. Its heights may be `number | null`, where `null` is a hole. */
export interface HeightfieldColliderOptions<Height extends number | null = number> extends ColliderOptions {
  /** `heights[row][column]`, in metres, with rows along z and columns along x. At least 2 × 2. They are copied. */
  heights: readonly ArrayLike<Height>[];
  /** The distance between samples, in metres. */
  cellSize: number;
  /** How far below the surface the ground is solid, in metres. @default 1 */
  thickness?: number;
}

const OPTIONS: Names<HeightfieldColliderOptions> = { ...COLLIDER_OPTIONS, heights: 1, cellSize: 1, thickness: 1 };

const CALL = 'HeightfieldCollider';

/** How many rows and columns a table has, of which there must be at `least` so many. */
function checkLayout(heights: Heights, least: number, call: string): [rows: number, columns: number] {
  const rows = Array.isArray(heights) ? heights.length : 0;
  const columns = rows > 0 ? heights[0]?.length : 0;
  if (!(rows >= least && columns >= least && Number.isInteger(columns))) {
    const wanted = least > 1 ? 'at least 2 rows of at least 2 samples' : 'an array of rows of samples';
    throw new RangeError(mustBe(`${call}: heights`, wanted, heights));
  }
  const cells = (rows - 1) * (columns - 1);
  if (cells > MAX_CELLS) {
    throw new RangeError(`${call}: the grid has ${cells} cells, and the limit is ${MAX_CELLS}. Split it into chunks.`);
  }
  const odd = heights.findIndex((row) => row?.length !== columns);
  if (odd < 0) return [rows, columns];
  throw new RangeError(
    `${call}: row ${odd} has ${heights[odd]?.length ?? 0} samples, but row 0 has ${columns}. Make all rows the same length.`,
  );
}

/** The samples, one row after another, with NaN for each hole. */
function readHeights(table: Heights, columns: number, call: string): Float64Array {
  const heights = new Float64Array(table.length * columns);
  for (let row = 0; row < table.length; row++) {
    for (let column = 0; column < columns; column++) {
      const height: unknown = table[row][column];
      if (height !== null && !isWithin(height, MAX_OFFSET)) {
        const wanted = `a number within ±${MAX_OFFSET}, or null for a hole`;
        throw new RangeError(mustBe(`${call}: heights[${row}][${column}]`, wanted, height));
      }
      heights[row * columns + column] = height ?? NaN;
    }
  }
  return heights;
}

function readGrid({ heights, cellSize, thickness = 1 }: HeightfieldColliderOptions<number | null>): HeightGrid {
  const [rows, columns] = checkLayout(heights, 2, CALL);
  checkNumber(cellSize, { ...SIZE, max: SIZE.max / (Math.max(rows, columns) - 1) }, `${CALL}: cellSize`);
  checkNumber(thickness, SIZE, `${CALL}: thickness`);
  return new HeightGrid(
    { row: 0, column: 0, columns, heights: readHeights(heights, columns, CALL) },
    cellSize,
    thickness,
  );
}

/**
 * Terrain that is solid from above: a grid of heights, centred on its origin in x and z.
 * Each cell is split into two triangles, from (row, column) to (row + 1, column + 1). A hole takes away the
 * triangles that meet at its sample.
 */
export class HeightfieldCollider extends Collider {
  readonly shape = 'heightfield';
  readonly #grid: HeightGrid;

  /** @throws RangeError if the rows differ in length, or there are more than 16,777,216 cells. */
  constructor(options: HeightfieldColliderOptions<number | null>) {
    checkOptions(options, CALL, new.target === HeightfieldCollider && OPTIONS);
    const grid = ((options as Prepared)[PREPARED] as HeightGrid | undefined) ?? readGrid(options);
    super(grid, options, CALL);
    this.#grid = grid;
  }

  /** How many samples there are along z. */
  get rows(): number {
    return this.#grid.rows;
  }

  /** How many samples there are along x. */
  get columns(): number {
    return this.#grid.columns;
  }

  /** The distance between samples, in metres. */
  get cellSize(): number {
    return this.#grid.cellSize;
  }

  /** How far below the surface the ground is solid, in metres. */
  get thickness(): number {
    return this.#grid.thickness;
  }

  /** Along x, in metres. */
  get width(): number {
    return (this.columns - 1) * this.cellSize;
  }

  /** Along z, in metres. */
  get depth(): number {
    return (this.rows - 1) * this.cellSize;
  }

  /**
   * Rewrites the rectangle whose first sample is at `row` and `column`. `null` is a hole. What lies there wakes, and is
   * lifted out if it has been buried.
   * @throws RangeError if the rectangle does not lie within the grid. Nothing is then changed.
   */
  setHeights(row: number, column: number, heights: readonly ArrayLike<number | null>[]): void {
    const call = 'HeightfieldCollider.setHeights';
    const [rows, columns] = checkLayout(heights, 1, call);
    checkNumber(row, { min: 0, max: this.rows - 1, integer: true }, `${call}: row`);
    checkNumber(column, { min: 0, max: this.columns - 1, integer: true }, `${call}: column`);
    if (row + rows > this.rows || column + columns > this.columns) {
      throw new RangeError(
        `${call}: ${rows} × ${columns} samples from row ${row}, column ${column} reach past the grid of ${this.rows} × ${this.columns}. Clip them to it.`,
      );
    }
    this.#grid.edit(this[HANDLE], { row, column, columns, heights: readHeights(heights, columns, call) }, call);
  }

  /** The height of one sample, in metres. It is NaN for a hole. */
  heightAt(row: number, column: number): number {
    const { rows, columns, heights } = this.#grid;
    checkNumber(row, { min: 0, max: rows - 1, integer: true }, 'HeightfieldCollider.heightAt: row');
    checkNumber(column, { min: 0, max: columns - 1, integer: true }, 'HeightfieldCollider.heightAt: column');
    return heights[row * columns + column];
  }

  /** The height of its triangles at a point in its own frame, in metres, or undefined in a hole or beyond its edge. */
  surfaceHeight(x: number, z: number): number | undefined {
    if (!isWithin(x, this.width / 2) || !isWithin(z, this.depth / 2)) return undefined;
    const { rows, columns, cellSize, heights } = this.#grid;
    const across = (x + this.width / 2) / cellSize;
    const down = (z + this.depth / 2) / cellSize;
    const column = Math.min(Math.floor(across), columns - 2);
    const row = Math.min(Math.floor(down), rows - 2);
    const u = across - column;
    const v = down - row;
    const first = row * columns + column;
    const middle = heights[u > v ? first + 1 : first + columns];
    const last = heights[first + columns + 1];
    const height = heights[first] + Math.max(u, v) * (middle - heights[first]) + Math.min(u, v) * (last - middle);
    return Number.isNaN(height) ? undefined : height;
  }

  /** A new geometry of its surface, in its own frame. The triangles of a hole have no area, so that the rest keep their numbers. */
  toGeometry(): BufferGeometry {
    const { rows, columns, cellSize, heights } = this.#grid;
    const positions = new Float32Array(3 * heights.length);
    const indices = new Uint32Array(6 * (rows - 1) * (columns - 1));
    heights.forEach((height, sample) => {
      const row = Math.floor(sample / columns);
      const column = sample % columns;
      positions.set(
        [
          column * cellSize - this.width / 2,
          Number.isNaN(height) ? this.#grid.revision.range[0] : height,
          row * cellSize - this.depth / 2,
        ],
        3 * sample,
      );
      if (row === rows - 1 || column === columns - 1) return;
      const below = sample + columns;
      const triangle = (second: number, third: number): number[] =>
        Number.isNaN(height + heights[second] + heights[third]) ? [sample, sample, sample] : [sample, second, third];
      indices.set([...triangle(below, below + 1), ...triangle(below + 1, sample + 1)], 6 * (sample - row));
    });
    return toBufferGeometry(positions, indices);
  }
}
