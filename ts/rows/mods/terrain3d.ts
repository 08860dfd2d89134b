import * as v from 'valibot';
import { MATERIAL, type Shape } from '../format/shape.js';
import { fields, must, read, type Schema } from '../format/values.js';
import { CHUNK_INDEX } from '../format/world.js';
import { chunkSize } from '../rules/world.js';
import type { Mod } from '../types.js';

/** The height of the ground at a point, in metres. For the same result on every host, use no `Math.sin` or its like. */
export type HeightFunction = (x: number, z: number) => number;

/** What `terrain3d` takes. */
export interface TerrainOptions {
  /** It is sampled at the corners of the cells. */
  height: HeightFunction;
  /** What the ground's surface is like. */
  baseMaterial?: Shape['baseMaterial'];
}

export const HEIGHT = v.function(must('a function of (x, z)')) as Schema<unknown, HeightFunction>;

const OPTIONS = fields({ height: HEIGHT, baseMaterial: v.optional(MATERIAL, {}) });

/** A `ground` mod that makes each chunk a height field, of the size in the scene's `chunk`. */
export function terrain3d(options: TerrainOptions): Required<Pick<Mod, 'ground'>> {
  const { height, baseMaterial } = read(OPTIONS, options, 'terrain3d: options');
  return {
    ground(w, chunk) {
      const [i, j] = read(CHUNK_INDEX, chunk, 'terrain3d: chunk');
      const { count, cell, side } = chunkSize(w, 'terrain3d');
      // Counting in whole cells gives two chunks the very same points along their border.
      const along = (index: number, sample: number): number => (index * (count - 1) + sample) * cell;
      const heights = Array.from({ length: count * count }, (_, index) =>
        height(along(i, index % count), along(j, Math.floor(index / count))),
      );
      const heightField = { heights, countX: count, countZ: count, scale: [cell, 1, cell] };
      return { pos: [i * side, 0, j * side], rot: [0, 0, 0, 1], shapes: [{ heightField, baseMaterial }] };
    },
  };
}
