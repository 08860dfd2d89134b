import type { BodyState } from '../body/state.js';
import { PhysicsError } from '../errors.js';
import type { Dispatcher } from '../events/dispatcher.js';
import { mustBe } from '../input/check.js';
import type { Plugin } from './plugin.js';
import { Roster } from './roster.js';
import type { World } from './world.js';

/** A step that is short by this share of itself still runs, so that frames of exactly one step never run none. */
const ROUNDING = 1e-9;

/** Holds back the first exception from user code, until the work around it is complete. */
export class DeferredError {
  private caught = false;
  private error: unknown;

  keep(error: unknown): void {
    if (this.caught) return;
    this.caught = true;
    this.error = error;
  }

  rethrow(): void {
    if (!this.caught) return;
    const { error } = this;
    this.caught = false;
    this.error = undefined;
    throw error;
  }
}

/** A world's clock, and the order in which user code runs around the simulation. */
export class Stepper {
  readonly plugins = new Roster<Plugin>();
  /** The bodies that have behaviours. */
  readonly behaving = new Roster<BodyState>();
  stepCount = 0;
  /** How far between the last two steps bodies are drawn. */
  alpha = 0;
  /** Time that has been given but not simulated, in steps. */
  leftover = 0;
  /** Whether the simulation is a step ahead of the count, as it is while listeners run. */
  isAhead = false;
  private stepping = false;
  private readonly failure = new DeferredError();
  private readonly world: World;
  private readonly simulate: () => void;
  private readonly events: Dispatcher;

  constructor(world: World, events: Dispatcher, simulate: () => void) {
    this.events = events;
    this.world = world;
    this.simulate = simulate;
  }

  /** Runs one step, after which bodies are drawn where it left them. */
  stepOnce(call: string): void {
    this.refuseNesting(call);
    this.alpha = 1;
    this.run(1);
  }

  /** Runs the steps that fit into `dt` seconds and what was left over before. */
  advance(dt: number, call: string): void {
    this.refuseNesting(call);
    if (typeof dt !== 'number') throw new PhysicsError(mustBe(`${call}: dt`, 'the seconds since the last frame', dt));
    const { timestep, maxStepsPerFrame } = this.world;
    if (!(dt > 0)) return;
    const due = this.leftover + Math.min(dt / timestep, maxStepsPerFrame);
    const steps = Math.min(Math.floor(due + ROUNDING), maxStepsPerFrame);
    this.alpha = this.leftover = Math.max(due - steps, 0);
    this.run(steps);
  }

  refuseNesting(call: string): void {
    if (!this.stepping) return;
    throw new PhysicsError(
      `${call}: the world is in the middle of a step. Call this from outside plugins, behaviours and listeners.`,
    );
  }

  private run(steps: number): void {
    this.stepping = true;
    try {
      for (let step = 0; step < steps; step++) this.step();
    } finally {
      this.stepping = false;
    }
    this.failure.rethrow();
  }

  private step(): void {
    this.runPlugins('beforeStep');
    this.runBehaviors();
    this.runPlugins('applyForces');
    this.simulate();
    this.isAhead = true;
    this.sendEvents();
    this.isAhead = false;
    this.stepCount++;
    this.runPlugins('afterStep');
  }

  private sendEvents(): void {
    try {
      this.events.send();
    } catch (error) {
      this.failure.keep(error);
    }
  }

  private runPlugins(hook: 'beforeStep' | 'applyForces' | 'afterStep'): void {
    const { world, plugins } = this;
    const { items } = plugins;
    for (let index = 0; index < items.length; index++) {
      try {
        if (plugins.has(items[index])) items[index][hook]?.(world, world.timestep);
      } catch (error) {
        this.failure.keep(error);
      }
    }
  }

  private runBehaviors(): void {
    const { items } = this.behaving;
    for (let index = 0; index < items.length; index++) this.runBehaviorsOf(items[index]);
  }

  private runBehaviorsOf(state: BodyState): void {
    const { world } = this;
    const { behaviors, body } = state;
    for (let index = 0; index < behaviors.length && body.world === world; index++) {
      const behavior = behaviors[index];
      try {
        if (state.behaviors === behaviors || state.behaviors.includes(behavior)) {
          behavior.fixedUpdate(body, world.timestep, world);
        }
      } catch (error) {
        this.failure.keep(error);
      }
    }
  }
}
