// The car, which faces along z.
import { addNode, boxCollision } from './model.js';
import { ball, bothSides, box, COLOURS, post, prism } from './shapes.js';

const { black, gold, red, stone, white } = COLOURS;
const WHEEL_RADIUS = 0.45;

/** @param {number} x @param {number} z @param {number} yaw */
export function addBuggy(x, z, yaw) {
  const parts = [
    prism([-1.75, -0.25, 1.6, -0.25, 1.65, 0.4, 0.85, 0.45, 0.75, 0.1, -0.45, 0.1, -0.55, 0.45, -1.75, 0.2], 1.4, red),
    prism([-1.76, 0.15, -0.55, 0.4, -0.55, 0.46, -1.76, 0.21], 0.4, white),
    box([0.8, 0.55, 0.16], [0, 0.38, -0.68], black),
    box([1.2, 0.32, 0.04], [0, 0, 0], 0xbfe8f5).rotateX(-0.4).translate(0, 0.58, 0.55),
    box([1.8, 0.06, 0.42], [0, 0.85, -1.5], white),
    ...bothSides((side) => [
      box([0.12, 0.25, 1.3], [0.64 * side, 0.22, -0.15], red),
      box([0.07, 0.42, 0.2], [0.5 * side, 0.62, -1.45], black),
      box([1.9, 0.2, 0.2], [0, -0.17, 1.75 * side], stone),
      box([0.28, 0.14, 0.06], [0.45 * side, 0.22, -1.64], gold),
      ball(0.15, [0.48 * side, 0.27, 1.6], white),
    ]),
  ];
  const car = addNode('car', [x, 0.55, z], {
    parts,
    yaw,
    collision: { type: 'compound' },
    rigidbody: { mass: 900, friction: 0.2 },
  });
  // The hull reaches past the wheels on every side, so that it meets a prop before a wheel can climb on it.
  addNode('hull', [0, 0.05, 0], { parent: car, collision: boxCollision([2.2, 0.7, 3.7]) });
  addNode('cockpit', [0, 0.7, -0.1], { parent: car, collision: boxCollision([1.3, 0.7, 1.4]) });
  addNode('seat', [0, -0.38, -0.3], { parent: car });
  for (const along of [1.15, -1.1]) {
    for (const across of [0.92, -0.92]) {
      const wheel = [
        post(WHEEL_RADIUS, 0.38, [0, -0.19, 0], black, WHEEL_RADIUS, 16),
        post(0.24, 0.4, [0, -0.2, 0], white, 0.24, 5),
      ].map((part) => part.rotateZ(Math.PI / 2));
      addNode('wheel', [across, WHEEL_RADIUS - 0.55, along], { parent: car, parts: wheel });
    }
  }
}
