// The time of a step, against other engines and against more threads.
import { isolate } from '../isolate.js';
import { median } from '../median.js';
import type { SceneResult } from '../play.js';
import type { Plan } from './plan.js';
import { asFault, inNode, printScenes, type Trial } from './scenes.js';

const UNITS = 'mean ms a step (worst step) [worst of the first ten after loading]';
const COLUMN_WIDTH = 24;

/** A peer that is so many times slower than another is not run again, as no later round would make it the fastest. */
const OUT_OF_REACH = 1.5;

/** An engine is no peer of itself with other settings, which are named after a hyphen. */
const arePeers = (a: string, b: string) => a.split('-')[0] !== b.split('-')[0];

/** The median of each figure. A run that is wrong makes the whole wrong, and one that crashed has no times. */
function summarise(runs: SceneResult[]): SceneResult {
  const timed = runs.filter(({ worst }) => worst !== undefined);
  if (timed.length === 0) return runs[0];
  const middle = (figure: 'value' | 'worst' | 'first') => median(timed.map((run) => run[figure]!));
  const fault = runs.find((run) => run.fault)?.fault;
  return { value: middle('value'), worst: middle('worst'), first: middle('first'), fault };
}

/** Runs those that `isWanted` in turn, `rounds` times over, so that a busy spell falls on all of them. */
async function interleave(
  runs: (() => Promise<SceneResult>)[],
  rounds: number,
  isWanted: (index: number, soFar: SceneResult[]) => boolean = () => true,
): Promise<SceneResult[]> {
  const results: SceneResult[][] = [];
  for (const run of runs) results.push([await run()]);
  for (let round = 1; round < rounds; round++) {
    for (const [index, run] of runs.entries())
      if (isWanted(index, results.map(summarise))) results[index].push(await run());
  }
  return results.map(summarise);
}

/** Each row ends in the fastest correct peer's time over the first engine's: above 1 is ahead. */
export async function compareSpeed(title: string, { scenes, engines, rounds }: Plan, trial: Trial = inNode) {
  const isPeer = (index: number) => arePeers(engines[0], engines[index]);
  const fastestPeer = (results: SceneResult[]) =>
    Math.min(...results.filter(({ fault }, index) => isPeer(index) && !fault).map(({ value }) => value));
  const isInTheRace = (index: number, soFar: SceneResult[]) =>
    !isPeer(index) || (!soFar[index].fault && soFar[index].value < OUT_OF_REACH * fastestPeer(soFar));

  const ratios: number[] = [];
  await printScenes({
    title: `${title}: ${UNITS}`,
    scenes,
    width: COLUMN_WIDTH,
    columns: engines,
    async row(scene) {
      const runs = engines.map((engine) => () => trial(engine, scene));
      const results = await interleave(runs, rounds, isInTheRace);
      const ratio = fastestPeer(results) / results[0].value;
      if (results[0].fault || ratio === Infinity) return [results, ''];
      ratios.push(ratio);
      return [results, `${ratio.toFixed(2)}x`];
    },
  });
  if (ratios.length < 2) return;
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  const share = `${ratios.length} of ${scenes.length} scenes`;
  console.log(`${engines[0]} against the fastest correct peer: ${mean.toFixed(2)}x (geometric mean, ${share})`);
}

/** Each row ends in the plain build's time over the threaded build's. */
export function compareThreads({ scenes, rounds, threads }: Plan): Promise<void> {
  return printScenes({
    title: `Threads: ${UNITS}`,
    scenes,
    width: COLUMN_WIDTH,
    columns: ['plain build', `${threads} threads`],
    async row(scene) {
      const threaded = () => isolate<SceneResult>('scene', 'clatter', scene, threads).catch(asFault);
      const [one, several] = await interleave([() => inNode('clatter', scene), threaded], rounds);
      return [[one, several], one.fault || several.fault ? '' : `${(one.value / several.value).toFixed(2)}x`];
    },
  });
}
