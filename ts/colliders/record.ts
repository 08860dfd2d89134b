import { Quaternion, type QuaternionLike, type Vector3Like } from 'three';
import { ColliderHandle } from '../engine/colliders.js';
import { handleOf } from '../engine/handle.js';
import { ShapeSource } from '../engine/shapes.js';
import { PhysicsError } from '../errors.js';
import {
  checkBoolean,
  checkChoice,
  checkNumber,
  checkRotation,
  checkVector,
  mustBe,
  writeVector,
} from '../input/check.js';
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
import { warnOnce, type Names } from '../input/names.js';
import type { Field } from '../live/vectors.js';
import { place, weighPrimitive, type Mass } from '../mass/records.js';
import { ColliderRecord, PoseRecord } from '../wasm/generated/clatter.js';
import { blankRecord } from '../wasm/runtime.js';
import type { ShapeData } from './shape.js';

/** How two colliders' coefficients are mixed. Of two rules that differ, the earlier in this list holds. */
export type CombineMode = 'average' | 'min' | 'max' | 'multiply';

/** In the order of their numbers in a record. */
export const COMBINE_MODES = [undefined, 'average', 'min', 'max', 'multiply'] as const;

/** A mode's number in a record. */
export function checkCombineMode(mode: CombineMode | undefined, label: string): number {
  return mode == null ? 0 : COMBINE_MODES.indexOf(checkChoice(mode, COMBINE_MODES.slice(1) as CombineMode[], label));
}

/** What every collider takes. Vectors are copied. */
export interface ColliderOptions {
  /** Where it is in its body's frame, in metres. @default (0, 0, 0) */
  offset?: Vector3Like;
  /** How it is turned in its body's frame. By default, not at all. */
  rotation?: QuaternionLike;
  /** Coulomb's coefficient. By default, a pair uses the geometric mean. @default 0.5 */
  friction?: number;
  /** The share of an impact's speed that comes back, from 0 to 1. By default, a pair uses the larger. @default 0 */
  restitution?: number;
  /** How a pair's friction is found. By default, as the other collider says, or else by the geometric mean. */
  frictionCombine?: CombineMode;
  /** How a pair's restitution is found. By default, as the other collider says, or else it is the larger. */
  restitutionCombine?: CombineMode;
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
  /** Yours to use. @default {} */
  userData?: Record<string, unknown>;
}

/** What a body's options may say of the collider that is fitted to it. */
export type FittedOptions = Omit<ColliderOptions, 'offset' | 'rotation' | 'userData'>;

export const FITTED_OPTIONS: Names<FittedOptions> = {
  friction: 1,
  restitution: 1,
  frictionCombine: 1,
  restitutionCombine: 1,
  rollingResistance: 1,
  collisionGroups: 1,
  collidesWith: 1,
  groupIndex: 1,
  explosionScale: 1,
  sensor: 1,
  surfaceVelocity: 1,
  oneWay: 1,
};

export const COLLIDER_OPTIONS: Names<ColliderOptions> = { ...FITTED_OPTIONS, offset: 1, rotation: 1, userData: 1 };

export const OWN_USER_DATA = Symbol('userData');

export const OFFSET: Field = { label: 'Collider.offset', start: ColliderRecord.Offset, limit: MAX_OFFSET };
export const ROTATION: Field = { label: 'Collider.rotation', start: ColliderRecord.Rotation, limit: MAX_COMPONENT };
export const ONE_WAY: Field = { label: 'Collider.oneWay', start: ColliderRecord.OneWay, limit: MAX_COMPONENT };
export const SURFACE_VELOCITY: Field = {
  label: 'Collider.surfaceVelocity',
  start: ColliderRecord.SurfaceVelocity,
  limit: MAX_SPEED,
};

const _rotation = /* @__PURE__ */ new Quaternion();

function defaultRecord(): number[] {
  const record = blankRecord(ColliderRecord.Length);
  record[ColliderRecord.Friction] = 0.5;
  record[ColliderRecord.Groups] = record[ColliderRecord.ExplosionScale] = 1;
  record[ColliderRecord.CollidesWith] = 0xffffffff;
  _rotation.identity().toArray(record, ColliderRecord.Rotation);
  return record;
}

const DEFAULT_RECORD = /* @__PURE__ */ defaultRecord();
/** Takes what is read only to be checked. */
const _record = /* @__PURE__ */ defaultRecord();

function putVector(record: number[], { start, limit }: Field, vector: Vector3Like, label: string): void {
  writeVector(record, start, checkVector(vector, limit, label));
}

function readMaterial(record: number[], options: ColliderOptions, call: string): void {
  const { friction, restitution, rollingResistance: rolling, explosionScale: blast, surfaceVelocity, oneWay } = options;
  if (friction !== undefined) record[ColliderRecord.Friction] = checkNumber(friction, COEFFICIENT, `${call}: friction`);
  if (restitution !== undefined) {
    record[ColliderRecord.Restitution] = checkNumber(restitution, FRACTION, `${call}: restitution`);
  }
  if (rolling !== undefined) {
    record[ColliderRecord.RollingResistance] = checkNumber(rolling, COEFFICIENT, `${call}: rollingResistance`);
  }
  if (blast !== undefined)
    record[ColliderRecord.ExplosionScale] = checkNumber(blast, FACTOR, `${call}: explosionScale`);
  if (options.frictionCombine !== undefined) {
    record[ColliderRecord.FrictionCombine] = checkCombineMode(options.frictionCombine, `${call}: frictionCombine`);
  }
  if (options.restitutionCombine !== undefined) {
    record[ColliderRecord.RestitutionCombine] = checkCombineMode(
      options.restitutionCombine,
      `${call}: restitutionCombine`,
    );
  }
  if (oneWay !== undefined) putVector(record, ONE_WAY, oneWay, `${call}: oneWay`);
  if (surfaceVelocity !== undefined) putVector(record, SURFACE_VELOCITY, surfaceVelocity, `${call}: surfaceVelocity`);
}

function readFilter(record: number[], options: ColliderOptions, call: string): void {
  const { collisionGroups: groups, collidesWith: mask, groupIndex: index, sensor } = options;
  if (groups !== undefined) record[ColliderRecord.Groups] = checkNumber(groups, BITS, `${call}: collisionGroups`) >>> 0;
  if (mask !== undefined) record[ColliderRecord.CollidesWith] = checkNumber(mask, BITS, `${call}: collidesWith`) >>> 0;
  if (index !== undefined) record[ColliderRecord.GroupIndex] = checkNumber(index, GROUP_INDEX, `${call}: groupIndex`);
  if (sensor !== undefined) record[ColliderRecord.Sensor] = Number(checkBoolean(sensor, `${call}: sensor`));
}

/** Whether a body's option says anything of its collider. */
export function isGiven(name: string, value: unknown): boolean {
  return value != null && !(name === 'oneWay' && value === false);
}

/** Those among a body's options that are for its fitted collider. A bad one is dropped, as programs that pass one run. */
export function pickFittedOptions(options: FittedOptions, call: string): FittedOptions | undefined {
  let picked: Record<string, unknown> | undefined;
  for (const name in FITTED_OPTIONS) {
    const value = options[name as keyof FittedOptions];
    if (!isGiven(name, value)) continue;
    try {
      const option = { [name]: value };
      readMaterial(_record, option, call);
      readFilter(_record, option, call);
      (picked ??= {})[name] = value;
    } catch (error) {
      warnOnce(`${(error as Error).message} It is ignored: correct it, or leave it out.`, `${call}: ${name}`);
    }
  }
  return picked;
}

/** The handle of a new collider. Only what is given is checked, which saves making a label for each option. */
export function makeHandle(shape: ShapeData, options: ColliderOptions, call: string): ColliderHandle {
  const record = DEFAULT_RECORD.slice();
  const { offset, rotation } = options;
  readMaterial(record, options, call);
  readFilter(record, options, call);
  if (rotation !== undefined) checkRotation(rotation, `${call}: rotation`, _rotation).toArray(record, ROTATION.start);
  if (offset !== undefined) putVector(record, OFFSET, offset, `${call}: offset`);
  record[ColliderRecord.Kind] = shape.kind;
  if (shape instanceof ShapeSource) return new ColliderHandle(record, shape);
  for (let axis = 0; axis < shape.size.length; axis++) record[ColliderRecord.Size + axis] = shape.size[axis];
  return new ColliderHandle(record, undefined);
}

/** What lies behind a collider. Refuses any other value. */
export function colliderHandle(value: unknown, call: string): ColliderHandle {
  const handle = handleOf(value, ColliderHandle);
  if (handle) return handle;
  throw new PhysicsError(mustBe(`${call}: each collider`, 'a Collider, such as a BoxCollider', value));
}

/** Its mass in its body's frame, at unit density, unless it has no volume. */
export function weighCollider(handle: ColliderHandle): Mass | undefined {
  const own = handle.source
    ? handle.source.hull?.mass
    : weighPrimitive(handle.kind, handle.copy(ColliderRecord.Size, 3));
  return own && place(own, handle.copy(ColliderRecord.Offset, PoseRecord.Length));
}
