// Plays a walk under a watchdog, and shrinks one that fails.
import { Script } from 'node:vm';
import { Walk } from './walk.js';

const TURNS = Array.from({ length: 300 }, (_, turn) => turn);

/** A test's own time-out cannot stop a loop, but a script's can, even in wasm. */
const WATCHDOG = new Script('work()');
const PATIENCE = 60_000;

export function play(seed: number, turns = TURNS) {
  const walk = new Walk(seed);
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
export function explain(seed: number, walk: Walk) {
  let turns = TURNS;
  const isHang = /timed out/.test(walk.fault.kind);
  for (const length of isHang ? [] : [128, 64, 32, 16, 8, 4, 2, 1, 1]) {
    for (let end = turns.length; end > 0; end -= length) {
      const fewer = turns.filter((_, index) => index < end - length || index >= end);
      const shorter = play(seed, fewer);
      if (shorter.fault?.kind === walk.fault.kind) [turns, walk] = [fewer, shorter];
    }
  }
  const calls = walk.log.slice(-40).map((line) => line());
  const replay = `Replay it with WALK_SEED=${seed} WALK_CALLS=1.`;
  return [`Seed ${seed}: ${walk.fault.kind}`, replay, ...calls, walk.fault.cause?.stack].join('\n');
}
