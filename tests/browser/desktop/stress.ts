import { beforeAll, expect, test } from 'vitest';
import { expectPicture, pixelOf, play, readStats } from '../gallery.js';
import { openExample, serveBuild } from '../session.js';

let page;
beforeAll(async () => {
  // This server sends the headers that threads need.
  const server = await serveBuild();
  page = await openExample(`${server.url}stress`);
  return () => page.close().then(server.close);
});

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
