// Placing a joint's frames in its bodies, and measuring one against the other.
import { Quaternion, Vector3, type Vector3Like } from 'three';
import { pointToLocal, pointToWorld, rotationOf, rotationVectorOf } from '../body/pose.js';
import type { BodyState } from '../body/state.js';
import { checkDirection } from '../input/check.js';
import { readRotation, readVector } from '../live/vectors.js';
import { AxisRecord, JointRecord, PoseRecord } from '../wasm/generated/clatter.js';
import { ANGULAR, axisAt } from './axes.js';
import type { JointState } from './state.js';

/** Where a joint's moving frame is against its base frame. */
export interface JointMeasurement {
  /** The moving frame's origin along the base frame's axes, in metres. */
  linear: Vector3;
  /** How far it has turned about its own x, in radians: within half a turn of the middle of its limits, or of 0. */
  twist: number;
  /** How its x has tilted, as (0, about y, about z) in radians. */
  swing: Vector3;
}

type Frame = JointRecord.FrameA | JointRecord.FrameB;

const X_AXIS = /* @__PURE__ */ new Vector3(1, 0, 0);
const TURN = 2 * Math.PI;

const _measurement = { linear: /* @__PURE__ */ new Vector3(), twist: 0, swing: /* @__PURE__ */ new Vector3() };
const _local = /* @__PURE__ */ new Vector3();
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

/** Sets a new joint's frames to one frame of the world, as its bodies see that now. */
export function placeFrames({ a, b, detached }: JointState, position: Vector3Like, quaternion: Quaternion): void {
  for (const [body, at] of [
    [a, JointRecord.FrameA],
    [b, JointRecord.FrameB],
  ] as const) {
    _origin.copy(position);
    _relative.copy(quaternion);
    if (body) {
      pointToLocal(body, _origin);
      _relative.premultiply(rotationOf(body, _rotation).conjugate());
    }
    _origin.toArray(detached, at);
    _relative.toArray(detached, at + PoseRecord.Quaternion);
  }
}

function carrierOf({ a, b }: JointState, frame: Frame): BodyState | undefined {
  return frame === JointRecord.FrameA ? a : b;
}

/** Where the origin of one of a joint's frames is in the world. */
export function locateOrigin(state: JointState, frame: Frame, target: Vector3): Vector3 {
  const body = carrierOf(state, frame);
  readVector(state, frame, _local);
  return body ? pointToWorld(body, _local, target) : target.copy(_local);
}

function locateAxes(state: JointState, frame: Frame, target: Quaternion): Quaternion {
  const body = carrierOf(state, frame);
  readRotation(state, frame + PoseRecord.Quaternion, target);
  return body ? target.premultiply(rotationOf(body, _rotation)) : target;
}

/** The twist as its limits count it, which may be beyond half a turn. */
function unwrapTwist(state: JointState, angle: number): number {
  const at = axisAt(ANGULAR);
  const lower = state.read(at + AxisRecord.Lower);
  const upper = state.read(at + AxisRecord.Upper);
  if (!state.read(at + AxisRecord.IsLimited) || upper - lower >= TURN) return angle;
  return angle + TURN * Math.round(((lower + upper) / 2 - angle) / TURN);
}

/** Splits the relative rotation into swing × twist. Without a target, the result lasts until the next call. */
export function measureFrames(state: JointState, target: JointMeasurement = _measurement): JointMeasurement {
  const base = state.b ? JointRecord.FrameA : JointRecord.FrameB;
  const moving = state.b ? JointRecord.FrameB : JointRecord.FrameA;
  locateAxes(state, base, _undoBase).conjugate();
  locateOrigin(state, moving, target.linear).sub(locateOrigin(state, base, _origin));
  target.linear.applyQuaternion(_undoBase);
  locateAxes(state, moving, _relative).premultiply(_undoBase);
  _twist.set(_relative.x, 0, 0, _relative.w).normalize();
  target.twist = unwrapTwist(state, rotationVectorOf(_twist, target.swing).x);
  rotationVectorOf(_relative.multiply(_twist.conjugate()), target.swing).x = 0;
  return target;
}
