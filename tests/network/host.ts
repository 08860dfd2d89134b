// The multiplayer example's server on a real socket. Tests tick it themselves, so that no result depends on time.
import { onTestFinished, vi } from 'vitest';
import { listen } from '../../examples/multiplayer/node.js';
import { Server } from '../../examples/multiplayer/server.js';

export const until = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 5 });

export async function host() {
  const server = new Server();
  const { port, close } = await listen(server, 0);
  onTestFinished(close);
  const playerAt = (seat) => [...server.players.values()].find((player) => player.seat === seat);
  return {
    server,
    port,
    close,
    playerAt,
    /** Waits until a seat's inputs for all the steps before one have arrived. */
    hear: (seat, step) => until(() => playerAt(seat).lastInput === step - 1),
    tickTo(step) {
      while (server.world.stepCount < step) server.tick();
    },
  };
}

/** Returns a function that counts the crates on one side of the halfway line that have since been pushed. */
export function watchCrates(world) {
  const starts = world.bodies
    .filter(({ userData }) => userData.kind === 'crate')
    .map((crate) => [crate, crate.position.clone()]);
  return (side) =>
    starts.filter(([crate, start]) => start.x * side > 0 && crate.position.distanceTo(start) > 0.5).length;
}
