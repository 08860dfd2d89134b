import { Vector3, type Vector3Like } from 'three';
import { Body, CapsuleCollider, PhysicsError, type Plugin, type World } from '../../index.js';
import {
  checkBoolean,
  checkNumber,
  checkOptions,
  checkVector,
  keepUnproxied,
  MAX_COORDINATE,
  mustBe,
} from '../../internal.js';
import { checkVelocity, isInReach, SPEED } from '../limits.js';
import { takeKnocks } from './bodies.js';
import type { CharacterGround } from './footing.js';
import { Locomotion } from './locomotion.js';
import { Mover } from './mover.js';
import { Build, CHARACTER_OPTIONS, type CharacterControllerOptions } from './options.js';
import { characters } from './platforms.js';
import { recover } from './slide.js';
import { Stance, standingAlong } from './stance.js';
import { CharacterState } from './state.js';

const _vector = /* @__PURE__ */ new Vector3();

/**
 * A capsule that walks, jumps, climbs steps, rides platforms, pushes bodies and sets off sensors.
 *
 * @example
 * const player = world.use(new CharacterController({ object: model }));
 * player.walk({ x: 3, y: 0, z: 0 });
 * player.jump();
 */
export class CharacterController implements Plugin {
  /** Its name as a plugin. */
  readonly name = 'character-controller';
  /** The kinematic body that sensors, queries and other bodies meet. Turn its `quaternion` to face a way. */
  readonly body: Body;

  readonly #build: Build;
  readonly #collider: CapsuleCollider;
  readonly #standing: Stance;
  readonly #crouching: Stance;
  readonly #mover: Mover;
  readonly #locomotion: Locomotion;
  readonly #rewindsWithWorld: boolean;

  constructor(options: CharacterControllerOptions = {}) {
    checkOptions(options, 'CharacterController', new.target === CharacterController && CHARACTER_OPTIONS);
    const { object, position, collisionGroups, collidesWith } = options;
    this.#rewindsWithWorld = checkBoolean(options.rewindsWithWorld ?? false, 'CharacterController: rewindsWithWorld');
    const build = (this.#build = new Build(options));
    const body = (this.body = new Body({ type: 'kinematic', object, position }));
    const axis = build.up.clone().applyQuaternion(body.quaternion.clone().conjugate());
    const material = { friction: 0, collisionGroups, collidesWith };
    this.#collider = new CapsuleCollider({
      ...material,
      radius: build.radius,
      length: 0,
      rotation: standingAlong(axis),
    });
    this.#standing = new Stance(build, build.height, axis);
    this.#crouching = new Stance(build, build.crouchHeight, axis);
    this.#standing.fit(body.addCollider(this.#collider));
    characters.add(body);
    this.#mover = new Mover(build, body, this.#collider);
    this.#locomotion = new Locomotion(this.#mover, body);
  }

  /** Where its feet are, in metres. */
  get position(): Vector3 {
    return this.body.position;
  }

  /** How fast it moved through the world in the last step, in m/s. */
  get velocity(): Vector3 {
    return this.body.velocity;
  }

  /** What it stands on. */
  get ground(): CharacterGround | undefined {
    return this.#locomotion.state.ground;
  }

  /** Whether it stands on something. */
  get isGrounded(): boolean {
    return this.ground !== undefined;
  }

  /** Whether it is crouching, by choice or for want of room. */
  get isCrouching(): boolean {
    return this.#locomotion.state.isCrouching;
  }

  /** Its present height, in metres. */
  get height(): number {
    return this.isCrouching ? this.#build.crouchHeight : this.#build.height;
  }

  /** In metres. */
  get radius(): number {
    return this.#build.radius;
  }

  /** Walks at a velocity over the ground, in m/s, until it is given another. The vertical part is left out. */
  walk(velocity: Vector3Like): void {
    checkVelocity(velocity, 'CharacterController.walk: velocity');
    this.#build.flatten(this.#locomotion.state.wish.copy(velocity));
  }

  /** Jumps at a speed, in m/s, if it is on the ground. Returns whether it was. */
  jump(speed: number = 5): boolean {
    checkNumber(speed, SPEED, 'CharacterController.jump: speed');
    if (!this.isGrounded) return false;
    this.launch(_vector.copy(this.#build.up).multiplyScalar(speed));
    return true;
  }

  /** Throws it, on the ground or off it: for a jump pad, a blast or a second jump. It replaces any fall. In m/s. */
  launch(velocity: Vector3Like): void {
    checkVelocity(velocity, 'CharacterController.launch: velocity');
    const { momentum } = this.#locomotion.state;
    const { up } = this.#build;
    if (this.isGrounded && up.dot(velocity) > 0) this.#locomotion.standOn(undefined);
    else if (momentum.dot(up) < 0) this.#build.flatten(momentum);
    momentum.add(velocity);
    if (this.isGrounded) this.#build.flatten(momentum);
  }

  /** Crouches, or with `false` stands up as soon as there is room. */
  crouch(down: boolean = true): void {
    this.#locomotion.state.wantsToCrouch = checkBoolean(down, 'CharacterController.crouch: down');
  }

  /** Puts its feet somewhere else, at rest. */
  teleport(position: Vector3Like): void {
    this.body.setPose(checkVector(position, MAX_COORDINATE, 'CharacterController.teleport: position'));
    this.body.velocity.set(0, 0, 0);
    this.#locomotion.standOn(undefined);
    this.#locomotion.state.momentum.set(0, 0, 0);
    this.#locomotion.state.platform = undefined;
  }

  /** Copies what the world's own state leaves out. Pass an old state to reuse it. */
  saveState(into: CharacterState = new CharacterState()): CharacterState {
    return checkState(into, 'CharacterController.saveState: into').copy(this.#locomotion.state);
  }

  /** Goes back to a saved state. Restore the world to the same moment. */
  restoreState(state: CharacterState): void {
    this.#locomotion.state.copy(checkState(state, 'CharacterController.restoreState: state'));
    this.#stance.fit(this.#collider);
  }

  /** Adds its body. `World.use` calls this. */
  install(world: World): void {
    world.addBody(this.body);
  }

  /** Weighs on its ground. The world calls this. */
  beforeStep(world: World): void {
    if (this.#isActiveIn(world)) this.#locomotion.weighDown(world);
  }

  /** Moves, now that behaviours have set the platforms going. The world calls this. */
  applyForces(world: World): void {
    if (!this.#isActiveIn(world)) return;
    this.#mover.begin(world, this.body.position, this.#stance);
    this.#locomotion.catchUp(world);
    recover(this.#mover);
    this.#changeStance();
    this.#locomotion.advance(world);
  }

  /** Gives way to what struck it. The world calls this. */
  afterStep(world: World): void {
    if (this.#isActiveIn(world)) takeKnocks(this.#build, this.body, this.isGrounded, this.#locomotion.state.momentum);
  }

  /** Saves its state with the world's, if it `rewindsWithWorld`. `World.saveState` calls this. */
  saveOwnState(_world: World, previous: CharacterState | undefined): CharacterState | undefined {
    return this.#rewindsWithWorld ? this.saveState(previous) : undefined;
  }

  /** Goes back to what `saveOwnState` gave, if that was anything. `World.restoreState` calls this. */
  restoreOwnState(_world: World, state: CharacterState | undefined): void {
    if (state) this.restoreState(state);
  }

  /** Removes its body. `World.removePlugin` calls this. */
  dispose(world: World): void {
    this.#locomotion.standOn(undefined);
    world.removeBody(this.body);
  }

  get #stance(): Stance {
    return this.isCrouching ? this.#crouching : this.#standing;
  }

  #isActiveIn(world: World): boolean {
    const { body } = this;
    return body.world === world && body.enabled && body.type === 'kinematic' && isInReach(body.position);
  }

  #changeStance(): void {
    const { state } = this.#locomotion;
    if (state.wantsToCrouch === state.isCrouching || (!state.wantsToCrouch && !this.#hasHeadroom())) return;
    state.isCrouching = state.wantsToCrouch;
    this.#mover.stance = this.#stance;
    this.#stance.fit(this.#collider);
  }

  #hasHeadroom(): boolean {
    const { up, height, crouchHeight } = this.#build;
    return this.#mover.clearance(_vector.copy(up).multiplyScalar(height - crouchHeight)) === 1;
  }
}

keepUnproxied(CharacterController.prototype);

function checkState(state: CharacterState, label: string): CharacterState {
  if (state instanceof CharacterState) return state;
  throw new PhysicsError(mustBe(label, 'the result of saveState', state));
}
