import { beforeAll, expect, test } from 'vitest';
import { expectPicture, pixelOf, play, readStats } from '../gallery.js';
import { openExample } from '../session.js';

// The tests follow each other on one page, as a visitor would.
let page;
beforeAll(async () => (page = await openExample('pour')) && (() => page.close()));

const poured = () =>
  page.evaluate(() =>
    stage.world.bodies
      .filter((body) => body.instance)
      .map(({ position, velocity }) => ({ height: position.y, speed: velocity.length(), rising: velocity.y })),
  );
const anvil = () =>
  page.evaluate(() => {
    const [body] = bodiesNamed('anvil');
    return { drawnHeight: body.object.position.y, isSleeping: body.isSleeping };
  });

test('the glTF model falls, and comes to rest on the plinth', async () => {
  expect((await anvil()).drawnHeight).toBeGreaterThan(6);
  await play(page, 420);
  await page.evaluate(() => stage.world.syncObjects());
  expect(await anvil()).toEqual({ drawnHeight: expect.closeTo(2.4, 2), isSleeping: true });
});

test('3,000 shapes pile up on the floor, and the panel counts them', async () => {
  await play(page, 720);
  await expectPicture(page, 'pour');
  const shapes = await poured();
  expect(shapes).toHaveLength(3000);
  expect(shapes.filter(({ height }) => !(height > 0.1 && height < 5))).toEqual([]);
  expect(await readStats(page)).toMatchObject({ 'ms/step': expect.stringMatching(/^\d+\.\d\d$/), bodies: '3,027' });
});

test('a drag turns the camera and blasts nothing', async () => {
  const eye = () => page.evaluate(() => stage.camera.position.toArray());
  const before = { eye: await eye(), shapes: await poured() };
  const { x, y } = await pixelOf(page, [5, 1, 3]);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 20, y);
  await page.mouse.up();
  expect(await eye()).not.toEqual(before.eye);
  expect(await poured()).toEqual(before.shapes);
});

test('a click blasts the pile', async () => {
  const flying = async () => (await poured()).filter(({ height, rising }) => height > 3 && rising > 2).length;
  expect(await flying()).toBe(0);
  const { x, y } = await pixelOf(page, [5, 1, 3]);
  await page.mouse.click(x, y);
  await play(page, 30);
  expect(await flying()).toBeGreaterThan(100);
});
