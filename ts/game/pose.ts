import { Matrix4, Vector3, type Object3D, type Quaternion } from 'three';
import { Body } from '../index.js';

const _position = /* @__PURE__ */ new Vector3();
const _scale = /* @__PURE__ */ new Vector3();

export function rotationOf(matrix: Matrix4, target: Quaternion): Quaternion {
  matrix.decompose(_position, target, _scale);
  return target.normalize();
}

/** From the frame that a body of `object` would have to the world: its place and turn, with no scale or mirror. */
export function rigidFrameOf(object: Object3D): Matrix4 {
  const { position, quaternion } = new Body({ type: 'static', object });
  return new Matrix4().compose(position, quaternion, new Vector3(1, 1, 1));
}
