// The sea, the islands, and the paths on them.
import * as THREE from 'three';
import { addNode, addSolid } from './model.js';
import { COLOURS, paint, random, strip, times } from './shapes.js';

/** @typedef {import('./model.js').Triple} Triple */

export const SEA_LEVEL = -1.7;
const DEEP = 0x1489c4;
const SHALLOWS = [
  { width: 5, colour: 0x1d9fcd },
  { width: 2.6, colour: 0x3cc0d4 },
  { width: 1, colour: 0xeafaff },
];

/** @type {THREE.BufferGeometry[]} */
const surf = [];

/** A colour a little lighter or darker, so that facets stand apart. @param {number} colour @param {number} amount */
const mottled = (colour, amount) => () => new THREE.Color(colour).multiplyScalar(random(1 - amount, 1 + amount));

/**
 * Adds a flat-topped island whose outline is a rounded oblong.
 * @param {Triple} at @param {number} radiusX @param {number} radiusZ
 */
export function addIsland(at, radiusX, radiusZ, turf = COLOURS.grass) {
  const corners = Math.round(8 + 1.3 * (radiusX + radiusZ));
  const outline = times(corners, (corner) => {
    const angle = (2 * Math.PI * corner) / corners;
    const [x, z] = [Math.sin(angle), Math.cos(angle)];
    const reach = (Math.abs(x) ** 2.6 + Math.abs(z) ** 2.6) ** (-1 / 2.6);
    return new THREE.Vector3(radiusX * x * reach, 0, radiusZ * z * reach);
  });
  /** The outline, closed, grown by some metres and put at a height. @param {number} growth @param {number} y */
  function contour(growth, y, roughness = 0) {
    const points = outline.map((point) =>
      point
        .clone()
        .setLength(point.length() + growth + random(0, roughness))
        .setY(y),
    );
    return [...points, points[0]];
  }
  /** A level cap over a contour. @param {THREE.Vector3[]} edge */
  const cap = (edge) => new THREE.ShapeGeometry(new THREE.Shape(edge.map(({ x, z }) => new THREE.Vector2(x, -z))));

  const sea = SEA_LEVEL - at[1];
  // The cliffs are undercut, so that nothing can wedge between two islands.
  const top = contour(0, 0, 0.1);
  const lip = contour(0.1, -0.35, 0.05);
  const ledge = contour(-0.3, 0.55 * sea, 0.3);
  const parts = [
    paint(cap(top).rotateX(-Math.PI / 2), turf),
    paint(strip(top, lip), mottled(turf, 0.08)),
    paint(strip(lip, ledge), mottled(COLOURS.rock, 0.15)),
    paint(strip(ledge, contour(-0.4, sea - 3, 0.5)), mottled(COLOURS.rock, 0.25)),
  ];
  addSolid('island', at, { parts });
  const scale = Math.min(0.7 + radiusX / 20, 1.2);
  for (const [layer, { width, colour }] of SHALLOWS.entries()) {
    const band = cap(contour(scale * width * 0.7, 0, 0.3 * width)).rotateX(-Math.PI / 2);
    surf.push(paint(band, colour).translate(at[0], 0.03 * (layer + 1), at[2]));
  }
}

/**
 * Paints a path through some x and z, in pairs.
 * @param {number[]} route @param {number} width @param {number} colour
 */
export function addPath(route, width, colour, isDashed = false) {
  const curve = new THREE.CatmullRomCurve3(
    times(route.length / 2, (pair) => new THREE.Vector3(route[2 * pair], 0, route[2 * pair + 1])),
  );
  const pieces = Math.round(curve.getLength() / (isDashed ? 1.5 : 0.5));
  /** @param {number} left @param {number} y */
  const line = (left, y) =>
    times(pieces + 1, (piece) => {
      const { x, z } = curve.getTangentAt(piece / pieces);
      return curve.getPointAt(piece / pieces).add(new THREE.Vector3(z * left, y, -x * left));
    });
  const parts = [paint(strip(line(width / 2, 0.015), line(-width / 2, 0.015)), colour)];
  if (isDashed) {
    const [left, right] = [line(0.09, 0.03), line(-0.09, 0.03)];
    for (let piece = 0; piece < pieces; piece++) {
      if (piece % 2)
        parts.push(paint(strip(left.slice(piece, piece + 2), right.slice(piece, piece + 2)), COLOURS.white));
    }
    for (const edge of [width / 2 + 0.3, -width / 2]) {
      parts.push(paint(strip(line(edge, 0.015), line(edge - 0.3, 0.015)), COLOURS.white));
    }
  }
  addNode('path', [0, 0, 0], { parts });
}

/** Adds the sea, which is only drawn, with surf around the islands that have been added. */
export function addSea() {
  const water = paint(new THREE.PlaneGeometry(1200, 1200, 8, 8).rotateX(-Math.PI / 2), DEEP);
  const crest = () =>
    paint(new THREE.CircleGeometry(1, 4).rotateX(-Math.PI / 2), 0x8fd8ee)
      .scale(random(0.5, 1.3), 1, 0.14)
      .translate(random(-70, 70), 0.015, random(-230, 30));
  const crests = times(500, crest);
  addNode('sea', [0, SEA_LEVEL, 0], { parts: [water, ...surf, ...crests] });
}
