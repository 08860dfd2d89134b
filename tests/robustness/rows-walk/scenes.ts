// Random scenes, with the rules, mods and assets that they boot with.
import { box3dvehicle, ragdoll3d, scatter3d, terrain3d } from 'clatter/rows';
import { someOf, type Values } from '../walk/values.js';
import { BODY_FIELDS, bodyEntry, convexShapes, grid, JOINT_TYPES, jointEntry, material, place } from './entries.js';
import { staticBody, triangles, WORLD_SETTINGS } from './entries.js';

export const SCENE_BODIES = ['crate', 'barrel', 'plank', 'constructor'];
export const BODY_KINDS = [...SCENE_BODIES, 'gadget', 'chassis', 'wheel', 'bone'];
export const JOINT_KINDS = [...JOINT_TYPES.map((type) => `${type}Link`), 'tether', 'wheeljoint', 'bonejoint'];

const floor = () => ({ pos: [0, -0.5, 0], shapes: [{ box: [30, 0.5, 30], enableSensorEvents: true }] });

const height = (x: number, z: number) => ((x * z) % 3) / 10;
const byKind = (kinds: string[], make: (kind: string) => unknown) =>
  Object.fromEntries(kinds.map((kind) => [kind, make(kind)]));

export const terrainOptions = (v: Values) => ({ height, baseMaterial: material(v) });
export const scatterOptions = (v: Values) => ({
  shapes: convexShapes(v),
  count: v.pick(0, 1, 2),
  ...v.some({ seed: 7, scale: [0.5, 2], height, where: (x: number) => x > 0 }, 0.5),
});

/** The parts of `world.box3d`. */
export const WORLD_PARTS = {
  ...WORLD_SETTINGS,
  static: (v: Values) => [floor(), ...v.list(v.pick(0, 1, 2), () => staticBody(v))],
  kinds: (v: Values) => byKind(SCENE_BODIES, () => bodyEntry(v)),
  joints: (v: Values) => Object.fromEntries(JOINT_TYPES.map((type) => [`${type}Link`, jointEntry(v, type)])),
  mods: (v: Values) => ({
    ground: v.pick('terrain3d', 'custom'),
    props: v.pick<unknown>('scatter3d', ['scatter3d', 'custom'], []),
    kinds: ['box3dvehicle', 'ragdoll3d', 'custom'],
  }),
  chunk: (v: Values) => ({ count: v.pick(2, 3, 5), cell: v.pick(1, 2) }),
  capacity: () => ({}),
};

function randomScene(v: Values) {
  const contents = ['static', 'kinds', 'joints', 'mods', 'chunk'];
  const box3d = { ...someOf(v, WORLD_SETTINGS), ...byKind(contents, (name) => WORLD_PARTS[name](v)) };
  const prefabs = { note: { tags: ['a'], size: 1 }, crate: someOf(v, BODY_FIELDS, 0.1) };
  const actors = [
    { is: 'box3d' },
    ...v.list(5, (index) => ({ is: v.pick(...SCENE_BODIES), id: index + 2, pos: place(v) })),
    ...v.list(2, (index) => ({ is: `${v.pick(...JOINT_TYPES)}Link`, a: v.pick(-1, 2), b: index + 3 })),
    { is: 'note', $data: { size: 2 } },
  ];
  return { version: 1, world: { box3d, title: 'walk' }, prefabs, actors, ...v.some({ nextId: 50 }) };
}

/** A game's own mod, which calls back into the walk and may give bad answers. */
function customMod(v: Values) {
  const sound = [bodyEntry(v), jointEntry(v, v.pick(...JOINT_TYPES)), staticBody(v), staticBody(v)];
  const answers = (v.chance(0.2) ? v.spoil(sound) : sound) as unknown[];
  const [gadget, tether, ground, props] = answers.map((answer) => () => (v.interrupt(), answer));
  return { ground, props, kinds: () => (v.interrupt(), { bodies: { gadget }, joints: { tether } }) };
}

/** The arguments of `boot`. */
export function bootArguments(v: Values) {
  const scene = randomScene(v);
  const sim = byKind(['box3d', 'note', 'crate', 'weldLink'], () => ({ before: v.callback(), after: v.callback() }));
  const mods = {
    box3dvehicle,
    ragdoll3d,
    terrain3d: terrain3d(terrainOptions(v)),
    scatter3d: scatter3d(scatterOptions(v)),
    custom: customMod(v),
  };
  const parent = { world: { box3d: { gravity: [0, -5, 0], kinds: { heirloom: bodyEntry(v) } } } };
  const text = JSON.stringify(scene, (_, value) => (typeof value === 'bigint' ? Number(value) : value));
  const cut = text.slice(0, v.number(0, text.length));
  const source = v.chance(0.7) ? scene : v.pick<unknown>(text, `// JSON5\n${text}`, Buffer.from(text), cut);
  return [source, sim, { mods, assets: { ramp: triangles(v), hill: grid(v) }, ...v.some({ parent }) }];
}
