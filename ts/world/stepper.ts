import { NONE, type BodyState } from '../body/state.js';
import type { Roster } from '../engine/roster.js';
import { DeferredError, PhysicsError } from '../errors.js';
import type { Dispatcher } from '../events/dispatcher.js';
import { mustBe } from '../input/check.js';
import { WorldRecord } from '../wasm/generated/clatter.js';
import type { Plugin } from './plugin.js';
import type { Settings } from './settings.js';
import type { World } from './world.js';

/** A step that is short by this share of itself still runs, so that frames of exactly one step never run none. */
const ROUNDING = 1e-9;

/** Advances a world's clock, and sets the order in which user code runs around the simulation. */
export class Stepper {
  /** Whether the simulation is a step ahead of the count that users see, as it is while listeners run. */
  private isAhead = false;
  private stepping = false;
  private readonly failure = new DeferredError();
  private readonly world: World;
  private readonly settings: Settings;
  private readonly plugins: Roster<Plugin>;
  private readonly events: Dispatcher;

  constructor(world: World, settings: Settings, plugins: Roster<Plugin>, events: Dispatcher) {
    this.world = world;
    this.settings = settings;
    this.plugins = plugins;
    this.events = events;
  }

  get stepCount(): number {
    return this.settings.read(WorldRecord.StepCount) - Number(this.isAhead);
  }

  /** Runs one step, after which bodies are drawn where it left them. */
  stepOnce(call: string): void {
    this.refuseNesting(call);
    this.settings.write(WorldRecord.Alpha, 1);
    this.run(1);
  }

  /** Runs the steps that fit into `dt` seconds and what was left over before. */
  advance(dt: number, call: string): void {
    this.refuseNesting(call);
    if (typeof dt !== 'number') throw new PhysicsError(mustBe(`${call}: dt`, 'the seconds since the last frame', dt));
    const { timestep, maxStepsPerFrame } = this.world;
    if (!(dt > 0)) return;
    const due = this.settings.read(WorldRecord.Leftover) + Math.min(dt / timestep, maxStepsPerFrame);
    const steps = Math.min(Math.floor(due + ROUNDING), maxStepsPerFrame);
    const leftover = Math.max(due - steps, 0);
    this.settings.write(WorldRecord.Leftover, leftover);
    this.settings.write(WorldRecord.Alpha, leftover);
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
      for (this.settings.stepsLeft = steps; this.settings.stepsLeft > 0; this.settings.stepsLeft--) this.step();
    } finally {
      this.stepping = false;
    }
    this.failure.rethrow();
  }

  private step(): void {
    this.runPlugins('beforeStep');
    this.runBehaviors();
    this.runPlugins('applyForces');
    this.settings.table?.step();
    this.settings.write(WorldRecord.StepCount, this.stepCount + 1);
    this.isAhead = true;
    this.sendEvents();
    this.isAhead = false;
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
    const items = this.settings.table?.bodies.behaving.items ?? NONE;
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
