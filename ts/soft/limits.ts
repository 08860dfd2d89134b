// What cloths, ropes and soft bodies accept. Their particles are 32-bit, and measured from their centre of mass.
import type { Range } from '../internal.js';

export const MAX_PARTICLES = 100_000;
/** Of a mesh that a cage carries. */
export const MAX_VERTICES = 1_000_000;

/** Its longest side, in metres. */
export const EXTENT: Range = { min: 1e-3, max: 1e4 };
/** In metres. */
export const THICKNESS: Range = { min: 1e-6, max: 100 };
/** In kg. */
export const MASS: Range = { min: 1e-9, max: 1e12 };
/** In kg/m³. */
export const DENSITY: Range = { min: 1e-3, max: 1e6 };
/** Against stretching, in whichever unit that has. */
export const STIFFNESS: Range = { min: 1e-9, max: Infinity };
export const BEND_STIFFNESS: Range = { min: 0, max: 1e18 };
/** In pascals. */
export const MODULUS: Range = { min: 1e-3, max: 1e12 };
export const POISSON_RATIO: Range = { min: 0, max: 0.49 };
/** The cells along the longest side of a cage. */
export const RESOLUTION: Range = { min: 1, max: 32, integer: true };
export const INFLATION: Range = { min: 0.01, max: 100 };
export const SEGMENTS: Range = { min: 2, max: 10_000, integer: true };
/** Along each axis, in m/s. */
export const MAX_SPEED = 1e5;
/** In newtons. */
export const FORCE: Range = { min: 0, max: 1e18 };

export function checkParticleCount(count: number, call: string): void {
  if (count <= MAX_PARTICLES) return;
  throw new RangeError(
    `${call}: the mesh has over ${MAX_PARTICLES} distinct vertices, which is the limit. Simplify it.`,
  );
}
