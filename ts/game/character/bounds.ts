// The 64-bit form of rust/core/src/character/bounds.rs. No entry point uses it, but the tests of release 0.1.0 import it.
import { Vector3 } from 'three';

/** Allows the vectors whose part along the unit `normal` is at least `least`. */
export interface Bound {
  readonly normal: Vector3;
  readonly least: number;
}

/** Planes that meet at a sine of less than this are parallel. */
const PARALLEL = 1e-3;

const _onPlane = /* @__PURE__ */ new Vector3();
const _across = /* @__PURE__ */ new Vector3();
const _crease = /* @__PURE__ */ new Vector3();

export function shortfall({ normal, least }: Bound, vector: Vector3): number {
  return least - normal.dot(vector);
}

/**
 * The vector nearest to `goal` that all the bounds allow. Of two that face each other with no room, the later wins.
 *
 * Whenever the answer so far breaks a bound, the true answer lies on that bound's plane, so the search goes on in one
 * dimension fewer (Seidel, 1991). Unlike the sweeps of `solvePlanes`, that is exact in sharp corners and at any scale.
 */
export function nearestAllowed(goal: Vector3, bounds: readonly Bound[], target: Vector3): Vector3 {
  target.copy(goal);
  for (let first = 0; first < bounds.length; first++) {
    if (shortfall(bounds[first], target) <= 0) continue;
    const { normal } = bounds[first];
    target.copy(_onPlane.copy(goal).addScaledVector(normal, shortfall(bounds[first], goal)));
    for (let second = 0; second < first; second++) {
      if (shortfall(bounds[second], target) <= 0) continue;
      const sine = _crease.crossVectors(normal, bounds[second].normal).length();
      if (sine < PARALLEL) continue;
      _across.crossVectors(_crease.divideScalar(sine), normal);
      target.copy(_onPlane).addScaledVector(_across, shortfall(bounds[second], _onPlane) / sine);
      for (let third = 0; third < second; third++) {
        const missing = shortfall(bounds[third], target);
        const slope = _crease.dot(bounds[third].normal);
        if (missing > 0 && Math.abs(slope) >= PARALLEL) target.addScaledVector(_crease, missing / slope);
      }
    }
  }
  return target;
}
