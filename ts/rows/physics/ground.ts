import { PhysicsError, type World } from '../../index.js';
import { STATIC_BODY } from '../format/body.js';
import { same } from '../format/data.js';
import { read } from '../format/values.js';
import { GROUND, type Chunk } from '../format/world.js';
import type { Rows } from '../rows.js';
import type { Assets, Row } from '../types.js';
import type { Kinds } from './kinds.js';
import { dataPath } from './overrides.js';
import { makeStatic, type Solid } from './solid.js';

/** The chunks that are in the world. It is replaced, never changed. */
export interface Ground {
  readonly list: readonly Chunk[];
  /** The ground and the props of each, by its place. */
  readonly chunks: ReadonlyMap<string, readonly Solid[]>;
}

export const NO_GROUND: Ground = { list: [], chunks: new Map() };

/** Makes the ground and the props of a chunk, by asking the mods. */
export function makeChunk(w: Rows, kinds: Kinds, assets: Assets, [i, j]: Chunk): Solid[] {
  const answers = (['ground', 'props'] as const).flatMap((job) =>
    kinds.modsFor(job).map(([name, mod]) => ({ path: `${name}.${job}(w, [${i}, ${j}])`, body: mod[job](w, [i, j]) })),
  );
  if (answers.length === 0) {
    throw new PhysicsError('The world row lists ground, but no mod makes any. Name one in world.box3d.mods.ground.');
  }
  return answers.flatMap(({ path, body }) => (body ? makeStatic(0, read(STATIC_BODY, body, path), assets, path) : []));
}

/** Brings the ground in line with the world row's list. If `make` throws, nothing has changed. */
export function streamGround(world: World, row: Row, before: Ground, make: (chunk: Chunk) => Solid[]): Ground {
  const wanted = row.data.ground ?? NO_GROUND.list;
  if (same(wanted, before.list)) return before;
  const list = read(GROUND, wanted, `${dataPath(row)}.ground`);
  const chunks = new Map<string, readonly Solid[]>();
  for (const chunk of list) {
    const place = chunk.join();
    if (!chunks.has(place)) chunks.set(place, before.chunks.get(place) ?? make(chunk));
  }
  for (const [place, solids] of before.chunks) {
    if (!chunks.has(place)) for (const { body } of solids) world.removeBody(body);
  }
  for (const solids of chunks.values()) for (const { body } of solids) world.addBody(body);
  return { list, chunks };
}
