import { isolate } from '../isolate.js';

/** What the command line asks of a suite. */
export interface Plan {
  scenes: string[];
  /** The first is compared with its peers among the rest. */
  engines: string[];
  /** A time is the best of so many runs. */
  rounds: number;
  threads: number;
  /** What the random scenes are drawn from. */
  seed: number;
}

/** Runs a trial `rounds` times, and keeps the least of each of its figures. */
export async function bestOf<Result extends Record<keyof Result, number>>(
  rounds: number,
  ...trial: Parameters<typeof isolate>
): Promise<Result> {
  const best = await isolate<Result>(...trial);
  for (let round = 1; round < rounds; round++) {
    const result = await isolate<Result>(...trial);
    for (const key in best) if (result[key] < best[key]) best[key] = result[key];
  }
  return best;
}
