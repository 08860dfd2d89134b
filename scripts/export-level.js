// Writes the glTF file of the level example: `node scripts/export-level.js`.
// Its physics is all in each node's extras, as JSON in strings, which is how Blender exports custom properties.
import { Document, NodeIO } from '@gltf-transform/core';
import { dedup } from '@gltf-transform/functions';
import { join } from 'node:path';
import * as THREE from 'three';
import { root } from './lib/system.js';

/** @typedef {[number, number, number]} Triple */
/** @typedef {import('@gltf-transform/core').Node} Node */

const model = new Document();
const buffer = model.createBuffer();
const scene = model.createScene('level');

/** @param {string} name @param {number} colour */
function paint(name, colour) {
  const { r, g, b } = new THREE.Color(colour);
  return model.createMaterial(name).setBaseColorFactor([r, g, b, 1]).setMetallicFactor(0).setRoughnessFactor(0.7);
}
const paints = {
  grass: paint('grass', 0x9dbb8c),
  road: paint('road', 0x8994a3),
  plaster: paint('plaster', 0xe8e2d6),
  slate: paint('slate', 0x6b7788),
  rubber: paint('rubber', 0x2b323c),
  red: paint('red', 0xe4572e),
  yellow: paint('yellow', 0xf3a712),
  teal: paint('teal', 0x17a398),
  blue: paint('blue', 0x3d82d6),
};
/** @typedef {keyof typeof paints} Paint */

/** @param {'VEC3' | 'SCALAR'} type @param {ArrayLike<number>} values */
function accessor(type, values) {
  const array = type === 'VEC3' ? Float32Array.from(values) : Uint16Array.from(values);
  return model.createAccessor().setType(type).setArray(array).setBuffer(buffer);
}

/**
 * @param {string} name
 * @param {Triple} at
 * @param {Record<string, object>} components
 * @param {Pick<Node, 'addChild'> | typeof scene} parent
 */
function empty(name, at, components = {}, parent = scene) {
  const extras = Object.fromEntries(Object.entries(components).map(([kind, data]) => [kind, JSON.stringify(data)]));
  const node = model.createNode(name).setTranslation(at).setExtras(extras);
  parent.addChild(node);
  return node;
}

/** @param {Node} node @param {THREE.BufferGeometry} geometry @param {Paint} colour */
function draw(node, { attributes, index }, colour) {
  const primitive = model
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', attributes.position.array))
    .setAttribute('NORMAL', accessor('VEC3', attributes.normal.array))
    .setIndices(index && accessor('SCALAR', index.array))
    .setMaterial(paints[colour]);
  return node.setMesh(model.createMesh(node.getName()).addPrimitive(primitive));
}

/**
 * @param {string} name
 * @param {Triple} size
 * @param {Triple} at
 * @param {Paint} colour
 * @param {Record<string, object>} components
 */
function block(name, size, at, colour, components = {}) {
  const collision = { type: 'box', halfExtents: size.map((edge) => edge / 2) };
  const node = empty(name, at, { collision, rigidbody: { type: 'static' }, ...components });
  return draw(node, new THREE.BoxGeometry(...size), colour);
}

/** A block that is only for show. @param {Node} parent @param {Triple} size @param {Triple} at @param {Paint} colour */
function trim(parent, size, at, colour) {
  return draw(empty('trim', at, {}, parent), new THREE.BoxGeometry(...size), colour);
}

/**
 * A static triangle mesh: an outline of (forward, up) points, swept sideways.
 * @param {string} name @param {number[][]} outline @param {number} width @param {Triple} at @param {Paint} colour
 */
function profile(name, outline, width, at, colour) {
  const shape = new THREE.Shape(outline.map(([x, y]) => new THREE.Vector2(x, y)));
  const geometry = new THREE.ExtrudeGeometry(shape, { depth: width, bevelEnabled: false });
  const node = empty(name, at, { collision: { type: 'mesh' }, rigidbody: { type: 'static' } });
  return draw(node, geometry.translate(0, 0, -width / 2).rotateY(Math.PI / 2), colour);
}

function addGrounds() {
  trim(block('ground', [200, 1, 200], [0, -0.5, 0], 'grass'), [6, 0.02, 47], [4, 0.5, -6], 'road');
  for (const side of [-1, 1]) {
    block('fence', [41, 1.5, 0.5], [0, 0.75, 24 * side - 6], 'plaster');
    block('fence', [0.5, 1.5, 47.5], [20.25 * side, 0.75, -6], 'plaster');
  }
}

function addYard() {
  for (const side of [-1, 1]) {
    block('wall', [3, 1.5, 0.3], [-6 + 2.5 * side, 0.75, 6], 'plaster');
    block('jamb', [0.3, 2.3, 0.4], [-6 + 0.85 * side, 1.15, 6], 'slate');
    block('wall', [0.3, 1.5, 11.6], [-6 + 3.85 * side, 0.75, 11.95], 'plaster');
  }
  block('lintel', [2, 0.3, 0.4], [-6, 2.45, 6], 'slate');
  const joint = { type: 'hinge', anchor: [-0.62, 0, 0], limits: [-1.7, 1.7], motor: { frequency: 0.25 } };
  const door = block('door', [1.24, 2.2, 0.06], [-6, 1.15, 6], 'red', { rigidbody: { mass: 20 }, joint });
  trim(door, [0.16, 0.05, 0.2], [0.45, -0.1, 0], 'rubber');

  const player = draw(
    empty('player', [-6, 0, 9]),
    new THREE.CapsuleGeometry(0.3, 1.2, 6, 16).translate(0, 0.9, 0),
    'blue',
  );
  trim(player.setRotation([0, 1, 0, 0]), [0.4, 0.14, 0.2], [0, 1.5, 0.22], 'rubber');
}

function addCrates() {
  for (let row = 0; row < 4; row++) {
    for (let place = 0; place < 4 - row; place++) {
      const x = -6 + 0.66 * (place - (3 - row) / 2);
      block('crate', [0.6, 0.6, 0.6], [x, 0.3 + 0.6 * row, 1.5], 'yellow', { rigidbody: { mass: 6 } });
    }
  }
}

function addLookout() {
  const steps = Array.from({ length: 8 }, (_, step) => [0, 1].map((top) => [0.3 * step, 0.18 * (step + top)]));
  profile('stairs', [...steps.flat(), [6, 1.44], [6, 0]], 3, [-11, 0, -5], 'plaster');
  const trigger = empty('switch', [-11, 1.94, -9.4], { collision: { type: 'cylinder', radius: 0.8, height: 1 } });
  draw(trigger, new THREE.CylinderGeometry(0.8, 0.8, 0.04, 32).translate(0, -0.48, 0), 'red');
}

function addCar() {
  const collision = { type: 'box', halfExtents: [0.9, 0.45, 1.9], linearOffset: [0, 0.15, 0] };
  const car = empty('car', [4, 0.7, 6], { collision, rigidbody: { mass: 1200 } }).setRotation([0, 1, 0, 0]);
  trim(car, [1.7, 0.55, 3.8], [0, 0, 0], 'teal');
  trim(car, [1.46, 0.42, 1.8], [0, 0.48, -0.25], 'rubber');
  trim(car, [1.5, 0.06, 1.84], [0, 0.72, -0.25], 'teal');
  for (const [x, z] of [
    [1, 1],
    [-1, 1],
    [1, -1],
    [-1, -1],
  ]) {
    const wheel = empty('wheel', [0.82 * x, -0.32, 1.25 * z], {}, car);
    draw(wheel, new THREE.CylinderGeometry(0.38, 0.38, 0.28, 20).rotateZ(Math.PI / 2), 'rubber');
    trim(wheel, [0.3, 0.44, 0.1], [0, 0, 0], 'plaster');
    trim(car, [0.35, 0.14, 0.04], [0.55 * x, 0.08, 1.9 * z], z > 0 ? 'plaster' : 'red');
  }
}

function addTrack() {
  for (const side of [-1, 1]) block('post', [0.4, 3.8, 0.4], [4 + 3.2 * side, 1.9, 0], 'slate');
  block('barrier', [6, 0.5, 0.2], [4, 0.8, 0], 'red', { rigidbody: { type: 'kinematic' } });
  profile(
    'ramp',
    [
      [0, 0],
      [5, 0.9],
      [5.5, 0],
    ],
    4,
    [4, 0, -7],
    'slate',
  );
  for (let index = 0; index < 6; index++) {
    const collision = { type: 'cylinder', radius: 0.35, height: 1 };
    const at = /** @type {Triple} */ ([3.2 + 0.8 * (index % 3), 0.5 + Math.floor(index / 3), -21]);
    draw(
      empty('barrel', at, { collision, rigidbody: { mass: 15, rollingResistance: 0.03 } }),
      new THREE.CylinderGeometry(0.35, 0.35, 1, 20),
      'blue',
    );
  }
}

addGrounds();
addYard();
addCrates();
addLookout();
addCar();
addTrack();
await model.transform(dedup());
await new NodeIO().write(join(root, 'examples/level/level.glb'), model);
