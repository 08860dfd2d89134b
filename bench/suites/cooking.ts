import { printHead, printRow } from '../table.js';
import type { CookingResult } from '../trials/cooking.js';
import { medianOf, type Plan } from './plan.js';

const TRIANGLES = [100_000, 1_000_000];

/** The time and memory that clatter takes to make a MeshCollider ready. */
export async function measureCooking({ rounds }: Plan): Promise<void> {
  printHead('Cooking a mesh', 'triangles', ['ms', 'wasm MB', 'ns each', 'bytes each']);
  for (const size of TRIANGLES) {
    const { triangles, milliseconds, bytes } = await medianOf<CookingResult>(rounds, 'cooking', size);
    printRow(triangles, [milliseconds, bytes / 1e6, (1e6 * milliseconds) / triangles, bytes / triangles]);
  }
}
