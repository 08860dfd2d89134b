import { beforeAll, expect, test } from 'vitest';
import { expectPicture, play, pull } from '../gallery.js';
import { openExample } from '../session.js';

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
