// What a rule can ask of the world as a whole.
import { PhysicsError, type World } from '../../index.js';
import { countIslands, MAX_BODIES } from '../../internal.js';
import { box3dOf } from '../format/scene.js';
import { LENGTH, list, read, VECTOR, type Vec3 } from '../format/values.js';
import { CHUNK, WORLD_SETTINGS, type Chunk } from '../format/world.js';
import { WORLD_KIND } from '../physics/kinds.js';
import { dataOf } from '../physics/overrides.js';
import type { Physics } from '../physics/physics.js';
import { physicsOf, type Rows } from '../rows.js';

/** What a world holds. */
export interface Counters {
  /** Static bodies and chunks included. */
  bodyCount: number;
  /** A compound is one. */
  shapeCount: number;
  /** Pairs of shapes that are near each other. */
  contactCount: number;
  /** Joints whose bodies both exist. */
  jointCount: number;
  /** Groups of bodies that touch or are joined. */
  islandCount: number;
  /** Bodies that are being simulated. */
  awakeBodyCount: number;
  /** The engine's memory for this world. */
  byteCount: number;
}

const POINTS = list(VECTOR);

/** The physics, for a call that needs its world to have been made. */
export function steppedPhysics(w: Rows, call: string): Physics {
  const physics = physicsOf(w, call);
  if (physics.scenery) return physics;
  throw new PhysicsError(`${call}: there is no world until the box3d row has stepped once. Call w.step() first.`);
}

/** The `World` under the rows, for a `PhysicsHelper` or its `stats`. Only read it: the rows are what change it. */
export function worldOf(w: Rows): World {
  return physicsOf(w, 'worldOf').world;
}

/** What the world holds, as the last step left it. */
export function counters(w: Rows): Counters {
  const physics = steppedPhysics(w, 'counters');
  const { bodies, pairs, joints, awakeBodies, bytes } = physics.world.stats;
  let shapeCount = 0;
  physics.forEachSolid(({ parts }) => (shapeCount += parts.length));
  return {
    bodyCount: bodies,
    shapeCount,
    contactCount: pairs,
    jointCount: joints,
    islandCount: countIslands(physics.world),
    awakeBodyCount: awakeBodies,
    byteCount: bytes,
  };
}

/** The gravity that the world steps with: the world row's, or else the scene's, or else [0, -10, 0]. */
export function gravity(w: Rows): Vec3 {
  const { scenery } = physicsOf(w, 'gravity');
  const [row] = w.all(WORLD_KIND);
  const scene = scenery && scenery.row === row ? scenery.base : box3dOf(w.world);
  return read(WORLD_SETTINGS, { gravity: (row && dataOf(row).gravity) ?? scene.gravity }, 'gravity: ').gravity;
}

/** The scene's `chunk`, and the length of a chunk's side. */
export function chunkSize(w: Rows, call: string): { count: number; cell: number; side: number } {
  physicsOf(w, call);
  const { count, cell } = read(CHUNK, box3dOf(w.world).chunk, `${call}: world.box3d.chunk`);
  return { count, cell, side: (count - 1) * cell };
}

/** The chunks that come within `reach` metres of any of some points, along both x and z. Sorted, each once. */
export function chunksAround(w: Rows, points: readonly (readonly number[])[], reach: number): Chunk[] {
  const { side } = chunkSize(w, 'chunksAround');
  read(LENGTH, reach, 'chunksAround: reach');
  const across = 2 * Math.ceil(reach / side) + 1;
  if (across * across > MAX_BODIES) {
    throw new RangeError(`chunksAround: a reach of ${reach} m spans over ${MAX_BODIES} chunks. Use a shorter one.`);
  }
  const chunks = new Map<string, Chunk>();
  for (const [x, , z] of read(POINTS, points, 'chunksAround: points')) {
    for (let i = Math.floor((x - reach) / side); i <= Math.floor((x + reach) / side); i++) {
      for (let j = Math.floor((z - reach) / side); j <= Math.floor((z + reach) / side); j++) {
        chunks.set(`${i} ${j}`, [i + 0, j + 0]);
      }
    }
  }
  return [...chunks.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}
