// Where a new rope lies.
import { Vector3, type Object3D, type Vector3Like } from 'three';
import { Body, PhysicsError } from '../../index.js';
import { checkVector, MAX_COORDINATE, MAX_OFFSET, mustBe, worldMatrixOf } from '../../internal.js';
import type { PinTarget } from '../options.js';

/** What an end is tied to: a point of the world, the origin of a body or an object, or an `anchor` in a body's frame. */
export type RopeEnd = Vector3Like | Body | Object3D | { body: Body; anchor?: Vector3Like };

const BISECTIONS = 24;
/** How many times the points are slid along their curve toward even distances. */
const EVENINGS = 8;

/** Where an end is in the world, and what holds it there. */
export function readEnd(end: RopeEnd, label: string): [Vector3, PinTarget | undefined] {
  const isObject = typeof end === 'object' && end !== null;
  if (end instanceof Body) return [new Vector3().copy(end.position), end];
  if (isObject && 'isObject3D' in end) {
    return [
      checkVector(new Vector3().setFromMatrixPosition(worldMatrixOf(end)), MAX_COORDINATE, `${label}.position`),
      end,
    ];
  }
  if (isObject && 'x' in end) return [new Vector3().copy(checkVector(end, MAX_COORDINATE, label)), undefined];
  if (!(isObject && end.body instanceof Body)) {
    throw new PhysicsError(mustBe(label, 'a point, a Body, an Object3D or { body, anchor }', end));
  }
  const anchor = checkVector(end.anchor ?? new Vector3(), MAX_OFFSET, `${label}.anchor`);
  return [end.body.localToWorld(new Vector3().copy(anchor)), end.body];
}

/** The length of a line through some points, up to each. */
export function lengthsOf(points: readonly Vector3[]): number[] {
  let sum = 0;
  return points.map((point, index) => (sum += index && point.distanceTo(points[index - 1])));
}

/** For each of some rising `lengths`, its place among those that `marks` has, with a fraction. */
function placesOf(lengths: readonly number[], marks: readonly number[]): number[] {
  let index = 0;
  return lengths.map((length) => {
    while (index < marks.length - 2 && marks[index + 1] < length) index++;
    return index + Math.min((length - marks[index]) / (marks[index + 1] - marks[index]) || 0, 1);
  });
}

/** Points at even distances along a `path`, which is let down in a parabola by a `sag`. */
function evenPoints(path: readonly Vector3[], sag: Vector3, segments: number): Vector3[] {
  const [marks, even] = [lengthsOf(path), Array.from({ length: segments + 1 }, (_, index) => index / segments)];
  const pointsAt = (shares: readonly number[]): Vector3[] =>
    placesOf(
      shares.map((share) => share * marks[marks.length - 1]),
      marks,
    ).map((place, at) => {
      const index = Math.min(Math.floor(place), path.length - 2);
      return path[index]
        .clone()
        .lerp(path[index + 1], place - index)
        .addScaledVector(sag, 4 * shares[at] * (1 - shares[at]));
    });
  let shares = even;
  for (let round = 0; round < EVENINGS; round++) {
    const [lengths, former] = [lengthsOf(pointsAt(shares)), shares];
    shares = placesOf(
      even.map((share) => share * lengths[segments]),
      lengths,
    ).map((place) => {
      const index = Math.min(Math.floor(place), segments - 1);
      return former[index] + (former[index + 1] - former[index]) * (place - index);
    });
  }
  return pointsAt(shares);
}

/** The particles of a rope along a `path`. One that has a `length` to spare sags. */
export function layRope(path: readonly Vector3[], length: number | undefined, segments: number): Vector3[] {
  const straight = evenPoints(path, new Vector3(), segments);
  if (length === undefined || length <= lengthsOf(straight)[segments]) return straight;
  const chord = path[path.length - 1].clone().sub(path[0]);
  // One that hangs straight down has to bow to a side.
  const way =
    chord.x * chord.x + chord.z * chord.z < 0.01 * chord.y * chord.y ? new Vector3(1, 0, 0) : new Vector3(0, -1, 0);
  const withSag = (sag: number): Vector3[] => evenPoints(path, way.clone().multiplyScalar(sag), segments);
  let [low, high] = [0, length];
  for (let round = 0; round < BISECTIONS; round++) {
    if (lengthsOf(withSag((low + high) / 2))[segments] < length) low = (low + high) / 2;
    else high = (low + high) / 2;
  }
  return withSag(high);
}
