import * as v from 'valibot';
import { MAX_CELLS, MAX_COORDINATE, SUBSTEPS } from '../../internal.js';
import { BODY, STATIC_BODY } from './body.js';
import { JOINT } from './joint.js';
import { ALL_BITS, COEFFICIENT, DAMPING_RATIO, HERTZ, LENGTH, NOT_NEGATIVE, ON, SIZE, TEXT, VECTOR } from './values.js';
import { fields, list, must, named, number, someFields, tuple, within } from './values.js';

/** What a scene sets, and the world row may override at any step. */
const SETTINGS = {
  /** In m/s². @default [0, -10, 0] */
  gravity: v.optional(VECTOR, [0, -10, 0]),
  /** The parts that a step is solved in. @default 4 */
  subStepCount: v.optional(number(SUBSTEPS), 4),
  /** Slower impacts do not bounce, in m/s. @default 1 */
  restitutionThreshold: v.optional(COEFFICIENT, 1),
  /** Slower impacts are no `hits`, in m/s. @default 1 */
  hitEventThreshold: v.optional(NOT_NEGATIVE, 1),
  /** How stiff contacts are. @default 30 */
  contactHertz: v.optional(HERTZ, 30),
  /** How damped contacts are. @default 10 */
  contactDampingRatio: v.optional(DAMPING_RATIO, 10),
  /** The fastest that overlapping shapes are parted, in m/s. @default 3 */
  contactSpeed: v.optional(COEFFICIENT, 3),
  /** In m/s. @default 400 */
  maximumLinearSpeed: v.optional(COEFFICIENT, 400),
  /** Whether still bodies sleep. @default true */
  enableSleep: ON,
  /** Whether fast bodies are kept from passing through things. @default true */
  enableContinuous: ON,
  /** Whether a step starts from the forces of the last. @default true */
  enableWarmStarting: ON,
  /** Whether contacts are made just before shapes touch. @default true */
  enableSpeculative: ON,
  /** How far bodies may move before their contact is found afresh, in metres. @default 0.05 */
  contactRecycleDistance: v.optional(LENGTH, 0.05),
};

const MOD_NAMES = v.optional(v.union([TEXT, list(TEXT)], must("a mod's name, or an array of names")), []);

export const MODS = fields({
  /** The mod that makes each chunk of ground. */
  ground: v.optional(TEXT),
  /** The mods that make what stands in each chunk. */
  props: MOD_NAMES,
  /** The mods that make kinds. Of two that make the same one, the later wins. */
  kinds: MOD_NAMES,
});

export const CHUNK = fields({
  /** The heights along each side. */
  count: number({ min: 2, max: Math.sqrt(MAX_CELLS) + 1, integer: true }),
  /** The metres between them. */
  cell: SIZE,
});

/** What only a scene sets. */
const CONTENTS = {
  /** A hint, which has no effect. */
  capacity: v.optional(v.unknown()),
  /** Fixed bodies. Entry i has the id -(i + 1). */
  static: v.optional(list(STATIC_BODY), []),
  /** The kinds whose rows are bodies. */
  kinds: v.optional(named(BODY), {}),
  /** The kinds whose rows are joints. */
  joints: v.optional(named(JOINT), {}),
  /** The mods to ask, by name. */
  mods: v.optional(MODS, {}),
  /** The size of a chunk of ground. */
  chunk: v.optional(CHUNK),
};

const WORLD_FIELDS = fields({ ...SETTINGS, ...CONTENTS });

/**
 * A scene's `world.box3d`.
 * @interface
 */
export type WorldEntry = v.InferInput<typeof WORLD_FIELDS>;
export type FullWorld = v.InferOutput<typeof WORLD_FIELDS>;

function kindListedTwice({ kinds, joints }: FullWorld): string | undefined {
  return [...joints.keys()].find((kind) => kinds.has(kind));
}

export const WORLD = v.pipe(
  WORLD_FIELDS,
  v.check(
    (world) => kindListedTwice(world) === undefined,
    ({ input }) => `lists "${kindListedTwice(input)}" in both kinds and joints. Rename one.`,
  ),
);

const SCENE_ONLY = v.optional(v.never('cannot be on the world row. Put it in world.box3d.'));

export const WORLD_SETTINGS = someFields(SETTINGS);
export const WORLD_OVERRIDES: ReadonlySet<string> = new Set([...Object.keys(SETTINGS), ...Object.keys(CONTENTS)]);
export const WORLD_ROW = someFields({ ...SETTINGS, ...v.entriesFromList(Object.keys(CONTENTS), SCENE_ONLY) });

export type WorldSettings = v.InferOutput<typeof WORLD_SETTINGS>;

/** Which chunk of ground: its place along x, and along z. */
export type Chunk = [i: number, j: number];

export const CHUNK_INDEX = tuple<Chunk>(
  ['i', 'j'],
  number({ min: -MAX_COORDINATE, max: MAX_COORDINATE, integer: true }),
);
export const GROUND = list(CHUNK_INDEX);

export const EXPLOSION = fields({
  position: VECTOR,
  radius: LENGTH,
  falloff: LENGTH,
  impulsePerArea: within(1e12),
  maskBits: ALL_BITS,
});
export const EXPLOSIONS = list(EXPLOSION);

export type Explosion = v.InferOutput<typeof EXPLOSION>;
