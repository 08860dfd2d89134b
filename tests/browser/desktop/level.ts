// What the level's page adds to its rules, which tests/level plays through.
import { beforeAll, expect, test } from 'vitest';
import { expectPicture, play, runFrame } from '../gallery.js';
import { openExample } from '../session.js';

let page;
beforeAll(async () => (page = await openExample('level')) && (() => page.close()));

async function hold(keys, steps) {
  for (const key of keys) await page.keyboard.down(key);
  await play(page, steps);
  for (const key of keys) await page.keyboard.up(key);
  await runFrame(page, 0);
}

/** Where a part of the figure is drawn, from its feet. */
const placeOf = (name) =>
  page.evaluate((name) => {
    const part = game.level.getObjectByName(name);
    return { ...game.level.getObjectByName('figure').worldToLocal(part.getWorldPosition(part.position.clone())) };
  }, name);

test('the figure crouches, jumps and runs, and the panel follows the game', async () => {
  await expectPicture(page, 'level');
  expect(await page.textContent('#goal')).toBe('Push the gate open.');
  const [head, hand] = [await placeOf('head'), await placeOf('rightForearm')];
  await hold(['c'], 20);
  expect((await placeOf('head')).y).toBeLessThan(head.y - 0.4);
  await hold(['Space'], 15);
  expect((await placeOf('rightForearm')).y).toBeGreaterThan(hand.y + 0.3);
  await hold([], 45);

  await hold(['w'], 90);
  expect(Math.abs((await placeOf('leftShin')).z - (await placeOf('rightShin')).z)).toBeGreaterThan(0.1);
  expect(await page.textContent('#goal')).toBe('Crouch under the log.');
  expect(await page.textContent('#time')).toBe('0:02.5');
});

test('the figure drives into the bell, and the finish screen offers another game', async () => {
  await page.evaluate(() => {
    game.car.place({ x: 4, y: 0.55, z: -175 }, Math.PI - 0.64);
    game.walker.teleport({ x: 2, y: 0, z: -176.5 });
  });
  await page.keyboard.press('e');
  await hold(['w'], 200);
  expect(await page.evaluate(() => game.level.getObjectByName('figure').parent.name)).toBe('seat');
  await expectPicture(page, 'level-finish');
  expect(await page.isVisible('dialog')).toBe(true);
  expect(await page.textContent('#final-time')).toBe(await page.textContent('#time'));

  await page.getByRole('button', { name: 'Play again' }).click();
  await runFrame(page, 0);
  expect(await page.isVisible('dialog')).toBe(false);
  expect([await page.textContent('#goal'), await page.textContent('#time')]).toEqual(['Push the gate open.', '0:00.0']);
  expect(await page.evaluate(() => game.level.getObjectByName('player').position.z)).toBeCloseTo(8);
});
