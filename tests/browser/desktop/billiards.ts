import { beforeAll, expect, test } from 'vitest';
import { expectPicture, play, pull, runFrame } from '../gallery.js';
import { openExample } from '../session.js';

/** The height of the cloth, and of the centre of a ball on it. */
const [BED, ON_BED] = [0.76, 0.7886];
const HEAD_SPOT = -0.635;

let page;
beforeAll(async () => (page = await openExample('billiards')) && (() => page.close()));

const press = (name) => page.getByRole('button', { name }).click();
const placesOf = (name) => page.evaluate((name) => bodiesNamed(name).map(({ position }) => ({ ...position })), name);

/** Puts the first ball of a name on the cloth, and sets it sliding. */
function send(name, [x, z], [alongX, alongZ]) {
  return page.evaluate(
    ([name, position, velocity]) => {
      const [ball] = bodiesNamed(name);
      ball.setPose(position);
      ball.velocity.copy(velocity);
      ball.angularVelocity.set(0, 0, 0);
    },
    [name, { x, y: ON_BED, z }, { x: alongX, y: 0, z: alongZ }],
  );
}

test('the pointer draws the cue back and shoots, without turning the camera', async () => {
  const eye = () => page.evaluate(() => stage.camera.position.toArray());
  const before = await eye();
  await pull(page, 'cue ball', [-0.3, 0, 0]);
  await expectPicture(page, 'billiards');
  expect((await placesOf('cue ball'))[0].x).toBeCloseTo(HEAD_SPOT, 3);
  await page.mouse.up();
  const { x, z } = await page.evaluate(() => ({ ...bodiesNamed('cue ball')[0].velocity }));
  expect(x).toBeCloseTo(2, 0);
  expect(z).toBeCloseTo(0, 1);
  expect(await eye()).toEqual(before);
});

test('a break scatters the rack, and every ball comes to rest on the cloth or in a pocket', async () => {
  await press('Rack');
  const racked = await placesOf('object ball');
  await press('Break');
  await play(page, 1200);
  await expectPicture(page, 'billiards-broken');
  const places = await placesOf('object ball');
  const moved = places.filter(({ x, z }, n) => Math.hypot(x - racked[n].x, z - racked[n].z) > 0.1);
  expect(moved.length).toBeGreaterThan(9);
  expect(Math.min(...places.map(({ y }) => y))).toBeGreaterThan(BED - 0.2);
  expect(await page.evaluate(() => bodiesNamed('object ball').every((ball) => ball.isSleeping))).toBe(true);
});

test.each([-1, 0, 1].flatMap((x) => [-1, 1].map((z) => [x, z])))('the pocket at %d, %d takes a ball', async (x, z) => {
  await press('Rack');
  await send('object ball', [x * (1.27 - 0.2), z * (0.635 - 0.2)], [x, z]);
  await play(page, 120);
  const [{ y }] = await placesOf('object ball');
  expect(y).toBeLessThan(BED - 0.1);
  expect(y).toBeGreaterThan(BED - 0.2);
});

test('a potted cue ball comes back to the head spot', async () => {
  await press('Rack');
  await send('cue ball', [0, 0.4], [0, 1]);
  await play(page, 120);
  const [{ x, y }] = await placesOf('cue ball');
  expect(x).toBeCloseTo(HEAD_SPOT, 3);
  expect(y).toBeCloseTo(ON_BED, 3);
});

test.each([1, 2, 3])('the cradle answers %d lifted balls with as many', async (count) => {
  await press(`Lift ${count}`);
  const lowest = (await placesOf('steel ball'))[4].y;
  // The far end of the swing comes after half a period.
  await play(page, 36);
  const areUp = (await placesOf('steel ball')).map(({ y }) => y > lowest + 0.06);
  expect(areUp).toEqual([0, 1, 2, 3, 4].map((n) => n >= 5 - count));
});

test('the pointer lifts a steel ball, in the close view', async () => {
  await press('Cradle');
  await press('Lift 1');
  await runFrame(page, 0);
  const [start] = await placesOf('steel ball');
  await pull(page, 'steel ball', [-0.1, 0.12, 0]);
  await play(page, 60);
  await expectPicture(page, 'billiards-cradle');
  expect((await placesOf('steel ball'))[0].y).toBeGreaterThan(start.y + 0.02);
  await page.mouse.up();
});
