// A heightfield's samples, their edits, and the way back to earlier ones.
import type { ColliderHandle, ColliderTable } from '../engine/colliders.js';
import { ShapeSource, type Revision } from '../engine/shapes.js';
import { ShapeKind } from '../wasm/generated/clatter.js';

/** Some samples of a grid, one row after another. NaN is a hole. */
export interface Rectangle {
  readonly row: number;
  readonly column: number;
  readonly columns: number;
  readonly heights: Float64Array;
}

/** The least and the greatest height. */
type Range = readonly [number, number];

function widened([low, high]: Range, heights: Float64Array): Range {
  for (const height of heights) {
    if (height < low) low = height;
    if (height > high) high = height;
  }
  return [low, high];
}

/**
 * The samples at one moment. Only the present revision has them all. Each other one has the rectangle in which it differs from
 * one that is nearer to the present, so those that no saved state leads to are collected (Baker, "Shallow Binding Makes
 * Functional Arrays Fast", 1991).
 */
class HeightsRevision implements Revision {
  readonly grid: HeightGrid;
  /** It holds every height that there has been, so that the ground's bounds still hold what it has buried. */
  readonly range: Range;
  difference: { readonly from: HeightsRevision; readonly rectangle: Rectangle } | undefined = undefined;

  constructor(grid: HeightGrid, range: Range) {
    this.grid = grid;
    this.range = range;
  }

  restore(handle: ColliderHandle, restored: ColliderTable): void {
    const path: HeightsRevision[] = [this];
    for (let { difference } = path[0]; difference; { difference } = difference.from) path.push(difference.from);
    for (const revision of path.reverse()) {
      if (revision.difference) this.grid.advance(handle, revision, revision.difference.rectangle, restored);
    }
  }
}

/** What a heightfield is cooked from. */
export class HeightGrid extends ShapeSource {
  readonly rows: number;
  readonly columns: number;
  readonly cellSize: number;
  readonly thickness: number;
  /** One row after another. NaN is a hole. */
  readonly heights: Float64Array;
  declare revision: HeightsRevision;
  /** A copy from before its first edit, which is what other programs have of it. */
  original: HeightGrid | undefined = undefined;

  constructor({ columns, heights }: Rectangle, cellSize: number, thickness: number, range?: Range) {
    const rows = heights.length / columns;
    super(ShapeKind.Heightfield, [Float64Array.of(columns, cellSize, thickness), heights], (raw) =>
      raw.cookHeightfield(
        new Float32Array(heights),
        rows,
        columns,
        cellSize,
        thickness,
        new Float32Array(this.revision.range),
      ),
    );
    [this.rows, this.columns, this.cellSize, this.thickness, this.heights] = [
      rows,
      columns,
      cellSize,
      thickness,
      heights,
    ];
    const first = heights.find((height) => !Number.isNaN(height)) ?? 0;
    this.revision = new HeightsRevision(this, range ?? widened([first, first], heights));
  }

  /** Another grid with the same samples. */
  copy(): HeightGrid {
    const { columns, heights, cellSize, thickness, revision } = this;
    const samples = { row: 0, column: 0, columns, heights: heights.slice() };
    const copy = new HeightGrid(samples, cellSize, thickness, revision.range);
    [copy.isEdited, copy.original] = [this.isEdited, this.original];
    return copy;
  }

  hasLayoutOf(other: HeightGrid): boolean {
    return (['rows', 'columns', 'cellSize', 'thickness'] as const).every((name) => this[name] === other[name]);
  }

  /** Takes the samples of a grid with its layout, while it is in no world. The states of other worlds can undo that. */
  takeOver({ columns, heights, revision }: HeightGrid): void {
    this.markEdited();
    this.swap(new HeightsRevision(this, revision.range), { row: 0, column: 0, columns, heights });
  }

  /** Writes a rectangle that lies within the grid, in every world that has the collider. It takes the rectangle over. */
  edit(handle: ColliderHandle, rectangle: Rectangle, call: string): void {
    for (const [table] of handle.homes()) table.unshare(handle, call);
    this.markEdited();
    this.advance(handle, new HeightsRevision(this, widened(this.revision.range, rectangle.heights)), rectangle);
  }

  /** Makes `next` the present revision, which differs from it in a `rectangle`. A `restored` world already suits it. */
  advance(handle: ColliderHandle, next: HeightsRevision, rectangle: Rectangle, restored?: ColliderTable): void {
    const { row, column, columns, heights } = rectangle;
    for (const [table, slot] of handle.homes()) {
      const place = Uint32Array.of(row, column, columns);
      table.raw.setHeights(slot, place, new Float32Array(heights), new Float32Array(next.range), table !== restored);
      table.revisions.set(slot, next);
    }
    this.swap(next, rectangle);
  }

  private markEdited(): void {
    if (!this.isEdited) this.original = this.copy();
    this.isEdited = true;
  }

  private swap(next: HeightsRevision, rectangle: Rectangle): void {
    const { row, column, columns, heights } = rectangle;
    heights.forEach((height, index) => {
      const sample = (row + Math.floor(index / columns)) * this.columns + column + (index % columns);
      heights[index] = this.heights[sample];
      this.heights[sample] = height;
    });
    this.revision.difference = { from: next, rectangle };
    next.difference = undefined;
    this.revision = next;
  }
}
