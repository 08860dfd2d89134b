import { beforeAll, expect, test } from 'vitest';
import { expectPicture, runFrame } from '../gallery.js';
import { openExample } from '../session.js';

let page;
beforeAll(async () => (page = await openExample('drive')) && (() => page.close()));

/** Holds keys down for some steps, and returns the car's row as it was after each. */
async function hold(pressed, steps) {
  for (const key of pressed) await page.keyboard.down(key);
  const path = await page.evaluate(
    (steps) => Array.from({ length: steps }, () => (game.tick(keys), structuredClone(game.car.data))),
    steps,
  );
  for (const key of pressed) await page.keyboard.up(key);
  return path;
}

const rows = () => page.evaluate(() => JSON.stringify(game.w));
const chunks = () => page.evaluate(() => game.w.get(1).data.ground.map(String));
const topCrate = () => page.evaluate(() => game.w.all('crate').at(-1).data.pos);

/** The camera trails the car, and has not seen the steps that were not drawn. */
async function picture(name) {
  await page.evaluate(() => stage.camera.position.fromArray(game.car.data.pos).add({ x: -11, y: 0, z: 4 }));
  await expectPicture(page, name);
}

test('the car drives through the crates, and R puts every byte back', async () => {
  await hold([], 60);
  await picture('drive-start');
  const before = await rows();
  const path = await hold(['ArrowUp'], 205);
  expect((await topCrate())[0]).toBeGreaterThan(24.1);

  await hold(['r'], 205);
  expect(await rows()).toBe(before);
  expect(await hold(['w'], 205)).toEqual(path);
  await picture('drive');
});

/** Drives along the clear lane at 17 m/s, steering for a point on it. Returns where the car was after each step. */
function cruise(steps) {
  return page.evaluate(
    (steps) =>
      Array.from({ length: steps }, () => {
        const { pos, vel } = game.car.data;
        const drift = pos[2] + 1.5 * vel[2];
        const steering = drift > 1 ? 'ArrowLeft' : drift < -1 ? 'ArrowRight' : '';
        game.tick(new Set([vel[0] < 17 ? 'ArrowUp' : '', steering]));
        return [...game.car.data.pos];
      }),
    steps,
  );
}

test('the ground streams in ahead of it and out behind, and back as time is rewound', async () => {
  const before = { rows: await rows(), chunks: await chunks() };
  const path = await cruise(1190);
  const heights = path.map((pos) => pos[1]);
  expect(path.at(-1)[0]).toBeGreaterThan(340);
  expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(5);
  expect(Math.min(...heights)).toBeGreaterThan(-19);
  const after = await chunks();
  expect(after.filter((chunk) => before.chunks.includes(chunk))).toEqual([]);
  expect(after.length).toBeLessThanOrEqual(49);
  const crateHeights = await page.evaluate(() => game.w.all('crate').map(({ data }) => data.pos[1]));
  expect(Math.min(...crateHeights)).toBeGreaterThan(-19);

  await hold(['r'], 1190);
  expect(await rows()).toBe(before.rows);
  expect(await cruise(700)).toEqual(path.slice(0, 700));
  await picture('drive-hills');
  expect(await page.textContent('#chunks')).toBe(`${(await chunks()).length}`);
});

test('R rewinds while paused, and the pause holds when it is let go', async () => {
  const state = () => page.evaluate(() => ({ ticks: game.ticks, lookingAt: stage.daylight.sun.target.position.x }));
  await page.keyboard.press('p');
  await runFrame(page, 100);
  const before = await state();
  await page.keyboard.down('r');
  for (let frame = 0; frame < 5; frame++) await runFrame(page, 100);
  await page.keyboard.up('r');
  const after = await state();
  expect(before.ticks - after.ticks).toBeOneOf([29, 30]);
  expect(after.lookingAt).toBeLessThan(before.lookingAt - 5);
  expect(after.lookingAt).toBeCloseTo(await page.evaluate(() => game.car.data.pos[0]), 3);
  await runFrame(page, 100);
  expect(await state()).toEqual(after);
  await page.keyboard.press('p');
});

test('it brakes and steers', async () => {
  expect(Math.hypot(...(await hold(['Space'], 300)).at(-1).vel)).toBeLessThan(0.1);
  expect((await hold(['ArrowUp', 'ArrowLeft'], 60)).at(-1).spin[1]).toBeGreaterThan(0.2);
});

test('a key that has been down since before the page loaded is held, but presses no button', async () => {
  const state = await page.evaluate(() => {
    dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyP', repeat: true }));
    return { isHeld: keys.has('KeyP'), isPaused: stage.isPaused };
  });
  expect(state).toEqual({ isHeld: true, isPaused: false });
});
