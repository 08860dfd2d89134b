import { Quaternion, Vector3 } from 'three';
import * as v from 'valibot';
import { SHAPE, type FullShape, type Shape } from '../format/shape.js';
import { fields, list, must, NO_TURN, number, read, SIZE, tuple, ZERO } from '../format/values.js';
import { CHUNK_INDEX } from '../format/world.js';
import { chunkSize } from '../rules/world.js';
import type { Mod } from '../types.js';
import { onCircle, rotation, toVec3, vector } from '../vectors.js';
import { HEIGHT, type HeightFunction } from './terrain3d.js';

/** What `scatter3d` takes. */
export interface ScatterOptions {
  /** What to choose from, each about the spot that it stands on: any but a mesh, a height field or a compound. */
  shapes: readonly Shape[];
  /** How many spots are tried in each chunk. */
  count: number;
  /** Another seed gives another landscape. @default 0 */
  seed?: number;
  /** The least and the most that a prop is scaled by. @default [1, 1] */
  scale?: readonly [least: number, most: number];
  /** The height that props stand at. By default, 0. */
  height?: HeightFunction;
  /** Returns false to leave a spot empty. */
  where?: (x: number, z: number) => boolean;
}

const PROP = v.pipe(
  SHAPE,
  v.check(({ mesh, heightField, compound }) => !(mesh ?? heightField ?? compound), 'must be one convex shape.'),
);

const OPTIONS = fields({
  shapes: v.pipe(list(PROP), v.minLength(1, must('at least one shape'))),
  count: number({ min: 0, max: 100_000, integer: true }),
  seed: v.optional(number({ min: -0x80000000, max: 0xffffffff, integer: true }), 0),
  scale: v.optional(tuple(['least', 'most'], SIZE), [1, 1]),
  height: v.optional(HEIGHT),
  where: v.optional(v.function(must('a function of (x, z)'))),
});

/** The finaliser of Austin Appleby's MurmurHash3. */
function mix(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** Numbers from 0 up to 1 that depend on the keys alone, so that a chunk is the same whenever it is made. */
function randomFrom(...keys: number[]): () => number {
  const stride = 0x9e3779b9;
  let state = keys.reduce((hash, key) => mix(hash + stride) ^ key, 0);
  state = mix(state);
  return () => mix((state = (state + stride) | 0)) / 0x100000000;
}

function stand(shape: FullShape, spot: Vector3, turn: Quaternion, size: number): Shape {
  const move = (point: readonly number[]): number[] =>
    toVec3(vector(point).multiplyScalar(size).applyQuaternion(turn).add(spot));
  const { sphere, capsule, pos = ZERO, rot = NO_TURN, scale = [1, 1, 1] } = shape;
  if (sphere) return { ...shape, sphere: { center: move(sphere.center), radius: size * sphere.radius } };
  if (!capsule) {
    return { ...shape, pos: move(pos), rot: [...rotation(rot).premultiply(turn)], scale: scale.map((by) => by * size) };
  }
  const { center1, center2, radius } = capsule;
  return { ...shape, capsule: { center1: move(center1), center2: move(center2), radius: size * radius } };
}

/** A `props` mod that stands shapes at seeded spots of each chunk, each turned about y and scaled at random. */
export function scatter3d(options: ScatterOptions): Required<Pick<Mod, 'props'>> {
  const { shapes, count, seed, scale, height, where } = read(OPTIONS, options, 'scatter3d: options');
  return {
    props(w, chunk) {
      const [i, j] = read(CHUNK_INDEX, chunk, 'scatter3d: chunk');
      const { side } = chunkSize(w, 'scatter3d');
      const random = randomFrom(seed, i, j);
      const props: Shape[] = [];
      for (let index = 0; index < count; index++) {
        const spot = new Vector3(side * random(), 0, side * random());
        const shape = shapes[Math.floor(random() * shapes.length)];
        const size = scale[0] + (scale[1] - scale[0]) * random();
        const [cos, sin] = onCircle(random() / 2);
        const [x, z] = [i * side + spot.x, j * side + spot.z];
        if (where && !where(x, z)) continue;
        props.push(stand(shape, spot.setY(height?.(x, z) ?? 0), new Quaternion(0, sin, 0, cos), size));
      }
      return props.length > 0 ? { pos: [i * side, 0, j * side], rot: [0, 0, 0, 1], shapes: props } : undefined;
    },
  };
}
