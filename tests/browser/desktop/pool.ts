import { beforeAll, expect, test } from 'vitest';
import { expectPicture, play, pull, runFrame } from '../gallery.js';
import { openExample, untilStarted } from '../session.js';

const LEVEL = 1.1;
let page;
beforeAll(async () => (page = await openExample('pool')) && (() => page.close()));

const heightOf = (name) => page.evaluate((name) => bodiesNamed(name)[0].position.y, name);
/** The heights of one part of each ragdoll, the lifeguard's last. */
const partHeights = (part) =>
  page.evaluate(
    (part) => stage.world.plugins.filter(({ name }) => name === 'ragdoll').map((doll) => doll.part(part).position.y),
    part,
  );

test('what is lighter than water floats, and the stone sinks', async () => {
  await play(page, 590);
  await expectPicture(page, 'pool');
  for (const name of ['raft', 'log', 'ring', 'ball']) expect(await heightOf(name), name).toBeGreaterThan(LEVEL - 0.3);
  expect(await heightOf('stone')).toBeLessThan(0.55);
});

test('the ragdolls that came down the slide float, and the lifeguard stands and waves', async () => {
  const chests = await partHeights('chest');
  for (const height of chests.slice(0, 4)) expect(Math.abs(height - LEVEL)).toBeLessThan(0.45);
  expect(chests.at(-1)).toBeGreaterThan(2.3);
  expect((await partHeights('leftLowerArm')).at(-1)).toBeGreaterThan((await partHeights('leftUpperArm')).at(-1));
});

test('the mouse lifts a whole ragdoll by one part', async () => {
  await page.evaluate(() => {
    const [, swimmer] = stage.world.plugins.filter(({ name }) => name === 'ragdoll');
    swimmer.part('head').object.children[0].name = 'swimmer';
  });
  await pull(page, 'swimmer', [0, 3, 0]);
  await play(page, 60);
  await page.mouse.up();
  expect((await partHeights('hips'))[1]).toBeGreaterThan(LEVEL + 1.5);
});

test('the mouse lifts the stone out', async () => {
  await pull(page, 'stone', [0, 3, 0]);
  await play(page, 90);
  await page.mouse.up();
  expect(await heightOf('stone')).toBeGreaterThan(LEVEL + 1);
});

test('keys work the toolbar, and Space does not press the button that was last clicked', async () => {
  const pressed = () => page.locator('[aria-pressed=true]').allTextContents();
  await page.getByRole('button', { name: 'Debug' }).click();
  for (const key of ['Space', 'p']) await page.keyboard.press(key);
  expect(await pressed()).toEqual(['Pause', 'Debug']);
  const start = await page.evaluate(() => stage.world.stepCount);
  await page.keyboard.press('n');
  await runFrame(page, 100);
  expect(await page.evaluate(() => stage.world.stepCount)).toBe(start + 1);
  await page.keyboard.press('g');
  expect(await pressed()).toEqual(['Pause']);
});

test('the controls fold away and come back, and the way to the index stays', async () => {
  const shown = () => page.locator('.hud :is(a, button, .stats):visible').count();
  const before = await shown();
  await page.getByRole('button', { name: 'Controls', expanded: true }).click();
  expect(await shown()).toBe(2);
  expect(await page.getByRole('link', { name: 'Examples' }).isVisible()).toBe(true);
  await page.getByRole('button', { name: 'Controls', expanded: false }).click();
  expect(await shown()).toBe(before);
});

test('Backspace restarts it', async () => {
  await Promise.all([page.waitForEvent('load'), page.keyboard.press('Backspace')]);
  await untilStarted(page);
  expect(await page.evaluate(() => stage.world.stepCount)).toBe(0);
});
