// A character between steps: its record, its body, and the rules by which a program's edits reach them.
import { Box3, Quaternion, Vector3, type Vector3Like } from 'three';
import { CapsuleCollider, type Body, type ColliderOptions, type OverlapHit, type World } from '../../index.js';
import { HANDLE } from '../../internal.js';
import { BodyKind, BodyRecord, CharacterRecord, HitRecord } from '../../wasm/generated/clatter.js';
import { heap } from '../../wasm/runtime.js';
import { isActiveAs } from '../activity.js';
import { gravityOn } from '../gravity.js';
import { isInReach, SPEED } from '../limits.js';
import type { Build } from './options.js';
import { CharacterState, type CharacterGround, type CharacterHit } from './state.js';
import type { LoadedCharacter } from './stored.js';

/** A velocity that leaves the ground more slowly than this, in m/s, runs along it. */
const LIFT_OFF = 0.01;
/** So does one within this sine of ground that it has been put on, as the normal of an edge changes within the skin. */
const GRAZING = 0.05;
/** A smaller change of velocity, in m/s, is the rounding of an edit along another axis. */
const ROUNDING = 1e-9;
/** The least distance at which wasm notices moving bodies, in metres. */
const LOOKOUT = 1;

const Y_AXIS = /* @__PURE__ */ new Vector3(0, 1, 0);
const NOTHING: readonly never[] = /* @__PURE__ */ Object.freeze([]);
const _up = /* @__PURE__ */ new Vector3();
const _momentum = /* @__PURE__ */ new Vector3();
const _change = /* @__PURE__ */ new Vector3();
const _vector = /* @__PURE__ */ new Vector3();
const _other = /* @__PURE__ */ new Vector3();
const _turn = /* @__PURE__ */ new Quaternion();

/** A character's collider, and how it stands on its body. */
export interface Capsule {
  readonly collider: CapsuleCollider;
  /** The way up in the frame of the body, which need not have its own y upward. */
  readonly axis: Vector3;
}

export class Actor implements Capsule {
  readonly state = new CharacterState();
  /** The part of its record that wasm reads. */
  readonly input = this.state.cells.subarray(0, CharacterRecord.Ground + HitRecord.Length);
  readonly body: Body;
  readonly build: Build;
  /** The colliders nearby that its filter has rejected for this step. */
  rejected: readonly OverlapHit[] = NOTHING;
  /** The batch that is to move it in the next step. */
  enlistedIn: object | undefined = undefined;
  /** Whether it has been given a position and a velocity, so that its ground may be another. */
  isPlaced = false;
  readonly collider: CapsuleCollider;
  readonly axis: Vector3;
  /** What users are shown, once they have asked. */
  private shownGround: CharacterGround | undefined = undefined;
  private shownHits: readonly CharacterHit[] | undefined = undefined;

  /** It gives the body a capsule of some `material`, unless that has one. */
  constructor(build: Build, body: Body, material: ColliderOptions, capsule?: Capsule) {
    const { cells } = this.state;
    const { height, radius, crouchHeight, stepHeight, mass, pushForce, slopeCosine, slopeSine, up } = build;
    this.build = build;
    this.body = body;
    cells.set(
      [height, radius, crouchHeight, stepHeight, mass, pushForce, slopeCosine, slopeSine],
      CharacterRecord.Build,
    );
    up.toArray(cells, CharacterRecord.Up);
    up.toArray(this.state.writtenUp);
    body.position.toArray(cells, CharacterRecord.Position);
    if (capsule) {
      ({ collider: this.collider, axis: this.axis } = capsule);
      return;
    }
    this.axis = up.clone().applyQuaternion(body.quaternion.clone().conjugate());
    const rotation = new Quaternion().setFromUnitVectors(Y_AXIS, this.axis);
    this.collider = body.addCollider(new CapsuleCollider({ ...material, radius, length: 0, rotation }));
    this.fitCollider();
  }

  get mass(): number {
    return this.build.mass;
  }

  get isGrounded(): boolean {
    return this.state.bodies[0] !== undefined;
  }

  get isCrouching(): boolean {
    return this.state.cells[CharacterRecord.IsCrouching] === 1;
  }

  get height(): number {
    return this.isCrouching ? this.build.crouchHeight : this.build.height;
  }

  get ground(): CharacterGround | undefined {
    return (this.shownGround ??= this.state.describe(0));
  }

  get hits(): readonly CharacterHit[] {
    const length = this.state.cells[CharacterRecord.HitCount];
    return (this.shownHits ??= Object.freeze(Array.from({ length }, (_, index) => this.state.describe(1 + index)!)));
  }

  isActiveIn(world: World | undefined): world is World {
    return isActiveAs(BodyKind.Kinematic, this.body, world);
  }

  /** Gives the body's capsule its present height. It stays the same collider, so sensors see nothing leave or come. */
  fitCollider(): void {
    this.collider.length = this.height - 2 * this.build.radius;
    this.collider.offset = _vector.copy(this.axis).multiplyScalar(this.height / 2);
  }

  /** Takes note that its record has been rewritten. */
  forgetShown(): void {
    this.shownGround = this.shownHits = undefined;
  }

  restore(state: CharacterState): void {
    this.state.copy(state);
    this.isPlaced = false;
    this.forgetShown();
    this.fitCollider();
  }

  /** Takes the state of a stored character, whose capsule the world has already. */
  resume({ state, axis, isPlaced }: LoadedCharacter): void {
    this.state.copy(state);
    this.axis.copy(axis);
    this.isPlaced = isPlaced;
    this.forgetShown();
  }

  walk(velocity: Vector3Like): void {
    _change.copy(velocity);
    this.takeUpDirection();
    this.write(CharacterRecord.Wish, this.flatten(_change));
  }

  launch({ x, y, z }: Vector3Like): void {
    this.takeUpEdits();
    const up = this.read(CharacterRecord.Up, _up);
    if (!this.isGrounded && this.read(CharacterRecord.Momentum, _momentum).dot(up) < 0)
      this.setMomentum(this.flatten(_momentum));
    this.addMomentum(_change.set(x, y, z));
  }

  takeImpulse({ x, y, z }: Vector3Like): void {
    const { body, state } = this;
    this.takeUpEdits();
    const change = _change.set(x, y, z).divideScalar(this.mass).clampLength(0, SPEED.max);
    this.addMomentum(change);
    state.cells[CharacterRecord.IsThrown] = Number(!this.isGrounded);
    _vector.addVectors(body.velocity, this.isGrounded ? this.flatten(change) : change).clampLength(0, SPEED.max);
    body.velocity.copy(_vector).toArray(state.cells, CharacterRecord.Velocity);
  }

  /** Puts it at rest in the air, where its body is. */
  stop(): void {
    const { body, state } = this;
    this.leaveGround();
    body.velocity.set(0, 0, 0).toArray(state.cells, CharacterRecord.Velocity);
    body.position.toArray(state.cells, CharacterRecord.Position);
    this.setMomentum(_momentum.set(0, 0, 0));
    state.cells[CharacterRecord.IsThrown] = 0;
    state.platform = undefined;
    this.isPlaced = false;
  }

  /** Takes off with the velocity of the ground that it leaves. */
  leaveGround(): void {
    const { state } = this;
    if (!this.isGrounded) return;
    this.setMomentum(
      this.read(CharacterRecord.Momentum, _momentum).add(this.read(CharacterRecord.GroundVelocity, _vector)),
    );
    state.bodies[0] = state.colliders[0] = this.shownGround = undefined;
  }

  /** Asks its filter about all that it could reach in a step, as none of the user's code can run inside wasm. */
  askFilter(world: World): void {
    const { body, build } = this;
    const { filter, height } = build;
    if (!filter) return void (this.rejected = NOTHING);
    const speeds = [CharacterRecord.Wish, CharacterRecord.Momentum].map((field) => this.read(field, _vector).length());
    const speed = speeds[0] + speeds[1] + body.velocity.length() + (this.state.platform?.velocity.length() ?? 0);
    const middle = this.read(CharacterRecord.Up, _up)
      .multiplyScalar(height / 2)
      .add(body.position);
    const reach = height / 2 + Math.max(height, LOOKOUT) + Math.min(speed * world.timestep, SPEED.max);
    const bounds = new Box3(middle.clone(), middle.clone()).expandByScalar(reach);
    const { collidesWith } = this.collider;
    this.rejected = world.overlapBounds(bounds, {
      exclude: body,
      collidesWith,
      filter: (other, collider) => !(filter(other, collider) ?? true),
    });
  }

  /** Whether the program has written to the body's velocity. */
  get hasNewVelocity(): boolean {
    const { cells } = this.state;
    const { table, slot } = this.body[HANDLE];
    const view = table ? heap() : this.body[HANDLE].detached;
    const at = table ? table.address + slot * table.stride : 0;
    for (let axis = 0; axis < 3; axis++) {
      if (view[at + BodyRecord.Velocity + axis] !== cells[CharacterRecord.Velocity + axis]) return true;
    }
    return false;
  }

  /** Takes up what the program has written to `up` and to the body's velocity. */
  takeUpEdits(): void {
    this.takeUpDirection();
    if (this.hasNewVelocity) this.takeUpVelocity();
  }

  /**
   * Gives it the momentum with which it would have moved at the body's velocity in the last step. The level or the vertical
   * part is left alone if it was not edited, so that what a wall held back does not count.
   */
  takeUpVelocity(isMoved = false): void {
    const { body, state } = this;
    const { velocity, position, world } = body;
    const up = this.read(CharacterRecord.Up, _up);
    isMoved ||= this.read(CharacterRecord.Position, _vector).distanceTo(position) > this.build.radius / 100;
    this.isPlaced = isMoved;
    const change = this.read(CharacterRecord.Velocity, _other).sub(velocity);
    const isVertical = isMoved || Math.abs(change.dot(up)) > ROUNDING;
    const isLevel = isMoved || this.flatten(change).length() > ROUNDING;
    if (this.isGrounded && isVertical) {
      const relative = this.read(CharacterRecord.GroundVelocity, _other).negate().add(velocity);
      const leaving = relative.dot(this.read(CharacterRecord.Ground + HitRecord.Normal, _vector));
      if (
        isMoved
          ? Math.abs(leaving) > LIFT_OFF + GRAZING * relative.length()
          : leaving > LIFT_OFF && relative.dot(up) > LIFT_OFF
      )
        this.leaveGround();
    }
    // A step's velocity is its mean, which is half a step of falling behind.
    const wanted = this.read(CharacterRecord.Wish, _other).negate().add(velocity);
    if (this.isGrounded) wanted.sub(this.read(CharacterRecord.GroundVelocity, _vector));
    else if (world) wanted.addScaledVector(gravityOn(body, world, _vector), world.timestep / 2);
    const momentum = this.read(CharacterRecord.Momentum, _momentum);
    const rise = this.isGrounded ? 0 : (isVertical ? wanted : momentum).dot(up);
    this.setMomentum(this.flatten(isLevel ? wanted : momentum).addScaledVector(up, rise));
    velocity.toArray(state.cells, CharacterRecord.Velocity);
    position.toArray(state.cells, CharacterRecord.Position);
  }

  /** Turns it about its feet to the way up that was written, and its walk with it. */
  private takeUpDirection(): void {
    const { body, build } = this;
    const { cells, writtenUp } = this.state;
    const at = CharacterRecord.Up;
    if (writtenUp[0] === cells[at] && writtenUp[1] === cells[at + 1] && writtenUp[2] === cells[at + 2]) return;
    const before = this.read(at, _other);
    const up = _up.fromArray(writtenUp).normalize();
    if (up.lengthSq() < 0.5) return void before.toArray(writtenUp);
    up.toArray(cells, at);
    up.toArray(writtenUp);
    _turn.setFromUnitVectors(before, up);
    this.write(CharacterRecord.Wish, this.flatten(this.read(CharacterRecord.Wish, _vector).applyQuaternion(_turn)));
    if (this.read(CharacterRecord.Ground + HitRecord.Normal, _vector).dot(up) < build.slopeCosine) this.leaveGround();
    if (this.isGrounded)
      this.setMomentum(this.flatten(this.read(CharacterRecord.Momentum, _momentum).applyQuaternion(_turn)));
    // No part of the capsule is to swing below where its feet were.
    const cosine = before.dot(up);
    const lift = build.radius - Math.min(build.radius * cosine, (this.height - build.radius) * cosine);
    if (isInReach(body.position)) body.position.addScaledVector(before, lift);
    _turn.setFromUnitVectors(_vector.copy(this.axis).applyQuaternion(body.quaternion).normalize(), up);
    body.quaternion.copy(_turn.multiply(body.quaternion).normalize());
  }

  private addMomentum(change: Vector3): void {
    if (change.dot(this.read(CharacterRecord.Up, _up)) > 0) this.leaveGround();
    const momentum = this.read(CharacterRecord.Momentum, _momentum).add(change);
    this.setMomentum(this.isGrounded ? this.flatten(momentum) : momentum);
  }

  private setMomentum(momentum: Vector3): void {
    if (momentum.length() > SPEED.max) momentum.setLength(SPEED.max);
    this.write(CharacterRecord.Momentum, momentum);
  }

  private read(field: number, target: Vector3): Vector3 {
    const { cells } = this.state;
    target.x = cells[field];
    target.y = cells[field + 1];
    target.z = cells[field + 2];
    return target;
  }

  /** Not by `toArray`, which sees many kinds of vector and array, and so is slow. */
  private write(field: number, vector: Vector3): void {
    const { cells } = this.state;
    cells[field] = vector.x;
    cells[field + 1] = vector.y;
    cells[field + 2] = vector.z;
  }

  /** Takes the vertical part out of a vector, in place. */
  private flatten(vector: Vector3): Vector3 {
    const up = this.read(CharacterRecord.Up, _up);
    // Written out, as a number that is passed to a call may be boxed.
    const rise = vector.x * up.x + vector.y * up.y + vector.z * up.z;
    vector.x -= up.x * rise;
    vector.y -= up.y * rise;
    vector.z -= up.z * rise;
    return vector;
  }
}
