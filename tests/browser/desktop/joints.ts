import { beforeAll, expect, test } from 'vitest';
import { expectPicture, play, pull } from '../gallery.js';
import { openExample } from '../session.js';

let page;
beforeAll(async () => (page = await openExample('joints')) && (() => page.close()));

const playUntil = async (step) => play(page, step - (await page.evaluate(() => stage.world.stepCount)));
const jointOf = (name, property) =>
  page.evaluate(
    ([name, property]) => stage.world.joints.find(({ bodyA }) => bodyA === bodiesNamed(name)[0])[property],
    [name, property],
  );
const heightOf = (name) =>
  page.evaluate((name) => Math.min(...bodiesNamed(name).map(({ position }) => position.y)), name);

test('the door swings open, and the windmill reaches its speed', async () => {
  await playUntil(45);
  expect(await jointOf('door', 'angle')).toBeLessThan(-0.9);
  await expectPicture(page, 'joints');
  expect(await page.evaluate(() => bodiesNamed('sails')[0].angularVelocity.z)).toBeCloseTo(1.5, 2);
});

test('the bridge carries itself, and the lift its cargo', async () => {
  await playUntil(180);
  expect(await heightOf('plank')).toBeGreaterThan(1.4);
  expect(await jointOf('deck', 'position')).toBeCloseTo(3, 1);
  expect(await heightOf('cargo')).toBeCloseTo(3.75, 1);
});

test('the boulder breaks the bridge, the door shuts, and the lift comes back down', async () => {
  await playUntil(340);
  await expectPicture(page, 'joints-broken');
  expect(await page.textContent('#bridge')).toMatch(/^a hinge broke at \d+ kN$/);
  expect(await heightOf('plank')).toBeLessThan(0.5);
  expect(await jointOf('door', 'angle')).toBeCloseTo(0, 2);
  expect(await jointOf('deck', 'position')).toBeLessThan(1.5);
});

test('the bridge is mended', async () => {
  await playUntil(700);
  expect(await page.textContent('#bridge')).toBe('bridge rated for 15 kN');
  expect(await heightOf('plank')).toBeGreaterThan(1.4);
});

test('the pointer carries the cargo off, without turning the camera, and drops it', async () => {
  const eye = () => page.evaluate(() => stage.camera.position.toArray());
  const before = await eye();
  await pull(page, 'cargo', [-3, 2.5, 0]);
  await play(page, 90);
  expect(await heightOf('cargo')).toBeGreaterThan(4);
  await page.mouse.up();
  await play(page, 120);
  expect(await heightOf('cargo')).toBeLessThan(1);
  expect(await eye()).toEqual(before);
});
