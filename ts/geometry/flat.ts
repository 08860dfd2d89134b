// Flat meshes, such as a kit's floor tiles, enclose nothing until they are given a thickness.
import { Vector3 } from 'three';

/** The thickness, in metres, that a flat mesh is given. */
export const FLAT_THICKNESS = 0.001;

/** The point for which `measure` is greatest. */
function farthest(positions: Float64Array, measure: (point: Vector3) => number): Vector3 {
  const [point, best] = [new Vector3(), new Vector3()];
  let most = -Infinity;
  for (let index = 0; index < positions.length; index += 3) {
    const value = measure(point.fromArray(positions, index));
    if (value <= most) continue;
    most = value;
    best.fromArray(positions, index);
  }
  return best;
}

/** Copies of points that lie in one plane, on either side of it. Points on one line stay on one, or in a plane. */
export function thicken(positions: Float64Array): Float64Array {
  const first = new Vector3().fromArray(positions);
  const start = farthest(positions, (point) => point.distanceToSquared(first));
  const along = farthest(positions, (point) => point.distanceToSquared(start)).sub(start);
  const across = (point: Vector3): Vector3 => point.sub(start).cross(along);
  const normal = across(farthest(positions, (point) => across(point).lengthSq()));
  const half = normal.setLength(FLAT_THICKNESS / 2).toArray();
  const { length } = positions;
  return Float64Array.from(
    { length: 2 * length },
    (_, at) => positions[at % length] + (at < length ? half[at % 3] : -half[at % 3]),
  );
}
