import { printHead, printRow } from '../table.js';
import type { BytesResult } from '../trials/bytes.js';
import { medianOf, type Plan } from './plan.js';

const BODIES = 1000;
const STORABLE = ['clatter', 'rapier'];

/** The size of a world as bytes, and the cost of writing those and of reading them into a new world. */
export async function compareBytes({ engines, rounds }: Plan): Promise<void> {
  printHead(`Bytes of ${BODIES.toLocaleString('en')} awake bodies`, 'engine', ['kB', 'write ms', 'read ms']);
  for (const engine of engines.filter((name) => STORABLE.includes(name))) {
    const { bytes, write, read } = await medianOf<BytesResult>(rounds, 'bytes', engine, BODIES);
    printRow(engine, [bytes / 1000, write, read]);
  }
}
