import { checkNumber, checkOptions } from '../input/check.js';
import type { Range } from '../input/limits.js';
import { binary as plain } from '../wasm/generated/binary.js';
import { binary as differences } from '../wasm/generated/threaded-binary.js';
import { compileEmbedded, refuseLiveWorlds, runsOn, swapInstance } from '../wasm/runtime.js';
import { countCores, findObstacle, startHelper, type Helper } from './workers.js';

/** What {@link initThreads} takes. */
export interface ThreadOptions {
  /** How many threads step a world, the calling one included, from 1 to 32. By default, half the cores, from 2 to 8. */
  count?: number;
}

const CALL = 'initThreads';
const COUNT: Range = { min: 1, max: 32, integer: true };
const MOST_BY_DEFAULT = 8;

/** In pages of 64 KiB. Shared memory reserves its maximum at once, and a phone may refuse the larger ones. */
const INITIAL_PAGES = 32;
const MAXIMUM_PAGES = [65536, 32768, 16384, 4096];

/** The instance of the threaded module. */
interface SharedInstance {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly setThreadCount: (count: number) => void;
}

let instance: SharedInstance | undefined;
let helpers: Helper[] = [];
/** Calls take turns, so that workers are not started while others are being stopped. */
let lastTurn: Promise<unknown> = /* @__PURE__ */ Promise.resolve();

function inTurn<T>(task: () => Promise<T>): Promise<T> {
  const turn = lastTurn.then(task, task);
  lastTurn = turn;
  return turn;
}

/** Half of the cores that a host reports are usually the second halves of the others, or are drawing. */
function defaultCount(): number {
  const cores = countCores();
  return Math.min(Math.max(Math.floor(cores / 2), 2), cores, MOST_BY_DEFAULT);
}

function reserveMemory(): WebAssembly.Memory | undefined {
  for (const maximum of MAXIMUM_PAGES) {
    try {
      return new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum, shared: true });
    } catch {
      continue;
    }
  }
  return undefined;
}

function compile(): WebAssembly.Module | undefined {
  try {
    return compileEmbedded(differences, plain);
  } catch {
    return undefined;
  }
}

/** The instance, or else why this host cannot have one. */
function shareInstance(): SharedInstance | string {
  if (instance && runsOn(instance.memory)) return instance;
  const module = compile();
  if (!module) return 'the host refused to compile its WebAssembly';
  refuseLiveWorlds(CALL);
  const memory = reserveMemory();
  if (!memory) return 'the host refused it shared memory';
  // After `useWasm`, the workers of the last instance are still asleep on it.
  instance?.setThreadCount(1);
  const setThreadCount = swapInstance(CALL, module, memory).setThreadCount as (count: number) => void;
  return (instance = { module, memory, setThreadCount });
}

async function dismissHelpers(): Promise<void> {
  instance?.setThreadCount(1);
  await Promise.all(helpers.map((helper) => helper.ended()));
  helpers = [];
}

function stayOnOneThread(reason: string): number {
  console.warn(`clatter: ${CALL} is staying on one thread, because ${reason}.`);
  return 1;
}

async function hireHelpers({ module, memory, setThreadCount }: SharedInstance, count: number): Promise<number> {
  await dismissHelpers();
  try {
    setThreadCount(count);
    for (let number = 1; number < count; number++) helpers.push(startHelper({ module, memory, number }));
    await Promise.all(helpers.map(({ ready }) => ready));
    return count;
  } catch (error) {
    await Promise.allSettled(helpers.map(({ ready }) => ready));
    await dismissHelpers();
    return stayOnOneThread(`a worker did not start: ${error instanceof Error ? error.message : String(error)}`);
  }
}

/**
 * Has every world share its steps among several threads. Stepping stays synchronous, and its results stay the same to
 * the bit. Call it before making a world; after that it may be called at any time, to change the count.
 *
 * Where threads are not to be had, as on a page that is not cross-origin isolated, it logs why and gives 1.
 *
 * @returns The number of threads in use.
 * @throws PhysicsError if a world is alive that was made without threads.
 * @example
 * await initThreads({ count: 4 });
 * const world = new World();
 */
export async function initThreads(options: ThreadOptions = {}): Promise<number> {
  const { count = defaultCount() } = checkOptions(options, CALL, { count: 1 });
  checkNumber(count, COUNT, `${CALL}: count`);
  if (count === 1) return stopThreads().then(() => 1);
  const shared = findObstacle() ?? shareInstance();
  return typeof shared === 'string' ? stayOnOneThread(shared) : inTurn(() => hireHelpers(shared, count));
}

/** Ends the workers. Worlds go on, on the calling thread alone, until {@link initThreads} is called again. */
export function stopThreads(): Promise<void> {
  return inTurn(dismissHelpers);
}
