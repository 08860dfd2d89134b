// What the game's rules know by name, and the obstacles on the way.
import * as THREE from 'three';
import { addNode, addSolid, boxCollision, KINEMATIC, MESH, postCollision, STATIC } from './model.js';
import { planks } from './scenery.js';
import { ball, bothSides, box, COLOURS, lathe, paint, post, prism, strip, stripedRing, times } from './shapes.js';

/** @typedef {import('./model.js').Triple} Triple */

const { bark, black, blue, gold, leaf, red, sand, stone, teal, white, wood } = COLOURS;

/** A gate that a spring shuts. @param {number} z */
export function addGate(z) {
  for (const side of [-1, 1]) {
    const parts = [box([0.3, 1.4, 0.3], [0, 0.7, 0], white), ball(0.2, [0, 1.55, 0], gold)];
    addNode('gatepost', [1.1 * side, 0, z], {
      parts,
      collision: boxCollision([0.3, 1.4, 0.3], [0, 0.7, 0]),
      rigidbody: STATIC,
    });
  }
  const slats = times(6, (slat) => box([0.2, 1.05, 0.05], [0.31 * (slat - 2.5), 0, 0], red));
  addNode('gate', [0, 0.65, z], {
    parts: [...slats, ...bothSides((side) => box([1.76, 0.12, 0.08], [0, 0.3 * side, 0], red))],
    collision: boxCollision([1.76, 1.05, 0.08]),
    rigidbody: { mass: 12 },
    joint: { type: 'hinge', anchor: [-0.85, 0, 0], limits: [-1.7, 1.7], motor: { frequency: 0.25 } },
  });
}

/** A trunk across the way, too low to walk under and too high to jump onto. @param {number} z */
export function addLog(z) {
  const trunk = [post(0.48, 6.4, [0, -3.2, 0], bark, 0.48, 9), post(0.38, 6.44, [0, -3.22, 0], sand, 0.38, 9)].map(
    (part) => part.rotateZ(Math.PI / 2),
  );
  const parts = [...trunk, ball([0.7, 0.3, 0.45], [-1.9, 0.4, 0], leaf), ball([0.4, 0.22, 0.4], [1.4, 0.4, 0], leaf)];
  const collision = { type: 'cylinder', axis: 'x', radius: 0.48, height: 6.4 };
  addNode('log', [0, 1.8, z], { parts, collision, rigidbody: STATIC });
  for (const side of [-1, 1]) {
    addSolid('stack', [2.5 * side, -4, z], { parts: [post(1.3, 5.4, [0, 0, 0], stone, 0.7, 6)] });
  }
}

/** A raft that sails from `z` to a second berth. @param {number} z @param {number} farZ */
export function addFerry(z, farZ) {
  const floats = bothSides((side) => [
    post(0.8, 3.8, [0, -1.9, 0], teal)
      .rotateX(Math.PI / 2)
      .translate(0.95 * side, -1, 0),
    box([0.16, 0.1, 4], [1.72 * side, 0.02, 0], white),
  ]);
  const rig = [
    post(0.05, 2.4, [1.7, 0, -1.8], white),
    prism([0, 1.7, -0.9, 2.05, 0, 2.4], 0.03, red).rotateY(1).translate(1.7, 0, -1.8),
  ];
  const collision = boxCollision([3.6, 0.4, 4], [0, -0.2, 0]);
  addNode('ferry', [0, 0.03, z], { parts: [...planks(3.6, 4), ...floats, ...rig], collision, rigidbody: KINEMATIC });
  addNode('berth', [0, 0.03, farZ]);
}

/** Stairs up to a terrace, which starts 3 m along -z and is 1.8 m high. @param {Triple} at */
export function addTerrace(at) {
  const steps = times(9, (step) => [step / 3, 0.2 * step, step / 3, 0.2 * (step + 1)]).flat();
  const parts = [prism([...steps, 3, 1.8, 3, 0], 3, white), box([6.5, 1.8, 8], [1.2, 0.9, -7], sand)];
  addSolid('terrace', at, { parts });
}

/** @param {Triple} at */
export function addSwitch(at) {
  const parent = addNode('switch', at, {
    parts: [post(1, 0.05, [0, 0, 0], black, 1, 16)],
    collision: postCollision(0.7, 0.4),
  });
  addNode('button', [0, 0, 0], { parent, parts: [post(0.8, 0.22, [0, 0, 0], red, 0.72, 16)] });
}

/** A drawbridge, lowered, that reaches 10 m along z from its hinge. @param {number} z */
export function addDrawbridge(z) {
  const deck = planks(6, 10).map((plank) => plank.translate(0, 0, 5));
  const kerbs = bothSides((side) =>
    times(10, (metre) => box([0.3, 0.5, 1], [3.1 * side, 0, metre + 0.5], metre % 2 ? red : white)),
  );
  const parent = addNode('bridge', [0, 0.04, z], {
    parts: [...deck, ...kerbs],
    collision: { type: 'compound' },
    rigidbody: KINEMATIC,
  });
  addNode('deck', [0, -0.1, 5], { parent, collision: boxCollision([6, 0.2, 10]) });
  for (const side of [-1, 1]) {
    addNode('kerb', [3.1 * side, 0, 5], { parent, collision: boxCollision([0.3, 0.5, 10]) });
    const parts = [post(0.85, 5.5, [0, -2, 0], stone, 0.7, 8), post(1, 1.4, [0, 3.5, 0], blue, 0, 8)];
    addSolid('tower', [4.2 * side, 0, z - 0.5], { parts });
  }
}

/** A ramp whose lip is at `z`, and a hoop on the way down from it. @param {number} z */
export function addRamp(z) {
  const [length, height] = [8, 1.4];
  const at = /** @type {Triple} */ ([0, 0, z + length]);
  addSolid('ramp', at, { parts: [prism([0, 0, length, height, length, -3, 0, -3], 7, gold)] });
  const onSlope = (/** @type {number} */ x, /** @type {number} */ along) =>
    new THREE.Vector3(x, 0.02 + (along * height) / length, -along);
  const chevrons = times(3, (row) => {
    const edge = (/** @type {number} */ start) =>
      [-2.2, 0, 2.2].map((x) => onSlope(x, start + 2.2 * row + (x ? 0 : 1.4)));
    return paint(strip(edge(1.4), edge(0.6)), black);
  });
  addNode('chevrons', at, { parts: chevrons });
  const legs = bothSides((side) => post(0.14, 6, [4.3 * side, -6, 0], white));
  addNode('hoop', [0, 2.9, z - 4], { parts: [stripedRing(4.2, 0.28, red, 32).rotateX(Math.PI / 2), ...legs] });
}

/** A bell that hangs low enough for the car to strike. @param {number} x @param {number} z @param {number} yaw */
export function addBell(x, z, yaw) {
  const frame = [
    box([9.6, 0.5, 0.6], [0, 5.2, 0], red),
    prism([-1.1, 5.45, 1.1, 5.45, 0, 6.3], 10.4, blue),
    ...bothSides((side) => [post(0.3, 5, [4.2 * side, 0, 0], red), post(0.5, 0.5, [4.2 * side, 0, 0], stone, 0.42)]),
  ];
  addSolid('belfry', [x, 0, z], { parts: frame, yaw });
  const squares = times(36, (square) => {
    const [column, row] = [square % 12, Math.floor(square / 12)];
    return box([0.6, 0.02, 0.6], [0.6 * (column - 5.5), 0.03, 0.6 * (row - 1)], (column + row) % 2 ? white : black);
  });
  addNode('line', [x, 0, z], { parts: squares, yaw });
  const shell = lathe(
    [0, 1.4, 0.65, 1.2, 0.9, 0.1, 1.2, -0.4, 1.5, -0.4, 1.05, 0.3, 0.85, 1.5, 0.5, 1.9, 0, 2],
    gold,
    12,
  );
  addNode('bell', [x, 1, z], {
    parts: [shell, box([0.2, 1.9, 0.2], [0, 2.9, 0], wood)],
    yaw,
    collision: MESH,
    rigidbody: { mass: 120, friction: 0.1, angularDamping: 0.4 },
    joint: { type: 'hinge', axis: 'x', anchor: [0, 3.8, 0] },
  });
}

/** @param {Triple} at */
export function addStar(at) {
  const corners = times(11, (corner) =>
    new THREE.Vector3(0, corner % 2 ? 0.24 : 0.48, 0).applyAxisAngle(
      new THREE.Vector3(0, 0, 1),
      (Math.PI * corner) / 5,
    ),
  );
  const front = paint(
    strip(
      corners.map(() => new THREE.Vector3(0, 0, 0.17)),
      corners,
    ),
    gold,
  );
  const parent = addNode('star', at, { collision: { type: 'sphere', radius: 0.7 } });
  // A child is what spins, so that the trigger stays still.
  addNode('gem', [0, 0, 0], { parent, parts: [front, front.clone().rotateY(Math.PI)] });
}

/**
 * A trigger across the course. Whoever passes it comes back to its origin after a fall.
 * @param {string} name @param {Triple} at
 */
export function addCheckpoint(name, at, width = 24) {
  addNode(name, at, { collision: boxCollision([width, 6, 2], [0, 3, 0]) });
}
