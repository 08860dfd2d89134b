// A body's pose and velocities, between its row and the engine.
import type { Body } from '../../index.js';
import { blankRecord, copyVector } from '../../internal.js';
import { MOTION, type Motion } from '../format/body.js';
import { read, type Quat, type Vec3 } from '../format/values.js';
import type { Row, RowData } from '../types.js';
import { rotation, vector } from '../vectors.js';
import { dataPath, writableDataOf } from './overrides.js';

/** What the row and the body last agreed on. */
export type Agreed = Motion;

/** How far from 1 the engine's own rounding leaves the squared length of a rotation. */
const UNIT_TOLERANCE = 1e-6;

/** A copy that holds its numbers unboxed, so that writing them allocates nothing. */
function unboxed<T extends number[]>(values: T): T {
  const copy = blankRecord(values.length);
  for (let index = 0; index < values.length; index++) copy[index] = values[index] + 0;
  return copy as T;
}

function same(values: readonly number[] | undefined, agreed: readonly number[]): boolean {
  if (values?.length !== agreed.length) return false;
  for (let index = 0; index < agreed.length; index++) if (values[index] !== agreed[index]) return false;
  return true;
}

function isUnit([x, y, z, w]: readonly number[]): boolean {
  return Math.abs(x * x + y * y + z * z + w * w - 1) < UNIT_TOLERANCE;
}

export function copyAgreed({ pos, rot, vel, spin, awake }: Agreed): Agreed {
  return { pos: unboxed(pos), rot: unboxed(rot), vel: unboxed(vel), spin: unboxed(spin), awake };
}

export function isAwake(body: Body): boolean {
  return body.enabled && body.type !== 'static' && !body.isSleeping;
}

/** Gives the body what has been edited on its row. Returns whether the row is now to be written, even in sleep. */
export function pushMotion(row: Row, body: Body, agreed: Agreed): boolean {
  const { data } = row;
  const moved = !same(data.pos, agreed.pos) || !same(data.rot, agreed.rot);
  const driven = !same(data.vel, agreed.vel) || !same(data.spin, agreed.spin);
  if (!moved && !driven && data.awake === agreed.awake) return false;

  const carried = Object.entries(data).filter(([, value]) => value != null);
  const motion = read(MOTION, { ...agreed, ...Object.fromEntries(carried) }, dataPath(row));
  if (!same(motion.pos, agreed.pos) || !same(motion.rot, agreed.rot)) {
    body.setPose(vector(motion.pos), rotation(motion.rot));
  }
  if (!same(motion.vel, agreed.vel)) body.velocity = vector(motion.vel);
  if (!same(motion.spin, agreed.spin)) body.angularVelocity = vector(motion.spin);
  if (motion.awake !== agreed.awake) {
    if (motion.awake) body.wakeUp();
    else if (body.enabled) body.sleep();
  }
  Object.assign(agreed, copyAgreed(motion));
  return true;
}

/** Writes a body to its row, into arrays of its own: one that a rule put there may be shared with anything. */
export class MotionWriter {
  private pos: Vec3 | undefined;
  private rot: Quat | undefined;
  private vel: Vec3 | undefined;
  private spin: Vec3 | undefined;

  write(row: Row, body: Body, agreed: Agreed): void {
    try {
      this.fill(row.data, body, agreed);
    } catch {
      // The game has frozen the data or an array. Asking that of each in every step would cost more than the writing.
      this.pos = this.rot = this.vel = this.spin = undefined;
      this.fill(writableDataOf(row), body, agreed);
    }
  }

  private fill(data: RowData, body: Body, agreed: Agreed): void {
    if (!this.pos || this.pos !== data.pos) data.pos = this.pos = unboxed(agreed.pos);
    if (!this.rot || this.rot !== data.rot) data.rot = this.rot = unboxed(agreed.rot);
    if (!this.vel || this.vel !== data.vel) data.vel = this.vel = unboxed(agreed.vel);
    if (!this.spin || this.spin !== data.spin) data.spin = this.spin = unboxed(agreed.spin);
    const isMoving = agreed.awake || isAwake(body);
    copyVector(body, 'position', agreed.pos, this.pos);
    // The engine would stir the last bits of a rotation that it has only been given.
    if (isMoving || !isUnit(agreed.rot)) copyVector(body, 'quaternion', agreed.rot, this.rot);
    else Object.assign(this.rot, agreed.rot);
    copyVector(body, 'velocity', agreed.vel, this.vel);
    copyVector(body, 'angularVelocity', agreed.spin, this.spin);
    agreed.awake = data.awake = isAwake(body);
  }
}
