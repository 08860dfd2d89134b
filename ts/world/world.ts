import type { InstancedMesh, Object3D, Vector3, Vector3Like } from 'three';
import { checkInstancedMesh } from '../body/binding.js';
import { Body, bodyState, findBodyState } from '../body/body.js';
import { instanceBlueprints, objectBlueprint } from '../body/from-meshes.js';
import type { InstanceBodyOptions, ObjectBodyOptions } from '../body/options.js';
import { colliderState, type Collider } from '../colliders/collider.js';
import { PhysicsError } from '../errors.js';
import { Dispatcher } from '../events/dispatcher.js';
import type { Contact, WorldEventMap, WorldListener } from '../events/types.js';
import { checkBoolean, checkHooks, checkNumber, checkOptions, mustBe } from '../input/check.js';
import { FRACTION, ISLAND_SUBSTEPS, NOT_NEGATIVE, STEPS_PER_FRAME, SUBSTEPS } from '../input/limits.js';
import { findJointState, type Joint } from '../joints/joint.js';
import { liveVector } from '../live/vectors.js';
import type { OverlapHit } from '../queries/types.js';
import { WorldQueries } from '../queries/world-queries.js';
import { blankState, snapshotOf, type Surroundings, type WorldState } from '../rollback/world-state.js';
import { SettingsRecord, StatsRecord } from '../wasm/generated/clatter.js';
import { blankRecord, collect, post } from '../wasm/runtime.js';
import type { Member } from './member.js';
import type { Plugin } from './plugin.js';
import { checkThreshold, GRAVITY, Settings, type Solver, type WorldOptions } from './settings.js';
import { Simulation } from './simulation.js';
import { readStats, type WorldStats } from './stats.js';
import { DeferredError, Stepper } from './stepper.js';

const _moment = { alpha: 0.5 };
const NO_OPTIONS = /* @__PURE__ */ Object.freeze({});

/** @internal The parts of a world that its tuning reaches. */
export let worldParts: (world: World) => { settings: Settings; simulation: Simulation | undefined };

/**
 * A set of bodies, and the clock that moves them.
 *
 * @example
 * const world = new World();
 * world.addBody(floor, { type: 'static', collider: 'box' });
 * world.addBody(crate, { collider: 'box' });
 * world.update(secondsSinceLastFrame);
 */
export class World extends WorldQueries {
  readonly #settings: Settings;
  readonly #gravity: Vector3;
  readonly #events = new Dispatcher();
  readonly #stepper = new Stepper(this, this.#events, () => this.#simulation?.step());
  readonly #surroundings: Surroundings;
  #maxStepsPerFrame: number;
  /** Absent from `dispose` until a body is next added. */
  #simulation: Simulation | undefined;

  static {
    worldParts = (world) => ({ settings: world.#settings, simulation: world.#simulation });
  }

  /** @throws PhysicsError on a host without WebAssembly SIMD. */
  constructor(options: WorldOptions = {}) {
    super(() => this.#simulation);
    const { maxStepsPerFrame = 8 } = checkOptions(options, 'World');
    this.#maxStepsPerFrame = checkNumber(maxStepsPerFrame, STEPS_PER_FRAME, 'World: maxStepsPerFrame');
    this.#settings = new Settings(options, () => {
      post(this.#settings.values);
      this.#simulation?.raw.setSettings();
    });
    this.#gravity = liveVector(this.#settings, GRAVITY);
    this.#surroundings = { settings: this.#settings, stepper: this.#stepper, events: this.#events };
    this.#open();
  }

  /** In m/s². Edit it in place; a change wakes every body. @default (0, -9.81, 0) */
  get gravity(): Vector3 {
    return this.#gravity;
  }
  set gravity(value: Vector3Like) {
    this.#gravity.copy(value);
  }

  /** The length of a step, in seconds. @default 1 / 60 */
  get timestep(): number {
    return this.#settings.timestep;
  }

  /** The way in which contacts and joints are solved. @default 'soft-step' */
  get solver(): Solver {
    return this.#settings.solver;
  }

  /** The parts that a step is solved in, from 1 to 256. Strained bodies get more by themselves. @default 4 */
  get substeps(): number {
    return this.#settings.read(SettingsRecord.Substeps);
  }
  set substeps(value: number) {
    this.#settings.edit(SettingsRecord.Substeps, checkNumber(value, SUBSTEPS, 'World.substeps'));
  }

  /** The most substeps that an island takes, up to 4096. It is never less than `substeps`. @default 64 */
  get maxSubsteps(): number {
    return Math.max(this.#settings.read(SettingsRecord.MaxSubsteps), this.substeps);
  }
  set maxSubsteps(value: number) {
    this.#settings.edit(SettingsRecord.MaxSubsteps, checkNumber(value, ISLAND_SUBSTEPS, 'World.maxSubsteps'));
  }

  /** A fixed speed below which nothing bounces, in m/s. While undefined, each contact works out its own. */
  get restitutionThreshold(): number | undefined {
    const speed = this.#settings.read(SettingsRecord.BounceSpeed);
    return speed < 0 ? undefined : speed;
  }
  set restitutionThreshold(value: number | undefined) {
    this.#settings.edit(SettingsRecord.BounceSpeed, checkThreshold(value, 'World.restitutionThreshold'));
  }

  /** The most steps that one call to `step` or `update` runs. Time beyond them is dropped. @default 8 */
  get maxStepsPerFrame(): number {
    return this.#maxStepsPerFrame;
  }
  set maxStepsPerFrame(value: number) {
    this.#maxStepsPerFrame = checkNumber(value, STEPS_PER_FRAME, 'World.maxStepsPerFrame');
  }

  /** A body is still while it is slower than this, in m/s. @default 0.05 */
  get sleepSpeed(): number {
    return this.#settings.read(SettingsRecord.SleepSpeed);
  }
  set sleepSpeed(value: number) {
    this.#settings.edit(SettingsRecord.SleepSpeed, checkNumber(value, NOT_NEGATIVE, 'World.sleepSpeed'));
  }

  /** A body is still while it turns slower than this, in rad/s. @default 0.035 */
  get sleepSpin(): number {
    return this.#settings.read(SettingsRecord.SleepSpin);
  }
  set sleepSpin(value: number) {
    this.#settings.edit(SettingsRecord.SleepSpin, checkNumber(value, NOT_NEGATIVE, 'World.sleepSpin'));
  }

  /** How long bodies are still before they sleep, in seconds. @default 0.5 */
  get timeToSleep(): number {
    return this.#settings.read(SettingsRecord.TimeToSleep);
  }
  set timeToSleep(value: number) {
    this.#settings.edit(SettingsRecord.TimeToSleep, checkNumber(value, NOT_NEGATIVE, 'World.timeToSleep'));
  }

  /** The steps that have been run. */
  get stepCount(): number {
    return this.#stepper.stepCount;
  }

  /** The seconds that have been simulated. */
  get time(): number {
    return this.stepCount * this.timestep;
  }

  /** Where bodies are drawn between the step before last (0) and the last (1). It is 1 after `fixedStep`. */
  get interpolationAlpha(): number {
    return this.#stepper.alpha;
  }

  /** The moment that is drawn, in seconds: up to one step behind `time`. */
  get renderTime(): number {
    return Math.max(this.stepCount - 1 + this.interpolationAlpha, 0) * this.timestep;
  }

  /** Its bodies, in the order they were added until one is removed. Removing bodies while looping over it is safe. */
  get bodies(): readonly Body[] {
    return this.#simulation?.bodies.lend() ?? [];
  }

  /** Its joints, in the order they were added. Removing joints while looping over it is safe. */
  get joints(): readonly Joint[] {
    return this.#simulation?.joints.roster.items ?? [];
  }

  /** The points that pushed bodies apart in the last step. It costs nothing until it is read. */
  get contacts(): readonly Contact[] {
    return this.#simulation?.reports.contacts ?? [];
  }

  /** Its plugins, in the order that they run. */
  get plugins(): readonly Plugin[] {
    return this.#stepper.plugins.items;
  }

  /** What it holds, and what its last step cost. A new object. */
  get stats(): WorldStats {
    const record = blankRecord(StatsRecord.Length);
    if (!this.#simulation) return readStats(record);
    this.#simulation.raw.stats();
    return readStats(collect(record), this.#simulation.stopwatch);
  }

  /** Adds a body, unless it is here already. @throws PhysicsError if it is in another world. */
  addBody(body: Body): Body;
  /** Adds a body made from an object, as by {@link Body.fromObject}. @throws PhysicsError if it has one already. */
  addBody(object: Object3D, options?: ObjectBodyOptions): Body;
  addBody(source: Body | Object3D, options?: ObjectBodyOptions): Body {
    const call = 'World.addBody';
    if (source instanceof Body && options !== undefined) {
      throw new PhysicsError(`${call}: options apply only to an object. Give a body its options in new Body(options).`);
    }
    const body = source instanceof Body ? source : new Body(objectBlueprint(source, options ?? NO_OPTIONS, call));
    this.#open().add(bodyState(body, 'World.addBody: body'), call);
    return body;
  }

  /** Adds one body for each of a mesh's `count` instances, and returns them in order. Each keeps its scale. */
  addInstances(mesh: InstancedMesh, options: InstanceBodyOptions = {}): Body[] {
    const call = 'World.addInstances';
    this.#open().checkRoomFor(checkInstancedMesh(mesh, `${call}: mesh`).count, call);
    const bodies = instanceBlueprints(mesh, options, call).map((each) => new Body(each));
    const states = bodies.map((body) => bodyState(body, call));
    this.#open().addAll(states, call);
    return bodies;
  }

  /**
   * Removes a body and its joints, if it is here, and wakes what it touched. Its object stays in the scene.
   * Its `contactEnd` and `sensorExit` events are sent at once, or after those that are waiting if a listener calls it.
   */
  removeBody(body: Body): void {
    const member = findBodyState(body)?.member;
    if (!member || member.simulation !== this.#simulation) return;
    member.simulation.remove(member);
    this.#events.send();
  }

  /** Adds a joint, unless it is here already. @throws PhysicsError unless its bodies are in this world. */
  addJoint<T extends Joint>(joint: T): T {
    this.#open().joints.add(joint);
    return joint;
  }

  /** Removes a joint, if it is here, and wakes its bodies. */
  removeJoint(joint: Joint): void {
    const link = findJointState(joint)?.link;
    if (link?.table.world === this) link.table.remove(link);
  }

  /** Calls a listener with each event of one kind, and returns a function that stops it. Adding it twice does nothing. */
  on<Name extends keyof WorldEventMap>(name: Name, listener: WorldListener<Name>): () => void {
    this.#events.add(name, listener);
    this.#simulation?.reports.listenersChanged();
    return () => this.off(name, listener);
  }

  /** Stops calling a listener. */
  off<Name extends keyof WorldEventMap>(name: Name, listener: WorldListener<Name>): void {
    this.#events.remove(name, listener);
    this.#simulation?.reports.listenersChanged();
  }

  /** What is in a sensor as of the last step, asleep or not. For one that bodies share, `sensorBody` picks one of them. */
  inSensor(sensor: Collider, sensorBody?: Body): OverlapHit[] {
    const state = colliderState(sensor, 'World.inSensor');
    const carrier = sensorBody && bodyState(sensorBody, 'World.inSensor: sensorBody');
    return this.#simulation?.reports.visitorsOf(state, carrier) ?? [];
  }

  /** The body that draws an instance of a mesh, or else the body of the object or of its nearest bound ancestor. */
  bodyOf(object: Object3D, instanceId?: number): Body | undefined {
    const simulation = this.#simulation;
    let body = instanceId === undefined ? undefined : simulation?.instances.bodyOf(object, instanceId);
    for (let at: Object3D | null = object; at && !body; at = at.parent) body = simulation?.objects.bodyOf(at);
    return body;
  }

  /** Says whether two of its bodies collide with each other. That holds until either is removed. */
  setCollisionsBetween(bodyA: Body, bodyB: Body, collide: boolean): void {
    const call = 'World.setCollisionsBetween';
    const a = this.#memberOf(bodyA, `${call}: bodyA`);
    const b = this.#memberOf(bodyB, `${call}: bodyB`);
    checkBoolean(collide, `${call}: collide`);
    if (a !== b) a.simulation.raw.setCollisionsBetween(a.handle, b.handle, collide);
  }

  /** Adds a plugin, unless it is here already, and runs its `install`. */
  use<T extends Plugin>(plugin: T): T {
    if (typeof plugin?.name !== 'string' || typeof plugin !== 'object') {
      throw new PhysicsError(mustBe('World.use: plugin', 'an object with a name', plugin));
    }
    checkHooks(plugin, ['install', 'beforeStep', 'applyForces', 'afterStep', 'dispose'], 'World.use: plugin');
    const { plugins } = this.#stepper;
    if (plugins.has(plugin)) return plugin;
    plugins.add(plugin);
    try {
      plugin.install?.(this);
    } catch (error) {
      plugins.delete(plugin);
      throw error;
    }
    return plugin;
  }

  /** Removes a plugin, if it is here, and runs its `dispose`. */
  removePlugin(plugin: Plugin): void {
    if (this.#stepper.plugins.delete(plugin)) plugin.dispose?.(this);
  }

  /** Runs exactly one step. If a plugin, a behaviour or a listener throws, the step completes first. */
  fixedStep(): void {
    this.#stepper.stepOnce('World.fixedStep');
  }

  /** Runs as many steps as fit into `dt` seconds, and carries the rest over. Returns {@link interpolationAlpha}. */
  step(dt: number): number {
    this.#stepper.advance(dt, 'World.step');
    return this.interpolationAlpha;
  }

  /** Moves objects and instances to their bodies, `alpha` of the way through the last step. */
  syncObjects(alpha: number = this.interpolationAlpha): void {
    _moment.alpha = checkNumber(alpha, FRACTION, 'World.syncObjects: alpha');
    this.#simulation?.draw(_moment);
  }

  /** Call it once a frame: it does {@link step}, then {@link syncObjects}. Returns {@link interpolationAlpha}. */
  update(dt: number): number {
    this.#stepper.advance(dt, 'World.update');
    this.#simulation?.draw(this.#stepper);
    return this.interpolationAlpha;
  }

  /**
   * Copies all that bears on later steps, for {@link restoreState}.
   *
   * @param into An earlier state to overwrite, which saves allocating.
   */
  saveState(into: WorldState = blankState()): WorldState {
    snapshotOf(into, 'World.saveState: into').save(this.#open(), this.#surroundings);
    return into;
  }

  /**
   * Rewinds to a state that this world saved, so that the same calls give the same steps, to the bit. Bodies and joints
   * that were added since are removed, and those that were removed come back. It sends no events, and leaves plugins,
   * listeners, behaviours' own fields and `userData` alone.
   *
   * @throws PhysicsError during a step or a listener, or if one of the state's bodies is now in another world.
   */
  restoreState(state: WorldState): void {
    snapshotOf(state, 'World.restoreState: state').restore(this.#simulation, this.#surroundings);
  }

  /** Sixteen hexadecimal digits that follow from every body's motion. Peers whose hashes differ are out of step. */
  stateHash(): string {
    this.#open().raw.stateHash();
    return collect(blankRecord(2))
      .map((half) => half.toString(16).padStart(8, '0'))
      .join('');
  }

  /** Removes every plugin, last first, and every body and joint, and frees the memory. They remain usable. Sends no events. */
  dispose(): void {
    const failure = new DeferredError();
    this.#events.isMuted = true;
    for (const plugin of [...this.plugins].reverse()) {
      try {
        this.removePlugin(plugin);
      } catch (error) {
        failure.keep(error);
      }
    }
    this.#simulation?.dispose();
    this.#simulation = undefined;
    this.#events.isMuted = false;
    failure.rethrow();
  }

  #open(): Simulation {
    return (this.#simulation ??= new Simulation(this, this.#settings.values, this.#stepper.behaving, this.#events));
  }

  #memberOf(body: Body, label: string): Member {
    const { member } = bodyState(body, label);
    if (member && member.simulation === this.#simulation) return member;
    throw new PhysicsError(`${label} is not in this world. Add it first.`);
  }
}
