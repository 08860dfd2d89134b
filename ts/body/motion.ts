// Forces, impulses and steering. The core works out their effects, and this refuses those that are out of range.
import { Quaternion, Vector3, type Matrix3, type QuaternionLike, type Vector3Like } from 'three';
import type { Cells } from '../engine/handle.js';
import { PhysicsError } from '../errors.js';
import { checkRotation, checkVector, describe, writeVector } from '../input/check.js';
import { MAX_ACCELERATION, MAX_COMPONENT, MAX_COORDINATE, MAX_SPEED } from '../input/limits.js';
import { assignVector, liveVector, readVector, type Field } from '../live/vectors.js';
import { afterImpulse, inverseInertia, measureLever, velocitiesToReach } from '../wasm/generated/clatter.js';
import { BodyRecord, LeverRecord, PointKind, PoseRecord } from '../wasm/generated/clatter.js';
import { heap, mailbox } from '../wasm/runtime.js';
import type { BodyState } from './state.js';

export const VELOCITY: Field = { label: 'Body.velocity', start: BodyRecord.Velocity, limit: MAX_SPEED };
export const SPIN: Field = { label: 'Body.angularVelocity', start: BodyRecord.AngularVelocity, limit: MAX_SPEED };
const FORCE: Field = { label: 'force', start: BodyRecord.Force, limit: Infinity };
const TORQUE: Field = { label: 'torque', start: BodyRecord.Torque, limit: Infinity };

export const ZERO: Vector3Like = { x: 0, y: 0, z: 0 };

const _linear = /* @__PURE__ */ new Vector3();
const _angular = /* @__PURE__ */ new Vector3();
const _moment = /* @__PURE__ */ new Vector3();
const _target = /* @__PURE__ */ new Quaternion();

/** Vectors are read before anything is posted, as a user's getters may call into wasm. */
function postLever(body: BodyState, amount: Vector3Like, point: Vector3Like): void {
  _linear.copy(amount);
  _angular.copy(point);
  body.post();
  writeVector(heap(), mailbox() + LeverRecord.Amount, _linear);
  writeVector(heap(), mailbox() + LeverRecord.Point, _angular);
}

/** The first or the second vector that wasm has answered with. */
export function readAnswer(place: 0 | 1, target: Vector3): Vector3 {
  const view = heap();
  const start = mailbox() + 3 * place;
  return target.set(view[start], view[start + 1], view[start + 2]);
}

function store(body: BodyState, field: Field, { x, y, z }: Vector3Like): void {
  assignVector(body, field, x, y, z);
}

function checkEffect(effect: Vector3, limit: number, cause: Vector3Like, call: string): void {
  if (Math.max(Math.abs(effect.x), Math.abs(effect.y), Math.abs(effect.z)) <= limit) return;
  throw new RangeError(`${call}: ${describe(cause)} is far too much for a body of this mass. Use a smaller amount.`);
}

/** The moment of a force or an impulse about the centre of mass. It lasts until the next call. */
export function momentOf(body: BodyState, amount: Vector3Like, point: Vector3Like, kind: PointKind): Vector3 {
  postLever(body, amount, point);
  measureLever(kind);
  return readAnswer(0, _moment);
}

export function velocityAt(body: BodyState, point: Vector3Like, target: Vector3): Vector3 {
  if (body.type === 'static') return target.set(0, 0, 0);
  postLever(body, ZERO, point);
  measureLever(PointKind.World);
  return readAnswer(1, target);
}

export function worldInverseInertia(body: BodyState, target: Matrix3): Matrix3 {
  if (!body.isDynamic) return target.set(0, 0, 0, 0, 0, 0, 0, 0, 0);
  body.post();
  inverseInertia();
  return target.fromArray(heap(), mailbox());
}

/** Adds a force and a torque to what the next step applies. An error blames `cause`. */
export function addLoad(
  body: BodyState,
  force: Vector3Like,
  torque: Vector3Like,
  cause: Vector3Like,
  call: string,
): void {
  if (!body.isDynamic) return;
  readVector(body, BodyRecord.Force, _linear).add(force);
  readVector(body, BodyRecord.Torque, _angular).add(torque);
  checkEffect(_linear, MAX_ACCELERATION * body.read(BodyRecord.Mass), cause, call);
  checkEffect(_angular, MAX_ACCELERATION * body.smallestMoment, cause, call);
  store(body, FORCE, _linear);
  store(body, TORQUE, _angular);
}

/** A view of the pending force or torque. As in `addLoad`, it is bounded, and only a dynamic body takes a load. */
export function liveLoad(body: BodyState, name: 'force' | 'torque'): Vector3 {
  const cells: Cells = {
    read: (index) => body.read(index),
    write: (index, value) => body.isDynamic && body.write(index, value),
    edited: (start) => body.isDynamic && body.edited(start),
  };
  return liveVector(cells, {
    label: `Body.${name}`,
    start: (name === 'force' ? FORCE : TORQUE).start,
    get limit() {
      if (!body.isDynamic) return MAX_COMPONENT;
      return MAX_ACCELERATION * (name === 'force' ? body.read(BodyRecord.Mass) : body.smallestMoment);
    },
  });
}

/** Applies an impulse at a point in the world, or else at the centre of mass. */
export function addImpulse(body: BodyState, impulse: Vector3Like, point: Vector3Like | undefined, call: string): void {
  if (!body.isDynamic) return;
  postLever(body, impulse, point ?? ZERO);
  afterImpulse(point ? PointKind.World : PointKind.Center);
  checkEffect(readAnswer(0, _linear), MAX_SPEED, impulse, call);
  checkEffect(readAnswer(1, _angular), MAX_SPEED, impulse, call);
  store(body, VELOCITY, _linear);
  store(body, SPIN, _angular);
}

export function checkPoint<T extends Vector3Like>(point: T, label: string): T {
  return checkVector(point, MAX_COMPONENT, label);
}

/** Gives a kinematic body the velocities that bring it to a pose in one step. */
export function steer(body: BodyState, position: Vector3Like, quaternion?: QuaternionLike): void {
  const { simulation, type } = body;
  if (type !== 'kinematic' || !simulation) {
    const cause = simulation ? `is ${type}` : 'is in no world';
    throw new PhysicsError(
      `Body.moveTo: the body ${cause}, and must be kinematic and in a world. Use setPose instead.`,
    );
  }
  checkVector(position, MAX_COORDINATE, 'Body.moveTo: position');
  if (quaternion !== undefined) checkRotation(quaternion, 'Body.moveTo: quaternion', _target);
  postLever(body, position, ZERO);
  _target.toArray(heap(), mailbox() + PoseRecord.Quaternion);
  velocitiesToReach(quaternion !== undefined, simulation.world.timestep);
  checkVector(readAnswer(0, _linear), MAX_SPEED, 'Body.moveTo: the velocity needed');
  readAnswer(1, _angular);
  store(body, VELOCITY, _linear);
  store(body, SPIN, _angular);
}
