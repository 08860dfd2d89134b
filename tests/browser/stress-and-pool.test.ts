import { beforeAll, describe, expect, test } from 'vitest';
import { expectPicture, pixelOf, play, pull, readStats, runFrame, useGallery } from './gallery.js';

const { openExample } = useGallery();

describe('stress', () => {
  let page;
  beforeAll(async () => (page = await openExample('stress')) && (() => page.close()));

  const census = () =>
    page.evaluate(() => {
      const heap = stage.world.bodies.filter((body) => body.instance);
      return {
        simulated: heap.length,
        drawn: [...new Set(heap.map(({ instance }) => instance.mesh))].reduce((sum, { count }) => sum + count, 0),
        escaped: heap.filter(({ position: { x, y, z } }) => !(Math.hypot(x, z) < 14 && y > 0)).length,
      };
    });
  const workers = () => expect.poll(() => page.workers().length, { timeout: 60_000 });
  const threadCount = async () => Number(await page.textContent('#thread-count'));

  test('the switch ends the workers and starts them again, while the world goes on', async ({ skip }) => {
    skip(await page.evaluate(() => navigator.hardwareConcurrency < 2), 'threads need two cores');
    const count = await threadCount();
    expect(count).toBeGreaterThan(1);
    expect(await page.isVisible('#obstacle')).toBe(false);
    for (const [isOn, wanted] of [
      [false, 1],
      [true, count],
    ]) {
      await play(page, 10);
      await page.setChecked('#threads', isOn);
      await expect.poll(threadCount, { timeout: 60_000 }).toBe(wanted);
      await workers().toBe(wanted - 1);
    }
  });

  test('the slider adds bodies and takes them away, and none leaves the ring', async () => {
    for (const count of [1500, 500, 1000]) {
      await page.fill('#bodies', `${count}`);
      await play(page, 60);
      expect(await census()).toEqual({ simulated: count, drawn: count, escaped: 0 });
    }
    await play(page, 90);
    await expectPicture(page, 'stress');
    expect(await page.textContent('#body-count')).toBe('1,000');
    expect((await readStats(page)).bodies).toBe('1,034');
  });

  test('a click goes through the unseen wall, and blasts the heap', async () => {
    const rising = () => page.evaluate(() => stage.world.bodies.filter(({ velocity }) => velocity.y > 8).length);
    expect(await rising()).toBe(0);
    const { x, y } = await pixelOf(page, [3, 0, 0]);
    await page.mouse.click(x, y);
    expect(await rising()).toBeGreaterThan(20);
  });
});

describe('pool', () => {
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
});
