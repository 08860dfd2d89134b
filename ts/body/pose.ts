// Between a body's frame and the world's, in a world or out of one.
import { Quaternion, Vector3, type QuaternionLike, type Vector3Like } from 'three';
import type { BodyHandle } from '../engine/bodies.js';
import { checkRotation, checkVector } from '../input/check.js';
import { MAX_COMPONENT, MAX_COORDINATE } from '../input/limits.js';
import { assignQuaternion, assignVector, readRotation, readVector, type Field } from '../live/vectors.js';
import { BodyRecord, Edit, MassRecord, PoseRecord, rotationVector } from '../wasm/generated/clatter.js';
import { ensureStarted, heap, mailbox } from '../wasm/runtime.js';

export const POSITION: Field = { label: 'Body.position', start: BodyRecord.Position, limit: MAX_COORDINATE };
export const QUATERNION: Field = { label: 'Body.quaternion', start: BodyRecord.Quaternion, limit: MAX_COMPONENT };

const _rotation = /* @__PURE__ */ new Quaternion();
const _origin = /* @__PURE__ */ new Vector3();
const _point = /* @__PURE__ */ new Vector3();

export function rotationOf(body: BodyHandle, target: Quaternion): Quaternion {
  return readRotation(body, BodyRecord.Quaternion, target);
}

export function directionToWorld(body: BodyHandle, vector: Vector3): Vector3 {
  return vector.applyQuaternion(rotationOf(body, _rotation));
}

export function pointToWorld(body: BodyHandle, point: Vector3Like, target: Vector3): Vector3 {
  return target.copy(directionToWorld(body, _point.copy(point)).add(readVector(body, BodyRecord.Position, _origin)));
}

export function pointToLocal(body: BodyHandle, point: Vector3): Vector3 {
  point.sub(readVector(body, BodyRecord.Position, _origin));
  return point.applyQuaternion(rotationOf(body, _rotation).conjugate());
}

export function worldCenter(body: BodyHandle, target: Vector3): Vector3 {
  return pointToWorld(body, readVector(body, BodyRecord.Mass + MassRecord.Center, target), target);
}

export function teleport(body: BodyHandle, position: Vector3Like, quaternion?: QuaternionLike): void {
  const { x, y, z } = checkVector(position, MAX_COORDINATE, 'Body.setPose: position');
  if (quaternion !== undefined) {
    assignQuaternion(body, QUATERNION, checkRotation(quaternion, 'Body.setPose: quaternion', _rotation));
  }
  assignVector(body, POSITION, x, y, z);
  body.mark(Edit.Teleport);
}

/** The pose that is `alpha` of the way through the last step. Outside a world there is only the present one. */
export function interpolatePose(body: BodyHandle, alpha: number, position: Vector3, quaternion: Quaternion): void {
  if (!body.table) {
    readVector(body, BodyRecord.Position, position);
    rotationOf(body, quaternion);
    return;
  }
  heap()[mailbox()] = alpha;
  body.table.raw.interpolatedPose(body.slot);
  position.fromArray(heap(), mailbox());
  quaternion.fromArray(heap(), mailbox() + PoseRecord.Quaternion).normalize();
}

/** Axis times angle. It is worked out in wasm, as `Math.atan2` differs between hosts. */
export function rotationVectorOf({ x, y, z, w }: Quaternion, target: Vector3): Vector3 {
  ensureStarted();
  rotationVector(x, y, z, w);
  return target.fromArray(heap(), mailbox());
}
