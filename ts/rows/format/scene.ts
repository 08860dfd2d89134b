// The stored format. Its types, its checks and the JSON Schema in the package all come from here.
import * as v from 'valibot';
import { PhysicsError } from '../../index.js';
import { mustBe } from '../../internal.js';
import { copy, isFields, type Fields } from './data.js';
import { MAX_ID } from './ids.js';
import { parseText } from './text.js';
import { fields, list, must, named, number, object, read, someFields, TEXT, type Schema } from './values.js';
import { WORLD, type FullWorld, type WorldEntry } from './world.js';

export const VERSION = 1;

const ID = number({ min: 1, max: MAX_ID, integer: true });

/** A row's data is as far down as `actors[0].$data`, and its own levels are counted from there. */
const LEVELS_ABOVE_DATA = 3;

export const DATA: Schema<Fields> = object(v.looseObject({}));

const ACTOR_FIELDS = someFields({
  /** Its kind. */
  is: TEXT,
  /** By default, the next that is free. */
  id: v.optional(ID),
  /** Its data in place of the prefab's. `toJSON` writes this where overrides cannot describe a row. */
  $data: v.optional(DATA),
});

/**
 * A row as a scene lists it. Any other field overrides its prefab's.
 * @interface
 */
export type Actor = v.InferInput<typeof ACTOR_FIELDS> & Fields;

const ACTOR = ACTOR_FIELDS as Schema<Actor>;
const SCENE_WORLD = someFields({ box3d: v.optional(WORLD) }) as Schema<{ box3d?: WorldEntry } & Fields, unknown>;

export const SCENE = fields({
  /** Where an editor finds the JSON Schema. */
  $schema: v.optional(TEXT),
  /** Of the format. @default 1 */
  version: v.optional(v.literal(VERSION, must(`the number ${VERSION}`))),
  /** The physics is under `box3d`. Other keys are the game's own. */
  world: v.optional(SCENE_WORLD),
  /** The data that the rows of each kind start with. */
  prefabs: v.optional(named(DATA)),
  /** The first rows. Without this, there is just the world row. */
  actors: v.optional(list(ACTOR)),
  /** The id of the next row. By default, one above the highest. */
  nextId: v.optional(ID),
});

/**
 * What a scene file holds.
 * @interface
 */
export type Scene = v.InferInput<typeof SCENE>;

/** A scene as an object, as text, or as the bytes of a file. */
export type SceneSource = Scene | string | Uint8Array | ArrayBuffer;

/** A scene's `world`, with what it inherits. */
export type SceneWorld = { box3d: WorldEntry } & Record<string, unknown>;

/** A checked copy of a scene, as it was written. */
export function readScene(source: SceneSource, root: string): Scene {
  const isText = typeof source === 'string' || source instanceof ArrayBuffer || ArrayBuffer.isView(source);
  const scene: unknown = copy(isText ? parseText(source, root) : source, root, LEVELS_ABOVE_DATA);
  // A later version may have keys that this one lacks, so it is refused before they are.
  if (isFields(scene) && typeof scene.version === 'number' && scene.version > VERSION) {
    throw new PhysicsError(
      `${root}.version is ${scene.version}, and this clatter reads scenes up to version ${VERSION}. Update clatter.`,
    );
  }
  read(SCENE, scene, root);
  refuseStrayPhysics(scene as Scene, root);
  return scene as Scene;
}

/** Other keys of `world` are allowed, so physics under a wrong one would pass in silence. */
function refuseStrayPhysics({ world = {} }: Scene, root: string): void {
  if (world.box3d) return;
  const isPhysics = (name: string): boolean => /^\s*(bo?x.?[23].?d|gravity|static|kinds|joints)\s*$/i.test(name);
  const stray = Object.keys(world).find(isPhysics);
  if (stray === undefined) return;
  throw new PhysicsError(`${root}.world.${stray} is not read. The physics belongs under world.box3d, spelt "box3d".`);
}

/** A child's settings over its parent's. Kinds, joints and mods are inherited one by one. */
export function inherit(parent: WorldEntry = {}, child: WorldEntry = {}): WorldEntry {
  const world: Fields = { ...parent, ...child };
  for (const name of ['kinds', 'joints', 'mods'] as const) {
    if (parent[name] && child[name]) world[name] = { ...parent[name], ...child[name] };
  }
  return world;
}

/** `world.box3d`, which a game may have replaced with anything. What it holds is not checked. */
export function box3dOf({ box3d }: SceneWorld): WorldEntry {
  if (isFields(box3d)) return box3d;
  throw new PhysicsError(mustBe('world.box3d', 'an object', box3d));
}

export function readWorld({ box3d }: SceneWorld): FullWorld {
  return read(WORLD, box3d, 'world.box3d');
}
