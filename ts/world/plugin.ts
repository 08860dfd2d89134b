import type { Opened } from '../bytes/open.js';
import { dropPlugin, loadPlugins } from '../bytes/plugins.js';
import { Roster } from '../engine/roster.js';
import { DeferredError, PhysicsError } from '../errors.js';
import { checkHooks, mustBe } from '../input/check.js';
import { findThroughProxy } from '../input/proxies.js';
import type { Snapshot } from './snapshot.js';
import type { World } from './world.js';

/** Logic for a whole world. Every hook is optional, and may add, remove and edit anything. */
export interface Plugin<State = unknown> {
  /** What it is called. */
  readonly name: string;
  /** Runs when it is given to `World.use`. */
  install?(world: World): void;
  /** Runs first in each step. `timestep` is in seconds. */
  beforeStep?(world: World, timestep: number): void;
  /** Runs after the bodies' behaviours, just before the simulation. */
  applyForces?(world: World, timestep: number): void;
  /** Runs last in each step, once the clock has advanced. */
  afterStep?(world: World, timestep: number): void;
  /** Runs when it is removed, or when the world is disposed of. */
  dispose?(world: World): void;
  /**
   * Runs first in `World.saveState`, and returns a copy of the plugin's own state, which the saved state keeps.
   *
   * @param previous What it returned for the state that is being overwritten. Reusing that saves allocating.
   */
  saveOwnState?(world: World, previous: State | undefined): State;
  /** Runs last in `World.restoreState`, with what `saveOwnState` returned for that state. It must not change that. */
  restoreOwnState?(world: World, state: State): void;
}

const HOOKS = [
  'install',
  'beforeStep',
  'applyForces',
  'afterStep',
  'dispose',
  'saveOwnState',
  'restoreOwnState',
] as const;

/** @internal A world's plugins, in the order that they run. */
export class Plugins extends Roster<Plugin> {
  private readonly world: World;

  constructor(world: World) {
    super();
    this.world = world;
  }

  install(plugin: Plugin): void {
    if (typeof plugin?.name !== 'string' || typeof plugin !== 'object') {
      throw new PhysicsError(mustBe('World.use: plugin', 'an object with a name', plugin));
    }
    checkHooks(plugin, HOOKS, 'World.use: plugin');
    if (this.has(plugin)) return;
    this.add(plugin);
    try {
      plugin.install?.(this.world);
    } catch (error) {
      this.delete(plugin);
      throw error;
    }
  }

  remove(given: Plugin): void {
    const plugin = this.has(given) ? given : findThroughProxy(this.items, given);
    if (plugin && this.delete(plugin)) plugin.dispose?.(this.world);
  }

  /** Last first. */
  removeAll(): void {
    visitAll([...this.items].reverse(), (plugin) => this.world.removePlugin(plugin));
  }

  /** Takes the plugins of a world that has been loaded, and disposes of those that it no longer has. */
  load(opened: Opened): void {
    const before = this.items;
    this.reset(loadPlugins(opened, this.world));
    visitAll(before, (plugin) => this.has(plugin) || dropPlugin(plugin, this.world));
  }

  save(snapshot: Snapshot): void {
    const { items } = this;
    const { plugins: states } = snapshot;
    // If a plugin throws, the state is left half overwritten, and must not be restored.
    snapshot.simulation = undefined;
    if (states.size > 0) for (const plugin of states.keys()) if (!this.has(plugin)) states.delete(plugin);
    for (let index = 0; index < items.length; index++) {
      const plugin = items[index];
      if (plugin.saveOwnState) states.set(plugin, plugin.saveOwnState(this.world, states.get(plugin)));
    }
  }

  restore({ plugins: states }: Snapshot): void {
    if (states.size === 0) return;
    visitAll(this.items, (plugin) => {
      if (this.has(plugin) && states.has(plugin)) plugin.restoreOwnState?.(this.world, states.get(plugin));
    });
  }
}

/** Visits every one, and then throws the first exception. */
function visitAll(plugins: readonly Plugin[], visit: (plugin: Plugin) => void): void {
  const failure = new DeferredError();
  for (const plugin of plugins) {
    try {
      visit(plugin);
    } catch (error) {
      failure.keep(error);
    }
  }
  failure.rethrow();
}
