// Coloured pieces of geometry, from which the level's meshes are merged.
import * as THREE from 'three';

/** @typedef {import('./model.js').Triple} Triple */

export const COLOURS = {
  grass: 0x7fbf52,
  leaf: 0x3f9b4f,
  lime: 0x6dbb45,
  sand: 0xecd6a0,
  rock: 0xb79a7c,
  stone: 0xc9c4ba,
  road: 0x717c8c,
  wood: 0xcf9a5c,
  bark: 0x9a6842,
  white: 0xf7f3ea,
  black: 0x2b323c,
  skin: 0xf2bd94,
  red: 0xe4472e,
  orange: 0xf5832a,
  gold: 0xffc020,
  teal: 0x17a398,
  blue: 0x3576d6,
  pink: 0xf48fb1,
};

/** The same numbers on every run, so that the file changes only when the level does. */
export const random = (/** @type {number} */ low, /** @type {number} */ high) =>
  low + (high - low) * THREE.MathUtils.seededRandom();
THREE.MathUtils.seededRandom(1);

/** @template T @param {number} count @param {(index: number) => T} make */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** @template T @param {(side: number) => T | T[]} make */
export const bothSides = (make) => [-1, 1].flatMap(make);

/**
 * Keeps only a geometry's triangles, and colours each.
 * @param {THREE.BufferGeometry} geometry
 * @param {THREE.ColorRepresentation | ((centre: THREE.Vector3) => THREE.ColorRepresentation)} colour
 */
export function paint(geometry, colour) {
  const { position } = (geometry.index ? geometry.toNonIndexed() : geometry).attributes;
  const colours = times(position.count / 3, (face) => {
    const triangle = new THREE.Triangle().setFromAttributeAndIndices(position, 3 * face, 3 * face + 1, 3 * face + 2);
    const own = typeof colour === 'function' ? colour(triangle.getMidpoint(new THREE.Vector3())) : colour;
    return times(3, () => [...new THREE.Color(own)]);
  });
  return new THREE.BufferGeometry()
    .setAttribute('position', position)
    .setAttribute('color', new THREE.Float32BufferAttribute(colours.flat(2), 3));
}

/** @param {Triple} size @param {Triple} at @param {number} colour */
export function box(size, at, colour) {
  return paint(new THREE.BoxGeometry(...size), colour).translate(...at);
}

/** @param {number | Triple} radius @param {Triple} at @param {number} colour */
export function ball(radius, at, colour, detail = 1) {
  const [x, y, z] = typeof radius === 'number' ? [radius, radius, radius] : radius;
  return paint(new THREE.IcosahedronGeometry(1, detail), colour)
    .scale(x, y, z)
    .translate(...at);
}

/**
 * An upright cylinder or cone that stands on `at`.
 * @param {number} radius @param {number} height @param {Triple} at @param {number} colour
 */
export function post(radius, height, at, colour, topRadius = radius, sides = 10) {
  return paint(new THREE.CylinderGeometry(topRadius, radius, height, sides), colour).translate(
    at[0],
    at[1] + height / 2,
    at[2],
  );
}

/**
 * Turns an outline of radii and heights, in pairs, about y.
 * @param {number[]} outline @param {Parameters<typeof paint>[1]} colour
 */
export function lathe(outline, colour, sides = 14) {
  const points = times(outline.length / 2, (pair) => new THREE.Vector2().fromArray(outline, 2 * pair));
  return paint(new THREE.LatheGeometry(points, sides), colour);
}

/**
 * Sweeps an outline of distances along -z and heights, in pairs, along x.
 * @param {number[]} outline @param {number} width @param {number} colour
 */
export function prism(outline, width, colour) {
  const shape = new THREE.Shape(times(outline.length / 2, (pair) => new THREE.Vector2().fromArray(outline, 2 * pair)));
  return paint(new THREE.ExtrudeGeometry(shape, { depth: width, bevelEnabled: false }), colour)
    .translate(0, 0, -width / 2)
    .rotateY(Math.PI / 2);
}

/**
 * Joins two rows of points with triangles, which face up if `left` is to the left of the way that they run.
 * @param {THREE.Vector3[]} left @param {THREE.Vector3[]} right
 */
export function strip(left, right) {
  const quads = times(left.length - 1, (i) => [left[i], right[i], right[i + 1], left[i], right[i + 1], left[i + 1]]);
  return new THREE.BufferGeometry().setFromPoints(quads.flat());
}

/** A ring that lies flat, in alternating colours. @param {number} radius @param {number} tube @param {number} colour */
export function stripedRing(radius, tube, colour, sides = 16) {
  const stripe = (/** @type {THREE.Vector3} */ { x, z }) =>
    Math.sin(4 * Math.atan2(x, z)) > 0 ? colour : COLOURS.white;
  return paint(new THREE.TorusGeometry(radius, tube, 6, sides).rotateX(Math.PI / 2), stripe);
}
