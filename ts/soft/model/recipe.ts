// All that is fixed about a cloth, a rope or a soft body. Its constraints are cooked from this, which is also what bytes hold.
import { checkNumber, type Range } from '../../internal.js';
import { BEND_STIFFNESS, MASS, MODULUS, POISSON_RATIO, RESOLUTION, STIFFNESS, THICKNESS } from '../limits.js';

export interface Material {
  readonly mass: number;
  readonly thickness: number;
  /** Of a surface or a rope. */
  readonly stretchStiffness?: number;
  readonly bendStiffness?: number;
  /** Of a solid. */
  readonly youngsModulus?: number;
  readonly poissonRatio?: number;
  readonly resolution?: number;
}

export interface Recipe {
  /** x, y and z of each particle at rest. Those of a rope lie evenly along x. */
  readonly rest: Float32Array;
  /** Three particles for each triangle of its surface. A rope has none. */
  readonly triangles: Uint32Array;
  /** Four particles for each tetrahedron of a solid. */
  readonly cells: Uint32Array;
  readonly material: Material;
}

export const NO_INDICES = /* @__PURE__ */ new Uint32Array(0);

/** The gravity that default stiffnesses are chosen for, in m/s². */
export const EARTH = 9.81;

const RANGES: Record<keyof Material, Range> = {
  mass: MASS,
  thickness: THICKNESS,
  stretchStiffness: STIFFNESS,
  bendStiffness: BEND_STIFFNESS,
  youngsModulus: MODULUS,
  poissonRatio: POISSON_RATIO,
  resolution: RESOLUTION,
};

/** The `given` values where there are any, and else the `defaults`, which are held to their ranges. */
export function chooseMaterial(given: Partial<Material>, defaults: Material, call: string): Material {
  const entries = (Object.keys(defaults) as (keyof Material)[]).map((name) => {
    const { min, max } = RANGES[name];
    const value = given[name] ?? Math.min(Math.max(defaults[name] as number, min), max);
    return [name, checkNumber(value, RANGES[name], `${call}: ${name}`)];
  });
  return Object.fromEntries(entries) as Material;
}

export function isSameRecipe(a: Recipe, b: Recipe): boolean {
  const isSame = (name: 'rest' | 'triangles' | 'cells'): boolean =>
    a[name].length === b[name].length && a[name].every((value, index) => value === b[name][index]);
  return (
    JSON.stringify(a.material) === JSON.stringify(b.material) &&
    isSame('rest') &&
    isSame('triangles') &&
    isSame('cells')
  );
}
