import { Box3, Vector3 } from 'three';
import { InvalidMeshError } from '../errors.js';
import { geometryError } from '../engine/faults.js';
import { readTriangles, type GeometrySource, type Triangles } from '../geometry/read.js';
import { unpackPoints } from '../geometry/write.js';
import { checkNumber, checkOptions } from '../input/check.js';
import { SIZE } from '../input/limits.js';
import { keepUnproxied } from '../input/proxies.js';
import { fillWithCells } from '../wasm/generated/clatter.js';
import { ensureStarted } from '../wasm/runtime.js';
import { fromRecord, type MassProperties } from './mass-properties.js';
import { checkSpecification, MASS_SPECIFICATION, scaleTo, weighCubes, type MassSpecification } from './records.js';

/** What `Voxels.fromGeometry` takes. */
export interface VoxelOptions {
  /** The edge of a cell, in metres. By default, a sixteenth of the longest side. */
  cellSize?: number;
}

/** @internal No entry point exports it. */
export const FILL = Symbol('fill');

const DEFAULT_CELLS_ALONG = 16;

function defaultCellSize({ positions }: Triangles): number {
  const { x, y, z } = new Box3().setFromArray(positions).getSize(new Vector3());
  return Math.max(Math.max(x, y, z) / DEFAULT_CELLS_ALONG, SIZE.min);
}

/** A volume as equal cubes, on a grid that is centred on its bounds. The mesh need not be closed. */
export class Voxels {
  /** The edge of a cell, in metres. */
  readonly cellSize: number;
  readonly #centers: Float64Array;
  #cells: readonly Vector3[] | undefined;

  private constructor(cellSize: number, centers: Float64Array) {
    this.cellSize = cellSize;
    this.#centers = centers;
  }

  /** Fills a mesh with cells. @throws RangeError if the grid would have more than 16,777,216. */
  static fromGeometry(geometry: GeometrySource, options: VoxelOptions = {}): Voxels {
    const call = 'Voxels.fromGeometry';
    return Voxels[FILL](readTriangles(geometry, call), checkOptions(options, call, { cellSize: 1 }).cellSize, call);
  }

  /** @internal Fills triangles that have been read already. */
  static [FILL](triangles: Triangles, requested: number | undefined, call: string): Voxels {
    const cellSize = checkNumber(requested ?? defaultCellSize(triangles), SIZE, `${call}: cellSize`);
    ensureStarted();
    const centers = fillWithCells(triangles.positions, triangles.indices, cellSize);
    if (!centers) throw geometryError(call);
    if (centers.length > 0) return new Voxels(cellSize, centers);
    throw new InvalidMeshError(`${call}: no cell of ${cellSize} m lies inside the mesh. Use a smaller cellSize.`);
  }

  /** The centre of each cell. */
  get cells(): readonly Vector3[] {
    return (this.#cells ??= unpackPoints(this.#centers));
  }

  /** Of one cell, in m³. */
  get cellVolume(): number {
    return this.cellSize * this.cellSize * this.cellSize;
  }

  /** Of all the cells, in m³. */
  get volume(): number {
    return (this.#centers.length / 3) * this.cellVolume;
  }

  /** What the cells weigh. */
  massProperties(specification: MassSpecification = {}): MassProperties {
    const amount = checkSpecification(specification, 'Voxels.massProperties', MASS_SPECIFICATION);
    return fromRecord(scaleTo(weighCubes(this.#centers, this.cellSize), amount));
  }
}

keepUnproxied(Voxels.prototype);
