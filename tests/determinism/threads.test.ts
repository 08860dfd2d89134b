import { spawnSync } from 'node:child_process';
import { PhysicsError } from 'clatter';
import { CharacterController } from 'clatter/game';
import { initThreads, stopThreads } from 'clatter/threads';
import { afterAll, expect, it } from 'vitest';
import { root } from '../../scripts/lib/system.js';
import { addFloor, ball, cube, expectNear, makeWorld, run, vec } from '../api/support.js';

function pile(count) {
  const world = makeWorld();
  addFloor(world);
  const place = (n) => vec((n % 40) * 0.55, 0.3 + Math.floor(n / 1600) * 0.55, (Math.floor(n / 40) % 40) * 0.55);
  for (let n = 0; n < count; n++) world.addBody(cube(0.5, { position: place(n), canSleep: false }));
  return world;
}

afterAll(stopThreads);

it('refuses to start under a world that was made without threads, which still steps', async () => {
  const world = makeWorld();
  const body = world.addBody(ball(1));
  await expect(initThreads({ count: 2 })).rejects.toThrow(PhysicsError);
  expect(await initThreads({ count: 1 })).toBe(1);
  world.fixedStep();
  expect(body.position.y).toBeLessThan(0);
});

it.each([0, -1, 1.5, NaN, 33, '2'])('refuses a count of %s', async (count) => {
  await expect(initThreads({ count })).rejects.toThrow(/initThreads: count must be a whole number from 1 to 32/);
});

it('keeps a body that was made before, and its live vectors as the shared memory grows', async () => {
  const early = ball(0.5, { position: vec(-5, 0.5, 0) });
  const { position } = early;
  expect(await initThreads()).toBeGreaterThanOrEqual(1);
  await initThreads({ count: 2 });
  const world = pile(8000);
  world.addBody(early);
  run(world, 20);
  expectNear(position.y, 0.5, 0.005);
  expectNear(world.bodies[1].position.y, 0.25, 0.005);
});

it('can be stopped, started and resized under a running world, which rewinds across all that', async () => {
  await initThreads({ count: 2 });
  const world = pile(2000);
  const state = world.saveState();
  const hashes = [];
  for (const change of [
    stopThreads,
    () => initThreads({ count: 4 }),
    () => Promise.all([3, 2].map((count) => initThreads({ count }))),
  ]) {
    await change();
    world.restoreState(state);
    run(world, 20);
    hashes.push(world.stateHash());
  }
  expect(new Set(hashes).size).toBe(1);
});

it('lets Node exit with its workers running', () => {
  const program = `import { initThreads } from 'clatter/threads'; console.log(await initThreads({ count: 3 }));`;
  const options = { cwd: root, timeout: 120_000, encoding: 'utf8' };
  const { status, stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', program], options);
  expect([status, stdout]).toEqual([0, expect.stringContaining('3')]);
});

it('shares a long list of rays, and answers each as a single cast does', async () => {
  await initThreads({ count: 3 });
  const world = pile(2000);
  const count = 5000;
  const origins = Float64Array.from({ length: 3 * count }, (_, n) => (n % 3 === 1 ? 3 : (n * 0.37) % 25));
  const directions = origins.map((_, n) => Math.sin(n));
  const results = { distances: new Float64Array(count), bodies: [] };
  const options = { maxDistance: 10, exclude: world.bodies[0] };
  const hits = world.castRays(origins, directions, results, options);
  const alone = Array.from({ length: count }, (_, n) =>
    world.castRay(vec().fromArray(origins, 3 * n), vec().fromArray(directions, 3 * n), options),
  );
  expect([...results.distances]).toEqual(alone.map((hit) => hit?.distance ?? Infinity));
  expect(results.bodies.every((body, n) => body === alone[n]?.body)).toBe(true);
  expect(hits).toBe(alone.filter(Boolean).length);
  expect(hits).toBeGreaterThan(1000);
});

it('shares a crowd of characters, who move to the same bits', async () => {
  const play = async (count) => {
    await initThreads({ count });
    const world = makeWorld();
    addFloor(world);
    for (let n = 0; n < 30; n++) world.addBody(cube(0.5, { position: vec((n % 6) - 2.5, 0.25, n / 6 - 2.5), mass: 5 }));
    const place = (n) => vec((n % 14) - 6.5, 1, Math.floor(n / 14) - 6.5);
    const crowd = Array.from({ length: 196 }, (_, n) => world.use(new CharacterController({ position: place(n) })));
    for (const each of crowd) each.walk(each.position.clone().multiplyScalar(-0.5));
    run(world, 200);
    return [world.stateHash(), crowd.map(({ hits }) => hits.length)];
  };
  expect(await play(3)).toEqual(await play(1));
});
