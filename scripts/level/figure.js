// The player: a tree of rigid limbs, each with its origin at its joint. It stands at its origin, and faces along z.
import { addNode } from './model.js';
import { ball, bothSides, box, COLOURS, post } from './shapes.js';

const { bark, black, blue, gold, red, skin, teal, white } = COLOURS;

/** @param {import('./model.js').Triple} at @param {number} yaw */
export function addFigure(at, yaw) {
  const player = addNode('player', at, { yaw });
  const figure = addNode('figure', [0, 0, 0], { parent: player });
  const hips = addNode('hips', [0, 0.68, 0], { parent: figure, parts: [ball([0.23, 0.16, 0.18], [0, 0, 0], blue)] });
  const chest = addNode('chest', [0, 0.04, 0], {
    parent: hips,
    parts: [
      post(0.25, 0.44, [0, 0, 0], gold, 0.2).scale(1, 1, 0.8),
      post(0.18, 0.08, [0, 0.42, 0], red, 0.15),
      box([0.32, 0.32, 0.16], [0, 0.23, -0.23], teal),
      box([0.22, 0.12, 0.05], [0, 0.17, -0.32], white),
    ],
  });
  addNode('head', [0, 0.48, 0], {
    parent: chest,
    parts: [
      ball([0.25, 0.23, 0.24], [0, 0.22, 0.01], skin, 2),
      ball([0.255, 0.19, 0.22], [0, 0.23, -0.05], bark),
      ball([0.265, 0.17, 0.265], [0, 0.35, 0], red, 2),
      ball([0.19, 0.03, 0.2], [0, 0.33, 0.22], red),
      ball(0.05, [0, 0.53, 0], white),
      ball(0.045, [0, 0.17, 0.25], skin),
      ...bothSides((side) => [
        ball([0.03, 0.045, 0.02], [0.09 * side, 0.23, 0.23], black),
        ball(0.05, [0.25 * side, 0.19, 0.02], skin, 0),
      ]),
    ],
  });
  for (const [name, side] of /** @type {const} */ ([
    ['left', 1],
    ['right', -1],
  ])) {
    const arm = addNode(`${name}Arm`, [0.26 * side, 0.36, 0], {
      parent: chest,
      parts: [ball(0.085, [0, 0, 0], gold), post(0.07, 0.22, [0, -0.22, 0], gold, 0.08)],
    });
    addNode(`${name}Forearm`, [0, -0.21, 0], {
      parent: arm,
      parts: [ball(0.07, [0, 0, 0], gold), post(0.06, 0.17, [0, -0.17, 0], gold), ball(0.08, [0, -0.22, 0], skin)],
    });
    const thigh = addNode(`${name}Thigh`, [0.12 * side, -0.04, 0], {
      parent: hips,
      parts: [post(0.09, 0.3, [0, -0.3, 0], blue, 0.11)],
    });
    addNode(`${name}Shin`, [0, -0.3, 0], {
      parent: thigh,
      parts: [
        ball(0.09, [0, 0, 0], blue),
        post(0.075, 0.24, [0, -0.24, 0], blue, 0.085),
        ball([0.1, 0.08, 0.17], [0, -0.265, 0.05], white),
      ],
    });
  }
}
