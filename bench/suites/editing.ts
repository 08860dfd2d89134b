import { printHead, printRow } from '../table.js';
import type { EditingResult } from '../trials/editing.js';
import { medianOf, type Plan } from './plan.js';

const PARTS = [100, 1000, 10_000];

/** How the costs of a compound and of a heightfield grow with their size. */
export async function measureEditing({ rounds }: Plan): Promise<void> {
  printHead('Large compounds and fields', 'parts', ['step ms', 'as bodies ms', 'part edit µs', 'field side', 'dig µs']);
  for (const count of PARTS) {
    const { compound, separate, partEdit, dig } = await medianOf<EditingResult>(rounds, 'editing', count);
    printRow(count, [compound, separate, partEdit, 10 * Math.round(Math.sqrt(count)), dig]);
  }
}
