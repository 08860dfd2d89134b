import { beforeAll, describe, expect, test } from 'vitest';
import { expectPicture, pixelOf, play, readStats, useGallery } from './gallery.js';

const { openExample } = useGallery();

// The tests of one example follow each other on one page, as a visitor would.
describe('pour', () => {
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
});

describe('terrain', () => {
  let page;
  /** For each name, for each body, its position after every step since it first appeared. */
  let paths;

  beforeAll(async () => {
    page = await openExample('terrain');
    paths = await page.evaluate(() => {
      const found = ['barrel', 'cone', 'crate', 'jumper', 'shot'].map((name) => [name, new Map()]);
      for (let step = 0; step < 900; step++) {
        stage.world.fixedStep();
        for (const [name, byBody] of found) {
          for (const body of bodiesNamed(name)) {
            if (!byBody.has(body)) byBody.set(body, []);
            byBody.get(body).push({ ...body.position });
          }
        }
      }
      return Object.fromEntries(found.map(([name, byBody]) => [name, [...byBody.values()]]));
    });
    return () => page.close();
  });

  test('it draws the level', () => expectPicture(page, 'terrain'));

  test('nothing falls through the ground', () => {
    expect(
      Object.values(paths)
        .flat(2)
        .filter(({ y }) => !(y > 0.1)),
    ).toEqual([]);
  });

  test('a barrel rolls down the hill, over the hump and up the quarter pipe', () => {
    const [path] = paths.barrel;
    expect(path.find(({ x }) => x > -3.5).y).toBeGreaterThan(1.6);
    expect(path.some(({ x, y }) => x > 8 && y > 2)).toBe(true);
  });

  test('cones tumble downhill', () => {
    const [path] = paths.cone;
    expect(path.at(-1).y).toBeLessThan(path[0].y - 2);
  });

  test('the conveyor carries a crate at 2 m/s, and drops it off the end', () => {
    const [path] = paths.crate;
    expect(path[150].x - path[90].x).toBeCloseTo(2, 1);
    expect(path[330].y).toBeLessThan(1);
  });

  test('a ball jumps up through the one-way platform, and rests on it', () => {
    const [path] = paths.jumper;
    expect(path[0].y).toBeLessThan(1);
    expect(path[200].y).toBeCloseTo(2.2 + 0.075 + 0.4, 2);
  });

  test('every shot reaches the pane, and none passes it', () => {
    expect(paths.shot).toHaveLength(6);
    for (const path of paths.shot) {
      const nearest = Math.min(...path.map(({ z }) => z));
      expect(nearest).toBeGreaterThan(2.1);
      expect(nearest).toBeLessThan(2.3);
    }
  });
});
