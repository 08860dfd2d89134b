import { printHead, printRow, rounded } from '../table.js';
import type { RollbackResult } from '../trials/rollback.js';
import { medianOf, type Plan } from './plan.js';

const BODIES = 1000;
const AMONG_SCENERY = 100;
const SCENERY = [0, 30_000, 300_000];
const REWINDABLE = ['clatter', 'rapier'];

/** The cost of saving and restoring a world, beside that of the same engine's step. */
export async function compareRollback({ engines, rounds }: Plan): Promise<void> {
  const title = `Rollback of ${BODIES.toLocaleString('en')} awake bodies: ms (share of a step)`;
  printHead(title, 'engine', ['step', 'save', 'restore', 'state kB']);
  for (const engine of engines.filter((name) => REWINDABLE.includes(name))) {
    const { step, save, restore, bytes } = await medianOf<RollbackResult>(rounds, 'rollback', engine, BODIES);
    const withShare = (time: number) => `${rounded(time)} (${rounded((100 * time) / step)}%)`;
    printRow(engine, [step, withShare(save), withShare(restore), bytes / 1000]);
  }

  printHead(`Rollback of ${AMONG_SCENERY} awake bodies among static ones: ms`, 'static', [
    'step',
    'save',
    'restore',
    'state kB',
  ]);
  for (const scenery of SCENERY) {
    const { step, save, restore, bytes } = await medianOf<RollbackResult>(
      rounds,
      'rollback',
      'clatter',
      AMONG_SCENERY,
      scenery,
    );
    printRow(scenery, [step, save, restore, bytes / 1000]);
  }
}
