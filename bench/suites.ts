// The tables that the benchmark prints.
import { isolate } from './isolate.js';
import { accuracyScenes, targets } from './scenes/accuracy.js';
import { times } from './scenes/math.js';
import type { CookingResult } from './trials/cooking.js';
import type { SceneResult } from './trials/scene.js';

export interface Plan {
  scenes: string[];
  /** The first is compared with its peers among the rest. */
  engines: string[];
  /** A time is the best of so many runs. */
  rounds: number;
}

const COOKED_TRIANGLES = [100_000, 1_000_000];

/** An engine is no peer of itself with other settings, which are named after a hyphen. */
const arePeers = (a: string, b: string) => a.split('-')[0] !== b.split('-')[0];

const rounded = (value: number) => (Number.isNaN(value) ? '-' : String(Number(value.toPrecision(3))));

function printRow(label: string, cells: string[], remark = ''): void {
  console.log(`${label.padEnd(12)}${cells.map((cell) => cell.padStart(14)).join('')}   ${remark}`.trimEnd());
}

/** Runs a scene on every engine in turn, `rounds` times over, so that a busy spell falls on all of them. */
function bestResults(scene: string, engines: string[], rounds: number): SceneResult[] {
  const trial = (engine: string): SceneResult => {
    const result = isolate<SceneResult>('scene', engine, scene);
    return result instanceof Error ? { value: NaN, fault: result.message } : result;
  };
  return times(rounds, () => engines.map(trial)).reduce((best, round) =>
    best.map((result, index) => (round[index].value < result.value ? round[index] : result)),
  );
}

/** Prints a row for each scene, ending in what `judge` says of it, and then each wrong result's reason. */
function printTable(title: string, plan: Plan, judge: (scene: string, results: SceneResult[]) => string): void {
  const notes: string[] = [];
  console.log();
  printRow(title, plan.engines);
  for (const scene of plan.scenes) {
    const results = bestResults(scene, plan.engines, plan.rounds);
    const cells = results.map(({ value, fault }) => rounded(value) + (fault ? '*' : ''));
    printRow(scene, cells, judge(scene, results));
    results.forEach(({ fault }, index) => fault && notes.push(`* ${scene}, ${plan.engines[index]}: ${fault}`));
  }
  for (const note of notes) console.log(note);
}

/** Time a step, and the fastest correct peer's time over the first engine's: above 1 is ahead. */
export function compareSpeed(plan: Plan): void {
  const ratios: number[] = [];
  printTable('ms a step', plan, (_, results) => {
    const [first] = results;
    const peers = results.filter((_, index) => arePeers(plan.engines[0], plan.engines[index]));
    const rivals = peers.filter(({ fault }) => !fault).map(({ value }) => value);
    if (first.fault || rivals.length === 0) return '';
    const ratio = Math.min(...rivals) / first.value;
    ratios.push(ratio);
    return `${ratio.toFixed(2)}x`;
  });
  if (ratios.length === 0) return;
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  const share = `${ratios.length} of ${plan.scenes.length} scenes`;
  console.log(`${plan.engines[0]} against the fastest correct peer: ${mean.toFixed(2)}x (geometric mean, ${share})`);
}

/** Error against a known answer, and whether the first engine meets the target. */
export function compareAccuracy(plan: Plan): void {
  printTable('error', { ...plan, rounds: 1 }, (scene, [{ value, fault }]) => {
    const isMet = !fault && value <= targets[scene];
    return `${accuracyScenes[scene]().unit.padEnd(8)}target ${targets[scene]}${isMet ? '' : ', missed'}`;
  });
}

/** The time and memory that clatter takes to make a MeshCollider ready. */
export function measureCooking(rounds: number): void {
  console.log();
  printRow('triangles', ['ms', 'wasm MB', 'ns each', 'bytes each']);
  for (const size of COOKED_TRIANGLES) {
    const results = times(rounds, () => {
      const result = isolate<CookingResult>('cooking', String(size));
      if (result instanceof Error) throw result;
      return result;
    });
    const [{ triangles, milliseconds, bytes }] = results.sort((a, b) => a.milliseconds - b.milliseconds);
    const figures = [milliseconds, bytes / 1e6, (1e6 * milliseconds) / triangles, bytes / triangles];
    printRow(triangles.toLocaleString('en'), figures.map(rounded));
  }
}
