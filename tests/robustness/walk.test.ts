// WALK_CALLS sets how many calls are made, WALK_SEED the first seed, and WALK_THREADS how many threads step the worlds.
import { ClatterPhysics } from 'clatter/scene';
import { initThreads, stopThreads } from 'clatter/threads';
import { Script } from 'node:vm';
import { expect, it, onTestFinished } from 'vitest';
import { allowWrongOptions } from '../warnings.js';
import { CALLS } from './walk/deck.js';
import { API, publicMembers } from './walk/surface.js';
import { Walk } from './walk/walk.js';

allowWrongOptions();

const LENGTH = Number(process.env.WALK_CALLS ?? 20_000);
const FIRST_SEED = Number(process.env.WALK_SEED ?? 1);
const THREADS = Number(process.env.WALK_THREADS ?? 1);
/** How far the walk may run on, to reach a call that is seldom accepted. */
const OVERTIME = 100_000;
const TURNS = Array.from({ length: 500 }, (_, turn) => turn);

/** A test's own time-out cannot stop a loop, but a script's can, even in wasm. */
const WATCHDOG = new Script('work()');
const PATIENCE = 120_000;

/** The methods that only a world calls. */
const HOOK =
  /\.(install|beforeStep|applyForces|afterStep|attach|fixedUpdate|(save|restore)OwnState)$|^(Char|Deform|Rag|Raycast|Scene).*\.dispose$|^Deformable\.show$/;

async function play(seed: number, turns: number[]) {
  const walk = new Walk(seed, await ClatterPhysics());
  const work = () => {
    for (const turn of turns) if (!walk.fault) walk.take(turn);
    walk.finish();
  };
  try {
    WATCHDOG.runInNewContext({ work }, { timeout: PATIENCE });
  } catch (cause) {
    walk.fault ??= { kind: String(cause), cause };
  }
  return walk;
}

/** Leaves out every turn that the fault does not need, and lists the rest. */
async function explain(seed: number, walk: Walk) {
  let turns = TURNS;
  const isHang = /timed out/.test(walk.fault.kind);
  for (const length of isHang ? [] : [128, 64, 32, 16, 8, 4, 2, 1, 1]) {
    for (let end = turns.length; end > 0; end -= length) {
      const fewer = turns.filter((_, index) => index < end - length || index >= end);
      const shorter = await play(seed, fewer);
      if (shorter.fault?.kind === walk.fault.kind) [turns, walk] = [fewer, shorter];
    }
  }
  const calls = walk.log.slice(-40).map((line) => line());
  return [`Seed ${seed}: ${walk.fault.kind}`, ...calls, walk.fault.cause?.stack].join('\n');
}

function watchHook(name: string, reached: Set<string>) {
  const [owner, key] = name.split('.');
  const { prototype } = API[owner];
  const hook = prototype[key];
  prototype[key] = function (...given: unknown[]) {
    reached.add(name);
    return hook.apply(this, given);
  };
  onTestFinished(() => void (prototype[key] = hook));
}

it('survives a random walk that reaches the whole API', { timeout: 0 }, async () => {
  await initThreads({ count: THREADS });
  onTestFinished(stopThreads);
  const addon = await ClatterPhysics();
  const members = publicMembers(addon);
  addon.dispose();
  expect(
    members.filter((name) => !(name in CALLS || HOOK.test(name))),
    'not listed in walk/*-calls.ts',
  ).toEqual([]);
  // They are always refused, as the walk has no module to give them.
  const reached = new Set(['useWasm', 'useConcaveWasm']);
  for (const name of members) if (HOOK.test(name)) watchHook(name, reached);

  const unreached = () => members.filter((name) => !reached.has(name));

  let [seed, calls] = [FIRST_SEED, 0];
  for (; calls < LENGTH + (unreached().length > 0 ? OVERTIME : 0); seed++) {
    const walk = await play(seed, TURNS);
    if (walk.fault) expect.fail(await explain(seed, walk));
    for (const name of walk.accepted) reached.add(name);
    calls += walk.log.length;
  }
  expect(unreached(), 'never accepted').toEqual([]);
  if (process.env.WALK_CALLS) console.log(`${calls} calls to ${members.length} members. The next seed is ${seed}.`);
});
