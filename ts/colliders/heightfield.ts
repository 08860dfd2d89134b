import type { BufferGeometry } from 'three';
import { ShapeSource } from '../engine/shapes.js';
import { toBufferGeometry } from '../geometry/write.js';
import { checkNumber, checkOptions, isWithin, mustBe } from '../input/check.js';
import { MAX_CELLS, MAX_OFFSET, SIZE } from '../input/limits.js';
import type { Names } from '../input/names.js';
import { ShapeKind } from '../wasm/generated/clatter.js';
import { Collider } from './collider.js';
import { COLLIDER_OPTIONS, type ColliderOptions } from './record.js';

/** What `new HeightfieldCollider` takes. */
export interface HeightfieldColliderOptions extends ColliderOptions {
  /** `heights[row][column]`, in metres, with rows along z and columns along x. At least 2 × 2. They are copied. */
  heights: readonly ArrayLike<number>[];
  /** The distance between samples, in metres. */
  cellSize: number;
  /** How far below the surface the ground is solid, in metres. @default 1 */
  thickness?: number;
}

const OPTIONS: Names<HeightfieldColliderOptions> = { ...COLLIDER_OPTIONS, heights: 1, cellSize: 1, thickness: 1 };

interface Grid {
  readonly rows: number;
  readonly columns: number;
  readonly cellSize: number;
  readonly thickness: number;
  /** One row after another. */
  readonly heights: Float64Array;
}

const CALL = 'HeightfieldCollider';

function checkLayout(heights: readonly ArrayLike<number>[]): [rows: number, columns: number] {
  const rows = Array.isArray(heights) ? heights.length : 0;
  const columns = rows > 0 ? heights[0]?.length : 0;
  if (!(rows >= 2 && columns >= 2 && Number.isInteger(columns))) {
    throw new RangeError(mustBe(`${CALL}: heights`, 'at least 2 rows of at least 2 samples', heights));
  }
  const cells = (rows - 1) * (columns - 1);
  if (cells > MAX_CELLS) {
    throw new RangeError(`${CALL}: the grid has ${cells} cells, and the limit is ${MAX_CELLS}. Split it into chunks.`);
  }
  const odd = heights.findIndex((row) => row?.length !== columns);
  if (odd < 0) return [rows, columns];
  throw new RangeError(
    `${CALL}: row ${odd} has ${heights[odd]?.length ?? 0} samples, but row 0 has ${columns}. Make all rows the same length.`,
  );
}

function readGrid({ heights: table, cellSize, thickness = 1 }: HeightfieldColliderOptions): Grid {
  const [rows, columns] = checkLayout(table);
  checkNumber(cellSize, { ...SIZE, max: SIZE.max / (Math.max(rows, columns) - 1) }, `${CALL}: cellSize`);
  checkNumber(thickness, SIZE, `${CALL}: thickness`);
  const heights = new Float64Array(rows * columns);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const height: unknown = table[row][column];
      if (!isWithin(height, MAX_OFFSET)) {
        throw new RangeError(mustBe(`${CALL}: heights[${row}][${column}]`, `a number within ±${MAX_OFFSET}`, height));
      }
      heights[row * columns + column] = height;
    }
  }
  return { rows, columns, cellSize, thickness, heights };
}

/**
 * Terrain that is solid from above: a grid of heights, centred on its origin in x and z.
 * Each cell is split into two triangles, from (row, column) to (row + 1, column + 1).
 */
export class HeightfieldCollider extends Collider {
  readonly shape = 'heightfield';
  readonly #grid: Grid;

  /** @throws RangeError if the rows differ in length, or there are more than 16,777,216 cells. */
  constructor(options: HeightfieldColliderOptions) {
    const grid = readGrid(checkOptions(options, CALL, new.target === HeightfieldCollider && OPTIONS));
    const { rows, columns, cellSize, thickness, heights } = grid;
    const content = [Float64Array.of(columns, cellSize, thickness), heights];
    const source = new ShapeSource(ShapeKind.Heightfield, content, (raw) =>
      raw.cookHeightfield(new Float32Array(heights), rows, columns, cellSize, thickness),
    );
    super(source, options, CALL);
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

  /** The height of one sample, in metres. */
  heightAt(row: number, column: number): number {
    const { rows, columns, heights } = this.#grid;
    checkNumber(row, { min: 0, max: rows - 1, integer: true }, 'HeightfieldCollider.heightAt: row');
    checkNumber(column, { min: 0, max: columns - 1, integer: true }, 'HeightfieldCollider.heightAt: column');
    return heights[row * columns + column];
  }

  /** The height of its triangles at a point in its own frame, in metres, or undefined beyond its edge. */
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
    return heights[first] + Math.max(u, v) * (middle - heights[first]) + Math.min(u, v) * (last - middle);
  }

  /** A new geometry of its surface, in its own frame. */
  toGeometry(): BufferGeometry {
    const { rows, columns, cellSize, heights } = this.#grid;
    const positions = new Float32Array(3 * heights.length);
    const indices = new Uint32Array(6 * (rows - 1) * (columns - 1));
    heights.forEach((height, sample) => {
      const row = Math.floor(sample / columns);
      const column = sample % columns;
      positions.set([column * cellSize - this.width / 2, height, row * cellSize - this.depth / 2], 3 * sample);
      if (row === rows - 1 || column === columns - 1) return;
      const below = sample + columns;
      indices.set([sample, below, below + 1, sample, below + 1, sample + 1], 6 * (sample - row));
    });
    return toBufferGeometry(positions, indices);
  }
}
