// Random trials, judged by laws of physics. A failure's line opens with the arguments that make scripts/laws.js replay it.
import { isDeepStrictEqual } from 'node:util';
import { expect, it } from 'vitest';
import { families, firstTrials, listFailures, meetsTarget } from '../../bench/laws/catalogue.js';
import { SOLVER } from '../api/support.js';

const FIRST_SEED = Number(process.env.LAWS_SEED ?? 1);
const SEEDS = Number(process.env.LAWS_SEEDS ?? 1);
const IS_LONG_RUN = process.env.LAWS_SEEDS !== undefined;

/** A quick run plays only so many of a family's trials. */
const QUICK_COUNT = 50;

// The solvers do not yet hold many stacks or loaded chains in one world, or bounce every knock as they should.
const KNOWN_TO_FAIL = ['stacks', 'chains', 'knocks'];

// A rock 15 mm thick comes to rest over a quarter of that deep in the hills. It is played alone, so that the other
// trials of its family still count.
const FAILING_TRIAL = { name: '120hz', seed: 1, solver: 'xpbd', trial: 37 };

if (SOLVER === FAILING_TRIAL.solver) {
  it.fails('a very thin rock rests on top of hills at 120 Hz', () => {
    const { name, seed, trial } = FAILING_TRIAL;
    expect(meetsTarget(families[name].play({ seed, solver: SOLVER, trials: [trial] }))).toBe(true);
  });
}

// The end of a long capsule lands at 9 m/s, and is given a contact from the underside of the ground as well.
if (SOLVER === 'soft-step') {
  it.fails('a capsule that slaps down on bumps gains no energy', { timeout: 180_000 }, () => {
    expect(meetsTarget(families.bumps.play({ seed: 111, solver: SOLVER, trials: [69] }))).toBe(true);
  });
}

for (const [name, family] of Object.entries(families)) {
  const test = KNOWN_TO_FAIL.includes(name) ? it.fails : it;
  test(`the trials of ${name} keep the laws`, { timeout: 180_000 * SEEDS }, () => {
    const trials = firstTrials(IS_LONG_RUN ? family.count : Math.min(QUICK_COUNT, family.count));
    const rounds = Array.from({ length: SEEDS }, (_, n) => {
      const round = { seed: FIRST_SEED + n, solver: SOLVER };
      const isPlayedAlone = (trial: number) => isDeepStrictEqual({ name, ...round, trial }, FAILING_TRIAL);
      return { ...round, trials: trials.filter((trial) => !isPlayedAlone(trial)) };
    });
    const outcomes = rounds.map((round) => family.play(round));
    const failures = rounds.flatMap((round, n) => listFailures(name, round, outcomes[n]));
    expect(meetsTarget(outcomes.flat()), `\n${failures.join('\n')}\n`).toBe(true);
  });
}
