import * as THREE from 'three';
import type { Prop } from './scene.js';

const { seededRandom } = THREE.MathUtils;

/** Props start in a lattice with this many places along each side. */
const SIDE = 9;
/** Wider than the longest prop, so that none starts inside another. */
const SPACING = 2.5;
/** The height of the lowest layer, which clears the tallest arch. */
const LOWEST = 6.5;

/** Every orientation is as likely as any other. */
function randomOrientation(): THREE.Quaternion {
  const [share, a, b] = [seededRandom(), 2 * Math.PI * seededRandom(), 2 * Math.PI * seededRandom()];
  const [r, s] = [Math.sqrt(1 - share), Math.sqrt(share)];
  return new THREE.Quaternion(r * Math.sin(a), r * Math.cos(a), s * Math.sin(b), s * Math.cos(b));
}

/** Lets go of the props above the level, from rest, in the order and at the angles that a seed gives. */
export function drop(props: Prop[], seed: number): void {
  seededRandom(seed);
  const shuffled = props.map(({ body }) => ({ body, rank: seededRandom() })).sort((a, b) => a.rank - b.rank);
  const position = new THREE.Vector3();
  const shift = new THREE.Vector3();
  shuffled.forEach(({ body }, n) => {
    const layer = Math.floor(n / SIDE ** 2);
    // Each layer is shifted, or the props would land in columns.
    if (n % SIDE ** 2 === 0) shift.set(seededRandom() - SIDE / 2, 0, seededRandom() - SIDE / 2);
    position
      .set(n % SIDE, layer, Math.floor(n / SIDE) % SIDE)
      .add(shift)
      .multiplyScalar(SPACING);
    position.y += LOWEST;
    body.setPose(position, randomOrientation());
    body.velocity.setScalar(0);
    body.angularVelocity.setScalar(0);
  });
}
