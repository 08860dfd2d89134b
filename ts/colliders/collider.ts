import type { Quaternion, QuaternionLike, Vector3, Vector3Like } from 'three';
import type { ColliderHandle } from '../engine/colliders.js';
import { HANDLE } from '../engine/handle.js';
import { checkBoolean, checkNumber } from '../input/check.js';
import { BITS, COEFFICIENT, FACTOR, FRACTION, GROUP_INDEX } from '../input/limits.js';
import { keepUnproxied, refuseProxy } from '../input/proxies.js';
import { liveQuaternion, liveVector } from '../live/vectors.js';
import { fromRecord, type MassProperties } from '../mass/mass-properties.js';
import { checkSpecification, MASS_SPECIFICATION, scaleTo, type MassSpecification } from '../mass/records.js';
import { ColliderRecord } from '../wasm/generated/clatter.js';
import { colliderHandle, makeHandle, weighCollider, type ColliderOptions } from './record.js';
import { checkCombineMode, COMBINE_MODES, type CombineMode } from './record.js';
import { OFFSET, ONE_WAY, OWN_USER_DATA, ROTATION, SURFACE_VELOCITY } from './record.js';
import type { ShapeData } from './shape.js';

/** The name of a collider's shape. */
export type ColliderShape =
  'sphere' | 'box' | 'capsule' | 'cylinder' | 'cone' | 'convex' | 'plane' | 'heightfield' | 'mesh';

/** The objects that a collider makes when they are first asked for. */
interface Views {
  offset?: Vector3;
  rotation?: Quaternion;
  surfaceVelocity?: Vector3;
  oneWay?: Vector3;
  userData?: Record<string, unknown>;
}

const WITHOUT_VOLUME: readonly ColliderShape[] = ['plane', 'heightfield', 'mesh'];

/**
 * A shape that a body collides as, with its material and filter. The shape is fixed but for a capsule's length and a
 * heightfield's heights, and all the rest can be changed at any time. One collider may sit on many bodies, in many worlds, and a change then
 * reaches them all.
 */
export abstract class Collider {
  /** The name of its shape. */
  abstract readonly shape: ColliderShape;

  readonly #handle: ColliderHandle;
  #views?: Views;

  /** @internal */
  protected constructor(shape: ShapeData, options: ColliderOptions, call: string) {
    this.#handle = makeHandle(shape, options, call);
    if (options.userData != null) this.#views = { userData: options.userData };
  }

  /** @internal */
  get [HANDLE](): ColliderHandle {
    return #handle in this ? this.#handle : refuseProxy('Collider');
  }

  /** Yours to use. @default {} */
  get userData(): Record<string, unknown> {
    return ((this.#views ??= {}).userData ??= {});
  }
  set userData(value: Record<string, unknown>) {
    // An own property shows in JSON and in spreads, and only the colliders that are given one pay for it.
    Object.defineProperty(this, 'userData', { value, writable: true, enumerable: true, configurable: true });
  }

  /** @internal Its `userData`, without making one for each of the many colliders that have none. */
  get [OWN_USER_DATA](): unknown {
    return Object.hasOwn(this, 'userData') ? this.userData : this.#views?.userData;
  }

  /** Where it is in its body's frame, in metres. It may be edited in place. @default (0, 0, 0) */
  get offset(): Vector3 {
    return ((this.#views ??= {}).offset ??= liveVector(this.#handle, OFFSET));
  }
  set offset(value: Vector3Like) {
    this.offset.copy(value);
  }

  /** How it is turned in its body's frame. It may be edited in place. */
  get rotation(): Quaternion {
    return ((this.#views ??= {}).rotation ??= liveQuaternion(this.#handle, ROTATION));
  }
  set rotation(value: QuaternionLike) {
    this.rotation.copy(value);
  }

  /** Coulomb's coefficient. By default, a pair uses the geometric mean. @default 0.5 */
  get friction(): number {
    return this.#handle.read(ColliderRecord.Friction);
  }
  set friction(value: number) {
    this.#handle.edit(ColliderRecord.Friction, checkNumber(value, COEFFICIENT, 'Collider.friction'));
  }

  /** The share of an impact's speed that comes back, from 0 to 1. By default, a pair uses the larger. @default 0 */
  get restitution(): number {
    return this.#handle.read(ColliderRecord.Restitution);
  }
  set restitution(value: number) {
    this.#handle.edit(ColliderRecord.Restitution, checkNumber(value, FRACTION, 'Collider.restitution'));
  }

  /** How a pair's friction is found. By default, as the other collider says, or else by the geometric mean. */
  get frictionCombine(): CombineMode | undefined {
    return COMBINE_MODES[this.#handle.read(ColliderRecord.FrictionCombine)];
  }
  set frictionCombine(value: CombineMode | undefined) {
    this.#handle.edit(ColliderRecord.FrictionCombine, checkCombineMode(value, 'Collider.frictionCombine'));
  }

  /** How a pair's restitution is found. By default, as the other collider says, or else it is the larger. */
  get restitutionCombine(): CombineMode | undefined {
    return COMBINE_MODES[this.#handle.read(ColliderRecord.RestitutionCombine)];
  }
  set restitutionCombine(value: CombineMode | undefined) {
    this.#handle.edit(ColliderRecord.RestitutionCombine, checkCombineMode(value, 'Collider.restitutionCombine'));
  }

  /** Resists rolling with a torque of up to this × load × radius. A pair uses the larger. @default 0 */
  get rollingResistance(): number {
    return this.#handle.read(ColliderRecord.RollingResistance);
  }
  set rollingResistance(value: number) {
    this.#handle.edit(ColliderRecord.RollingResistance, checkNumber(value, COEFFICIENT, 'Collider.rollingResistance'));
  }

  /** The groups that it is in, as 32 bits. @default 1 */
  get collisionGroups(): number {
    return this.#handle.read(ColliderRecord.Groups);
  }
  set collisionGroups(value: number) {
    this.#handle.edit(ColliderRecord.Groups, checkNumber(value, BITS, 'Collider.collisionGroups') >>> 0);
  }

  /** The groups that it collides with. Each of a pair must accept the other. @default 0xffffffff */
  get collidesWith(): number {
    return this.#handle.read(ColliderRecord.CollidesWith);
  }
  set collidesWith(value: number) {
    this.#handle.edit(ColliderRecord.CollidesWith, checkNumber(value, BITS, 'Collider.collidesWith') >>> 0);
  }

  /** Overrules the groups: two that share a positive index always collide, and a negative one never. @default 0 */
  get groupIndex(): number {
    return this.#handle.read(ColliderRecord.GroupIndex);
  }
  set groupIndex(value: number) {
    this.#handle.edit(ColliderRecord.GroupIndex, checkNumber(value, GROUP_INDEX, 'Collider.groupIndex'));
  }

  /** Multiplies the impulse that explosions give it. @default 1 */
  get explosionScale(): number {
    return this.#handle.read(ColliderRecord.ExplosionScale);
  }
  set explosionScale(value: number) {
    this.#handle.edit(ColliderRecord.ExplosionScale, checkNumber(value, FACTOR, 'Collider.explosionScale'));
  }

  /** Whether it lets everything through. @default false */
  get sensor(): boolean {
    return this.#handle.read(ColliderRecord.Sensor) === 1;
  }
  set sensor(value: boolean) {
    this.#handle.edit(ColliderRecord.Sensor, Number(checkBoolean(value, 'Collider.sensor')));
  }

  /** How fast its surface runs, in m/s along its own axes. It may be edited in place. @default (0, 0, 0) */
  get surfaceVelocity(): Vector3 {
    return ((this.#views ??= {}).surfaceVelocity ??= liveVector(this.#handle, SURFACE_VELOCITY));
  }
  set surfaceVelocity(value: Vector3Like | undefined) {
    this.surfaceVelocity.copy(value ?? { x: 0, y: 0, z: 0 });
  }

  /** Unless this is zero, it is solid only to what lies on the side that this points to. @default (0, 0, 0) */
  get oneWay(): Vector3 {
    return ((this.#views ??= {}).oneWay ??= liveVector(this.#handle, ONE_WAY));
  }
  set oneWay(value: Vector3Like | undefined) {
    this.oneWay.copy(value ?? { x: 0, y: 0, z: 0 });
  }

  /** What its shape weighs, in its body's frame. A plane, heightfield or mesh weighs nothing, and gives undefined. */
  massProperties(specification: MassSpecification = {}): MassProperties | undefined {
    const amount = checkSpecification(specification, 'Collider.massProperties', MASS_SPECIFICATION);
    const solid = weighCollider(this.#handle);
    return solid && fromRecord(scaleTo(solid, amount));
  }

  /** Whether their groups and their shapes let the two meet. */
  canCollideWith(other: Collider): boolean {
    colliderHandle(other, 'Collider.canCollideWith');
    if (WITHOUT_VOLUME.includes(this.shape) && WITHOUT_VOLUME.includes(other.shape)) return false;
    if (this.groupIndex !== 0 && this.groupIndex === other.groupIndex) return this.groupIndex > 0;
    return (this.collisionGroups & other.collidesWith) !== 0 && (other.collisionGroups & this.collidesWith) !== 0;
  }
}

keepUnproxied(Collider.prototype);
