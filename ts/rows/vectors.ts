// Between the arrays of rows and the vectors of three.js. Arrays hold no -0, which JSON would lose.
import { Quaternion, Vector3, type Vector3Like } from 'three';
import type { Vec3 } from './format/values.js';

export function vector(parts: readonly number[], start = 0): Vector3 {
  return new Vector3(parts[start], parts[start + 1], parts[start + 2]);
}

export function rotation([x, y, z, w]: readonly number[]): Quaternion {
  return new Quaternion(x, y, z, w).normalize();
}

export function toVec3({ x, y, z }: Vector3Like): Vec3 {
  return [x + 0, y + 0, z + 0];
}

/** The series for the sine over its angle, from `order` 1, or for the cosine, from 0. Exact within an eighth turn. */
function series(angle: number, order: number): number {
  let sum = 1;
  for (let power = 18 + order; power > order; power -= 2) sum = 1 - (sum * angle * angle) / (power * (power - 1));
  return sum;
}

/** The cosine and sine of a share of a turn. `Math.cos` and `Math.sin` differ between hosts in their last bits. */
export function onCircle(turns: number): [cos: number, sin: number] {
  const quarters = Math.round(4 * turns);
  const angle = 2 * Math.PI * (turns - quarters / 4);
  let [cos, sin] = [series(angle, 0), angle * series(angle, 1)];
  for (let quarter = quarters & 3; quarter > 0; quarter--) [cos, sin] = [-sin, cos];
  return [cos, sin];
}
