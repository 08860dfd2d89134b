import { MODELS } from '../concave/models.js';
import { printHead, printRow } from '../table.js';
import type { ConcaveResult } from '../trials/concave.js';
import { medianOf, type Plan } from './plan.js';

const TRIANGLES = [10_000, 100_000];

/** The hulls, error and time of `decompose` beside Rapier's `convexDecomposition`, and how its cost grows. */
export async function compareConcave({ engines, rounds }: Plan): Promise<void> {
  const able = engines.filter((engine) => engine === 'clatter' || engine === 'rapier');
  const columns = able.flatMap((engine) => [`${engine} hulls`, 'error %', 'seconds']);
  printHead('Decomposing, at the defaults', 'model', columns);
  for (const model of Object.keys(MODELS)) {
    const cells: number[] = [];
    for (const engine of able) {
      const { hulls, error, seconds } = await medianOf<ConcaveResult>(rounds, 'concave', engine, model);
      cells.push(hulls, 100 * error, seconds);
    }
    printRow(model, cells);
  }

  printHead('Decomposing a knot', 'triangles', ['hulls', 'error %', 'seconds', 'wasm MB']);
  for (const size of TRIANGLES) {
    const { triangles, hulls, error, seconds, bytes } = await medianOf<ConcaveResult>(
      rounds,
      'concave',
      'clatter',
      size,
    );
    printRow(triangles, [hulls, 100 * error, seconds, bytes / 1e6]);
  }
}
