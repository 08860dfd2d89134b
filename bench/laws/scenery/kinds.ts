// The kinds of scenery that props are dropped on.
import { PlaneCollider } from 'clatter';
import { grid } from '../../scenes/parts.js';
import { bumps, hills, stairs } from '../../scenes/random/grounds.js';
import { anyYaw, vec } from '../lab.js';
import type { Scenery, SceneryBuilder, Site } from './site.js';
import { solids, solidsAs, tiles } from './solids.js';
import { bowl, grooves, heightfield, room, sheet, surface, tray, trench } from './surfaces.js';

export type Sceneries = Record<string, SceneryBuilder>;

export const LEVEL: Sceneries = {
  plane: (site) => surface(site, new PlaneCollider(), 0),
  slab: solids(() => [], 'separate'),
  tiles: solids(tiles, 'separate'),
  'level mesh': sheet(() => ({ mesh: grid(24, 0.5, () => 0), top: 0 })),
};
export const HEIGHTFIELDS: Sceneries = { heightfield };
export const OPEN_MESHES: Sceneries = {
  bumps: sheet(bumps),
  hills: sheet(hills),
  stairs: sheet(stairs),
};
export const CLOSED_MESHES: Sceneries = solidsAs('baked');
export const CONCAVE_MESHES: Sceneries = { bowl: sheet(bowl), grooves: sheet(grooves), room };
export const WEDGES: Sceneries = { trench: sheet(trench) };
export const SEPARATE_SOLIDS: Sceneries = solidsAs('separate');
export const KINEMATIC_MESHES: Sceneries = {
  lift: tray((dice) => ({ velocity: vec(0, dice.pick([-1, 1]) * dice.scale(0.2, 5)) })),
  conveyor: tray((dice) => ({ velocity: vec(dice.scale(0.2, 10)).applyQuaternion(anyYaw(dice)) })),
  turntable: tray((dice) => ({ spin: vec(0, dice.between(0.1, 0.6)) })),
};
export const STATIC: Sceneries = {
  ...LEVEL,
  ...HEIGHTFIELDS,
  ...OPEN_MESHES,
  ...CLOSED_MESHES,
  ...CONCAVE_MESHES,
  ...SEPARATE_SOLIDS,
};

export function drawScenery(site: Site, choices: Sceneries): Scenery {
  const name = site.dice.pick(Object.keys(choices));
  site.lab.note(name);
  return choices[name](site);
}
