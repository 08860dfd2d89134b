// Placing a joint's frames in its bodies, and measuring one against the other.
import { Quaternion, Vector3, type Vector3Like } from 'three';
import { pointToLocal, pointToWorld, rotationVectorOf } from '../body/mechanics.js';
import type { BodyState } from '../body/state.js';
import { checkDirection } from '../input/check.js';
import type { JointFrame, JointFreedom } from './settings.js';

/** Where a joint's moving frame is against its base frame. */
export interface JointMeasurement {
  /** The moving frame's origin along the base frame's axes, in metres. */
  linear: Vector3;
  /** How far it has turned about its own x, in radians: within half a turn of the middle of its limits, or of 0. */
  twist: number;
  /** How its x has tilted, as (0, about y, about z) in radians. */
  swing: Vector3;
}

const X_AXIS = /* @__PURE__ */ new Vector3(1, 0, 0);
const TURN = 2 * Math.PI;

const _origin = /* @__PURE__ */ new Vector3();
const _rotation = /* @__PURE__ */ new Quaternion();
const _undoBase = /* @__PURE__ */ new Quaternion();
const _relative = /* @__PURE__ */ new Quaternion();
const _twist = /* @__PURE__ */ new Quaternion();

/** A new unit vector along one of any length but zero. */
export function unitAlong(value: Vector3Like, label: string): Vector3 {
  const { x, y, z } = checkDirection(value, label);
  const largest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  return new Vector3(x / largest, y / largest, z / largest).normalize();
}

/** The shortest rotation that takes x to `axis`. */
export function orientAlong(axis: Vector3Like = X_AXIS, call: string): Quaternion {
  return new Quaternion().setFromUnitVectors(X_AXIS, unitAlong(axis, `${call}: axis`));
}

/** A frame of the world as a body sees it now, or as it is if there is no body. */
export function frameIn(body: BodyState | undefined, frame: JointFrame): JointFrame {
  const position = frame.position.clone();
  const quaternion = frame.quaternion.clone();
  if (body) {
    pointToLocal(body.row, position);
    quaternion.premultiply(body.row.getRotation(_rotation).conjugate());
  }
  return { position, quaternion };
}

/** Where a point of a body is now. Without a body, it is a point of the world. */
export function locatePoint(body: BodyState | undefined, point: Vector3, target: Vector3): Vector3 {
  return body ? pointToWorld(body.row, point, target) : target.copy(point);
}

function locateAxes(body: BodyState | undefined, { quaternion }: JointFrame, target: Quaternion): Quaternion {
  target.copy(quaternion).normalize();
  return body ? target.premultiply(body.row.getRotation(_rotation)) : target;
}

/** Splits the relative rotation into swing × twist. */
export function measureFrames(
  base: BodyState | undefined,
  baseFrame: JointFrame,
  moving: BodyState,
  movingFrame: JointFrame,
  target: JointMeasurement,
): void {
  locateAxes(base, baseFrame, _undoBase).conjugate();
  locatePoint(moving, movingFrame.position, target.linear).sub(locatePoint(base, baseFrame.position, _origin));
  target.linear.applyQuaternion(_undoBase);
  locateAxes(moving, movingFrame, _relative).premultiply(_undoBase);
  target.twist = rotationVectorOf(_twist.set(_relative.x, 0, 0, _relative.w).normalize(), target.swing).x;
  rotationVectorOf(_relative.multiply(_twist.conjugate()), target.swing).x = 0;
}

/** An angle as its limits count it, which may be beyond half a turn. */
export function unwrapAngle(angle: number, freedom: JointFreedom): number {
  if (typeof freedom === 'string' || freedom.upper - freedom.lower >= TURN) return angle;
  return angle + TURN * Math.round(((freedom.lower + freedom.upper) / 2 - angle) / TURN);
}
