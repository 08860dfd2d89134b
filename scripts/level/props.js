// The loose things. Those with a `mesh` shape are concave, and are decomposed into hulls as the level loads.
import * as THREE from 'three';
import { addNode, boxCollision, MESH, postCollision, STATIC } from './model.js';
import { ball, bothSides, box, COLOURS, lathe, paint, post, stripedRing, times } from './shapes.js';

/** @typedef {import('./model.js').Triple} Triple */

const { bark, blue, gold, orange, red, teal, white, wood } = COLOURS;

/** @param {Triple} at */
function addCrate(at) {
  const battens = bothSides((a) =>
    bothSides((b) => [
      box([0.7, 0.1, 0.1], [0, 0.3 * a, 0.3 * b], bark),
      box([0.1, 0.5, 0.1], [0.3 * a, 0, 0.3 * b], bark),
      box([0.1, 0.1, 0.5], [0.3 * a, 0.3 * b, 0], bark),
    ]),
  );
  const parts = [box([0.64, 0.64, 0.64], [0, 0, 0], 0xe9b35f), ...battens];
  addNode('crate', at, { parts, collision: boxCollision([0.7, 0.7, 0.7]), rigidbody: { mass: 5 } });
}

/** @param {Triple} at @param {number} row */
function addBarrel(at, row) {
  const parts = [
    post(0.4, 1.1, [0, -0.55, 0], [blue, red, gold, teal][row], 0.4, 14),
    ...bothSides((side) => post(0.415, 0.1, [0, 0.25 * side - 0.05, 0], white, 0.415, 14)),
  ];
  const collision = { type: 'cylinder', radius: 0.4, height: 1.1 };
  addNode('barrel', at, { parts, collision, rigidbody: { mass: 10, friction: 0.3, rollingResistance: 0.03 } });
}

/**
 * @param {(at: Triple, row: number) => void} add
 * @param {number} x @param {number} z @param {number} base @param {number} spacing @param {number} height
 */
function addPyramid(add, x, z, base, spacing, height) {
  for (let row = 0; row < Math.min(base, 4); row++) {
    for (let place = 0; place < base - row; place++) {
      add([x + spacing * (place - (base - 1 - row) / 2), height * (row + 0.5), z], row);
    }
  }
}

/** @param {number} x @param {number} z */
export const addCrates = (x, z, base = 4) => addPyramid(addCrate, x, z, base, 0.76, 0.7);

/** @param {number} x @param {number} z */
export const addBarrels = (x, z) => addPyramid(addBarrel, x, z, 5, 0.88, 1.1);

/** A table with a bowl of oranges, and three chairs. @param {number} x @param {number} z */
export function addPicnic(x, z) {
  const legs = (/** @type {number} */ spread, /** @type {number} */ height, /** @type {number} */ colour) =>
    bothSides((a) => bothSides((b) => box([0.08, height, 0.08], [spread * a, height / 2, spread * b], colour)));
  const table = [box([1.4, 0.08, 1.4], [0, 0.76, 0], white), ...legs(0.55, 0.72, wood)];
  addNode('table', [x, 0, z], { parts: table, collision: MESH, rigidbody: { mass: 14 } });

  const bowl = lathe([0, 0, 0.26, 0, 0.46, 0.26, 0.4, 0.26, 0.24, 0.05, 0, 0.05], blue, 8);
  addNode('bowl', [x, 0.8, z], { parts: [bowl], collision: MESH, rigidbody: { mass: 1.5 } });
  for (const turn of times(3, (third) => (2 * Math.PI * third) / 3)) {
    addNode('orange', [x + 0.15 * Math.sin(turn), 0.98, z + 0.15 * Math.cos(turn)], {
      parts: [ball(0.12, [0, 0, 0], orange)],
      collision: { type: 'sphere', radius: 0.12 },
      rigidbody: { mass: 0.3, rollingResistance: 0.05 },
    });
  }

  for (const yaw of [0, Math.PI / 2, -Math.PI / 2]) {
    const parts = [
      box([0.56, 0.07, 0.56], [0, 0.455, 0], red),
      box([0.56, 0.24, 0.08], [0, 0.93, -0.24], red),
      ...bothSides((side) => box([0.08, 0.32, 0.08], [0.24 * side, 0.65, -0.24], red)),
      ...legs(0.24, 0.42, red),
    ];
    const at = /** @type {Triple} */ ([x - 1.15 * Math.sin(yaw), 0, z - 1.15 * Math.cos(yaw)]);
    addNode('chair', at, { parts, yaw, collision: MESH, rigidbody: { mass: 4 } });
  }
}

/** @param {Triple} at @param {number} colour */
function addLifebuoy(at, colour) {
  addNode('lifebuoy', at, { parts: [stripedRing(0.5, 0.17, colour, 8)], collision: MESH, rigidbody: { mass: 3 } });
}

/** @param {number} x @param {number} z */
export function addLifebuoys(x, z, count = 4) {
  for (let level = 0; level < count; level++) addLifebuoy([x, 0.15 + 0.3 * level, z], level % 2 ? teal : red);
}

/** Lifebuoys that stay on their post, as only a concave body can. @param {number} x @param {number} z */
export function addThreadedLifebuoys(x, z) {
  const parts = [post(0.1, 1.5, [0, 0, 0], wood), ball(0.16, [0, 1.5, 0], gold)];
  addNode('post', [x, 0, z], { parts, collision: postCollision(0.1, 1.6), rigidbody: STATIC });
  addLifebuoys(x, z, 3);
}

/** @param {number} x @param {number} z */
export function addBeachBall(x, z) {
  const gore = (/** @type {THREE.Vector3} */ { x, z }) =>
    [red, white, blue, white, gold, white][Math.floor(3 + (3 * Math.atan2(x, z)) / Math.PI)];
  addNode('ball', [x, 0.7, z], {
    parts: [paint(new THREE.SphereGeometry(0.7, 24, 10), gore).rotateZ(0.6)],
    collision: { type: 'sphere', radius: 0.7 },
    rigidbody: { mass: 2, restitution: 0.7, damping: 0.4, rollingResistance: 0.02 },
  });
}
