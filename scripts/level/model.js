// The glTF document of the level. Physics goes in each node's extras, as JSON in strings, which is how Blender exports
// custom properties.
import { Document } from '@gltf-transform/core';
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** @typedef {[number, number, number]} Triple */
/** @typedef {import('@gltf-transform/core').Node} Node */

/**
 * @typedef {object} NodeOptions
 * @property {THREE.BufferGeometry[]} [parts] What is drawn, as one mesh.
 * @property {number} [yaw] In radians.
 * @property {Node} [parent]
 * @property {object} [collision]
 * @property {object} [rigidbody]
 * @property {object} [joint]
 */

export const STATIC = { type: 'static' };
export const KINEMATIC = { type: 'kinematic' };
export const MESH = { type: 'mesh' };

export const model = new Document();
const buffer = model.createBuffer();
const scene = model.createScene('level');
const material = model.createMaterial('paint').setMetallicFactor(0).setRoughnessFactor(0.85);

/** Normals are left out, which in glTF asks for flat shading. @param {THREE.BufferGeometry[]} parts */
function createMesh(parts) {
  const { position, color } = mergeGeometries(parts).attributes;
  const accessor = () => model.createAccessor().setType('VEC3').setBuffer(buffer);
  const colours = Uint8Array.from(color.array, (channel) => Math.round(255 * Math.min(channel, 1)));
  const primitive = model
    .createPrimitive()
    .setAttribute('POSITION', accessor().setArray(Float32Array.from(position.array)))
    .setAttribute('COLOR_0', accessor().setArray(colours).setNormalized(true))
    .setMaterial(material);
  return model.createMesh().addPrimitive(primitive);
}

/** @param {string} name @param {Triple} at @param {NodeOptions} options */
export function addNode(name, at, { parts, yaw = 0, parent, ...components } = {}) {
  const extras = Object.fromEntries(Object.entries(components).map(([kind, data]) => [kind, JSON.stringify(data)]));
  const rotation = new THREE.Quaternion().setFromEuler(new THREE.Euler(0, yaw, 0)).toArray();
  const node = model.createNode(name).setTranslation(at).setRotation(rotation).setExtras(extras);
  if (parts) node.setMesh(createMesh(parts));
  (parent ?? scene).addChild(node);
  return node;
}

/** Adds scenery that collides as the triangles that are drawn. @type {typeof addNode} */
export function addSolid(name, at, options) {
  return addNode(name, at, { collision: MESH, rigidbody: STATIC, ...options });
}

/** A `collision` component. @param {Triple} size @param {Triple} linearOffset */
export function boxCollision(size, linearOffset = [0, 0, 0]) {
  return { type: 'box', halfExtents: size.map((edge) => edge / 2), linearOffset };
}

/** The same for an upright cylinder that stands on the node's origin. @param {number} radius @param {number} height */
export function postCollision(radius, height) {
  return { type: 'cylinder', radius, height, linearOffset: [0, height / 2, 0] };
}
