/** After a stall, time beyond this many ticks is dropped. */
const MOST_TICKS_AT_ONCE = 8;

/** Calls `tick` once for each `timestep` seconds, however unevenly timers fire. Returns a function that stops it. */
export function startClock(timestep: number, tick: () => void): () => void {
  const period = 1000 * timestep;
  let next = performance.now() + period;
  const timer = setInterval(() => {
    const now = performance.now();
    for (next = Math.max(next, now - MOST_TICKS_AT_ONCE * period); next <= now; next += period) tick();
  }, period / 4);
  return () => clearInterval(timer);
}
