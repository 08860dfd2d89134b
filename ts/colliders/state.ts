import { Quaternion, type QuaternionLike, type Vector3Like } from 'three';
import { checkBoolean, checkNumber, checkRotation, checkVector, writeVector } from '../input/check.js';
import {
  BITS,
  COEFFICIENT,
  FACTOR,
  FRACTION,
  GROUP_INDEX,
  MAX_COMPONENT,
  MAX_OFFSET,
  MAX_SPEED,
} from '../input/limits.js';
import { WatchedRecord } from '../live/cells.js';
import type { Field } from '../live/vectors.js';
import { place, weighPrimitive, type Mass } from '../mass/records.js';
import { ColliderRecord } from '../wasm/generated/clatter.js';
import { blankRecord } from '../wasm/runtime.js';
import type { ShapeData } from './shape.js';

/** What every collider takes. Vectors are copied. */
export interface ColliderOptions {
  /** Where it is in its body's frame, in metres. @default (0, 0, 0) */
  offset?: Vector3Like;
  /** How it is turned in its body's frame. By default, not at all. */
  rotation?: QuaternionLike;
  /** Coulomb's coefficient. A pair uses the geometric mean. @default 0.5 */
  friction?: number;
  /** The share of an impact's speed that comes back, from 0 to 1. A pair uses the larger. @default 0 */
  restitution?: number;
  /** Resists rolling with a torque of up to this × load × radius. A pair uses the larger. @default 0 */
  rollingResistance?: number;
  /** The groups that it is in, as 32 bits. @default 1 */
  collisionGroups?: number;
  /** The groups that it collides with. Each of a pair must accept the other. @default 0xffffffff */
  collidesWith?: number;
  /** Overrules the groups: two that share a positive index always collide, and a negative one never. @default 0 */
  groupIndex?: number;
  /** Multiplies the impulse that explosions give it. @default 1 */
  explosionScale?: number;
  /** Whether it lets everything through, and weighs nothing. @default false */
  sensor?: boolean;
  /** How fast its surface runs, like a conveyor's belt, in m/s along its own axes. @default (0, 0, 0) */
  surfaceVelocity?: Vector3Like;
  /** Makes it solid only to what lies on the side that this points to, along its own axes. By default, off. */
  oneWay?: Vector3Like;
}

/** A world that a collider is in. */
export interface ColliderUser {
  colliderEdited(state: ColliderState): void;
  colliderResized(state: ColliderState): void;
}

export const OFFSET: Field = { label: 'Collider.offset', start: ColliderRecord.Offset, limit: MAX_OFFSET };
export const ROTATION: Field = { label: 'Collider.rotation', start: ColliderRecord.Rotation, limit: MAX_COMPONENT };
export const ONE_WAY: Field = { label: 'Collider.oneWay', start: ColliderRecord.OneWay, limit: MAX_COMPONENT };
export const SURFACE_VELOCITY: Field = {
  label: 'Collider.surfaceVelocity',
  start: ColliderRecord.SurfaceVelocity,
  limit: MAX_SPEED,
};

const BLANK = /* @__PURE__ */ blankRecord(ColliderRecord.Length);
const NO_USERS: readonly WeakRef<ColliderUser>[] = [];
const _rotation = /* @__PURE__ */ new Quaternion();

function readOptions(options: ColliderOptions, call: string): number[] {
  const { friction = 0.5, restitution = 0, rollingResistance = 0, collisionGroups = 1, collidesWith = -1 } = options;
  const { groupIndex = 0, explosionScale = 1, sensor = false, offset, rotation, surfaceVelocity, oneWay } = options;
  const values = BLANK.slice();
  values[ColliderRecord.Friction] = checkNumber(friction, COEFFICIENT, `${call}: friction`);
  values[ColliderRecord.Restitution] = checkNumber(restitution, FRACTION, `${call}: restitution`);
  values[ColliderRecord.RollingResistance] = checkNumber(rollingResistance, COEFFICIENT, `${call}: rollingResistance`);
  values[ColliderRecord.Groups] = checkNumber(collisionGroups, BITS, `${call}: collisionGroups`) >>> 0;
  values[ColliderRecord.CollidesWith] = checkNumber(collidesWith, BITS, `${call}: collidesWith`) >>> 0;
  values[ColliderRecord.GroupIndex] = checkNumber(groupIndex, GROUP_INDEX, `${call}: groupIndex`);
  values[ColliderRecord.ExplosionScale] = checkNumber(explosionScale, FACTOR, `${call}: explosionScale`);
  values[ColliderRecord.Sensor] = Number(checkBoolean(sensor, `${call}: sensor`));
  const turn = rotation === undefined ? _rotation.identity() : checkRotation(rotation, `${call}: rotation`, _rotation);
  turn.toArray(values, ROTATION.start);
  if (offset !== undefined) readVector(values, OFFSET, offset, `${call}: offset`);
  if (oneWay !== undefined) readVector(values, ONE_WAY, oneWay, `${call}: oneWay`);
  if (surfaceVelocity !== undefined) readVector(values, SURFACE_VELOCITY, surfaceVelocity, `${call}: surfaceVelocity`);
  return values;
}

function readVector(values: number[], { start, limit }: Field, vector: Vector3Like, label: string): void {
  writeVector(values, start, checkVector(vector, limit, label));
}

/** Everything about a collider, behind its public face. Its record holds its place, material and filter. */
export class ColliderState extends WatchedRecord {
  shape: ShapeData;
  private users = NO_USERS;

  constructor(shape: ShapeData, options: ColliderOptions, call: string) {
    super(readOptions(options, call));
    this.shape = shape;
  }

  edited(): void {
    for (const user of this.users) user.deref()?.colliderEdited(this);
  }

  /** Takes a primitive of the same kind. */
  resize(shape: ShapeData): void {
    if (shape === this.shape) return;
    this.shape = shape;
    for (const user of this.users) user.deref()?.colliderResized(this);
  }

  addUser(user: WeakRef<ColliderUser>): void {
    this.users = this.users.length === 0 ? [user] : [...this.users.filter((other) => other.deref()), user];
  }

  removeUser(user: WeakRef<ColliderUser>): void {
    this.users = this.users.filter((other) => other !== user);
  }

  /** Its mass in its body's frame, at unit density, unless it has no volume. */
  weigh(): Mass | undefined {
    const { kind, size, source, mass } = this.shape;
    const own = source ? mass : weighPrimitive(kind, size);
    return own && place(own, this.values);
  }
}
