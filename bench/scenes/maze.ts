// A level of one mesh, and where 200 characters are asked to walk in it.
import { random, times, type Vector } from './math.js';
import { fixed, grid, sceneOf } from './parts.js';
import type { Scene } from './scene.js';

export const CHARACTER = { height: 1.8, radius: 0.3, stepHeight: 0.3, maxSlope: Math.PI / 4 };
export const WALKING_SPEED = 3;

const ROOMS = 16;
const ROOM = 4;
export const HALF_WIDTH = (ROOMS * ROOM) / 2;

/** The corners of a box's faces, where a corner's bits choose the high x, y and z. */
const FACES = [0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6];

export const groundAt = (x: number, z: number): number => 0.4 * Math.sin(x / 3) * Math.cos(z / 4);

/** Rolling ground of 1 m cells, with walls between half of the rooms, and two steps up to a dais in a quarter of them. */
export function maze(): Scene {
  const ground = grid(ROOMS * ROOM, 1, groundAt);
  const [positions, indices, next] = [[...ground.positions], [...ground.indices], random(5)];
  const addBlock = (x: number, z: number, width: number, depth: number, top: number) => {
    const first = positions.length / 3;
    for (let corner = 0; corner < 8; corner++) {
      positions.push(x + width * ((corner & 1) - 0.5), corner & 2 ? top : -1, z + depth * ((corner >> 2) - 0.5));
    }
    for (let at = 0; at < FACES.length; at += 4) indices.push(...[0, 1, 2, 0, 2, 3].map((k) => first + FACES[at + k]));
  };
  for (let row = 0; row <= ROOMS; row++) {
    for (let column = 0; column < ROOMS; column++) {
      const [across, along, isEdge] = [row * ROOM - HALF_WIDTH, (column + 0.5) * ROOM - HALF_WIDTH, row % ROOMS === 0];
      if (isEdge || next() < 0.4) addBlock(along, across, ROOM + 0.2, 0.2, 3);
      if (isEdge || next() < 0.4) addBlock(across, along, 0.2, ROOM + 0.2, 3);
      if (row === ROOMS || next() > 0.25) continue;
      const z = across + ROOM / 2;
      for (const step of [1, 2]) addBlock(along, z, 3 - 0.7 * step, 3 - 0.7 * step, groundAt(along, z) + 0.15 * step);
    }
  }
  const mesh = { ...ground, positions: new Float32Array(positions), indices: new Uint32Array(indices) };
  return sceneOf([fixed(mesh, [0, 0, 0])]);
}

/** The feet of each character, a little above the middle of a room of its own. */
export const starts: Vector[] = times(200, (index) => {
  const [x, z] = [index % ROOMS, Math.floor(index / ROOMS)].map((room) => (room + 0.5) * ROOM - HALF_WIDTH);
  return [x, groundAt(x, z) + 0.5, z];
});

/** The angle that a character heads at. Each takes a new one every second and a half, whatever is in its way. */
export function headingOf(character: number, step: number): number {
  return 2.4 * character + 1.7 * (1 + (character % 3)) * Math.floor((step + 7 * character) / 90);
}
