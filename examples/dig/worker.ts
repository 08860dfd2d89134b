// Answers each question with baked hulls, or with a sentence that says why there are none.
import { type BakedHull, decompose } from 'clatter/concave';
import { BufferAttribute, BufferGeometry, type TypedArray } from 'three';

export interface Question {
  positions: TypedArray;
  indices: TypedArray;
  tolerance: number;
}

export interface Answer {
  hulls: BakedHull[];
  /** In metres. */
  error: number;
  seconds: number;
}

function answer({ positions, indices, tolerance }: Question): Answer {
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(indices, 1));
  const start = performance.now();
  const hulls = decompose(geometry, { tolerance });
  return { seconds: (performance.now() - start) / 1000, hulls: hulls.toJSON(), error: hulls.error };
}

addEventListener('message', ({ data }: MessageEvent<Question>) => {
  try {
    postMessage(answer(data));
  } catch (error) {
    const { name, message } = error as Error;
    postMessage(name === 'InvalidMeshError' ? 'None of its triangles has any area.' : message);
  }
});
