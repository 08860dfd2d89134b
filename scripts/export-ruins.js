// Writes the level of the props example: `node scripts/export-ruins.js`. It holds only what is drawn, and no physics.
import { Document, NodeIO } from '@gltf-transform/core';
import { dedup, weld } from '@gltf-transform/functions';
import { join } from 'node:path';
import * as THREE from 'three';
import { root } from './lib/system.js';
import { groundTile } from './ruins/ground.js';
import { KIT } from './ruins/kit.js';
import { layOut } from './ruins/layout.js';

const model = new Document();
const buffer = model.createBuffer();
const scene = model.createScene('ruins');

/** @param {'VEC3' | 'SCALAR'} type @param {ArrayLike<number>} values */
function accessor(type, values) {
  const array = type === 'VEC3' ? Float32Array.from(values) : Uint16Array.from(values);
  return model.createAccessor().setType(type).setArray(array).setBuffer(buffer);
}

/**
 * Normals are left out, which in glTF asks for flat shading.
 * @param {string} name @param {THREE.BufferGeometry} geometry @param {number} colour
 */
function addNode(name, { attributes, index }, colour) {
  const { r, g, b } = new THREE.Color(colour);
  const primitive = model
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', attributes.position.array))
    .setAttribute('COLOR_0', attributes.color ? accessor('VEC3', attributes.color.array) : null)
    .setIndices(index && accessor('SCALAR', index.array))
    .setMaterial(model.createMaterial().setBaseColorFactor([r, g, b, 1]).setMetallicFactor(0));
  const node = model.createNode(name).setMesh(model.createMesh().addPrimitive(primitive));
  scene.addChild(node);
  return node;
}

THREE.MathUtils.seededRandom(1);
for (const x of [-1, 1]) for (const z of [-1, 1]) addNode('ground', groundTile(x, z), 0xffffff);
for (const { name, shape, colour, size, at, turn = [0, 0, 0] } of layOut()) {
  const rotation = new THREE.Quaternion().setFromEuler(new THREE.Euler(turn[0], turn[1], turn[2], 'YXZ'));
  addNode(name, KIT[shape], colour).setTranslation(at).setRotation(rotation.toArray()).setScale(size);
}
await model.transform(weld(), dedup());
await new NodeIO().write(join(root, 'examples/props/ruins.glb'), model);
