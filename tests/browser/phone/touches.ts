// What a finger does in each example.
import { expect } from 'vitest';
import { pixelOf, play, runFrame, strokeFrom } from '../gallery.js';

/** Returns a function that says where all the fingers on a page now are. */
export async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  return (type, ...touchPoints) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints: touchPoints.map((at, id) => ({ ...at, id })) });
}

/** A pixel of an element, as shares of its width and height. */
async function pixelIn(page, selector, across = 0.5, down = 0.5) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return { x: x + across * width, y: y + down * height };
}

export const tap = (page, caption) => page.getByRole('button', { name: caption }).tap();
const eyeOf = (page) => page.evaluate(() => stage.camera.position.toArray());

async function tapBlasts(page, point) {
  const velocities = () => page.evaluate(() => stage.world.bodies.flatMap(({ velocity }) => velocity.toArray()));
  const before = await velocities();
  const { x, y } = await pixelOf(page, point);
  await page.touchscreen.tap(x, y);
  await expect.poll(velocities, { timeout: 30_000 }).not.toEqual(before);
}

async function fingerLifts(page, touch, name) {
  const height = () => page.evaluate((name) => bodiesNamed(name)[0].position.y, name);
  const before = { height: await height(), eye: await eyeOf(page) };
  const [from, to] = await strokeFrom(page, name, [0, 2.5, 0]);
  await touch('touchStart', from);
  await touch('touchMove', to);
  await play(page, 60);
  await touch('touchEnd');
  expect(await height()).toBeGreaterThan(before.height + 1.5);
  expect(await eyeOf(page)).toEqual(before.eye);
}

export const TOUCHES = {
  pour: (page) => tapBlasts(page, [0, 0, 6]),
  terrain: (page) => tapBlasts(page, [0.5, 2.2, 6]),
  queries: (page) => tapBlasts(page, [3.8, 0, 0]),
  joints: (page, touch) => fingerLifts(page, touch, 'cargo'),
  sensors: (page, touch) => fingerLifts(page, touch, 'parcel'),
  pool: (page, touch) => fingerLifts(page, touch, 'crate'),

  async soft(page, touch) {
    const jelly = () => page.evaluate(() => softs.jelly.body.position.toArray());
    const [eye, [x, y, z]] = [await eyeOf(page), await jelly()];
    await touch('touchStart', await pixelOf(page, [x, y, z]));
    await touch('touchMove', await pixelOf(page, [x, y + 2, z]));
    await play(page, 90);
    await touch('touchEnd');
    expect((await jelly())[1]).toBeGreaterThan(y + 1);
    expect(await eyeOf(page)).toEqual(eye);
  },

  async billiards(page, touch) {
    const eye = await eyeOf(page);
    const [from, to] = await strokeFrom(page, 'cue ball', [-0.4, 0, 0]);
    await touch('touchStart', from);
    await touch('touchMove', to);
    await touch('touchEnd');
    await expect.poll(() => page.evaluate(() => bodiesNamed('cue ball')[0].velocity.x)).toBeGreaterThan(2);
    expect(await eyeOf(page)).toEqual(eye);
  },

  async props(page) {
    await tapBlasts(page, [0, 0, 0]);
    await tap(page, 'Drop again');
    const heights = await page.evaluate(() => bodiesNamed('plank').map(({ position }) => position.y));
    expect(Math.min(...heights)).toBeGreaterThan(6);
  },

  async dig(page, touch) {
    const height = () => page.evaluate(() => stage.world.bodies[0].colliders[0].surfaceHeight(0, 6));
    const before = { height: await height(), eye: await eyeOf(page) };
    const [from, to] = [await pixelOf(page, [-2, before.height, 6]), await pixelOf(page, [0, before.height, 6])];
    await touch('touchStart', from);
    await touch('touchMove', to);
    await expect.poll(() => runFrame(page, 100).then(height), { timeout: 30_000 }).toBeLessThan(before.height - 0.4);
    expect(await eyeOf(page)).toEqual(before.eye);

    // A second finger ends the stroke, and moves the camera.
    await touch('touchStart', to, { x: to.x + 40, y: to.y });
    await touch('touchMove', to, { x: to.x + 90, y: to.y });
    const dug = await height();
    await runFrame(page, 100);
    await touch('touchEnd');
    expect(await height()).toBe(dug);
    expect(await eyeOf(page)).not.toEqual(before.eye);
  },

  async stress(page, touch) {
    const eye = await eyeOf(page);
    await touch('touchStart', { x: 100, y: 500 });
    await touch('touchMove', { x: 200, y: 500 });
    await touch('touchEnd');
    expect(await eyeOf(page)).not.toEqual(eye);

    const { x, y } = await pixelIn(page, '#bodies', 0.01);
    await page.touchscreen.tap(x, y);
    expect(await page.textContent('#body-count')).toBe('500');

    expect(await page.isDisabled('#threads')).toBe(true);
    expect(await page.innerText('#obstacle')).toMatch(/not cross-origin isolated.*Cross-Origin-Opener-Policy/);
  },

  async level(page, touch) {
    const player = () => page.evaluate(() => ({ ...bodiesNamed('player')[0].position }));
    const start = await player();
    await touch('touchStart', await pixelIn(page, '.stick', 0.9), await pixelIn(page, '.key:has-text("Jump")'));
    await play(page, 20);
    await touch('touchEnd');
    const leap = await player();
    expect(leap.x).toBeGreaterThan(start.x + 1);
    expect(leap.y).toBeGreaterThan(start.y + 0.8);
    await play(page, 60);
    const landing = await player();
    await play(page, 30);
    expect((await player()).x).toBeCloseTo(landing.x, 3);
  },

  async circuit(page, touch) {
    await touch('touchStart', await pixelIn(page, '.stick', 0.15, 0.15));
    await play(page, 60);
    await touch('touchEnd');
    const place = () => page.evaluate(() => race.car.chassis.position.toArray());
    const [x, , z] = await place();
    expect([x > 0.5, z > 2]).toEqual([true, true]);
    await touch('touchStart', await pixelIn(page, '.key:has-text("Reset")'));
    await touch('touchEnd');
    expect((await place())[0]).toBe(0);
  },

  async drive(page, touch) {
    const along = () => page.evaluate(() => game.car.data.pos[0]);
    const start = await along();
    for (const [pixel, check] of [
      [await pixelIn(page, '.stick', 0.5, 0.1), (x) => expect(x).toBeGreaterThan(start + 1)],
      [await pixelIn(page, '.key:has-text("Rewind")'), (x) => expect(x).toBe(start)],
    ]) {
      await touch('touchStart', pixel);
      await page.evaluate(() => Array.from({ length: 60 }, () => game.tick(keys)));
      await touch('touchEnd');
      check(await along());
    }
  },

  // The server and the bots run in real time, so each result is waited for.
  async multiplayer(page, touch) {
    const after = (read) => expect.poll(() => runFrame(page, 20).then(() => page.evaluate(read)), { timeout: 120_000 });
    await touch('touchStart', await pixelIn(page, '.stick', 0.5, 0.1));
    await after(() => client.match.playerAt(client.seat)?.position.z ?? 0).toBeLessThan(-6);
    await touch('touchEnd');
    await after(() => client.players.filter(({ agrees, agreements }) => agrees && agreements > 0).length).toBe(4);

    const corrections = await page.evaluate(() => client.corrections);
    await touch('touchStart', await pixelIn(page, '.key:has-text("Desync")'));
    await touch('touchEnd');
    await after(() => client.corrections).toBeGreaterThan(corrections);
  },
};
