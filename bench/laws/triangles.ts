// Geometry for mesh colliders.
import { BufferGeometry, type Vector3 } from 'three';
import { times } from '../scenes/math.js';
import type { Dice } from '../scenes/random/dice.js';
import { type Lab, vec } from './lab.js';

/** Three corners for each triangle. */
function cornersOf(geometry: BufferGeometry): Vector3[] {
  const { index, attributes } = geometry;
  return times((index ?? attributes.position).count, (n) =>
    vec().fromBufferAttribute(attributes.position, index?.getX(n) ?? n),
  );
}

/** One geometry of them all. A mesh is solid from both sides, so it is wound in any of the ways that exporters leave. */
export function bake(dice: Dice, lab: Lab, ...geometries: BufferGeometry[]): BufferGeometry {
  const winding = dice.pick(['usual', 'usual', 'reversed', 'mixed']);
  lab.note(`${winding} winding`);
  const corners = geometries.flatMap(cornersOf);
  for (let at = 0; at < corners.length; at += 3) {
    const isFlipped = winding === 'mixed' ? dice.next() < 0.5 : winding === 'reversed';
    if (isFlipped) [corners[at], corners[at + 1]] = [corners[at + 1], corners[at]];
  }
  return new BufferGeometry().setFromPoints(corners);
}
