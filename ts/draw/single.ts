// Draws one body on request, in a world or out of one.
import { Matrix3, Matrix4, Quaternion, Vector3 } from 'three';
import { interpolatePose } from '../body/pose.js';
import type { BodyState } from '../body/state.js';
import { Frame } from '../geometry/frame.js';
import { meshesDrawnWith } from '../geometry/instanced.js';
import { markChanged } from './instances.js';
import { drawRiders } from './riders.js';

const ONE = /* @__PURE__ */ new Vector3(1, 1, 1);
const _frame = /* @__PURE__ */ new Frame();
const _position = /* @__PURE__ */ new Vector3();
const _quaternion = /* @__PURE__ */ new Quaternion();
const _matrix = /* @__PURE__ */ new Matrix4();
const _scale = /* @__PURE__ */ new Matrix4();
const _columns = /* @__PURE__ */ new Matrix3();

export function drawBody(state: BodyState, alpha: number): void {
  const { object, origin } = state;
  if (!state.isDrawn) return;
  interpolatePose(state, alpha, _position, _quaternion);
  drawRiders(state.body, _position, _quaternion);
  _frame.follow(object ? object.parent : (origin.mesh ?? null));
  if (object) _frame.place(object, _position, _quaternion);
  if (!origin.mesh) return;
  _scale.setFromMatrix3(_columns.fromArray(origin.scale));
  _matrix.compose(_position, _quaternion, ONE).multiply(_scale).premultiply(_frame.inverse);
  for (const mesh of meshesDrawnWith(origin.mesh)) {
    mesh.setMatrixAt(state.follower as number, _matrix);
    markChanged(mesh);
  }
}
