import { beforeAll, expect, test } from 'vitest';
import { expectPicture, pixelOf, play } from '../gallery.js';
import { openExample } from '../session.js';

let page;
beforeAll(async () => (page = await openExample('soft')) && (() => page.close()));

const centreOf = (name) => page.evaluate((name) => ({ ...softs[name].body.position }), name);
const placeOf = (name) => page.evaluate((name) => ({ ...bodiesNamed(name)[0].position }), name);
const eye = () => page.evaluate(() => stage.camera.position.toArray());

test('the figure takes its cape through the curtain, the flag flies, and the rope holds its load', async () => {
  await play(page, 150);
  await expectPicture(page, 'soft');
  expect((await placeOf('figure')).z).toBeGreaterThan(1);
  expect((await centreOf('cape')).z).toBeGreaterThan(0.8);
  expect((await centreOf('curtain')).z).toBeGreaterThan(0.3);
  expect((await centreOf('flag')).y).toBeGreaterThan(2.15);
  expect((await placeOf('load')).y).toBeCloseTo(1, 1);
});

test('a key takes over the figure, which then stands still', async () => {
  await play(page, 40);
  await page.keyboard.down('d');
  await play(page, 10);
  await page.keyboard.up('d');
  await play(page, 30);
  const { x, z } = await placeOf('figure');
  expect(x).toBeGreaterThan(0.2);
  await play(page, 120);
  expect((await placeOf('figure')).z).toBeCloseTo(z, 3);
});

// Each has a point near the part to take, the way to pull it, and the metres that it must follow.
test.each([
  ['flag', [-2.5, 2.3, -1.9], [0, -1.5, 0], 0.3],
  ['curtain', [-0.4, 0.8, 0], [0, 1.5, 0], 0.7],
  ['cape', [-1, 0.7, 2.5], [-1, 1, 0], 0.4],
  ['rope', [4, 1.6, -1], [1.5, 1, 0], 0.15],
  ['jelly', [-2.6, 0.5, 3], [0, 2, 0], 1.5],
  ['ball', [1.5, 0.6, 4], [0, 2, 0], 1.5],
])('the pointer drags the %s without turning the camera, and lets go', async (name, near, shift, least) => {
  const index = await page.evaluate(([name, [x, y, z]]) => softs[name].nearestParticle({ x, y, z }), [name, near]);
  const particle = () => page.evaluate(([name, at]) => softs[name].getParticlePosition(at).toArray(), [name, index]);
  const grabs = () => page.evaluate((name) => softs[name].grabs.length, name);
  const [before, start] = [await eye(), await particle()];
  const end = start.map((value, axis) => value + shift[axis]);
  const [from, to] = [await pixelOf(page, start), await pixelOf(page, end)];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y);
  await play(page, 90);
  const [held, reached] = [await grabs(), await particle()];
  await expectPicture(page, `soft-${name}`);
  await page.mouse.up();

  expect([held, await grabs()]).toEqual([1, 0]);
  const along = reached.reduce((sum, value, axis) => sum + (value - start[axis]) * shift[axis], 0);
  expect(along / Math.hypot(...shift)).toBeGreaterThan(least);
  expect(await eye()).toEqual(before);
});

test('the figure cannot be walked out of sight', async () => {
  await page.keyboard.down('d');
  await play(page, 240);
  await page.keyboard.up('d');
  const { x, z } = await placeOf('figure');
  expect(Math.hypot(x, z)).toBeCloseTo(4.5, 0);
  expect((await pixelOf(page, [x, 1, z])).x).toBeLessThan(page.viewportSize().width);
});
