import { Box3, Matrix3, Quaternion, Vector3, type Object3D, type QuaternionLike, type Vector3Like } from 'three';
import type { Collider } from '../colliders/collider.js';
import { drawBody } from '../draw/single.js';
import { HANDLE } from '../engine/handle.js';
import { PhysicsError } from '../errors.js';
import type { Contact } from '../events/types.js';
import { checkBoolean, checkNumber, checkOptions, checkTarget, mustBe } from '../input/check.js';
import { COEFFICIENT, FACTOR, FRACTION, MAX_GRAVITY } from '../input/limits.js';
import { keepUnproxied, refuseProxy } from '../input/proxies.js';
import { assignVector, liveQuaternion, liveVector, type Field } from '../live/vectors.js';
import { fromRecord, recordOf, type MassProperties } from '../mass/mass-properties.js';
import { checkDynamicMass, checkPositive, scaleTo, type Mass } from '../mass/records.js';
import type { Voxels } from '../mass/voxels.js';
import { readBounds } from '../queries/bounds.js';
import { BodyRecord, Edit, PointKind } from '../wasm/generated/clatter.js';
import type { World } from '../world/world.js';
import { bindBody, checkBoundObject, checkInstance } from './binding.js';
import { checkSleepSpeed, configure, DEFAULT_RECORD, PLAIN } from './create.js';
import { BARE, configureForObject } from './from-meshes.js';
import { checkLocks, liveLocks, type Locks } from './locks.js';
import {
  addImpulse,
  addLoad,
  checkPoint,
  liveLoad,
  momentOf,
  SPIN,
  steer,
  VELOCITY,
  velocityAt,
  worldInverseInertia,
  ZERO,
} from './motion.js';
import {
  BODY_OPTIONS,
  type Behavior,
  type BodyInstance,
  type BodyOptions,
  type BodyType,
  type ObjectBodyOptions,
} from './options.js';
import { addBehavior, addCollider, removeBehavior, removeCollider, setType } from './parts.js';
import {
  directionToWorld,
  interpolatePose,
  pointToLocal,
  pointToWorld,
  POSITION,
  QUATERNION,
  teleport,
  worldCenter,
} from './pose.js';
import { lend, listOf } from './collider-list.js';
import { BodyState, type ShownMass } from './state.js';
import { weigh } from './weigh.js';
import { applyWind, type WindOptions } from './wind.js';

// Here, because the declarations of every entry point lead to this file's.
export type {} from '../old-three.js';

const _position = /* @__PURE__ */ new Vector3();
const _quaternion = /* @__PURE__ */ new Quaternion();

const OWN_GRAVITY: Field = { label: 'Body.gravity', start: BodyRecord.Gravity, limit: MAX_GRAVITY };

/** The objects that a body makes when they are first asked for, besides the two that most programs do ask for. */
interface Views {
  velocity?: Vector3;
  angularVelocity?: Vector3;
  force?: Vector3;
  torque?: Vector3;
  gravity?: Vector3;
  locks?: Locks;
  instance?: BodyInstance;
  mass?: ShownMass;
}

/** Hides a member that is only read behind a value that a program has assigned for its own use. */
function shadow(body: Body, name: keyof Body, value: unknown): void {
  Object.defineProperty(body, name, { value, writable: true, enumerable: true, configurable: true });
}

function checkInPlace(vector: Vector3, label: string): Vector3 {
  return checkPoint(checkTarget(vector, label), label);
}

/**
 * A rigid body. It can be read and changed at any time, in a world or out of one.
 *
 * Its four vectors are live: each is always the same object, shows the latest step, and may be edited in place.
 * An edit wakes the body, and a value that is not finite throws.
 */
export class Body {
  /** Yours to use. */
  userData: Record<string, unknown>;

  readonly #state: BodyState;
  #position?: Vector3;
  #quaternion?: Quaternion;
  #views?: Views;

  /** @throws InvalidMassError if it is dynamic, and has neither `massProperties` nor a solid collider. */
  constructor(options: BodyOptions = {}) {
    const call = 'Body';
    this.#state = new BodyState(this, DEFAULT_RECORD, PLAIN);
    this.userData = options?.userData ?? {};
    if (options === BARE) return;
    checkOptions(options, call, new.target === Body && BODY_OPTIONS);
    const object = options.object === undefined ? undefined : checkBoundObject(options.object, call);
    configure(this.#state, options, { object, instance: checkInstance(options, call), from: 'colliders' }, call);
  }

  /** A body where `object` is, weighed from the meshes under it, which it will then move. It is in no world yet. */
  static fromObject(object: Object3D, options: ObjectBodyOptions = {}): Body {
    return bodyOfObject(object, options, 'Body.fromObject');
  }

  /** @internal */
  get [HANDLE](): BodyState {
    return #state in this ? this.#state : refuseProxy('Body');
  }

  /** The world that it is in. */
  get world(): World | undefined {
    return this.#state.simulation?.world;
  }

  /**
   * A whole number that its world gives it when it is added, counting from 1, and gives no other body unless a restore
   * undoes that. It is kept after removal, until the body is added again. Before it is first added, it is 0.
   */
  get id(): number {
    return this.#state.read(BodyRecord.Id);
  }
  /** @internal A program that tags its bodies with an `id` of its own reads that one back. */
  set id(value: unknown) {
    shadow(this, 'id', value);
  }

  /** How it moves. See {@link setType}. */
  get type(): BodyType {
    return this.#state.type;
  }

  /** Whether its type is `'dynamic'`. */
  get isDynamic(): boolean {
    return this.#state.isDynamic;
  }

  /** The object that follows it. */
  get object(): Object3D | undefined {
    return this.#state.object;
  }

  /** The instance that follows it. */
  get instance(): BodyInstance | undefined {
    return this.#state.origin.mesh && ((this.#views ??= {}).instance ??= this.#state.instance);
  }

  /** Its volume as cells, if it was made with any. */
  get voxels(): Voxels | undefined {
    return this.#state.origin.voxels;
  }

  /** What it collides as. */
  get colliders(): readonly Collider[] {
    return listOf((this.#state.colliders = lend(this.#state.colliders)));
  }

  /** Its behaviours, in the order that they run. */
  get behaviors(): readonly Behavior[] {
    return Object.freeze(this.#state.behaviors);
  }

  /** The points at which it pushed on other bodies in the last step that it was awake for. A new array. */
  get contacts(): Contact[] {
    return this.#state.simulation?.reports.contactsOf(this.#state) ?? [];
  }

  /** The origin of its frame, in metres. */
  get position(): Vector3 {
    return (this.#position ??= liveVector(this.#state, POSITION));
  }
  set position(value: Vector3Like) {
    this.position.copy(value);
  }

  /** Its orientation. */
  get quaternion(): Quaternion {
    return (this.#quaternion ??= liveQuaternion(this.#state, QUATERNION));
  }
  set quaternion(value: QuaternionLike) {
    this.quaternion.copy(value);
  }

  /** Of its centre of mass, in m/s. */
  get velocity(): Vector3 {
    return ((this.#views ??= {}).velocity ??= liveVector(this.#state, VELOCITY));
  }
  set velocity(value: Vector3Like) {
    this.velocity.copy(value);
  }

  /** About the world's axes, in rad/s. */
  get angularVelocity(): Vector3 {
    return ((this.#views ??= {}).angularVelocity ??= liveVector(this.#state, SPIN));
  }
  set angularVelocity(value: Vector3Like) {
    this.angularVelocity.copy(value);
  }

  /** The force that the next step applies at its centre of mass, in N. It is live, and may be edited in place. */
  get force(): Vector3 {
    return ((this.#views ??= {}).force ??= liveLoad(this.#state, 'force'));
  }
  /** @internal */
  set force(value: unknown) {
    shadow(this, 'force', value);
  }

  /** The torque that the next step applies, in N·m about the world's axes. It is live, and may be edited in place. */
  get torque(): Vector3 {
    return ((this.#views ??= {}).torque ??= liveLoad(this.#state, 'torque'));
  }
  /** @internal */
  set torque(value: unknown) {
    shadow(this, 'torque', value);
  }

  /** Its position before the last step, as a new vector. After a teleport, asleep or in no world, the present one. */
  get previousPosition(): Vector3 {
    interpolatePose(this.#state, 0, _position, _quaternion);
    return _position.clone();
  }
  /** @internal */
  set previousPosition(value: unknown) {
    shadow(this, 'previousPosition', value);
  }

  /** Its orientation at {@link previousPosition}, as a new quaternion. */
  get previousQuaternion(): Quaternion {
    interpolatePose(this.#state, 0, _position, _quaternion);
    return _quaternion.clone();
  }
  /** @internal */
  set previousQuaternion(value: unknown) {
    shadow(this, 'previousQuaternion', value);
  }

  /** The rate at which its velocity decays, in 1/s. @default 0 */
  get linearDamping(): number {
    return this.#state.read(BodyRecord.LinearDamping);
  }
  set linearDamping(value: number) {
    this.#state.edit(BodyRecord.LinearDamping, checkNumber(value, COEFFICIENT, 'Body.linearDamping'));
  }

  /** The rate at which its angular velocity decays, in 1/s. @default 0 */
  get angularDamping(): number {
    return this.#state.read(BodyRecord.AngularDamping);
  }
  set angularDamping(value: number) {
    this.#state.edit(BodyRecord.AngularDamping, checkNumber(value, COEFFICIENT, 'Body.angularDamping'));
  }

  /**
   * Its own gravity in place of the world's, in m/s², which may be edited in place. A change wakes it, but unlike a
   * force, a steady one lets it sleep.
   * @default null
   */
  get gravity(): Vector3 | null {
    return this.#state.read(BodyRecord.HasGravity)
      ? ((this.#views ??= {}).gravity ??= liveVector(this.#state, OWN_GRAVITY))
      : null;
  }
  set gravity(value: Vector3Like | null) {
    if (value != null) assignVector(this.#state, OWN_GRAVITY, value.x, value.y, value.z);
    this.#state.edit(BodyRecord.HasGravity, Number(value != null));
  }

  /** Multiplies its gravity, whether that is the world's or its own. @default 1 */
  get gravityScale(): number {
    return this.#state.read(BodyRecord.GravityScale);
  }
  set gravityScale(value: number) {
    this.#state.edit(BodyRecord.GravityScale, checkNumber(value, FACTOR, 'Body.gravityScale'));
  }

  /** Whether it falls asleep once it is still. @default true */
  get canSleep(): boolean {
    return this.#state.read(BodyRecord.CanSleep) === 1;
  }
  set canSleep(value: boolean) {
    this.#state.edit(BodyRecord.CanSleep, Number(checkBoolean(value, 'Body.canSleep')));
    if (!value) this.wakeUp();
  }

  /** It is still while it is slower than this, in m/s. While null, it follows the world's `sleepSpeed`. */
  get sleepSpeed(): number | null {
    const speed = this.#state.read(BodyRecord.SleepSpeed);
    return speed < 0 ? null : speed;
  }
  set sleepSpeed(value: number | null) {
    this.#state.edit(BodyRecord.SleepSpeed, checkSleepSpeed(value, 'Body.sleepSpeed'));
  }

  /** While false, it neither moves, collides nor is found by queries, but keeps its velocities. @default true */
  get enabled(): boolean {
    return this.#state.read(BodyRecord.Enabled) === 1;
  }
  set enabled(value: boolean) {
    if (checkBoolean(value, 'Body.enabled') === this.enabled) return;
    this.#state.edit(BodyRecord.Enabled, Number(value));
    this.#state.mark(Edit.Velocity);
  }

  /** The world axes that it may not move along or turn about. Edit it in place, or assign all of them at once. */
  get locks(): Locks {
    return ((this.#views ??= {}).locks ??= liveLocks(this.#state));
  }
  set locks(value: Partial<Locks>) {
    this.#state.edit(BodyRecord.Locks, checkLocks(value, 'Body.locks'));
  }

  /** In kg, and `Infinity` unless it is dynamic. */
  get mass(): number {
    return this.isDynamic ? this.#state.read(BodyRecord.Mass) : Infinity;
  }

  /** In 1/kg, and 0 unless it is dynamic. */
  get inverseMass(): number {
    return 1 / this.mass;
  }

  /** Its mass properties, in its own frame. A body that has never been dynamic has none, unless it was given them. */
  get massProperties(): MassProperties | undefined {
    const state = this.#state;
    const shown = [this.#views?.mass, state.origin.givenMass].find((kept) =>
      kept?.record.every((value, index) => value === state.read(BodyRecord.Mass + index)),
    );
    return shown?.properties ?? this.#keepMass(state.mass && fromRecord(state.mass));
  }

  /** Where its centre of mass is, as a new vector. That is its origin if it has no mass properties. */
  get worldCenterOfMass(): Vector3 {
    return worldCenter(this.#state, new Vector3());
  }

  /** Turns an angular impulse into a change of angular velocity, in 1/(kg·m²), locks included. A new matrix. */
  get worldInverseInertia(): Matrix3 {
    return this.getWorldInverseInertia(new Matrix3());
  }

  /** Whether it is a dynamic body that the simulation is leaving alone until something disturbs it. */
  get isSleeping(): boolean {
    return this.#state.isSleeping;
  }

  /** Changes how it moves. It keeps its mass for when it is dynamic again, and its velocities unless it is static. */
  setType(type: BodyType): void {
    setType(this.#state, type);
  }

  /** Changes its mass, in kg, and its inertia in proportion. Wakes it. */
  setMass(mass: number): void {
    const call = 'Body.setMass';
    checkPositive(mass, `${call}: mass`);
    this.#state.setMass(checkDynamicMass(scaleTo(this.#state.mass ?? weigh(this.#state, call), { mass }), call));
  }

  /** Replaces its mass, centre of mass and inertia. Wakes it. */
  setMassProperties(properties: MassProperties): void {
    const call = 'Body.setMassProperties';
    this.#state.setMass(checkDynamicMass(recordOf(properties, `${call}: properties`), call));
    this.#keepMass(properties);
  }

  /** Teleports it: nothing is drawn on the way. It keeps its velocities, and its orientation if none is given. */
  setPose(position: Vector3Like, quaternion?: QuaternionLike): void {
    teleport(this.#state, position, quaternion);
  }

  /** Gives a kinematic body in a world the velocities that reach a pose in one step. It keeps them afterwards. */
  moveTo(position: Vector3Like, quaternion?: QuaternionLike): void {
    steer(this.#state, position, quaternion);
  }

  /** Adds a force, in N, that acts through the next step: at a point in the world, or at the centre of mass. */
  applyForce(force: Vector3Like, worldPoint?: Vector3Like): void {
    checkPoint(force, 'Body.applyForce: force');
    if (worldPoint !== undefined) checkPoint(worldPoint, 'Body.applyForce: worldPoint');
    const torque = worldPoint ? momentOf(this.#state, force, worldPoint, PointKind.World) : ZERO;
    addLoad(this.#state, force, torque, force, 'Body.applyForce');
  }

  /** Like {@link applyForce}, with the point in the body's frame. The force is still along the world's axes. */
  applyForceAtLocalPoint(force: Vector3Like, localPoint: Vector3Like): void {
    checkPoint(force, 'Body.applyForceAtLocalPoint: force');
    checkPoint(localPoint, 'Body.applyForceAtLocalPoint: localPoint');
    const torque = momentOf(this.#state, force, localPoint, PointKind.Local);
    addLoad(this.#state, force, torque, force, 'Body.applyForceAtLocalPoint');
  }

  /** Adds a torque, in N·m about the world's axes, that acts through the next step. */
  applyTorque(torque: Vector3Like): void {
    checkPoint(torque, 'Body.applyTorque: torque');
    addLoad(this.#state, ZERO, torque, torque, 'Body.applyTorque');
  }

  /** Drops the {@link force} and the {@link torque} that the next step would apply. */
  clearForces(): void {
    this.#state.clearForces();
  }

  /** Changes its velocities at once, by an impulse in N·s at a point in the world, or at the centre of mass. */
  applyImpulse(impulse: Vector3Like, worldPoint?: Vector3Like): void {
    checkPoint(impulse, 'Body.applyImpulse: impulse');
    if (worldPoint !== undefined) checkPoint(worldPoint, 'Body.applyImpulse: worldPoint');
    addImpulse(this.#state, impulse, worldPoint, 'Body.applyImpulse');
  }

  /** Adds the force of air that moves at `velocity`, in m/s, through the next step. The body must be in a world. */
  applyWind(velocity: Vector3Like, options: WindOptions = {}): void {
    applyWind(this.#state, velocity, options);
  }

  /** Writes {@link worldInverseInertia} to `target`, which saves allocating. */
  getWorldInverseInertia(target: Matrix3): Matrix3 {
    if ((target as { isMatrix3?: boolean } | undefined)?.isMatrix3) return worldInverseInertia(this.#state, target);
    throw new PhysicsError(mustBe('Body.getWorldInverseInertia: target', 'a three.js Matrix3', target));
  }

  /** The box around its colliders, which is empty if it has none. The body must be in a world. */
  getBounds(target: Box3 = new Box3()): Box3 {
    return readBounds(this.#state, target);
  }

  /** The velocity, in m/s, of the part of it that is at a point in the world. */
  pointVelocity(worldPoint: Vector3Like, target: Vector3 = new Vector3()): Vector3 {
    const point =
      worldPoint === undefined ? this.worldCenterOfMass : checkPoint(worldPoint, 'Body.pointVelocity: worldPoint');
    return velocityAt(this.#state, point, checkTarget(target, 'Body.pointVelocity: target'));
  }

  /** Where a point of its own frame is in the world. Leaves `localPoint` alone. */
  pointToWorld(localPoint: Vector3Like, target: Vector3 = new Vector3()): Vector3 {
    checkPoint(localPoint, 'Body.pointToWorld: localPoint');
    return pointToWorld(this.#state, localPoint, checkTarget(target, 'Body.pointToWorld: target'));
  }

  /** Takes a point from its frame to the world, in place. */
  localToWorld(point: Vector3): Vector3 {
    checkInPlace(point, 'Body.localToWorld: point');
    return pointToWorld(this.#state, point, point);
  }

  /** Takes a point from the world to its frame, in place. */
  worldToLocal(point: Vector3): Vector3 {
    return pointToLocal(this.#state, checkInPlace(point, 'Body.worldToLocal: point'));
  }

  /** Turns a vector from its axes to the world's, in place. The length is kept. */
  directionToWorld(direction: Vector3): Vector3 {
    checkInPlace(direction, 'Body.directionToWorld: direction');
    return directionToWorld(this.#state, direction);
  }

  /**
   * Has an object follow it from the next sync on, or the instance of a mesh that has an `index`, in place of what did.
   * That keeps its scale. With no object, nothing follows it.
   *
   * @throws PhysicsError if that has another body in this one's world.
   */
  bind(object: Object3D | undefined, index?: number): this {
    bindBody(this.#state, object, index);
    if (this.#views) this.#views.instance = undefined;
    return this;
  }

  /** Moves its object or instance to where it was `alpha` of the way through the last step: by default, where it is. */
  syncObject(alpha: number = 1): void {
    drawBody(this.#state, checkNumber(alpha, FRACTION, 'Body.syncObject: alpha'));
  }

  /** Wakes it, and all that it touches. */
  wakeUp(): void {
    this.#state.wake();
  }

  /** Stops a dynamic body and puts it to sleep at once. */
  sleep(): void {
    this.#state.sleep();
  }

  /** Adds a collider, unless it has that one. Wakes the body, and leaves its mass alone. */
  addCollider<T extends Collider>(collider: T): T {
    addCollider(this.#state, collider);
    return collider;
  }

  /** Removes a collider, if it has that one. Wakes the body, leaves its mass alone, and sends the ends of its contacts. */
  removeCollider(collider: Collider): void {
    removeCollider(this.#state, collider);
  }

  /** Adds a behaviour, unless it has that one, and runs its `attach`. */
  addBehavior<T extends Behavior>(behavior: T): T {
    addBehavior(this.#state, behavior);
    return behavior;
  }

  /** Removes a behaviour, if it has that one, and runs its `detach`. */
  removeBehavior(behavior: Behavior): void {
    removeBehavior(this.#state, behavior);
  }

  /** Keeps the object that shows the mass which it now has. */
  #keepMass(properties: MassProperties | undefined): MassProperties | undefined {
    if (properties) (this.#views ??= {}).mass = { record: this.#state.mass as Mass, properties };
    return properties;
  }
}

keepUnproxied(Body.prototype);

/** @internal */
export function bodyOfObject(object: Object3D, options: ObjectBodyOptions, call: string): Body {
  const body = new Body(BARE);
  configureForObject(body[HANDLE], object, options, call);
  body.userData = options.userData ?? body.userData;
  return body;
}
