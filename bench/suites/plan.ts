import { isolate } from '../isolate.js';
import { median } from '../median.js';

/** What the command line asks of a suite. */
export interface Plan {
  scenes: string[];
  /** The first is compared with its peers among the rest. */
  engines: string[];
  /** A time is the median of so many runs. */
  rounds: number;
  threads: number;
  /** What the random scenes are drawn from. */
  seed: number;
}

/** Runs a trial `rounds` times, and keeps the median of each of its figures. */
export async function medianOf<Result extends Record<keyof Result, number>>(
  rounds: number,
  ...trial: Parameters<typeof isolate>
): Promise<Result> {
  const results: Result[] = [];
  for (let round = 0; round < rounds; round++) results.push(await isolate<Result>(...trial));
  const keys = Object.keys(results[0]) as (keyof Result)[];
  return Object.fromEntries(keys.map((key) => [key, median(results.map((result) => result[key]))])) as Result;
}
