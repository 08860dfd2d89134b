// Euler angles to a quaternion, the same to the bit on every host, which `Math.sin` is not.
import { Quaternion } from 'three';
import { cos, sin } from '../internal.js';

function turnAbout(axis: number, angle: number): Quaternion {
  const parts = [0, 0, 0, cos(angle / 2)];
  parts[axis] = sin(angle / 2);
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
