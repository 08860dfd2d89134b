// The plugins that are part of a stored world. Each kind registers itself, so that a first program carries none of them.
import type { Body } from '../body/body.js';
import { HANDLE } from '../engine/handle.js';
import { BodyRecord } from '../wasm/generated/clatter.js';
import type { Plugin } from '../world/plugin.js';
import type { World } from '../world/world.js';
import { expect, type PluginDetails } from './details.js';
import type { Opened } from './open.js';

/** How one kind of plugin is stored. */
export interface PluginFormat<Kind extends Plugin = Plugin> {
  /** What the bytes call it. */
  readonly name: string;
  owns(plugin: Plugin): plugin is Kind;
  /** JSON, unless the plugin does nothing in this world. `keep` stores an array beside that, and returns its place. */
  write(plugin: Kind, world: World, keep: (array: ArrayBufferView) => number): object | undefined;
  /**
   * Checks what was written, and returns a plugin that needs no `install`. That is one of the `former` ones if it can be,
   * which are those that the world had on the same body. `take` gives a copy of the array at a place, once.
   */
  read(
    details: PluginDetails,
    world: World,
    former: (body: Body) => readonly Kind[],
    take: (place: number) => ArrayBuffer,
  ): Kind;
  /** The body that it drives. */
  bodyOf(plugin: Kind): Body;
}

export const pluginFormats = /* @__PURE__ */ new Map<string, PluginFormat>();

/** What a plugin's details call a body: its id, or 0 for one that is not in the world. */
export function idIn(world: World, body: Body | undefined): number {
  // A program may have put an `id` of its own on the body.
  return body?.world === world ? body[HANDLE].read(BodyRecord.Id) : 0;
}

export function formatOf(plugin: Plugin): PluginFormat | undefined {
  return [...pluginFormats.values()].find((format) => format.owns(plugin));
}

/** The plugins of a world that has been loaded, in order. Those that are not stored keep their places. */
export function loadPlugins({ details: { plugins: stored }, arrays }: Opened, world: World): readonly Plugin[] {
  const untaken = new Map(arrays.entries());
  const take = (place: number): ArrayBuffer => {
    const bytes = untaken.get(place);
    expect(bytes && untaken.delete(place));
    return new Uint8Array(bytes).buffer;
  };
  const unclaimed = new Map<Body, Plugin[]>();
  for (const plugin of world.plugins) {
    const body = formatOf(plugin)?.bodyOf(plugin);
    if (body) unclaimed.set(body, [...(unclaimed.get(body) ?? []), plugin]);
  }
  const loaded = stored.map((details) => {
    const format = pluginFormats.get(details.name) as PluginFormat;
    const former = (body: Body): Plugin[] => unclaimed.get(body)?.filter((other) => format.owns(other)) ?? [];
    const plugin = format.read(details, world, former, take);
    const body = format.bodyOf(plugin);
    unclaimed.set(body, unclaimed.get(body)?.filter((other) => other !== plugin) ?? []);
    return plugin;
  });
  const placed = world.plugins.flatMap((plugin) => (formatOf(plugin) ? loaded.splice(0, 1) : plugin));
  return Object.freeze([...placed, ...loaded]);
}

let dropped: Plugin | undefined;

/** Whether a plugin is being disposed of because loaded bytes lack it. Its body then belongs to those, and must be left alone. */
export function isDropped(plugin: Plugin): boolean {
  return plugin === dropped;
}

export function dropPlugin(plugin: Plugin, world: World): void {
  dropped = plugin;
  try {
    plugin.dispose?.(world);
  } finally {
    dropped = undefined;
  }
}
