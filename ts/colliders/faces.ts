// The numbers and the materials of a mesh's triangles.
import type { Triangles } from '../geometry/read.js';
import { checkArray, checkNumber, checkOptions } from '../input/check.js';
import { COEFFICIENT, FRACTION } from '../input/limits.js';
import type { Names } from '../input/names.js';

/** What some of a mesh's triangles are made of. */
export interface SurfaceMaterial {
  /** By default, the collider's. */
  readonly friction?: number;
  /** By default, the collider's. */
  readonly restitution?: number;
  /** Yours to use. */
  readonly userData?: Record<string, unknown>;
}

const OPTIONS: Names<SurfaceMaterial> = { friction: 1, restitution: 1, userData: 1 };

/** Stands in wasm for a coefficient that is left to the collider. */
const UNSET = -1;

/** A frozen copy of a list of materials, with an empty one in each gap. */
export function checkMaterials(
  given: readonly (SurfaceMaterial | undefined)[],
  call: string,
): readonly SurfaceMaterial[] {
  const materials = Array.from(checkArray(given, `${call}: materials`), (material, index) => {
    const label = `${call}: materials[${index}]`;
    const { friction, restitution, userData } = checkOptions(material ?? {}, label, OPTIONS);
    return Object.freeze({
      ...(friction !== undefined && { friction: checkNumber(friction, COEFFICIENT, `${label}.friction`) }),
      ...(restitution !== undefined && { restitution: checkNumber(restitution, FRACTION, `${label}.restitution`) }),
      userData: userData ?? {},
    });
  });
  return Object.freeze(materials);
}

/** Each material's friction and restitution. It is empty if none has either, which saves looking them up in contacts. */
export function coefficientsOf(materials: readonly SurfaceMaterial[]): Float32Array {
  const coefficients = materials.flatMap(({ friction = UNSET, restitution = UNSET }) => [friction, restitution]);
  return new Float32Array(coefficients.some((value) => value !== UNSET) ? coefficients : []);
}

/** Three numbers for each run of triangles in one group: its first among `triangles`, its first in its geometry, and its material. */
export function runsOf({ spans = [] }: Triangles): Uint32Array {
  const runs: number[] = [];
  for (const { first, start, count, groups } of spans) {
    const add = (corner: number, material: number): unknown =>
      runs.push(
        first + Math.ceil((corner - start) / 3),
        Math.floor(start / 3) + Math.ceil((corner - start) / 3),
        material,
      );
    let covered = start;
    add(start, 0);
    for (const group of [...groups].sort((a, b) => a.start - b.start)) {
      const [from, to] = [Math.max(group.start, covered), Math.min(group.start + group.count, start + count)];
      if (!(to > from)) continue;
      // Of runs that start at one triangle, the last holds.
      add(from, group.materialIndex ?? 0);
      add((covered = to), 0);
    }
  }
  return new Uint32Array(runs);
}
