import { starts } from '../scenes/maze.js';
import { printHead, printRow } from '../table.js';
import type { CharactersResult } from '../trials/characters.js';
import { medianOf, type Plan } from './plan.js';

const WITH_CONTROLLERS = ['clatter', 'rapier', 'jolt'];

/** Each engine's own character controller, in a maze. */
export async function compareCharacters({ engines, rounds, threads }: Plan): Promise<void> {
  printHead(`${starts.length} characters in a maze`, 'engine', ['ms a step', 'mean m/s', 'lost']);
  const runs = engines.filter((name) => WITH_CONTROLLERS.includes(name)).map((name) => [name]);
  if (engines.includes('clatter') && threads > 1) runs.push(['clatter', String(threads)]);
  for (const run of runs) {
    const { mean, speed, lost } = await medianOf<CharactersResult>(rounds, 'characters', ...run);
    printRow(run.join(' × '), [mean, speed, lost]);
  }
}
