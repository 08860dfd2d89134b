// Mass properties as the border's records. All the integration is in wasm.
import { InvalidMassError } from '../errors.js';
import { geometryError } from '../engine/faults.js';
import type { Triangles } from '../geometry/read.js';
import { checkBoolean, checkNumber, checkOptions, isWithin, mustBe } from '../input/check.js';
import { INERTIA, LENGTH, MASS, MAX_OFFSET } from '../input/limits.js';
import type { Names } from '../input/names.js';
import { combineMasses, MassRecord, placeMass, weighCells, weighMesh, weighShape } from '../wasm/generated/clatter.js';
import type { ShapeKind } from '../wasm/generated/clatter.js';
import { blankRecord, collect, ensureStarted, post } from '../wasm/runtime.js';

/** The density of water, in kg/m³: what a body is weighed at when it is given neither a mass nor a density. */
export const DEFAULT_DENSITY = 1000;

/** How heavy a shape is. */
export interface MassSpecification {
  /** In kg. It wins over `density`. */
  mass?: number;
  /** In kg/m³. @default 1000 */
  density?: number;
}

export const MASS_SPECIFICATION: Names<MassSpecification> = { mass: 1, density: 1 };

/** How strictly a mesh is checked before it is weighed. */
export interface MeshMassOptions {
  /** Vertices this close count as one when checking that the mesh is closed, in metres. @default 1e-5 */
  weldTolerance?: number;
  /** Skips that check, which suits a mesh whose holes are tiny. @default false */
  allowOpenMesh?: boolean;
}

export const MESH_MASS_OPTIONS: Names<MeshMassOptions> = { weldTolerance: 1, allowOpenMesh: 1 };

/** A `MassRecord`. It is never changed once made, so it can be shared. */
export type Mass = readonly number[];

/** A principal moment below this share of the largest is rounding, not extent. */
const LEAST_MOMENT_SHARE = 1e-14;

const BLANK = /* @__PURE__ */ blankRecord(MassRecord.Length);
const XX: number = MassRecord.Inertia;
const [XY, XZ, YY, YZ, ZZ] = [XX + 1, XX + 2, XX + 4, XX + 5, XX + 8];

/** The mass that the last call into wasm answered with. */
export function collectMass(): Mass {
  return collect(BLANK.slice());
}

export function checkPositive(value: unknown, label: string): number {
  if (typeof value === 'number' && value > 0 && value < Infinity) return value;
  throw new InvalidMassError(mustBe(label, 'a finite number above 0', value));
}

export function checkSpecification<T extends MassSpecification>(
  specification: T,
  call: string,
  names?: Names<T>,
): MassSpecification {
  const { mass, density } = checkOptions(specification, call, names);
  if (mass !== undefined) checkPositive(mass, `${call}: mass`);
  if (density !== undefined) checkPositive(density, `${call}: density`);
  return { mass, density };
}

/** The same shape at a mass, or at a density if `source` is at unit density. */
export function scaleTo(source: Mass, { mass, density = DEFAULT_DENSITY }: MassSpecification): Mass {
  const scaled = source.slice();
  scaled[MassRecord.Mass] = mass ?? source[MassRecord.Mass] * density;
  const factor = mass === undefined ? density : mass / source[MassRecord.Mass];
  for (let index = XX; index <= ZZ; index++) scaled[index] *= factor;
  return scaled;
}

export function largestMoment(mass: Mass): number {
  return Math.max(mass[XX], mass[YY], mass[ZZ]);
}

/** Whether every principal moment is above `floor`: the pivots of the tensor less that much are all positive. */
export function momentsExceed(mass: Mass, floor: number): boolean {
  const first = mass[XX] - floor;
  const second = mass[YY] - floor - (mass[XY] / first) * mass[XY];
  const coupling = mass[YZ] - (mass[XY] / first) * mass[XZ];
  const third = mass[ZZ] - floor - (mass[XZ] / first) * mass[XZ] - (coupling / second) * coupling;
  return first > 0 && second > 0 && third > 0;
}

/** Refuses mass properties that cannot be simulated. */
export function checkDynamicMass(mass: Mass, call: string): Mass {
  const total = mass[MassRecord.Mass];
  if (!(total >= MASS.min && total <= MASS.max)) {
    throw new InvalidMassError(mustBe(`${call}: the body's mass`, `from ${MASS.min} to ${MASS.max} kg`, total));
  }
  const largest = largestMoment(mass);
  if (!(largest <= INERTIA.max && momentsExceed(mass, Math.max(INERTIA.min, LEAST_MOMENT_SHARE * largest)))) {
    throw new InvalidMassError(
      `${call}: the inertia about every axis must be from ${INERTIA.min} to ${INERTIA.max} kg·m². A point or a line has none: combine it with something that has extent.`,
    );
  }
  for (let index: number = MassRecord.Center; index < XX; index++) {
    if (isWithin(mass[index], MAX_OFFSET)) continue;
    throw new InvalidMassError(mustBe(`${call}: the centre of mass`, `within ${MAX_OFFSET} m`, mass[index]));
  }
  return mass;
}

/** A primitive at unit density, unless it has no volume. */
export function weighPrimitive(kind: ShapeKind, size: readonly number[]): Mass | undefined {
  post(size);
  return weighShape(kind) ? collectMass() : undefined;
}

/** What a surface encloses, at unit density. */
export function weighTriangles({ positions, indices }: Triangles, options: MeshMassOptions, call: string): Mass {
  const { weldTolerance = 1e-5, allowOpenMesh = false } = options;
  checkNumber(weldTolerance, LENGTH, `${call}: weldTolerance`);
  checkBoolean(allowOpenMesh, `${call}: allowOpenMesh`);
  ensureStarted();
  if (!weighMesh(positions, indices, weldTolerance, allowOpenMesh)) throw geometryError(call);
  return collectMass();
}

/** Equal cubes at unit density. */
export function weighCubes(centers: Float64Array, cellSize: number): Mass {
  ensureStarted();
  weighCells(centers, cellSize);
  return collectMass();
}

export function combine(first: Mass, second: Mass): Mass {
  post(first);
  post(second, 1);
  combineMasses();
  return collectMass();
}

/** `pose` starts with an offset and a quaternion. */
export function place(mass: Mass, pose: readonly number[]): Mass {
  post(mass);
  post(pose, 1);
  placeMass();
  return collectMass();
}
