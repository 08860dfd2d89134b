import { Quaternion, type Object3D } from 'three';
import { colliderState, type Collider } from '../colliders/collider.js';
import { PhysicsError } from '../errors.js';
import { checkBoolean, checkChoice, checkNumber, checkRotation, checkVector, writeVector } from '../input/check.js';
import { COEFFICIENT, FACTOR, MAX_COORDINATE, MAX_GRAVITY, MAX_SPEED, NOT_NEGATIVE } from '../input/limits.js';
import { WatchedRecord } from '../live/cells.js';
import type { Field } from '../live/vectors.js';
import { recordOf, type MassProperties } from '../mass/mass-properties.js';
import { checkDynamicMass, checkSpecification, scaleTo, type Mass, type MassSpecification } from '../mass/records.js';
import type { Voxels } from '../mass/voxels.js';
import { BodyKind, BodyRecord, BodyRow, Edit, ShapeKind } from '../wasm/generated/clatter.js';
import { blankRecord } from '../wasm/runtime.js';
import type { Member } from '../world/member.js';
import { checkDrawnRigid, locate, type BoundInstance } from './binding.js';
import type { Blueprint } from './blueprint.js';
import type { Body } from './body.js';
import { checkLocks } from './locks.js';
import type { Behavior, BodyOptions, BodyType } from './options.js';
import { Row } from './row.js';
import type { Weigher } from './weigh.js';

const KINDS: Record<BodyType, BodyKind> = {
  dynamic: BodyKind.Dynamic,
  kinematic: BodyKind.Kinematic,
  static: BodyKind.Static,
};
const TYPES = /* @__PURE__ */ Object.keys(KINDS) as BodyType[];
const BLANK = /* @__PURE__ */ blankRecord(BodyRecord.Length);
const NONE: readonly never[] = /* @__PURE__ */ Object.freeze([]);
const _rotation = /* @__PURE__ */ new Quaternion();

export const OWN_GRAVITY: Field = { label: 'Body.gravity', start: BodyRecord.Gravity, limit: MAX_GRAVITY };

/** A negative speed stands for the world's. */
export function checkSleepSpeed(speed: number | null | undefined, label: string): number {
  return speed == null ? -1 : checkNumber(speed, NOT_NEGATIVE, label);
}

function readProperties(options: BodyOptions, type: BodyType, call: string): number[] {
  const { linearDamping = 0, angularDamping = 0, gravityScale = 1, canSleep = true, enabled = true, locks } = options;
  const values = BLANK.slice();
  values[BodyRecord.Kind] = KINDS[type];
  values[BodyRecord.Enabled] = Number(checkBoolean(enabled, `${call}: enabled`));
  values[BodyRecord.CanSleep] = Number(checkBoolean(canSleep, `${call}: canSleep`));
  values[BodyRecord.LinearDamping] = checkNumber(linearDamping, COEFFICIENT, `${call}: linearDamping`);
  values[BodyRecord.AngularDamping] = checkNumber(angularDamping, COEFFICIENT, `${call}: angularDamping`);
  values[BodyRecord.GravityScale] = checkNumber(gravityScale, FACTOR, `${call}: gravityScale`);
  values[BodyRecord.SleepSpeed] = checkSleepSpeed(options.sleepSpeed, `${call}: sleepSpeed`);
  values[BodyRecord.RecyclesContacts] = 1;
  if (options.gravity != null) {
    writeVector(values, BodyRecord.Gravity, checkVector(options.gravity, MAX_GRAVITY, `${call}: gravity`));
    values[BodyRecord.HasGravity] = 1;
  }
  if (locks !== undefined) values[BodyRecord.Locks] = checkLocks(locks, `${call}: locks`);
  return values;
}

/** Refuses what is no collider, and a mesh on a dynamic body. */
export function checkCollider(collider: Collider, type: BodyType, call: string): void {
  if (colliderState(collider, call).shape.kind !== ShapeKind.Mesh || type !== 'dynamic') return;
  throw new PhysicsError(
    `${call}: a dynamic body cannot carry a mesh collider. Use 'convex' or several colliders, or make it static or kinematic.`,
  );
}

/** Everything about a body, behind its public face. Its record holds the body's properties. */
export class BodyState extends WatchedRecord {
  readonly body: Body;
  readonly row = new Row();
  readonly object: Object3D | undefined;
  readonly bound: BoundInstance | undefined;
  readonly voxels: Voxels | undefined;
  readonly movesObject: boolean;
  type: BodyType;
  /** Replaced, never changed, so that a loop over it is not disturbed. */
  colliders: readonly Collider[];
  /** Replaced like `colliders`. */
  behaviors: readonly Behavior[] = NONE;
  /** A body that is not dynamic is weighed only when it has to be. */
  mass: Mass | undefined = undefined;
  /** The public copy of `mass`, once there is one. */
  massProperties: MassProperties | undefined = undefined;
  /** Its place in a world. */
  member: Member | undefined = undefined;
  private readonly specification: MassSpecification;
  private readonly weigher: Weigher;

  constructor(body: Body, { call, options, object, bound, voxels, colliders, weigh }: Blueprint) {
    const { massProperties } = options;
    const type = checkChoice(options.type ?? 'dynamic', TYPES, `${call}: type`);
    super(readProperties(options, type, call));
    this.body = body;
    this.type = type;
    this.object = object;
    this.bound = bound;
    this.voxels = voxels;
    this.movesObject = checkBoolean(options.movesObject ?? true, `${call}: movesObject`);
    this.colliders = colliders.length > 1 ? [...new Set(colliders)] : colliders;
    for (const collider of this.colliders) checkCollider(collider, type, call);
    this.readMotion(options, call);

    this.specification = checkSpecification(options, call);
    this.weigher = weigh;
    if (massProperties !== undefined) this.readMassProperties(massProperties, call);
    else if (type === 'dynamic') this.setMass(this.weigh(call), call);
  }

  edited(): void {
    this.member?.sendProperties();
  }

  /** Whether `syncObjects` writes to its object or instance. */
  get isDrawn(): boolean {
    return this.movesObject || this.type === 'dynamic';
  }

  get isSleeping(): boolean {
    if (this.type !== 'dynamic' || !this.read(BodyRecord.Enabled)) return false;
    return this.member ? !this.member.isAwake() : this.row.sleeping;
  }

  /** Its place in a world, for a call that cannot do without one. */
  requireMember(call: string): Member {
    if (this.member) return this.member;
    throw new PhysicsError(`${call}: the body is in no world. Add it to one first.`);
  }

  wake(): void {
    if (this.member) this.member.wake();
    else this.row.sleeping = false;
  }

  sleep(): void {
    if (this.type !== 'dynamic') return;
    this.row.clear(BodyRow.Velocity);
    if (this.member) this.member.sleep();
    else this.row.sleeping = true;
  }

  /** Its mass as it stands, or as its options and its shape give it. */
  weigh(call: string): Mass {
    return this.mass ?? scaleTo(this.weigher(this, call), this.specification);
  }

  setMass(mass: Mass, call: string, publicCopy?: MassProperties): void {
    this.mass = checkDynamicMass(mass, call);
    this.massProperties = publicCopy;
    this.member?.sendMass(mass);
    this.row.mark(Edit.Velocity);
  }

  setType(type: BodyType): void {
    const call = 'Body.setType';
    if (checkChoice(type, TYPES, `${call}: type`) === this.type) return;
    if (type === 'dynamic') {
      for (const collider of this.colliders) checkCollider(collider, type, call);
      if (this.member) checkDrawnRigid(this.object, this.bound?.instance, call);
      if (!this.mass) this.setMass(this.weigh(call), call);
    }
    // A static body may have been given velocities, which meant nothing.
    this.row.clear(type === 'static' || this.type === 'static' ? BodyRow.Velocity : BodyRow.Force);
    this.type = type;
    this.edit(BodyRecord.Kind, KINDS[type]);
    this.row.mark(Edit.Velocity);
    this.member?.typeChanged();
  }

  private readMassProperties(properties: MassProperties, call: string): void {
    const record = recordOf(properties, `${call}: massProperties`);
    const { mass } = this.specification;
    if (mass === undefined) this.setMass(record, call, properties);
    else this.setMass(scaleTo(record, { mass }), call);
  }

  private readMotion({ position, quaternion, velocity, angularVelocity }: BodyOptions, call: string): void {
    const { values } = this.row;
    const found = locate(this.object, this.bound?.instance);
    const origin = position ?? found?.position;
    const turn = quaternion ?? found?.quaternion;
    if (origin !== undefined) {
      writeVector(values, BodyRow.Position, checkVector(origin, MAX_COORDINATE, `${call}: position`));
    }
    if (turn === undefined) _rotation.identity();
    else checkRotation(turn, `${call}: quaternion`, _rotation);
    _rotation.toArray(values, BodyRow.Quaternion);
    if (velocity !== undefined) {
      writeVector(values, BodyRow.Velocity, checkVector(velocity, MAX_SPEED, `${call}: velocity`));
    }
    if (angularVelocity !== undefined) {
      writeVector(values, BodyRow.AngularVelocity, checkVector(angularVelocity, MAX_SPEED, `${call}: angularVelocity`));
    }
    this.row.drawn = !position && !quaternion;
  }
}
