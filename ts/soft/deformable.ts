import { Vector3, type Vector3Like } from 'three';
import { PhysicsError, type Body, type MeshCollider, type Plugin, type World } from '../index.js';
import { checkNumber, checkTarget, checkVector, FRACTION, HANDLE, isDropped, keepUnproxied } from '../internal.js';
import { limits, liveVector, MAX_COORDINATE, mustBe } from '../internal.js';
import { SoftRecord } from '../wasm/generated/clatter.js';
import { SoftBatch } from './batch.js';
import { checkParticle, choose, nearestParticle } from './choice.js';
import type { Grab } from './grab.js';
import { EXTENT, FORCE, MAX_SPEED } from './limits.js';
import { EARTH } from './model/recipe.js';
import type { ParticleChoice, PinTarget } from './options.js';
import { checkPinTarget, makePins } from './pins.js';
import type { Soft } from './soft.js';
import { SoftState } from './state.js';

const WIND = { label: 'Deformable.wind', start: SoftRecord.Wind, limit: MAX_SPEED };
/** A grab takes the particles within this many spacings of the one that is nearest. */
const GRAB_RADIUS = 1.5;
/** By default it pulls with up to this many times the weight. */
const GRAB_STRENGTH = 10;

const owners = /* @__PURE__ */ new WeakMap<Body, Deformable>();
const _vector = /* @__PURE__ */ new Vector3();

/** What a {@link Cloth}, a {@link Rope} and a {@link SoftBody} have in common. Each is a set of particles, and a plugin. */
export abstract class Deformable implements Plugin {
  /** Its name as a plugin. */
  abstract readonly name: string;

  readonly #soft: Soft;
  readonly #wind: Vector3;

  /** @internal */
  protected constructor(soft: Soft) {
    const { record } = soft.state;
    this.#soft = soft;
    owners.set(soft.body, this);
    this.#wind = liveVector(
      { read: (at) => record[at], write: (at, value) => (record[at] = value), edited: () => soft.state.wake() },
      WIND,
    );
  }

  /** The one whose `body` this is, as from a query or an event. */
  static of(body: Body): Deformable | undefined {
    const owner = owners.get(body);
    // Bytes may have given its body to something else.
    return owner && body.colliders[0] === owner.collider ? owner : undefined;
  }

  /** @internal */
  get [HANDLE](): Soft {
    return this.#soft;
  }

  /**
   * The kinematic body that stands for it in queries and sensors, at its centre of mass. Its `enabled`, `canSleep`, `gravityScale`
   * and `userData` count, and setting its `position` moves all the particles.
   */
  get body(): Body {
    return this.#soft.body;
  }

  /** Its surface as of the last step. Its friction and its filter count. */
  get collider(): MeshCollider {
    return this.#soft.collider;
  }

  /** In kg. */
  get mass(): number {
    return this.#soft.model.recipe.material.mass;
  }

  /** How many particles it has. */
  get particleCount(): number {
    return this.#soft.model.count;
  }

  /** Whether it is left out of steps until something disturbs it. */
  get isSleeping(): boolean {
    return this.#soft.state.record[SoftRecord.Surroundings] !== 0;
  }

  /** The rate at which all of its motion decays, per second. */
  get damping(): number {
    return this.#soft.state.record[SoftRecord.Damping];
  }
  set damping(value: number) {
    this.#soft.state.record[SoftRecord.Damping] = checkNumber(value, limits.COEFFICIENT, 'Deformable.damping');
  }

  /** The rate at which its flapping or wobbling decays, per second. */
  get internalDamping(): number {
    return this.#soft.state.record[SoftRecord.InternalDamping];
  }
  set internalDamping(value: number) {
    this.#soft.state.record[SoftRecord.InternalDamping] = checkNumber(
      value,
      limits.COEFFICIENT,
      'Deformable.internalDamping',
    );
  }

  /** The velocity of the air, in m/s. Assign it or edit it in place. It does not sleep in any wind. */
  get wind(): Vector3 {
    return this.#wind;
  }
  set wind(value: Vector3Like) {
    this.#wind.copy(value);
  }

  /** How much the wind varies, as a share of its speed. */
  get gustiness(): number {
    return this.#soft.state.record[SoftRecord.Gustiness];
  }
  set gustiness(value: number) {
    this.#soft.state.record[SoftRecord.Gustiness] = checkNumber(value, FRACTION, 'Deformable.gustiness');
  }

  /** The indices of the particles that are pinned, in a new array. */
  get pinned(): number[] {
    return this.#soft.state.pins.map(({ particle }) => particle);
  }

  /** The grabs that hold it. */
  get grabs(): readonly Grab[] {
    return [...this.#soft.state.grabs];
  }

  /** Where a particle is in the world, as of the last step. */
  getParticlePosition(index: number, target: Vector3 = new Vector3()): Vector3 {
    const call = 'Deformable.getParticlePosition';
    return this.#soft.positionOf(
      checkParticle(this.#soft, index, `${call}: index`),
      checkTarget(target, `${call}: target`),
    );
  }

  /** Puts a particle somewhere, within 10 km of the rest. Queries find it there after the next step. */
  setParticlePosition(index: number, position: Vector3Like): void {
    const [soft, call] = [this.#soft, 'Deformable.setParticlePosition'];
    const at = 4 * checkParticle(soft, index, `${call}: index`);
    _vector.subVectors(checkVector(position, MAX_COORDINATE, `${call}: position`), soft.body.position);
    checkVector(_vector, EXTENT.max, `${call}: position, from its body's,`).toArray(soft.state.positions, at);
    _vector.add(soft.state.travel).toArray(soft.state.previous, at);
    soft.edited();
  }

  /** How fast a particle moves, in m/s. */
  getParticleVelocity(index: number, target: Vector3 = new Vector3()): Vector3 {
    const call = 'Deformable.getParticleVelocity';
    const at = 4 * checkParticle(this.#soft, index, `${call}: index`);
    return checkTarget(target, `${call}: target`).fromArray(this.#soft.state.velocities, at);
  }

  /** Sets how fast a particle moves, in m/s. */
  setParticleVelocity(index: number, velocity: Vector3Like): void {
    const call = 'Deformable.setParticleVelocity';
    const at = 4 * checkParticle(this.#soft, index, `${call}: index`);
    _vector.copy(checkVector(velocity, MAX_SPEED, `${call}: velocity`)).toArray(this.#soft.state.velocities, at);
    this.#soft.edited();
  }

  /** The index of the particle that is nearest to a point of the world. */
  nearestParticle(point: Vector3Like): number {
    return nearestParticle(this.#soft, checkVector(point, MAX_COORDINATE, 'Deformable.nearestParticle: point'));
  }

  /** The velocity of its centre of mass, in m/s. */
  getVelocity(target: Vector3 = new Vector3()): Vector3 {
    const soft = this.#soft;
    checkTarget(target, 'Deformable.getVelocity: target').set(0, 0, 0);
    for (let particle = 0; particle < soft.model.count; particle++) {
      target.addScaledVector(_vector.fromArray(soft.state.velocities, 4 * particle), soft.massOf(particle) / this.mass);
    }
    return target;
  }

  /** Gives all of it the same change of velocity, with an impulse in N·s. */
  applyImpulse(impulse: Vector3Like): void {
    checkVector(impulse, MAX_SPEED * this.mass, 'Deformable.applyImpulse: impulse');
    this.#soft.addVelocity(_vector.copy(impulse).divideScalar(this.mass));
  }

  /**
   * Pins some particles where they now are, in place of any pins that they have. A dynamic body feels their pull. A pin on a
   * body holds only while that is in the same world.
   *
   * @param to By default, the world.
   */
  pin(particles: ParticleChoice, to?: PinTarget): void {
    const [soft, target] = [this.#soft, checkPinTarget(to, 'Deformable.pin: to')];
    if (target === soft.body)
      throw new PhysicsError(
        'Deformable.pin: it cannot be pinned to its own body. Leave out "to" to pin it to the world.',
      );
    const chosen = choose(soft, particles, 'Deformable.pin: particles');
    soft.state.pins = [...soft.state.pins.filter(({ particle }) => !chosen.has(particle)), ...makePins(chosen, target)];
    soft.state.wake();
  }

  /** Frees some particles, or all of them. */
  unpin(particles?: ParticleChoice): void {
    const { state } = this.#soft;
    const chosen = particles === undefined ? undefined : choose(this.#soft, particles, 'Deformable.unpin: particles');
    state.pins = state.pins.filter(({ particle }) => chosen && !chosen.has(particle));
    state.wake();
  }

  /**
   * Takes hold of the particles nearest to a point of the world, as for dragging with a pointer.
   *
   * @param maxForce In newtons. By default, ten times its weight and that of the bodies that it is pinned to.
   */
  grab(point: Vector3Like, maxForce?: number): Grab {
    const soft = this.#soft;
    const loads = new Set(soft.state.pins.flatMap(({ body }) => (body?.isDynamic ? body : [])));
    maxForce ??= Math.min(
      GRAB_STRENGTH * EARTH * [...loads].reduce((sum, { mass }) => sum + mass, this.mass),
      FORCE.max,
    );
    const target = new Vector3().copy(checkVector(point, MAX_COORDINATE, 'Deformable.grab: point'));
    checkNumber(maxForce, FORCE, 'Deformable.grab: maxForce');
    const middle = soft.positionOf(nearestParticle(soft, target), new Vector3());
    const chosen = choose(soft, (position) => position.distanceTo(middle) <= GRAB_RADIUS * soft.model.spacing, '');
    const offsets = [...chosen.values()].flatMap((position) => [...position.sub(target)]);
    return soft.grab({ particles: [...chosen.keys()], offsets, maxForce }, target);
  }

  /** Has the next step simulate it. */
  wakeUp(): void {
    this.#soft.state.wake();
  }

  /** Adds its body. `World.use` calls this. */
  install(world: World): void {
    world.addBody(this.body);
    this.#soft.state.wake();
    this.show(world);
  }

  /** Has the step move it, along with all the others. The world calls this. */
  applyForces(world: World): void {
    this.#batchIn(world)?.enlist(this.#soft);
  }

  /** Copies its particles and its pins. `World.saveState` calls this. */
  saveOwnState(_world: World, previous: unknown): unknown {
    return (this.#isOwnState(previous) ? previous : new SoftState(this.particleCount)).save(this.#soft.state);
  }

  /** Takes them back. `World.restoreState` calls this. */
  restoreOwnState(world: World, state: unknown): void {
    if (!this.#isOwnState(state)) {
      throw new PhysicsError(mustBe('Deformable.restoreOwnState: state', 'the result of its saveOwnState', state));
    }
    this.#soft.state.restore(state);
    this.show(world);
  }

  /** Removes its body, and wakes what it held up. Its geometry stays as it was last drawn. `World.removePlugin` calls this. */
  dispose(world: World): void {
    if (isDropped(this)) return;
    world[HANDLE].table?.extension(SoftBatch).remove(this.#soft);
    world.removeBody(this.body);
  }

  /** @internal Has queries find it as it now is. */
  show(world: World): void {
    this.#soft.replaced();
    this.#batchIn(world)?.show(this.#soft);
  }

  #isOwnState(state: unknown): state is SoftState {
    return state instanceof SoftState && state.positions.length === 4 * this.particleCount;
  }

  #batchIn(world: World): SoftBatch | undefined {
    return this.#soft.simulationIn(world)?.extension(SoftBatch);
  }
}

keepUnproxied(Deformable.prototype);
