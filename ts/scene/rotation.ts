// Euler angles to a quaternion, the same to the bit on every host, which `Math.sin` is not.
import { Quaternion } from 'three';

/** Enough for 64 bits up to half a turn. */
const SERIES_TERMS = 32;

function turnAbout(axis: number, angle: number): Quaternion {
  const half = (angle % (2 * Math.PI)) / 2;
  // The series of exp(i × half), with its terms sorted by their power of i.
  const sums = [0, 0, 0, 0];
  for (let power = 0, term = 1; power < SERIES_TERMS; term *= half / ++power) sums[power % 4] += term;
  const parts = [0, 0, 0, sums[0] - sums[2]];
  parts[axis] = sums[1] - sums[3];
  return new Quaternion().fromArray(parts);
}

/** Takes radians about x, y and z, and an order as three's `Euler` has. */
export function fromEuler(angles: readonly number[], order: string): Quaternion {
  const rotation = new Quaternion();
  for (const letter of order) {
    const axis = 'XYZ'.indexOf(letter);
    rotation.multiply(turnAbout(axis, angles[axis]));
  }
  return rotation.normalize();
}
