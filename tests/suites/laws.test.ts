// Random trials, judged by laws of physics. A failure's line opens with the arguments that make scripts/laws.js replay it.
import { expect, it } from 'vitest';
import { families, firstTrials, listFailures, meetsTarget } from '../../bench/laws/catalogue.js';
import { SOLVER } from '../api/support.js';

const FIRST_SEED = Number(process.env.LAWS_SEED ?? 1);
const SEEDS = Number(process.env.LAWS_SEEDS ?? 1);
const IS_LONG_RUN = process.env.LAWS_SEEDS !== undefined;

/** A quick run plays only so many of a family's trials. */
const QUICK_COUNT = 50;

// Trials that once failed, each for a cause of its own, on seeds that a quick run does not reach.
const PAST_FAILURES: [family: string, seed: number, trial: number][] = [
  ['bumps', 111, 69],
  ['bumps', 809, 60],
  ['hills', 805, 25],
  ['stairs', 814, 69],
  ['stairs', 821, 27],
  ['cones', 51, 51],
  ['hulls', 52, 88],
  ['hulls', 55, 43],
  ['hulls', 59, 21],
  ['hulls', 64, 94],
  ['hull-stacks', 51, 9],
  ['hull-stacks', 56, 54],
  ['curves', 2, 23],
  ['curves', 11, 58],
  ['slides', 3, 29],
  ['slides', 1302, 7],
  ['slides', 1302, 55],
  ['casts', 71, 30],
  ['casts', 1301, 60],
  ['heaps', 1301, 3],
  ['closed', 1301, 13],
  ['overlaps', 1300, 69],
  ['hurls', 1, 12],
  ['hurls', 1, 48],
  ['hurls', 1045, 4],
  ['hurls', 1046, 51],
  ['hurls', 1049, 60],
  ['hurls', 1050, 64],
  ['hurls', 1051, 61],
  ['throws', 1301, 48],
  ['heaps', 1300, 9],
  ['heaps', 1, 13],
  ['digs', 1710, 39],
  ['digs', 1712, 67],
  ['cones', 1401, 68],
  ['cones', 9098, 1],
  ['heightfields', 9004, 31],
  ['kinematic', 9022, 59],
  ['slides', 7004, 90],
  ['slides', 7071, 29],
  ['straddles', 7004, 70],
  ['straddles', 7004, 89],
  ['straddles', 7081, 1],
  ['straddles', 7174, 74],
];

it.each(PAST_FAILURES)('%s keeps the laws on seed %i, trial %i', { timeout: 180_000 }, (name, seed, trial) => {
  const round = { seed, solver: SOLVER, trials: [trial] };
  expect(listFailures(name, round, families[name].play(round))).toEqual([]);
});

// Trials that still fail. Each is the only one of its kind in several hundred or more.
const KNOWN_FAILURES: [family: string, seed: number, trial: number, solver: string][] = [
  // A light chain that cracks like a whip opens a joint by 2% of a link.
  ['chains', 1119, 34, 'soft-step'],
  // A chain that crumples against a thin wall is thrown off with four times its energy.
  ['hurls', 1310, 43, 'soft-step'],
  // A prop that another presses 3 cm into the floor is thrown out.
  ['heaps', 1400, 8, 'xpbd'],
  // A flat cone that falls into a wedge of rocks, with another prop on it, is thrown out.
  ['heaps', 7002, 38, 'soft-step'],
  // A table that lands on one leg at 16 m/s gains 2% of its energy in the next step.
  ['throws', 7005, 25, 'soft-step'],
  // A 9 m cone that slaps down across three tiles is held a centimetre above them for some steps, and gains speed.
  ['huge', 7072, 52, 'soft-step'],
  // The spout of a small teapot that spins at 95 rad/s goes through a stair of triangles, and stays there.
  ['decomposed', 7011, 14, 'soft-step'],
  // A cone that is wedged between the blocks of a mesh rests over 5 mm deep.
  ['closed', 7054, 41, 'soft-step'],
  // A thin cone that lands in a steep groove of triangles is thrown out.
  ['cones', 9095, 77, 'soft-step'],
  // A box that slides along a curved barrier of boxes at 40 m/s catches on a seam.
  ['curves', 9080, 35, 'soft-step'],
  // Of several tables that start in one place, one is levered away at twice the push-out speed, or two stay interlocked.
  ['overlaps', 7002, 21, 'both'],
  ['overlaps', 7064, 72, 'soft-step'],
  // A barbell whose bar starts through one of several slabs is pushed out sideways, into the seam.
  ['straddles', 7181, 37, 'soft-step'],
];

for (const [name, seed, trial, solver] of KNOWN_FAILURES) {
  ([SOLVER, 'both'].includes(solver) ? it.fails : it)(`${name} keeps the laws on seed ${seed}, trial ${trial}`, () => {
    const round = { seed, solver: SOLVER, trials: [trial] };
    expect(listFailures(name, round, families[name].play(round))).toEqual([]);
  });
}

for (const [name, family] of Object.entries(families)) {
  it(`the trials of ${name} keep the laws`, { timeout: 180_000 * SEEDS }, () => {
    const trials = firstTrials(IS_LONG_RUN ? family.count : Math.min(QUICK_COUNT, family.count));
    const rounds = Array.from({ length: SEEDS }, (_, n) => ({ seed: FIRST_SEED + n, solver: SOLVER, trials }));
    const outcomes = rounds.map((round) => family.play(round));
    const failures = rounds.flatMap((round, n) => listFailures(name, round, outcomes[n]));
    expect(meetsTarget(outcomes.flat()), `\n${failures.join('\n')}\n`).toBe(true);
  });
}
