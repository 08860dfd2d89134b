import { printHead, printRow } from '../table.js';
import type { CurtainResult } from '../trials/soft.js';
import { medianOf, type Plan } from './plan.js';

const SIDES = [32, 64];
const HAVE_CLOTH = ['clatter', 'rapier', 'jolt'];

/** What a curtain with bending costs, and how far it has stretched after four seconds. */
export async function compareSoft({ engines, rounds }: Plan): Promise<void> {
  for (const side of SIDES) {
    printHead(`A curtain of ${side} × ${side}`, 'engine', ['step ms', 'geometry ms', 'worst stretch %', 'mean %']);
    for (const engine of engines.filter((name) => HAVE_CLOTH.includes(name))) {
      const { step, draw, worst, mean } = await medianOf<CurtainResult>(rounds, 'soft', engine, side);
      printRow(engine, [step, draw < 0 ? NaN : draw, 100 * worst, 100 * mean]);
    }
  }
}
