// Plays random trials on the built package, and lists those that break a law.
import type { Solver } from 'clatter';
import { parseArgs } from 'node:util';
import { families, firstTrials, listFailures, meetsTarget, type Outcome, type Round } from './catalogue.js';
import { printStep } from './trace.js';

const SOLVERS: Solver[] = ['soft-step', 'xpbd'];

const USAGE = `Usage: node scripts/laws.js [family]... [options]

  --seed n      the first seed (1)
  --seeds n     how many seeds (1)
  --count n     only the first n trials of each seed
  --solver s    ${SOLVERS.join(' or ')} (both)
  --quiet       only the totals
  --trial n     one trial, alone
  --together    with --trial: among the rest of its seed, as the benchmark's families are played
  --trace       with --trial: the bodies and their contacts after every step

  families      ${Object.keys(families).join(' ')}`;

function refuse(reason: string): never {
  console.error(`${reason}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const options = {
    seed: text,
    seeds: text,
    count: text,
    solver: text,
    trial: text,
    quiet: flag,
    together: flag,
    trace: flag,
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse((error as Error).message);
  }
}

const { values, positionals } = readArguments();

function wholeNumber(option: 'seed' | 'seeds' | 'count' | 'trial', least: number): number | undefined {
  const text = values[option];
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text) || Number(text) < least)
    refuse(`--${option} takes a whole number from ${least} up, not "${text}".`);
  return Number(text);
}

const [firstSeed = 1, seeds = 1, count = Infinity] = (['seed', 'seeds', 'count'] as const).map((option) =>
  wholeNumber(option, 1),
);
const only = wholeNumber('trial', 0);
const solvers = SOLVERS.filter((solver) => solver === (values.solver ?? solver));
const names = positionals.length > 0 ? positionals : Object.keys(families);
if (solvers.length === 0) refuse(`There is no solver "${values.solver}".`);
if (only === undefined && (values.trace || values.together)) refuse('--trace and --together need --trial.');
for (const name of names) {
  if (!Object.hasOwn(families, name)) refuse(`There is no family "${name}".`);
  if ((only ?? 0) >= families[name].count) refuse(`The trials of ${name} run from 0 to ${families[name].count - 1}.`);
}

function trialsOf(name: string): number[] {
  const all = firstTrials(Math.min(count, families[name].count));
  if (only === undefined) return all;
  return [only, ...(values.together ? all.filter((trial) => trial !== only) : [])];
}

function tally(outcomes: Outcome[]): string {
  const laws = outcomes.flatMap(({ breach }) => breach?.law ?? []);
  const counts = [...new Set(laws)].sort().map((law) => `, ${law} ${laws.filter((other) => other === law).length}`);
  return `${laws.length} of ${outcomes.length} failed${counts.join('')}`;
}

// A long trace is often piped into a reader that stops early.
process.stdout.on('error', () => process.exit());

for (const name of names) {
  for (const solver of solvers) {
    const all: Outcome[] = [];
    const start = performance.now();
    for (let seed = firstSeed; seed < firstSeed + seeds; seed++) {
      const round: Round = { seed, solver, trials: trialsOf(name), observe: values.trace ? printStep : undefined };
      const outcomes = families[name].play(round).filter(({ trial }) => trial === (only ?? trial));
      if (!values.quiet) for (const line of listFailures(name, round, outcomes)) console.log(line);
      if (only !== undefined && !outcomes[0].breach) console.log(`It keeps the laws (${outcomes[0].description})`);
      all.push(...outcomes);
    }
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    const isMet = only === undefined ? meetsTarget(all) : all.every(({ breach }) => !breach);
    console.log(`${isMet ? 'ok    ' : 'MISSED'} ${name}, ${solver}: ${tally(all)} (${seconds} s)`);
    if (!isMet) process.exitCode = 1;
  }
}
