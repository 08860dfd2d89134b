// WALK_CALLS sets how many calls are made, and WALK_SEED the first seed.
import { expect, it } from 'vitest';
import { BODY_INPUTS } from '../../ts/rows/format/body.js';
import { WORLD_OVERRIDES } from '../../ts/rows/format/world.js';
import { CALLS } from './rows-walk/calls.js';
import { BODY_FIELDS } from './rows-walk/entries.js';
import { explain, play } from './rows-walk/play.js';
import { WORLD_PARTS } from './rows-walk/scenes.js';
import { publicMembers } from './rows-walk/surface.js';

const LENGTH = Number(process.env.WALK_CALLS ?? 1800);
const FIRST_SEED = Number(process.env.WALK_SEED ?? 1);
/** How far the walk may run on, to reach a call that is seldom accepted. */
const OVERTIME = 20_000;

it('has arguments for every member of clatter/rows, and a value for every field', () => {
  expect(Object.keys(CALLS)).toEqual(expect.arrayContaining(publicMembers()));
  expect(Object.keys(BODY_FIELDS).sort()).toEqual([...BODY_INPUTS].sort());
  expect(Object.keys(WORLD_PARTS).sort()).toEqual([...WORLD_OVERRIDES].sort());
});

it('survives a random walk that reaches the whole of clatter/rows', { timeout: 0 }, () => {
  const unreached = new Set(Object.keys(CALLS));
  let [seed, calls] = [FIRST_SEED, 0];
  for (; calls < LENGTH + (unreached.size > 0 ? OVERTIME : 0); seed++) {
    const walk = play(seed);
    if (walk.fault) expect.fail(explain(seed, walk));
    for (const name of walk.accepted) unreached.delete(name);
    calls += walk.log.length;
  }
  expect([...unreached], 'never accepted').toEqual([]);
  if (process.env.WALK_CALLS) console.log(`${calls} calls. The next seed is ${seed}.`);
});
