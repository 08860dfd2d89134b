// From a user's options to a new body's record.
import { Quaternion, type InstancedMesh, type Object3D } from 'three';
import type { Collider } from '../colliders/collider.js';
import { colliderHandle } from '../colliders/record.js';
import { DRAWN } from '../engine/bodies.js';
import { PhysicsError } from '../errors.js';
import type { Triangles } from '../geometry/read.js';
import {
  checkArray,
  checkBoolean,
  checkChoice,
  checkNumber,
  checkRotation,
  checkVector,
  mustBe,
  writeVector,
} from '../input/check.js';
import { COEFFICIENT, FACTOR, MAX_COORDINATE, MAX_GRAVITY, MAX_SPEED, NOT_NEGATIVE } from '../input/limits.js';
import { recordOf } from '../mass/mass-properties.js';
import { checkDynamicMass, checkSpecification, scaleTo } from '../mass/records.js';
import { Voxels } from '../mass/voxels.js';
import { BodyRecord, ShapeKind } from '../wasm/generated/clatter.js';
import { blankRecord } from '../wasm/runtime.js';
import { locate } from './binding.js';
import { checkLocks } from './locks.js';
import type { BodyOptions, BodyType, ObjectBodyOptions } from './options.js';
import { NONE, TYPES, type BodyState, type Origin, type Weighing } from './state.js';
import { weigh } from './weigh.js';

/** What is bound to a body, and what its meshes supply in place of options. */
export interface Source {
  readonly object?: Object3D;
  readonly instance?: { readonly mesh: InstancedMesh; readonly index: number; readonly scale: readonly number[] };
  readonly from: Weighing['from'];
  /** They come before those of the options. */
  readonly colliders?: Collider | readonly Collider[];
  readonly voxels?: Voxels;
  readonly triangles?: Triangles;
}

function plainOrigin(from: Weighing['from']): Origin {
  return {
    mesh: undefined,
    scale: NONE,
    voxels: undefined,
    movesObject: true,
    weighing: { from },
    givenMass: undefined,
  };
}

export const PLAIN = /* @__PURE__ */ plainOrigin('colliders');
export const PLAIN_MESHES = /* @__PURE__ */ plainOrigin('meshes');

function defaultRecord(): number[] {
  const record = blankRecord(DRAWN + 1);
  for (const at of [BodyRecord.Enabled, BodyRecord.CanSleep, BodyRecord.GravityScale, BodyRecord.RecyclesContacts]) {
    record[at] = 1;
  }
  record[BodyRecord.SleepSpeed] = -1;
  _rotation.identity().toArray(record, BodyRecord.Quaternion);
  return record;
}

const _rotation = /* @__PURE__ */ new Quaternion();
/** New bodies share it until they are configured. */
export const DEFAULT_RECORD = /* @__PURE__ */ defaultRecord();

/** A negative speed stands for the world's. */
export function checkSleepSpeed(speed: number | null | undefined, label: string): number {
  return speed == null ? -1 : checkNumber(speed, NOT_NEGATIVE, label);
}

/** Refuses what is no collider, and a mesh on a dynamic body. */
export function checkCollider(collider: Collider, type: BodyType, call: string): void {
  if (colliderHandle(collider, call).kind !== ShapeKind.Mesh || type !== 'dynamic') return;
  throw new PhysicsError(
    `${call}: a dynamic body cannot carry a mesh collider. Use 'convex', or decompose from 'clatter/concave' for a concave shape, or make it static or kinematic.`,
  );
}

/** Only what is given is checked, which saves making a label for each option. */
function readSettings(record: number[], options: BodyOptions, call: string): void {
  const { enabled, canSleep, linearDamping, angularDamping, gravityScale, sleepSpeed, gravity, locks } = options;
  if (enabled !== undefined) record[BodyRecord.Enabled] = Number(checkBoolean(enabled, `${call}: enabled`));
  if (canSleep !== undefined) record[BodyRecord.CanSleep] = Number(checkBoolean(canSleep, `${call}: canSleep`));
  if (linearDamping !== undefined) {
    record[BodyRecord.LinearDamping] = checkNumber(linearDamping, COEFFICIENT, `${call}: linearDamping`);
  }
  if (angularDamping !== undefined) {
    record[BodyRecord.AngularDamping] = checkNumber(angularDamping, COEFFICIENT, `${call}: angularDamping`);
  }
  if (gravityScale !== undefined) {
    record[BodyRecord.GravityScale] = checkNumber(gravityScale, FACTOR, `${call}: gravityScale`);
  }
  if (sleepSpeed !== undefined) record[BodyRecord.SleepSpeed] = checkSleepSpeed(sleepSpeed, `${call}: sleepSpeed`);
  if (gravity != null) {
    writeVector(record, BodyRecord.Gravity, checkVector(gravity, MAX_GRAVITY, `${call}: gravity`));
    record[BodyRecord.HasGravity] = 1;
  }
  if (locks !== undefined) record[BodyRecord.Locks] = checkLocks(locks, `${call}: locks`);
}

function readMotion(record: number[], options: BodyOptions, { object, instance }: Source, call: string): void {
  const { position, quaternion, velocity, angularVelocity } = options;
  const found = locate(object, instance);
  const origin = position ?? found?.position;
  const turn = quaternion ?? found?.quaternion;
  if (origin !== undefined) {
    writeVector(record, BodyRecord.Position, checkVector(origin, MAX_COORDINATE, `${call}: position`));
  }
  if (turn !== undefined) checkRotation(turn, `${call}: quaternion`, _rotation).toArray(record, BodyRecord.Quaternion);
  if (velocity !== undefined) {
    writeVector(record, BodyRecord.Velocity, checkVector(velocity, MAX_SPEED, `${call}: velocity`));
  }
  if (angularVelocity !== undefined) {
    writeVector(
      record,
      BodyRecord.AngularVelocity,
      checkVector(angularVelocity, MAX_SPEED, `${call}: angularVelocity`),
    );
  }
  record[DRAWN] = Number(!position && !quaternion);
}

function readColliders(state: BodyState, { colliders = NONE }: BodyOptions, source: Source, call: string): void {
  const given = checkArray(colliders, `${call}: colliders`);
  const all = source.colliders === undefined ? given : ([] as Collider[]).concat(source.colliders, given);
  for (const collider of all) checkCollider(collider, state.type, call);
  state.colliders = all.length > 1 ? [...new Set(all)] : (all[0] ?? NONE);
}

function readOrigin(options: ObjectBodyOptions, { instance, from, voxels: made }: Source, call: string): Origin {
  const { voxels: given, weldTolerance, allowOpenMesh, massProperties: properties } = options;
  if (given !== undefined && !(given instanceof Voxels)) {
    throw new PhysicsError(mustBe(`${call}: voxels`, 'the result of Voxels.fromGeometry', given));
  }
  const movesObject = checkBoolean(options.movesObject ?? true, `${call}: movesObject`);
  const { mass, density } = checkSpecification(options, call);
  const weighing = { from, mass, density, weldTolerance, allowOpenMesh };
  const givenMass =
    properties === undefined ? undefined : { properties, record: recordOf(properties, `${call}: massProperties`) };
  const { mesh, scale = NONE } = instance ?? {};
  return { mesh, scale, voxels: made ?? given, movesObject, weighing, givenMass };
}

/** The shared origin that can stand for one, which saves each body a copy. */
function simplest(origin: Origin, isWeighed: boolean): Origin {
  if (origin.mesh || origin.voxels || origin.givenMass || !origin.movesObject) return origin;
  const { from, mass, density, weldTolerance, allowOpenMesh } = origin.weighing;
  if (!isWeighed && (mass ?? density ?? weldTolerance ?? allowOpenMesh) !== undefined) return origin;
  return from === 'colliders' ? PLAIN : PLAIN_MESHES;
}

/** Sets up a new body. */
export function configure(state: BodyState, options: BodyOptions, source: Source, call: string): void {
  const record = (state.detached = DEFAULT_RECORD.slice());
  const { mass } = options;
  record[BodyRecord.Kind] = TYPES.indexOf(checkChoice(options.type ?? 'dynamic', TYPES, `${call}: type`));
  readSettings(record, options, call);
  readColliders(state, options, source, call);
  readMotion(record, options, source, call);
  state.follower = source.object ?? source.instance?.index;
  state.origin = readOrigin(options, source, call);
  const given = state.origin.givenMass?.record;
  if (given) state.setMass(checkDynamicMass(mass === undefined ? given : scaleTo(given, { mass }), call));
  else if (state.isDynamic) state.setMass(checkDynamicMass(weigh(state, call, source.triangles), call));
  state.origin = simplest(state.origin, record[BodyRecord.Mass] > 0);
}
