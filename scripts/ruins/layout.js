// Where each piece of the ruins stands. As in most levels, they are pushed into the ground and into each other.
import * as THREE from 'three';
import { heightAt } from './ground.js';

/**
 * @typedef {[number, number, number]} Triple
 * @typedef {object} Piece
 * @property {string} name
 * @property {keyof typeof import('./kit.js').KIT} shape
 * @property {number} colour
 * @property {Triple} size
 * @property {Triple} at
 * @property {Triple} [turn] Euler angles, in the order YXZ.
 */

const STONE = [0xd9d2c3, 0xcac2b2, 0xbdb7ab];
const [ROCK, BARK, TIMBER, NEEDLES] = [0x8d949c, 0x745539, 0xa07d55, 0x4d7d55];

/** The height of the terrace's floor. */
const TERRACE = 2;

/** @param {number} least @param {number} most */
const between = (least, most) => THREE.MathUtils.lerp(least, most, THREE.MathUtils.seededRandom());

/** @param {string} name @param {Piece['shape']} shape @param {Triple} size @param {Triple} at @param {Triple} [turn] */
function masonry(name, shape, size, at, turn) {
  return { name, shape, size, at, turn, colour: STONE[Math.floor(between(0, STONE.length))] };
}

/** @returns {Generator<Piece>} */
function* walls() {
  for (let side = 0; side < 4; side++) {
    const yaw = (side * Math.PI) / 2;
    for (let along = -14; along < 14; along += 2) {
      const { x, z } = new THREE.Vector3(along, 0, -14).applyEuler(new THREE.Euler(0, yaw, 0));
      // The near walls are the most ruined, so as not to hide the yard.
      const height = along === -14 ? 4 : between(1, 1.8) + (side < 2 ? 1.4 : 0);
      const [length, thickness] = along === -14 ? [2.2, 2.2] : [2.25, between(0.75, 0.95)];
      const at = /** @type {Triple} */ ([x, heightAt(x, z) + height / 2 - 0.5, z]);
      yield masonry('wall', 'block', [length, height + 1, thickness], at, [0, yaw + between(-0.04, 0.04), 0]);
    }
  }
}

/** @returns {Generator<Piece>} */
function* terrace() {
  yield masonry('terrace', 'board', [15, 3, 7.5], [-6, TERRACE - 1.5, -10]);
  for (let step = 1; step <= 12; step++) {
    yield masonry('stair', 'board', [4.5, 1.2, 0.8], [-3, TERRACE - 0.6 - 0.18 * step, -6.65 + 0.36 * step]);
  }
  for (const x of [-5.4, -0.6]) yield masonry('balustrade', 'wedge', [0.45, 3.3, 6], [x, 0.95, -3.4]);
  yield masonry('ramp', 'wedge', [3.2, 2.8, 9], [5.95, TERRACE - 1.4, -9], [0, Math.PI / 2, 0]);
  yield masonry('arch', 'arch', [4.2, 3, 0.8], [-3, TERRACE + 1.4, -9.5]);
  for (const [x, height] of [
    [-12, 2.6],
    [-9.7, 1.1],
    [-7.4, 2.1],
  ]) {
    yield masonry('plinth', 'block', [1.1, 0.4, 1.1], [x, TERRACE + 0.1, -7.2]);
    yield masonry('column', 'column', [0.75, height, 0.75], [x, TERRACE + height / 2, -7.2]);
  }
}

/** @returns {Generator<Piece>} */
function* yard() {
  yield masonry('arch', 'arch', [4, 4.2, 0.9], [8, 1.5, 0], [0, -0.9, 0.03]);
  yield masonry('wall', 'block', [4, 2.2, 0.7], [10.2, 0.4, 2.8], [0, -0.9, -0.12]);
  yield masonry('column', 'column', [0.8, 3.4, 0.8], [3, heightAt(3, -3) + 0.25, -3], [1.5, 0.8, 0]);
  for (let n = 0; n < 14; n++) {
    const [x, z] = [-3.8 + 1.5 * (n % 2) + 0.2 * n, -0.6 + 0.72 * n];
    const turn = /** @type {Triple} */ ([between(-0.04, 0.04), between(0, 0.5), between(-0.04, 0.04)]);
    yield masonry('paving', 'block', [1.35, 0.5, 1.25], [x, heightAt(x, z) - 0.15, z], turn);
  }
}

/** A deck of boards with gaps between them, and a gangway up to it. @returns {Generator<Piece>} */
function* deck() {
  const timber = /** @type {const} */ ({ shape: 'board', colour: TIMBER });
  for (let n = 0; n < 10; n++) {
    yield {
      name: 'board',
      ...timber,
      size: [4, 0.06, 0.3],
      at: [-9.5, 1.3, 0.34 * n],
      turn: [0, between(-0.02, 0.02), 0],
    };
  }
  for (const x of [-11.2, -7.8]) {
    yield { name: 'joist', ...timber, size: [0.18, 0.2, 3.5], at: [x, 1.18, 1.53] };
    for (const z of [0, 3.06]) yield { name: 'post', shape: 'log', colour: BARK, size: [0.3, 3, 0.3], at: [x, 0.5, z] };
  }
  yield { name: 'gangway', ...timber, size: [1.5, 0.08, 4.6], at: [-9.5, 0.5, 5.3], turn: [0.36, 0, 0] };
}

/** @returns {Generator<Piece>} */
function* rocksAndLogs() {
  for (const [middleX, middleZ, largest] of [
    [6, 7.5, 3.4],
    [-6, 9.5, 2.2],
    [10.5, -4.5, 2.4],
    [-10, -4, 2],
    [-19, 6, 4.5],
    [19, -7, 4.5],
  ]) {
    for (let n = 0; n < 6; n++) {
      const [x, z] = [middleX, middleZ].map((middle) => middle + (n && largest * between(-0.7, 0.7)));
      const width = largest / (1 + 0.45 * n);
      const size = /** @type {Triple} */ ([width, width * between(0.6, 0.85), width * between(0.8, 1.2)]);
      const at = /** @type {Triple} */ ([x, heightAt(x, z) + 0.1 * width, z]);
      yield { name: 'rock', shape: n % 2 ? 'boulder' : 'rock', colour: ROCK, size, at, turn: [0, between(0, 6), 0] };
    }
  }
  for (const [x, z, yaw, tilt] of [
    [2.5, 2.5, 1.1, 0],
    [3, 2.9, -0.3, 0.2],
    [1, 11, 1.7, 0],
    [10.5, 9, 0.3, 0.05],
    [-6.3, 4.5, 0.2, 0],
  ]) {
    const at = /** @type {Triple} */ ([x, heightAt(x, z) + 0.2 + 2 * tilt, z]);
    yield { name: 'log', shape: 'log', colour: BARK, size: [0.65, 4.4, 0.65], at, turn: [Math.PI / 2 + tilt, yaw, 0] };
  }
}

/** Trees stand behind the yard and beside it, clear of the view. @returns {Generator<Piece>} */
function* trees() {
  for (let n = 0; n < 26; n++) {
    const { x, z } = new THREE.Vector3().setFromCylindricalCoords(between(21, 31), 1.6 + 0.155 * n, 0);
    const [foot, height] = [heightAt(x, z), between(3.5, 5.5)];
    yield { name: 'trunk', shape: 'log', colour: BARK, size: [0.5, 2.4, 0.5], at: [x, foot + 0.7, z] };
    for (const tier of [0, 1]) {
      const span = (0.75 - 0.2 * tier) * height;
      const y = foot + 1.2 + (0.375 + 0.35 * tier) * height;
      yield { name: 'crown', shape: 'crown', colour: NEEDLES, size: [span, span, span], at: [x, y, z] };
    }
  }
}

export function layOut() {
  return [walls, terrace, yard, deck, rocksAndLogs, trees].flatMap((part) => [...part()]);
}
