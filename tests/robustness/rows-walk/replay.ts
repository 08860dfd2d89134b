// The same inputs must give the same rows, after a restore and after a trip through a scene file.
import { boot, type BootOptions, type Rows, type Sim } from 'clatter/rows';
import { Stock } from '../walk/stock.js';
import { Values } from '../walk/values.js';
import { CALLS } from './calls.js';
import { isRefusal, textOf } from './checks.js';
import { EDITS } from './edits.js';

const STEPS = 3;
const INPUTS = ['editBody', 'editBody', 'editJoint', 'editWorldRow', 'Rows.spawn', 'Rows.end', 'Rows.call'];

/** Plays a few steps with inputs that depend only on the seed and the rows, and gives all that came of them. */
export function playFuture(w: Rows, seed: number): string {
  const stock = new Stock();
  const v = new Values(stock, () => {});
  const refusals: string[] = [];
  const attempt = (work: () => void) => {
    try {
      work();
    } catch (error) {
      if (!isRefusal(error)) throw error;
      refusals.push(error.message);
    }
  };
  stock.beginTurn(seed, 0);
  for (let step = 0; step < STEPS; step++) {
    attempt(() => w.step());
    for (const row of w.rows) stock.add(row, 'Row');
    const name = v.pick(...INPUTS);
    const given = CALLS[name](v, w);
    if (given[0]) attempt(() => (EDITS[name] ?? w[name.split('.')[1]]).apply(w, given));
  }
  return textOf([w.rows, refusals]);
}

/** Where two texts part. */
export function difference(first: string, second: string) {
  let at = 0;
  while (at < first.length && first[at] === second[at]) at++;
  return new Error([first, second].map((text) => text.slice(Math.max(at - 200, 0), at + 100)).join('\nagainst\n'));
}

/** What a game writes must boot to the same rows, and any two games booted from it must run alike. */
export function findWritingFlaw(w: Rows, scene: object, sim: Sim, options: BootOptions, seed: number) {
  const text = JSON.stringify(scene);
  const games: Rows[] = [];
  try {
    for (let count = 0; count < 2; count++) games.push(boot(text, sim, { ...options, parent: undefined }));
    const [before, after] = [textOf(w.rows), textOf(games[0].rows)];
    if (before !== after) return { kind: 'its scene boots to other rows', cause: difference(before, after) };
    if (games[0].toJSON().nextId !== scene.nextId) return { kind: 'its scene boots to another next id' };
    const [first, second] = games.map((game) => playFuture(game, seed));
    return first === second ? undefined : { kind: 'two boots of its scene part', cause: difference(first, second) };
  } catch (cause) {
    return { kind: `its scene throws ${cause}`, cause };
  } finally {
    for (const game of games) game.dispose();
  }
}
