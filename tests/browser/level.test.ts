import { beforeAll, expect, test } from 'vitest';
import { expectPicture, play, useGallery } from './gallery.js';

const STEPS_A_METRE = 15;

const { openExample } = useGallery();
let page;
beforeAll(async () => (page = await openExample('level')) && (() => page.close()));

/** Where the objects with a name are drawn. The loader numbers repeated names. */
const placesOf = (name) =>
  page.evaluate((name) => {
    stage.world.syncObjects();
    return stage.world.bodies
      .filter(({ object }) => object.name.split('_')[0] === name)
      .map(({ object }) => ({ ...object.position, yaw: 2 * Math.atan2(object.quaternion.y, object.quaternion.w) }));
  }, name);
const placeOf = async (name) => (await placesOf(name))[0];

async function hold(keys, steps) {
  for (const key of keys) await page.keyboard.down(key);
  await play(page, steps);
  for (const key of keys) await page.keyboard.up(key);
}

/** Walks along x and then z, and makes up for what crates hold back, as a player would who watches the screen. */
async function walkTo(x, z) {
  for (const [axis, goal, less, more] of [
    ['x', x, 'a', 'd'],
    ['z', z, 'w', 's'],
  ]) {
    for (let attempt = 0; attempt < 3; attempt++) {
      const distance = goal - (await placeOf('player'))[axis];
      const steps = Math.round(Math.abs(distance) * STEPS_A_METRE);
      if (steps > 0) await hold([distance < 0 ? less : more], steps);
    }
  }
}

// One game, played from start to finish.
test('the level loads at rest, and the player jumps and lands', async () => {
  await expectPicture(page, 'level');
  expect(await placeOf('player')).toMatchObject({ x: -6, y: expect.closeTo(0, 3), z: 9 });
  expect((await placeOf('car')).y).toBeCloseTo(0.7, 2);
  await hold(['Space'], 30);
  expect((await placeOf('player')).y).toBeGreaterThan(1.2);
  await play(page, 40);
  expect((await placeOf('player')).y).toBeCloseTo(0, 3);
});

test('the wall stops the player, and the door gives way', async () => {
  await walkTo(-4, 0);
  expect((await placeOf('player')).z).toBeCloseTo(6.45, 2);
  await walkTo(-6, 5.2);
  expect((await placeOf('door')).yaw).toBeGreaterThan(0.9);
  await hold(['w'], 30);
  expect((await placeOf('player')).z).toBeLessThan(4);
});

test('the player knocks the crates over, and the door swings shut', async () => {
  const stacked = async () => (await placesOf('crate')).filter(({ y }) => y > 0.8).length;
  expect(await stacked()).toBe(6);
  await hold(['w'], 110);
  await play(page, 180);
  expect(await stacked()).toBeLessThan(3);
  expect((await placeOf('door')).yaw).toBeCloseTo(0, 1);
});

test('the switch at the top of the stairs raises the barrier', async () => {
  await walkTo(-11, -8);
  expect((await placeOf('player')).y).toBeCloseTo(1.44, 2);
  expect((await placeOf('barrier')).y).toBeCloseTo(0.8, 3);
  await walkTo(-11, -9.4);
  await play(page, 90);
  expect((await placeOf('barrier')).y).toBeCloseTo(3.4, 3);
  expect(await page.locator('#goal').textContent()).toMatch(/barrier is up/);
});

test('the player drives the car over the ramp and through the barrels', async () => {
  await walkTo(-11, 4.5);
  await walkTo(2, 6);
  await page.keyboard.press('e');
  await hold(['w'], 173);
  expect((await placeOf('car')).y).toBeGreaterThan(1.6);
  await play(page, 27);
  await hold(['Space'], 180);
  await expectPicture(page, 'level-barrels');
  expect((await placeOf('car')).z).toBeLessThan(-21);
  expect((await placesOf('barrel')).filter(({ z }) => z < -22).length).toBeGreaterThan(3);
});

test('the car reverses round a bend, and the player gets out', async () => {
  const before = await placeOf('car');
  await hold(['s', 'a'], 90);
  await hold(['Space'], 90);
  const after = await placeOf('car');
  expect(after.z).toBeGreaterThan(before.z + 2);
  expect(after.x).toBeLessThan(before.x - 1);
  await page.keyboard.press('e');
  await hold(['s'], 90);
  expect(await placeOf('player')).toMatchObject({ y: expect.closeTo(0, 2), z: expect.closeTo(after.z + 6, 0) });
});
