import { Vector3, type Vector3Like } from 'three';
import { Body, PhysicsError, type Plugin, type World } from '../../index.js';
import {
  checkBoolean,
  checkNumber,
  checkOptions,
  checkVector,
  impulseReceivers,
  HANDLE,
  isDropped,
  keepUnproxied,
  liveVector,
  MAX_COMPONENT,
  MAX_COORDINATE,
  mustBe,
  pluginFormats,
  type PluginFormat,
} from '../../internal.js';
import { CharacterRecord } from '../../wasm/generated/clatter.js';
import { checkAxis, checkVelocity, SPEED } from '../limits.js';
import { Actor } from './actor.js';
import { CharacterBatch } from './batch.js';
import {
  Build,
  CHARACTER_OPTIONS,
  checkFilter,
  type BuildOptions,
  type CharacterControllerOptions,
} from './options.js';
import { CharacterState, type CharacterGround, type CharacterHit } from './state.js';
import { readCharacter, writeCharacter, type LoadedCharacter } from './stored.js';

const UP = { label: 'CharacterController.up', start: 0, limit: MAX_COMPONENT };

/** The key under which options carry a stored character, whose body and capsule are in a world already. */
const LOADED = Symbol('loaded');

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

  readonly #actor: Actor;
  readonly #up: Vector3;
  #rewindsWithWorld: boolean;

  static {
    const format: PluginFormat<CharacterController> = {
      name: 'character-controller',
      owns: (plugin): plugin is CharacterController => #actor in plugin,
      bodyOf: ({ body }) => body,
      write: (character, world) => writeCharacter(character.#actor, character.#rewindsWithWorld, world),
      read(details, world, former) {
        const loaded = readCharacter(details, world);
        const fits = ({ collider, build }: Actor): boolean =>
          collider === loaded.collider && JSON.stringify(build.options) === JSON.stringify(loaded.options);
        const character =
          former(loaded.body).find((other) => fits(other.#actor)) ??
          new CharacterController({ ...new Build(loaded.options).options, [LOADED]: loaded } as BuildOptions);
        character.#actor.resume(loaded);
        character.#rewindsWithWorld = loaded.rewindsWithWorld;
        return character;
      },
    };
    pluginFormats.set(format.name, format);
  }

  constructor(options: CharacterControllerOptions = {}) {
    checkOptions(options, 'CharacterController', new.target === CharacterController && CHARACTER_OPTIONS);
    const { object, position, collisionGroups, collidesWith } = options;
    this.#rewindsWithWorld = checkBoolean(options.rewindsWithWorld ?? false, 'CharacterController: rewindsWithWorld');
    const build = new Build(options);
    const loaded = (options as { [LOADED]?: LoadedCharacter })[LOADED];
    this.body = loaded?.body ?? new Body({ type: 'kinematic', object, position });
    this.#actor = new Actor(build, this.body, { friction: 0, collisionGroups, collidesWith }, loaded);
    const up = this.#actor.state.writtenUp;
    this.#up = liveVector({ read: (axis) => up[axis], write: (axis, value) => (up[axis] = value), edited() {} }, UP);
    impulseReceivers.set(this.body, this.#actor);
  }

  /** Where its feet are, in metres. */
  get position(): Vector3 {
    return this.body.position;
  }

  /**
   * How fast it moved through the world in the last step, its walk included, in m/s. Assign it or edit it in place, and it
   * goes on as if it had moved so.
   */
  get velocity(): Vector3 {
    return this.body.velocity;
  }
  set velocity(value: Vector3Like) {
    this.body.velocity.copy(checkVelocity(value, 'CharacterController.velocity'));
  }

  /** The direction that it stands along. Assign it or edit it in place, and it turns about its feet. Gravity stays as it is. */
  get up(): Vector3 {
    return this.#up;
  }
  set up(value: Vector3Like) {
    this.#up.copy(checkAxis(value, UP.label));
  }

  /** What it stands on. */
  get ground(): CharacterGround | undefined {
    return this.#actor.ground;
  }

  /** The surfaces that it went against or was struck by in the last step, its ground among them. There are at most eight. */
  get hits(): readonly CharacterHit[] {
    return this.#actor.hits;
  }

  /** Whether it stands on something. */
  get isGrounded(): boolean {
    return this.#actor.isGrounded;
  }

  /** Whether it is crouching, by choice or for want of room. */
  get isCrouching(): boolean {
    return this.#actor.isCrouching;
  }

  /** Its present height, in metres. */
  get height(): number {
    return this.#actor.height;
  }

  /** In metres. */
  get radius(): number {
    return this.#actor.build.radius;
  }

  /** Returns false for a collider that is no obstacle to it. */
  get filter(): CharacterControllerOptions['filter'] {
    return this.#actor.build.filter;
  }
  set filter(value: CharacterControllerOptions['filter']) {
    this.#actor.build.filter = checkFilter(value, 'CharacterController.filter');
  }

  /** Walks at a velocity over the ground, in m/s, until it is given another. The vertical part is left out. */
  walk(velocity: Vector3Like): void {
    this.#actor.walk(checkVelocity(velocity, 'CharacterController.walk: velocity'));
  }

  /** Jumps at a speed, in m/s, if it is on the ground. Returns whether it was. */
  jump(speed: number = 5): boolean {
    checkNumber(speed, SPEED, 'CharacterController.jump: speed');
    this.#actor.takeUpEdits();
    if (!this.isGrounded) return false;
    this.launch(_vector.copy(this.#up).multiplyScalar(speed));
    return true;
  }

  /**
   * Adds a velocity, in m/s, on the ground or off it: for a jump pad or a second jump. Any fall is cancelled first, and it
   * stops where it lands.
   */
  launch(velocity: Vector3Like): void {
    this.#actor.launch(checkVelocity(velocity, 'CharacterController.launch: velocity'));
  }

  /** Changes its velocity by an impulse over its mass, in N·s. On the ground, or once it lands, it skids to a halt. */
  applyImpulse(impulse: Vector3Like): void {
    const label = 'CharacterController.applyImpulse: impulse';
    const { mass } = this.#actor;
    if (_vector.copy(checkVector(impulse, MAX_COMPONENT, label)).length() > mass * SPEED.max) {
      throw new RangeError(
        mustBe(label, `no more than ${mass * SPEED.max} N·s for a character of ${mass} kg`, impulse),
      );
    }
    this.#actor.takeImpulse(_vector);
  }

  /** Crouches, or with `false` stands up as soon as there is room. */
  crouch(down: boolean = true): void {
    this.#actor.state.cells[CharacterRecord.WantsToCrouch] = Number(
      checkBoolean(down, 'CharacterController.crouch: down'),
    );
  }

  /** Puts its feet somewhere else, at rest. If that is on the ground, it stands there at once. */
  teleport(position: Vector3Like): void {
    const actor = this.#actor;
    _vector.copy(checkVector(position, MAX_COORDINATE, 'CharacterController.teleport: position'));
    actor.takeUpEdits();
    this.body.setPose(_vector);
    actor.stop();
    if (actor.isActiveIn(this.body.world)) actor.askFilter(this.body.world);
    if (actor.isActiveIn(this.body.world)) actor.body[HANDLE].simulation!.extension(CharacterBatch).findGround(actor);
  }

  /** Copies what the world's own state leaves out. Pass an old state to reuse it. */
  saveState(into: CharacterState = new CharacterState()): CharacterState {
    return checkState(into, 'CharacterController.saveState: into').copy(this.#actor.state);
  }

  /** Goes back to a saved state. Restore the world to the same moment. */
  restoreState(state: CharacterState): void {
    this.#actor.restore(checkState(state, 'CharacterController.restoreState: state'));
  }

  /** Adds its body. `World.use` calls this. */
  install(world: World): void {
    world.addBody(this.body);
    impulseReceivers.set(this.body, this.#actor);
  }

  /** Does nothing. A subclass may override it, and the world calls it. */
  beforeStep(world: World): void;
  beforeStep(): void {}

  /** Has the step move it, along with all the other characters. The world calls this. */
  applyForces(world: World): void {
    const actor = this.#actor;
    if (!actor.isActiveIn(world)) return;
    const batch = this.body[HANDLE].simulation!.extension(CharacterBatch);
    batch.enlist(actor);
    actor.askFilter(world);
    batch.takeUpPlacement(actor);
  }

  /** Does nothing. A subclass may override it, and the world calls it. */
  afterStep(world: World): void;
  afterStep(): void {}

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
    this.#actor.leaveGround();
    if (!isDropped(this)) world.removeBody(this.body);
    else if (impulseReceivers.get(this.body) === this.#actor) impulseReceivers.delete(this.body);
  }
}

keepUnproxied(CharacterController.prototype);

function checkState(state: CharacterState, label: string): CharacterState {
  if (state instanceof CharacterState) return state;
  throw new PhysicsError(mustBe(label, 'the result of saveState', state));
}
