import { isolate } from '../isolate.js';
import { printHead, printRow } from '../table.js';
import type { ChurnResult } from '../trials/churn.js';
import type { MakingResult } from '../trials/making.js';
import type { ScaleResult } from '../trials/scale.js';
import { medianOf, type Plan } from './plan.js';

const AWAKE_BODIES = [1000, 3000, 10_000, 30_000, 100_000];
const CHURNED_BODIES = 10_000;
const DRAWN_BODIES = 300;

/** How clatter's costs grow with the number of bodies. */
export async function measureScale({ rounds }: Plan): Promise<void> {
  printHead('Scale', 'bodies', ['mean ms', 'worst ms', 'ns each', 'wasm bytes each', 'JS bytes each']);
  for (const count of AWAKE_BODIES) {
    const { mean, worst, wasmBytes, scriptBytes } = await isolate<ScaleResult>('scale', count);
    printRow(count, [mean, worst, (1e6 * mean) / count, wasmBytes / count, scriptBytes / count]);
  }

  printHead('Adding and removing: ms', 'bodies', ['make and add', 'next step', 'remove', 'next step']);
  const churn = await medianOf<ChurnResult>(rounds, 'churn', CHURNED_BODIES);
  printRow(CHURNED_BODIES, [churn.add, churn.stepAfterAdding, churn.remove, churn.stepAfterRemoving]);

  printHead('Making and adding a body, when warm', 'way', ['µs', 'JS bytes']);
  for (const way of ['new Body', 'addBody(mesh)', 'addInstances']) {
    const { microseconds, bytes } = await medianOf<MakingResult>(rounds, 'making', way);
    printRow(way, [microseconds, bytes]);
  }

  printHead('Garbage from world.update', 'bodies', ['bytes a frame']);
  printRow(DRAWN_BODIES, [await isolate<number>('garbage', DRAWN_BODIES)]);
}
