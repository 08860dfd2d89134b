// What the world row stands for: the settings, the static bodies and the explosions.
import type { World } from '../../index.js';
import { tuneWorld } from '../../internal.js';
import { read } from '../format/values.js';
import { EXPLOSIONS, WORLD_OVERRIDES, WORLD_ROW, WORLD_SETTINGS } from '../format/world.js';
import type { Explosion, FullWorld, WorldSettings } from '../format/world.js';
import type { Assets, Row } from '../types.js';
import { vector } from '../vectors.js';
import { dataPath, hasChanged, override, readOverrides, type Overrides } from './overrides.js';
import { makeStatic, type Solid } from './solid.js';

/** A world as its row made it. It is replaced, never changed. */
export interface Scenery {
  readonly row: Row;
  readonly statics: readonly Solid[];
  /** The scene's own settings, as they were when the world was made. */
  readonly base: WorldSettings;
  readonly overrides: Overrides;
  readonly settings: WorldSettings;
}

export function makeStatics(entry: FullWorld, assets: Assets): Solid[] {
  return entry.static.map((body, index) => makeStatic(-(index + 1), body, assets, `world.box3d.static[${index}]`));
}

function settle(world: World, scenery: Pick<Scenery, 'row' | 'statics' | 'base'>): Scenery {
  const { row, base } = scenery;
  const overrides = readOverrides(row.data, WORLD_OVERRIDES, dataPath(row));
  read(WORLD_ROW, Object.fromEntries(overrides), dataPath(row));
  const settings = read(WORLD_SETTINGS, override(base, overrides), dataPath(row));
  world.gravity = vector(settings.gravity);
  world.substeps = settings.subStepCount;
  world.restitutionThreshold = settings.restitutionThreshold;
  tuneWorld(world, settings);
  return { ...scenery, overrides, settings };
}

export function makeScenery(world: World, row: Row, entry: FullWorld, assets: Assets): Scenery {
  const scenery = settle(world, { row, statics: makeStatics(entry, assets), base: entry });
  for (const { body } of scenery.statics) world.addBody(body);
  return scenery;
}

/** Gives the world whatever has changed on its row. */
export function pushScenery(world: World, scenery: Scenery): Scenery {
  return hasChanged(scenery.row.data, WORLD_OVERRIDES, scenery.overrides) ? settle(world, scenery) : scenery;
}

export function readExplosions(row: Row): Explosion[] | undefined {
  const { explosions } = row.data;
  return explosions == null ? undefined : read(EXPLOSIONS, explosions, `${dataPath(row)}.explosions`);
}

export function explode(world: World, { position, radius, falloff, impulsePerArea, maskBits }: Explosion): void {
  world.explode(vector(position), { radius, falloff, impulsePerArea, collidesWith: maskBits, includeSensors: true });
}
