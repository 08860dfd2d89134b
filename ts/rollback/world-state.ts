import type { BodyState } from '../body/state.js';
import { PhysicsError } from '../errors.js';
import type { Dispatcher } from '../events/dispatcher.js';
import { mustBe } from '../input/check.js';
import { blankRecord } from '../wasm/runtime.js';
import type { Settings } from '../world/settings.js';
import type { Simulation } from '../world/simulation.js';
import type { Stepper } from '../world/stepper.js';
import { overwrite, SavedBodies } from './bodies.js';
import { SavedJoints } from './joints.js';
import { Pages } from '../engine/pages.js';

/** The parts of a world that outlast its simulation. */
export interface Surroundings {
  readonly settings: Settings;
  readonly stepper: Stepper;
  readonly events: Dispatcher;
}

/** Everything in a saved state. */
export class Snapshot {
  byteLength = 0;
  stepCount = 0;
  private simulation: Simulation | undefined = undefined;
  private readonly pages = new Pages();
  private readonly bodies = new SavedBodies();
  private readonly joints = new SavedJoints();
  private behaving: readonly BodyState[] = [];
  private readonly settings = blankRecord(1);
  private maxStepsPerFrame = 0;
  private alpha = 0;
  private leftover = 0;

  save(simulation: Simulation, { settings, stepper }: Surroundings): void {
    // If memory runs out part of the way through, what is left must not be restored.
    this.simulation = undefined;
    this.byteLength = this.pages.save(simulation.raw, simulation.bases);
    this.bodies.save(simulation);
    this.joints.save(simulation.joints);
    this.behaving = stepper.behaving.items;
    overwrite(this.settings, settings.values);
    this.maxStepsPerFrame = simulation.world.maxStepsPerFrame;
    this.stepCount = stepper.stepCount + Number(stepper.isAhead);
    this.alpha = stepper.alpha;
    this.leftover = stepper.leftover;
    this.simulation = simulation;
  }

  restore(simulation: Simulation | undefined, { settings, stepper, events }: Surroundings): void {
    const call = 'World.restoreState';
    if (!simulation || simulation !== this.simulation) {
      throw new PhysicsError(
        `${call}: the state is from another world, or from before this one was disposed of. Use one that it saved since.`,
      );
    }
    stepper.refuseNesting(call);
    if (events.sending) throw new PhysicsError(`${call}: a listener is running. Call this once it has returned.`);
    this.restoreContents(simulation, call);
    simulation.reports.listenersChanged();
    simulation.reports.forgetContacts();
    events.discard();
    stepper.behaving.reset(this.behaving);
    overwrite(settings.values, this.settings);
    simulation.world.maxStepsPerFrame = this.maxStepsPerFrame;
    stepper.stepCount = this.stepCount;
    stepper.alpha = this.alpha;
    stepper.leftover = this.leftover;
  }

  private restoreContents(simulation: Simulation, call: string): void {
    const { bodies, joints } = this;
    const bodiesDiffer = !bodies.areCurrent(simulation);
    if (bodiesDiffer) bodies.checkAvailable(simulation, call);
    joints.evict(simulation.joints);
    if (bodiesDiffer) bodies.evict(simulation);
    this.pages.restore(simulation.raw);
    simulation.findRows();
    if (bodiesDiffer) bodies.revive(simulation, call);
    joints.revive(simulation.joints);
  }
}

/** @internal What lies behind a state. Refuses any other value. */
export let snapshotOf: (value: unknown, label: string) => Snapshot;

/** @internal A state that holds nothing yet. */
export let blankState: () => WorldState;

/**
 * A world at one moment, from `World.saveState`. It keeps that world's bodies, joints and shapes alive, and needs no
 * freeing. It lives in memory only: it is not a file format.
 */
export class WorldState {
  readonly #snapshot = new Snapshot();

  static {
    blankState = () => new WorldState();
    snapshotOf = (value, label) => {
      if (typeof value === 'object' && value && #snapshot in value) return value.#snapshot;
      throw new PhysicsError(mustBe(label, 'a WorldState from World.saveState', value));
    };
  }

  private constructor() {}

  /** The world's `stepCount` at that moment. */
  get stepCount(): number {
    return this.#snapshot.stepCount;
  }

  /** How many bytes were copied. Hulls, meshes and heightfields are shared, and add none. */
  get byteLength(): number {
    return this.#snapshot.byteLength;
  }
}
