import type { Box3, Group, InstancedMesh, Object3D, Vector3, Vector3Like } from 'three';
import { Body, bodyOfObject } from '../body/body.js';
import type { InstanceBodyOptions, ObjectBodyOptions } from '../body/options.js';
import { BodyState, bodyState } from '../body/state.js';
import { Former, loadObjects } from '../bytes/load.js';
import { blameBytes, openWorld, type Opened } from '../bytes/open.js';
import { sharedHandles, type FromBytesOptions, type LoadedChanges, type ToBytesOptions } from '../bytes/options.js';
import { writeWorld } from '../bytes/write.js';
import type { Collider } from '../colliders/collider.js';
import { colliderHandle } from '../colliders/record.js';
import { HANDLE, handleOf } from '../engine/handle.js';
import { PhysicsError } from '../errors.js';
import { Dispatcher } from '../events/dispatcher.js';
import type { Contact, WorldEventMap, WorldListener } from '../events/types.js';
import { checkBoolean, checkNumber, checkOptions } from '../input/check.js';
import { FRACTION, ISLAND_SUBSTEPS, NOT_NEGATIVE, STEPS_PER_FRAME, SUBSTEPS } from '../input/limits.js';
import { keepUnproxied, refuseProxy } from '../input/proxies.js';
import type { Joint } from '../joints/joint.js';
import { JointState, jointState } from '../joints/state.js';
import { liveVector } from '../live/vectors.js';
import { linesOf } from '../outline/lines.js';
import { explode, type ExplosionOptions } from '../queries/explosion.js';
import type { MoverHit } from '../queries/mover.js';
import { castRays, type Floats, type RayResults } from '../queries/rays.js';
import { NO_OPTIONS } from '../queries/request.js';
import * as search from '../queries/search.js';
import type { CastOptions, ConvexShape, OverlapHit, OverlapOptions } from '../queries/types.js';
import type { QueryFilter, QueryHit, ShapeCastOptions } from '../queries/types.js';
import { emptyStats, WorldRecord } from '../wasm/generated/clatter.js';
import { collectHash } from '../wasm/runtime.js';
import { addInstances } from './instances.js';
import { Plugins, type Plugin } from './plugin.js';
import { checkThreshold, GRAVITY, Settings, WORLD_OPTIONS, type Solver, type WorldOptions } from './settings.js';
import { Simulation } from './simulation.js';
import type { WorldStats } from './stats.js';
import { Stepper } from './stepper.js';
import { snapshotOf, WorldState } from './world-state.js';

/**
 * A set of bodies, and the clock that moves them.
 *
 * @example
 * const world = new World();
 * world.addBody(floor, { type: 'static', collider: 'box' });
 * world.addBody(crate, { collider: 'box' });
 * world.update(secondsSinceLastFrame);
 */
export class World {
  readonly #settings: Settings;
  readonly #gravity: Vector3;
  readonly #events = new Dispatcher();
  readonly #plugins = new Plugins(this);
  readonly #stepper: Stepper;

  /** @throws PhysicsError on a host without WebAssembly SIMD. */
  constructor(options: WorldOptions = {}) {
    this.#settings = new Settings(checkOptions(options, 'World', new.target === World && WORLD_OPTIONS));
    this.#gravity = liveVector(this.#settings, GRAVITY);
    this.#stepper = new Stepper(this, this.#settings, this.#plugins, this.#events);
    this.#open();
  }

  /**
   * The world that {@link toBytes} was called on. In the same version of clatter, it goes on to the same bits and events.
   *
   * @throws InvalidBytesError for bytes that are damaged, or from a later version.
   */
  static fromBytes(bytes: ArrayBufferView | ArrayBufferLike, options: FromBytesOptions = {}): World {
    const call = 'World.fromBytes';
    return World.#from(openWorld(bytes, sharedHandles(options, call), call), call);
  }

  /** @internal */
  get [HANDLE](): Settings {
    World.#checkOwn(this);
    return this.#settings;
  }

  /** Absent from `dispose` until a body is next added. */
  get #simulation(): Simulation | undefined {
    return this.#settings.table;
  }

  /** In m/s². Edit it in place; a change wakes every body. @default (0, -9.81, 0) */
  get gravity(): Vector3 {
    World.#checkOwn(this);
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
    return this.#settings.read(WorldRecord.Substeps);
  }
  set substeps(value: number) {
    this.#settings.edit(WorldRecord.Substeps, checkNumber(value, SUBSTEPS, 'World.substeps'));
  }

  /** The most substeps that an island takes, up to 4096. It is never less than `substeps`. @default 64 */
  get maxSubsteps(): number {
    return Math.max(this.#settings.read(WorldRecord.MaxSubsteps), this.substeps);
  }
  set maxSubsteps(value: number) {
    this.#settings.edit(WorldRecord.MaxSubsteps, checkNumber(value, ISLAND_SUBSTEPS, 'World.maxSubsteps'));
  }

  /** A fixed speed below which nothing bounces, in m/s. While undefined, each contact works out its own. */
  get restitutionThreshold(): number | undefined {
    const speed = this.#settings.read(WorldRecord.BounceSpeed);
    return speed < 0 ? undefined : speed;
  }
  set restitutionThreshold(value: number | undefined) {
    this.#settings.edit(WorldRecord.BounceSpeed, checkThreshold(value, 'World.restitutionThreshold'));
  }

  /** The most steps that one call to `step` or `update` runs. Time beyond them is dropped. @default 8 */
  get maxStepsPerFrame(): number {
    return this.#settings.read(WorldRecord.MaxStepsPerFrame);
  }
  set maxStepsPerFrame(value: number) {
    this.#settings.write(WorldRecord.MaxStepsPerFrame, checkNumber(value, STEPS_PER_FRAME, 'World.maxStepsPerFrame'));
  }

  /** A body is still while it is slower than this, in m/s. @default 0.05 */
  get sleepSpeed(): number {
    return this.#settings.read(WorldRecord.SleepSpeed);
  }
  set sleepSpeed(value: number) {
    this.#settings.edit(WorldRecord.SleepSpeed, checkNumber(value, NOT_NEGATIVE, 'World.sleepSpeed'));
  }

  /** A body is still while it turns slower than this, in rad/s. @default 0.035 */
  get sleepSpin(): number {
    return this.#settings.read(WorldRecord.SleepSpin);
  }
  set sleepSpin(value: number) {
    this.#settings.edit(WorldRecord.SleepSpin, checkNumber(value, NOT_NEGATIVE, 'World.sleepSpin'));
  }

  /** How long bodies are still before they sleep, in seconds. @default 0.5 */
  get timeToSleep(): number {
    return this.#settings.read(WorldRecord.TimeToSleep);
  }
  set timeToSleep(value: number) {
    this.#settings.edit(WorldRecord.TimeToSleep, checkNumber(value, NOT_NEGATIVE, 'World.timeToSleep'));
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
    return this.#settings.read(WorldRecord.Alpha);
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
    return this.#simulation?.joints.lend() ?? [];
  }

  /** The points that pushed bodies apart in the last step. It costs nothing until it is read. */
  get contacts(): readonly Contact[] {
    return this.#simulation?.reports.contacts ?? [];
  }

  /** Its plugins, in the order that they run. */
  get plugins(): readonly Plugin[] {
    return this.#plugins.items;
  }

  /** What it holds, and what its last step cost. A new object. */
  get stats(): WorldStats {
    return (this.#simulation?.raw.stats() ?? emptyStats()) as WorldStats;
  }

  /** Adds a body, unless it is here already. @throws PhysicsError if it is in another world. */
  addBody(body: Body): Body;
  /** Adds a body made from an object, as by {@link Body.fromObject}. @throws PhysicsError if it has one already. */
  addBody(object: Object3D, options?: ObjectBodyOptions): Body;
  addBody(source: Body | Object3D, options?: ObjectBodyOptions): Body {
    const call = 'World.addBody';
    World.#checkOwn(this);
    if (source instanceof Body && options !== undefined) {
      throw new PhysicsError(`${call}: options apply only to an object. Give a body its options in new Body(options).`);
    }
    const body = source instanceof Body ? source : bodyOfObject(source, options ?? NO_OPTIONS, call);
    this.#open().add(bodyState(body, 'World.addBody: body'), call);
    return body;
  }

  /**
   * Adds one body for each of a mesh's `count` instances, and returns them in order. Each keeps its scale.
   * A group of meshes with the same instances, as GLTFLoader makes of one with several materials, counts as one mesh.
   */
  addInstances(mesh: InstancedMesh | Group, options: InstanceBodyOptions = {}): Body[] {
    World.#checkOwn(this);
    return addInstances(() => this.#open(), mesh, options);
  }

  /**
   * Removes a body and its joints, if it is here, and wakes what it touched. Its object stays in the scene.
   * Its `contactEnd` and `sensorExit` events are sent at once, or after those that are waiting if a listener calls it.
   */
  removeBody(body: Body): void {
    World.#checkOwn(this);
    const state = handleOf(body, BodyState);
    if (state?.simulation?.world !== this) return;
    state.simulation.remove(state);
    this.#events.send();
  }

  /** Adds a joint, unless it is here already. @throws PhysicsError unless its bodies are in this world. */
  addJoint<T extends Joint>(joint: T): T {
    this.#open().joints.add(jointState(joint, 'World.addJoint: joint'));
    return joint;
  }

  /** Removes a joint, if it is here, and wakes its bodies. */
  removeJoint(joint: Joint): void {
    const state = handleOf(joint, JointState);
    if (state?.table?.world === this) state.table.remove(state);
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
    const state = colliderHandle(sensor, 'World.inSensor');
    const carrier = sensorBody && bodyState(sensorBody, 'World.inSensor: sensorBody');
    return this.#simulation?.reports.visitorsOf(state, carrier) ?? [];
  }

  /** The body that has an {@link Body.id | id}, if it is here. */
  getBody(id: number): Body | undefined {
    return this.#simulation?.bodies.find(id)?.body;
  }

  /** The body that draws an instance of a mesh, or else the body of the object or of its nearest bound ancestor. */
  bodyOf(object: Object3D, instanceId?: number): Body | undefined {
    const bodies = this.#simulation?.bodies;
    let body = instanceId === undefined ? undefined : bodies?.instances.bodyOf(object, instanceId);
    for (let at: Object3D | null = object; at && !body; at = at.parent) body = bodies?.objects.bodyOf(at);
    return body;
  }

  /** Says whether two of its bodies collide with each other. That holds until either is removed. */
  setCollisionsBetween(bodyA: Body, bodyB: Body, collide: boolean): void {
    const call = 'World.setCollisionsBetween';
    const a = this.#slotOf(bodyA, `${call}: bodyA`);
    const b = this.#slotOf(bodyB, `${call}: bodyB`);
    checkBoolean(collide, `${call}: collide`);
    if (a !== b) this.#simulation?.raw.setCollisionsBetween(a, b, collide);
  }

  /** Adds a plugin, unless it is here already, and runs its `install`. */
  use<T extends Plugin>(plugin: T): T {
    World.#checkOwn(this);
    this.#plugins.install(plugin);
    return plugin;
  }

  /** Removes a plugin, if it is here, and runs its `dispose`. */
  removePlugin(plugin: Plugin): void {
    this.#plugins.remove(plugin);
  }

  /** The first collider that a ray meets. `direction` may have any length but zero. */
  castRay(origin: Vector3Like, direction: Vector3Like, options: CastOptions = NO_OPTIONS): QueryHit | undefined {
    return search.castRay(this.#simulation, origin, direction, options);
  }

  /** Every collider that a ray meets, nearest first. */
  castRayAll(origin: Vector3Like, direction: Vector3Like, options: CastOptions = NO_OPTIONS): QueryHit[] {
    return search.castRayAll(this.#simulation, origin, direction, options);
  }

  /** Casts a ray for every three numbers in `origins`, allocating nothing. Returns how many of them hit. */
  castRays(
    origins: Floats,
    directions: Floats,
    results: RayResults,
    options: Omit<CastOptions, 'filter'> = NO_OPTIONS,
  ): number {
    return castRays(this.#simulation, origins, directions, results, options);
  }

  /** The first collider that a shape meets as it slides. One that it starts in is met at 0, with the way out as normal. */
  castShape(
    shape: ConvexShape,
    position: Vector3Like,
    direction: Vector3Like,
    options: ShapeCastOptions = NO_OPTIONS,
  ): QueryHit | undefined {
    return search.castShape(this.#simulation, shape, position, direction, options);
  }

  /** Every collider that a shape meets as it slides, nearest first. */
  castShapeAll(
    shape: ConvexShape,
    position: Vector3Like,
    direction: Vector3Like,
    options: ShapeCastOptions = NO_OPTIONS,
  ): QueryHit[] {
    return search.castShapeAll(this.#simulation, shape, position, direction, options);
  }

  /** Every collider that a shape overlaps or touches. */
  overlap(shape: ConvexShape, position: Vector3Like, options: OverlapOptions = NO_OPTIONS): OverlapHit[] {
    return search.overlap(this.#simulation, shape, position, options);
  }

  /** Every collider whose own axis-aligned bounds overlap or touch `box`. */
  overlapBounds(box: Box3, options: QueryFilter = NO_OPTIONS): OverlapHit[] {
    return search.overlapBounds(this.#simulation, box, options);
  }

  /** The nearest point of any collider. Inside a solid that is `position` itself, and the normal is the way out. */
  closestPoint(position: Vector3Like, options: CastOptions = NO_OPTIONS): QueryHit | undefined {
    return search.closestPoint(this.#simulation, position, options);
  }

  /**
   * The share of `translation`, from 0 to 1, that a character's shape can move. It may sink 6 mm into a collider, and
   * one that it starts in stops it only from going deeper.
   */
  castMover(
    shape: ConvexShape,
    position: Vector3Like,
    translation: Vector3Like,
    options: OverlapOptions = NO_OPTIONS,
  ): number {
    return search.castMover(this.#simulation, shape, position, translation, options);
  }

  /** The planes of all that a character's shape touches or is sunk in, deepest first, for `solvePlanes`. */
  collideMover(shape: ConvexShape, position: Vector3Like, options: OverlapOptions = NO_OPTIONS): MoverHit[] {
    return search.collideMover(this.#simulation, shape, position, options);
  }

  /** Pushes dynamic bodies away at once, each collider at its nearest point and by the area that it turns to the blast. */
  explode(position: Vector3Like, options: ExplosionOptions): void {
    explode(this.#simulation, position, options);
  }

  /** Runs exactly one step. If a plugin, a behaviour or a listener throws, the step completes first. */
  fixedStep(): void {
    World.#checkOwn(this);
    this.#stepper.stepOnce('World.fixedStep');
  }

  /** Runs as many steps as fit into `dt` seconds, and carries the rest over. Returns {@link interpolationAlpha}. */
  step(dt: number): number {
    World.#checkOwn(this);
    this.#stepper.advance(dt, 'World.step');
    return this.interpolationAlpha;
  }

  /** Moves objects and instances to their bodies, `alpha` of the way through the last step. */
  syncObjects(alpha: number = this.interpolationAlpha): void {
    checkNumber(alpha, FRACTION, 'World.syncObjects: alpha');
    this.#simulation?.draw(alpha);
  }

  /** Call it once a frame: it does {@link step}, then {@link syncObjects}. Returns {@link interpolationAlpha}. */
  update(dt: number): number {
    World.#checkOwn(this);
    this.#stepper.advance(dt, 'World.update');
    this.#simulation?.draw();
    return this.interpolationAlpha;
  }

  /**
   * Copies all that bears on later steps, for {@link restoreState}.
   *
   * @param into An earlier state to overwrite, which saves allocating.
   */
  saveState(into: WorldState = new WorldState()): WorldState {
    const snapshot = snapshotOf(into, 'World.saveState: into');
    this.#plugins.save(snapshot);
    snapshot.save(this.#open());
    snapshot.stepCount = this.#settings.read(WorldRecord.StepCount);
    return into;
  }

  /**
   * Rewinds to a state that this world saved, so that the same calls give the same steps, to the bit. Bodies and joints
   * that were added since are removed, and those that were removed come back. It sends no events, and leaves
   * listeners, behaviours' own fields, `userData`, and plugins that have no `restoreOwnState` alone.
   *
   * @throws PhysicsError during a step or a listener, or if one of the state's bodies is now in another world.
   */
  restoreState(state: WorldState): void {
    const call = 'World.restoreState';
    const snapshot = snapshotOf(state, 'World.restoreState: state');
    const simulation = this.#simulation;
    if (!simulation || simulation !== snapshot.simulation) {
      throw new PhysicsError(
        `${call}: the state is empty, from another world, or from before this one was disposed of or loaded into. Use one that it saved since.`,
      );
    }
    this.#refuseNesting(call);
    snapshot.restore(simulation, call);
    this.#events.discard();
    this.#plugins.restore(snapshot);
  }

  /**
   * All of it as bytes that can be stored or sent, with its characters and vehicles, but no code and nothing of three.js.
   * The same world gives the same bytes.
   *
   * @throws PhysicsError if some `userData` has a cycle or a BigInt.
   */
  toBytes(options: ToBytesOptions = {}): Uint8Array<ArrayBuffer> {
    World.#checkOwn(this);
    return writeWorld(this.#open(), options);
  }

  /**
   * Becomes the world of some bytes. A body whose id is there stays the same object, with its colliders, joints, behaviours
   * and what draws it. It sends no events, and states that were saved before can no longer be restored.
   *
   * @throws InvalidBytesError for bytes that cannot be read. Nothing is then changed.
   */
  loadBytes(bytes: ArrayBufferView | ArrayBufferLike, options: FromBytesOptions = {}): LoadedChanges {
    const call = 'World.loadBytes';
    World.#checkOwn(this);
    this.#refuseNesting(call);
    const known = [...(this.#simulation?.colliders.handles.values() ?? []), ...sharedHandles(options, call)];
    let opened = openWorld(bytes, known, call);
    if (opened.details.plugins.length > 0) {
      // Plugins can be checked only in a world that has their bodies.
      World.#from(opened, call).dispose();
      opened = openWorld(bytes, known, call);
    }
    return this.#load(opened);
  }

  /**
   * Every collider's outline as of the last step, in new arrays, as three's `RapierHelper` reads them: x, y and z for
   * each end of each segment, and its red, green, blue and alpha. A `PhysicsHelper` draws the same at less cost.
   */
  debugRender(): { vertices: Float32Array; colors: Float32Array } {
    return linesOf(this.#simulation?.bodies.list ?? []);
  }

  /** Sixteen hexadecimal digits that follow from every body's motion. Peers whose hashes differ are out of step. */
  stateHash(): string {
    this.#open().raw.stateHash();
    return collectHash();
  }

  /** Removes every plugin, last first, and every body and joint, and frees the memory. They remain usable. Sends no events. */
  dispose(): void {
    this.#events.isMuted = true;
    try {
      this.#plugins.removeAll();
    } finally {
      this.#simulation?.dispose();
      this.#events.isMuted = false;
    }
  }

  /** The calls that a program starts with say what is wrong with a Proxy, where the host would name a private field. */
  static #checkOwn(world: World): void {
    if (!(#settings in world)) refuseProxy('World');
  }

  static #from(opened: Opened, call: string): World {
    const world = new World();
    try {
      world.#load(opened);
    } catch (error) {
      world.dispose();
      throw blameBytes(error, call);
    }
    return world;
  }

  #load(opened: Opened): LoadedChanges {
    const former = new Former(this.#simulation);
    this.#simulation?.dispose();
    this.#events.discard();
    const changes = loadObjects(new Simulation(this, this.#settings, this.#events, opened), opened, former);
    this.#plugins.load(opened);
    return changes;
  }

  #refuseNesting(call: string): void {
    this.#stepper.refuseNesting(call);
    if (this.#events.sending) throw new PhysicsError(`${call}: a listener is running. Call this once it has returned.`);
  }

  #open(): Simulation {
    return this.#simulation ?? new Simulation(this, this.#settings, this.#events);
  }

  #slotOf(body: Body, label: string): number {
    const state = bodyState(body, label);
    if (state.simulation?.world === this) return state.slot;
    throw new PhysicsError(`${label} is not in this world. Add it first.`);
  }
}

keepUnproxied(World.prototype);
