import { beforeAll, describe, expect, test } from 'vitest';
import { expectPicture, play, pull, useGallery } from './gallery.js';

const { openExample } = useGallery();

describe('joints', () => {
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
});

describe('sensors', () => {
  let page;
  beforeAll(async () => (page = await openExample('sensors')) && (() => page.close()));

  const redOnes = (name) =>
    page.evaluate((name) => bodiesNamed(name).filter(({ object }) => object.material.color.r > 0.5).length, name);

  test('a ball flashes as it lands', async () => {
    const glow = () => page.evaluate(() => bodiesNamed('ball')[0].object.material.emissive.r);
    await play(page, 20);
    expect(await glow()).toBe(0);
    await play(page, 25);
    expect(await glow()).toBeGreaterThan(0.2);
  });

  test('the beam marks the crates that are in it, and wakes none', async () => {
    await play(page, 360);
    await expectPicture(page, 'sensors');
    expect(await redOnes('crate')).toBeGreaterThanOrEqual(2);
    expect(await page.textContent('#beam')).toBe(`${await redOnes('crate')} in the beam`);
    expect(await page.evaluate(() => bodiesNamed('crate').every((crate) => crate.isSleeping))).toBe(true);
  });

  test('the gate counts one ball for each that is launched', async () => {
    const count = async () => parseInt(await page.textContent('#gate'));
    const before = await count();
    await play(page, 240);
    expect((await count()) - before).toBe(6);
  });

  test('the scales weigh the pile, and less once a parcel is lifted off', async () => {
    expect(await page.textContent('#scales')).toBe('55 kg on the scales');
    await pull(page, 'parcel', [0, 2.5, 0]);
    await play(page, 60);
    expect(await page.textContent('#scales')).toBe('40 kg on the scales');
  });
});
