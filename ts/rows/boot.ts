import * as v from 'valibot';
import { PhysicsError } from '../index.js';
import { checkData, overridesOf, rowsOf } from './actors.js';
import { blame, copy, own, pathTo, same } from './format/data.js';
import { idAfter } from './format/ids.js';
import { DATA, inherit, readScene, readWorld, type Scene, type SceneSource, type SceneWorld } from './format/scene.js';
import { fields, must, named, read } from './format/values.js';
import { makeParts } from './physics/colliders.js';
import { WORLD_KIND } from './physics/kinds.js';
import { makeStatics } from './physics/scenery.js';
import { physicsOf, Rows } from './rows.js';
import type { BootOptions, Row, Sim } from './types.js';

const ROOT = 'boot: scene';
const RULE = v.optional(v.function(must('a function of (row, dt, w)')));
const SIM = named(fields({ before: RULE, after: RULE }));
const OPTIONS = fields({ mods: v.optional(DATA), assets: v.optional(DATA), parent: v.optional(v.unknown()) });

/** Makes every shape once, so that a flat hull or a missing asset is refused now and not in the middle of a game. */
function checkShapes(w: Rows): void {
  const { assets } = physicsOf(w, 'boot');
  const world = readWorld(w.world);
  makeStatics(world, assets);
  for (const [kind, { shapes }] of world.kinds) makeParts(shapes, assets, pathTo('world.box3d.kinds', kind));
}

function checkRows(w: Rows, { prefabs = {}, actors, nextId }: Scene, rows: readonly Row[]): void {
  const { kinds } = physicsOf(w, 'boot');
  for (const kind of Object.keys(prefabs)) {
    checkData(kind, own(prefabs, kind) ?? {}, kinds, pathTo(`${ROOT}.prefabs`, kind));
  }
  rows.forEach((row, index) => {
    w.checkKind(row.kind, `${ROOT}.actors[${index}].is`, row);
    // Whole data is whatever a rule left on the row, which is for the step to judge. Overrides are a person's.
    const actor = actors?.[index];
    checkData(row.kind, actor?.$data ? overridesOf(actor) : row.data, kinds, `${ROOT}.actors[${index}]`);
  });
  // A scene with a next id was written by `toJSON`, perhaps after its world row had ended.
  if (actors && nextId === undefined && w.all(WORLD_KIND).length === 0 && rows.some((row) => kinds.inScene(row.kind))) {
    throw new PhysicsError(`${ROOT}.actors has no world row, so nothing would move. Add { "is": "box3d" }.`);
  }
}

/** Only an edit to the world's physics can keep a written scene from booting, so only then is it tried. */
function makeSceneCheck(world: SceneWorld, sim: Sim, options: BootOptions): (scene: Scene) => void {
  const { box3d } = copy(world, `${ROOT}.world`);
  return (scene) => {
    if (same(world.box3d, box3d)) return;
    const again = { ...options, parent: undefined };
    blame('Rows.toJSON: w.world has been edited, and would not boot', () => boot(scene, sim, again).dispose());
  };
}

/**
 * Starts a scene, with the rules of each kind in `sim`.
 *
 * @throws PhysicsError or RangeError at the first mistake in the scene, with its path.
 */
export function boot(source: SceneSource, sim: Sim = {}, options: BootOptions = {}): Rows {
  read(SIM, sim, 'boot: sim');
  read(OPTIONS, options, 'boot: options');
  const scene = readScene(source, ROOT);
  const parent = options.parent === undefined ? {} : readScene(options.parent, 'boot: options.parent');
  const world = { ...scene.world, box3d: inherit(parent.world?.box3d, scene.world?.box3d) };
  const prefabs = copy(scene.prefabs ?? {}, `${ROOT}.prefabs`);
  const { actors = [{ is: WORLD_KIND }] } = scene;

  const rows = rowsOf(actors, prefabs, `${ROOT}.actors`);
  const sorted = [...rows].sort((a, b) => a.id - b.id);
  const highest = sorted.at(-1)?.id ?? 0;
  const { nextId = idAfter(highest, `${ROOT}.actors`) } = scene;
  if (nextId <= highest) throw new RangeError(`${ROOT}.nextId is ${nextId}, but must be above the id ${highest}.`);

  const checkScene = makeSceneCheck(world, sim, options);
  const w = new Rows({ world, prefabs, rows: sorted, nextId, sim, options, checkScene });
  try {
    checkShapes(w);
    checkRows(w, scene, rows);
  } catch (error) {
    w.dispose();
    throw error;
  }
  return w;
}
