import { beforeAll, expect, test } from 'vitest';
import { expectPicture } from '../gallery.js';
import { openExample } from '../session.js';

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
