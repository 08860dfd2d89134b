// What can be worked out from a body's row and mass alone, in a world or out of one.
import { Matrix3, Matrix4, Quaternion, Vector3, type QuaternionLike, type Vector3Like } from 'three';
import { PhysicsError } from '../errors.js';
import { checkRotation, checkVector, describe } from '../input/check.js';
import { MAX_ACCELERATION, MAX_COMPONENT, MAX_COORDINATE, MAX_SPEED } from '../input/limits.js';
import { assignQuaternion, assignVector, type Field } from '../live/vectors.js';
import { smallestMoment } from '../mass/records.js';
import { BodyRecord, BodyRow, Edit, MassRecord, rotationVector } from '../wasm/generated/clatter.js';
import { heap, mailbox } from '../wasm/runtime.js';
import { FIRST_ANGULAR_LOCK, isLocked } from './locks.js';
import { ANGULAR_VELOCITY, POSITION, QUATERNION, VELOCITY, type Row } from './row.js';
import type { BodyState } from './state.js';

const FORCE: Field = { label: 'force', start: BodyRow.Force, limit: Infinity };
const TORQUE: Field = { label: 'torque', start: BodyRow.Torque, limit: Infinity };
const NO_FORCE: Vector3Like = { x: 0, y: 0, z: 0 };

const _rotation = /* @__PURE__ */ new Quaternion();
const _target = /* @__PURE__ */ new Quaternion();
const _origin = /* @__PURE__ */ new Vector3();
const _arm = /* @__PURE__ */ new Vector3();
const _linear = /* @__PURE__ */ new Vector3();
const _angular = /* @__PURE__ */ new Vector3();
const _stored = /* @__PURE__ */ new Vector3();
const _axes = /* @__PURE__ */ new Matrix3();
const _turn = /* @__PURE__ */ new Matrix4();
const _inverseInertia = /* @__PURE__ */ new Matrix3();

function store(row: Row, field: Field, { x, y, z }: Vector3Like): void {
  assignVector(row, field, x, y, z);
}

export function directionToWorld(row: Row, vector: Vector3): Vector3 {
  return vector.applyQuaternion(row.getRotation(_rotation));
}

export function pointToWorld(row: Row, point: Vector3Like, target: Vector3): Vector3 {
  return target.copy(directionToWorld(row, _stored.copy(point)).add(row.getVector(BodyRow.Position, _origin)));
}

export function pointToLocal(row: Row, point: Vector3): Vector3 {
  return point.sub(row.getVector(BodyRow.Position, _origin)).applyQuaternion(row.getRotation(_rotation).conjugate());
}

function localCenter({ mass }: BodyState, target: Vector3): Vector3 {
  return mass ? target.fromArray(mass, MassRecord.Center) : target.set(0, 0, 0);
}

export function worldCenter(state: BodyState, target: Vector3): Vector3 {
  return pointToWorld(state.row, localCenter(state, target), target);
}

/** From the centre of mass to a point in the world, which is that centre itself by default. */
export function armTo(state: BodyState, point: Vector3Like | undefined, label: string): Vector3 {
  if (point === undefined) return _arm.set(0, 0, 0);
  return worldCenter(state, _arm)
    .negate()
    .add(checkVector(point, MAX_COMPONENT, label));
}

/** From the centre of mass to a point of the body, along the world's axes. */
export function armToLocal(state: BodyState, point: Vector3Like, label: string): Vector3 {
  localCenter(state, _arm).negate();
  return directionToWorld(state.row, _arm.add(checkVector(point, MAX_COMPONENT, label)));
}

export function velocityAt({ row, type }: BodyState, arm: Vector3, target: Vector3): Vector3 {
  if (type === 'static') return target.set(0, 0, 0);
  row.getVector(BodyRow.AngularVelocity, _angular).cross(arm);
  return target.copy(_angular.add(row.getVector(BodyRow.Velocity, _linear)));
}

/** Overwrites the row and the column of each locked axis with those of the identity times `diagonal`. */
function isolateLocked({ elements }: Matrix3, locks: number, diagonal: number): void {
  for (let axis = 0; axis < 3; axis++) {
    if (!isLocked(locks, FIRST_ANGULAR_LOCK + axis)) continue;
    for (let other = 0; other < 3; other++) elements[3 * axis + other] = elements[3 * other + axis] = 0;
    elements[4 * axis] = diagonal;
  }
}

export function worldInverseInertia(state: BodyState, target: Matrix3): Matrix3 {
  if (state.type !== 'dynamic' || !state.mass) return target.set(0, 0, 0, 0, 0, 0, 0, 0, 0);
  _axes.setFromMatrix4(_turn.makeRotationFromQuaternion(state.row.getRotation(_rotation)));
  target.fromArray(state.mass, MassRecord.Inertia).premultiply(_axes).multiply(_axes.transpose());
  // A lock bears whatever torque holds it, so only the free axes' part of the tensor is inverted.
  const locks = state.read(BodyRecord.Locks);
  isolateLocked(target, locks, 1);
  isolateLocked(target.invert(), locks, 0);
  return target;
}

function checkEffect(effect: Vector3, limit: number, cause: Vector3Like, call: string): void {
  if (Math.max(Math.abs(effect.x), Math.abs(effect.y), Math.abs(effect.z)) <= limit) return;
  throw new RangeError(`${call}: ${describe(cause)} is far too much for a body of this mass. Use a smaller amount.`);
}

/** Adds a force at the end of `arm` to what the next step applies, or a pure torque if there is no arm. */
export function push(state: BodyState, amount: Vector3Like, arm: Vector3 | undefined, call: string): void {
  load(state, arm ? amount : NO_FORCE, arm ? arm.cross(amount) : amount, amount, call);
}

/** Adds a force and a torque to what the next step applies. An error blames `cause`. */
export function load(
  state: BodyState,
  force: Vector3Like,
  torque: Vector3Like,
  cause: Vector3Like,
  call: string,
): void {
  const { row, mass } = state;
  if (state.type !== 'dynamic' || !mass) return;
  row.getVector(BodyRow.Force, _linear).add(force);
  row.getVector(BodyRow.Torque, _angular).add(torque);
  checkEffect(_linear, MAX_ACCELERATION * mass[MassRecord.Mass], cause, call);
  checkEffect(_angular, MAX_ACCELERATION * smallestMoment(mass), cause, call);
  store(row, FORCE, _linear);
  store(row, TORQUE, _angular);
}

export function strike(state: BodyState, impulse: Vector3Like, arm: Vector3, call: string): void {
  const { row, mass } = state;
  if (state.type !== 'dynamic' || !mass) return;
  const locks = state.read(BodyRecord.Locks);
  _linear.copy(impulse).divideScalar(mass[MassRecord.Mass]);
  for (let axis = 0; axis < 3; axis++) if (isLocked(locks, axis)) _linear.setComponent(axis, 0);
  _linear.add(row.getVector(BodyRow.Velocity, _stored));
  if (arm.lengthSq() > 0) arm.cross(impulse).applyMatrix3(worldInverseInertia(state, _inverseInertia));
  row.getVector(BodyRow.AngularVelocity, _angular).add(arm);
  checkEffect(_linear, MAX_SPEED, impulse, call);
  checkEffect(_angular, MAX_SPEED, impulse, call);
  store(row, VELOCITY, _linear);
  store(row, ANGULAR_VELOCITY, _angular);
}

export function teleport({ row }: BodyState, position: Vector3Like, quaternion?: QuaternionLike): void {
  checkVector(position, MAX_COORDINATE, 'Body.setPose: position');
  if (quaternion !== undefined) {
    assignQuaternion(row, QUATERNION, checkRotation(quaternion, 'Body.setPose: quaternion', _target));
  }
  store(row, POSITION, position);
  row.mark(Edit.Teleport);
}

/** Axis times angle. It is worked out in wasm, as `Math.atan2` differs between hosts. */
export function rotationVectorOf({ x, y, z, w }: Quaternion, target: Vector3): Vector3 {
  rotationVector(x, y, z, w);
  return target.fromArray(heap(), mailbox());
}

/** Gives a kinematic body the velocities that bring it to a pose in one step. */
export function steer(state: BodyState, position: Vector3Like, quaternion?: QuaternionLike): void {
  const { row, member, type } = state;
  if (type !== 'kinematic' || !member) {
    const cause = member ? `is ${type}` : 'is in no world';
    throw new PhysicsError(
      `Body.moveTo: the body ${cause}, and must be kinematic and in a world. Use setPose instead.`,
    );
  }
  checkVector(position, MAX_COORDINATE, 'Body.moveTo: position');
  if (quaternion === undefined) row.getRotation(_target);
  else checkRotation(quaternion, 'Body.moveTo: quaternion', _target);
  localCenter(state, _linear).applyQuaternion(_target).add(position).sub(worldCenter(state, _arm));
  const { timestep } = member.simulation.world;
  checkVector(_linear.divideScalar(timestep), MAX_SPEED, 'Body.moveTo: the velocity needed');
  if (quaternion === undefined) _angular.set(0, 0, 0);
  else rotationVectorOf(_target.multiply(row.getRotation(_rotation).conjugate()), _angular).divideScalar(timestep);
  store(row, VELOCITY, _linear);
  store(row, ANGULAR_VELOCITY, _angular);
}
