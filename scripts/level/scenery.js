// What stands still on the islands: plants, buildings and fences.
import * as THREE from 'three';
import { addNode, addSolid, boxCollision, postCollision, STATIC } from './model.js';
import { ball, bothSides, box, COLOURS, lathe, paint, post, prism, random, times } from './shapes.js';

/** @typedef {import('./model.js').Triple} Triple */

const { bark, black, blue, gold, leaf, lime, pink, red, stone, white, wood } = COLOURS;

/** @param {number} x @param {number} z */
export function addTree(x, z, crown = leaf) {
  const parts = [
    post(0.3, 2.4, [0, 0, 0], bark, 0.2, 7),
    ball([1.5, 1.3, 1.5], [0, 3.2, 0], crown),
    ball(1, [1, 2.6, 0.4], crown),
    ball(0.9, [-0.8, 2.7, -0.6], crown),
  ];
  addNode('tree', [x, 0, z], { parts, yaw: random(0, 6), collision: postCollision(0.3, 3), rigidbody: STATIC });
}

/** @param {number} x @param {number} z */
export function addPalm(x, z) {
  const trunk = times(5, (ring) => post(0.17, 0.95, [0.025 * ring * ring, 0.9 * ring, 0], wood, 0.23, 6));
  const fronds = times(7, (frond) =>
    paint(new THREE.OctahedronGeometry(), frond % 2 ? leaf : lime)
      .scale(1.3, 0.16, 0.45)
      .translate(1.15, 0, 0)
      .rotateZ(frond % 2 ? -0.45 : -0.1)
      .rotateY(0.9 * frond)
      .translate(0.4, 4.6, 0),
  );
  const parts = [...trunk, ...fronds, ball(0.3, [0.4, 4.4, 0], bark, 0)];
  addNode('palm', [x, 0, z], { parts, yaw: random(0, 6), collision: postCollision(0.25, 4), rigidbody: STATIC });
}

/** Scatters flowers and tufts of grass around a point. @param {number} x @param {number} z */
export function addFlowers(x, z) {
  const parts = times(9, (plant) => {
    const [across, along] = [
      1.5 * Math.sqrt(plant / 9) * Math.sin(2.4 * plant),
      1.5 * Math.sqrt(plant / 9) * Math.cos(2.4 * plant),
    ];
    const tuft = post(0.09, 0.3, [across, 0, along], leaf, 0, 3);
    return plant % 4 === 3 ? [tuft] : [tuft, ball(0.1, [across, 0.3, along], [white, gold, pink][plant % 4], 0)];
  });
  const patch = paint(new THREE.CircleGeometry(1.55, 9).rotateX(-Math.PI / 2), 0x92cb5a).translate(0, 0.01, 0);
  addNode('flowers', [x, 0, z], { parts: [patch, ...parts.flat()], yaw: random(0, 6) });
}

/** @param {Triple} at @param {number} size */
export function addBoulder(at, size) {
  addSolid('boulder', at, {
    parts: [ball([1, 0.9, 1], [0, 0.4, 0], stone, 0).scale(size, size, size)],
    yaw: random(0, 6),
  });
}

/** A picket fence along x. @param {Triple} at @param {number} length */
export function addFence(at, length) {
  const count = Math.round(length / 0.42);
  const pickets = times(count, (picket) =>
    post(0.11, 1.05, [0, 0, 0], white, 0.11, 4)
      .scale(1, 1, 0.4)
      .translate(length * ((picket + 0.5) / count - 0.5), 0, 0),
  );
  const parts = [...pickets, ...[0.3, 0.8].map((y) => box([length, 0.1, 0.05], [0, y, -0.05], white))];
  addNode('fence', at, { parts, collision: boxCollision([length, 1.05, 0.16], [0, 0.525, 0]), rigidbody: STATIC });
}

/** @param {Triple} at @param {number} yaw @param {number} roof */
export function addCottage(at, yaw, roof) {
  const parts = [
    prism([-2, 0, 2, 0, 2, 2.6, 0, 4, -2, 2.6], 4.6, white),
    prism([-2.5, 2.25, 0, 4, 2.5, 2.25, 2.5, 2.55, 0, 4.35, -2.5, 2.55], 5.2, roof),
    box([0.6, 1.4, 0.6], [1.3, 4.1, -0.6], stone),
    box([1, 1.9, 0.1], [0, 0.95, 2], roof),
    ...bothSides((side) => [
      box([0.8, 0.8, 0.1], [1.45 * side, 1.4, 2], blue),
      box([1, 0.14, 0.24], [1.45 * side, 0.95, 2.05], wood),
      box([0.1, 0.9, 1], [2.3 * side, 1.6, 0], blue),
    ]),
  ];
  addSolid('cottage', at, { parts, yaw });
}

/** @param {Triple} at */
export function addLighthouse(at) {
  const tower = times(6, (band) => [1.7 - 0.11 * band, 1.5 * band]).flat();
  const parts = [
    lathe(tower, ({ y }) => (Math.floor(y / 1.5) % 2 ? red : white)),
    post(1.7, 0.25, [0, 7.5, 0], black, 1.7, 14),
    post(0.85, 1.2, [0, 7.75, 0], gold),
    post(1.3, 1.1, [0, 8.95, 0], red, 0),
    box([0.9, 1.4, 0.3], [0, 0.7, 1.55], blue),
  ];
  addSolid('lighthouse', at, { parts });
}

/** Planks that run across a length of z, with their tops at y = 0. @param {number} width @param {number} length */
export function planks(width, length) {
  const count = Math.round(length / 0.5);
  return times(count, (plank) =>
    box(
      [width, 0.2, length / count - 0.03],
      [0, -0.1, length * ((plank + 0.5) / count - 0.5)],
      plank % 2 ? wood : 0xc08b50,
    ),
  );
}

/** A wooden walkway on piles. @param {Triple} at @param {number} width @param {number} length */
export function addJetty(at, width, length) {
  const piles = bothSides((x) =>
    bothSides((z) => post(0.15, 3.4, [x * (width / 2 + 0.1), -3, z * (length / 2 - 0.8)], bark, 0.15, 7)),
  );
  const collision = boxCollision([width, 0.2, length], [0, -0.1, 0]);
  addNode('jetty', at, { parts: [...planks(width, length), ...piles], collision, rigidbody: STATIC });
}

/** Adds hills and clouds, far enough away that nothing reaches them. */
export function addBackdrop() {
  for (let place = 0; place < 14; place++) {
    const [side, z] = [place % 2 ? 1 : -1, 40 - 24 * place];
    const hill = [
      ball([13, 7, 10], [0, 0, 0], lime),
      ball([7, 11, 7], [5, 0, 2], leaf),
      post(17, 0.6, [1, 0, 0], COLOURS.sand, 15),
    ];
    addNode('hill', [side * random(65, 110), -1.8, z], { parts: hill, yaw: random(0, 6) });
    const cloud = [
      ball([7, 3, 4], [0, 0, 0], white),
      ball([4, 3.4, 3], [2, 1.8, 0], white),
      ball([4, 2, 3], [-6, -0.4, 0], white),
    ];
    addNode('cloud', [side * random(20, 90), random(17, 26), z - 60], { parts: cloud, yaw: random(-0.5, 0.5) });
  }
}
