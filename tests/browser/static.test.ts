// The built gallery, in a subfolder of a host that sets no headers, on a phone.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { EXAMPLES } from '../../scripts/gallery/browser.js';
import {
  expectPicture,
  PHONE,
  pixelOf,
  play,
  readStats,
  runFrame,
  saveScreenshot,
  strokeFrom,
  useGallery,
} from './gallery.js';

const names = readdirSync(EXAMPLES).filter((name) => name !== 'source' && existsSync(join(EXAMPLES, name, 'main.ts')));

/** The steps before a picture, where not the usual. Rows are stepped by their game alone, and a shared world by its client. */
const LEAD_INS = { drive: 0, multiplayer: 0, stress: 0 };

const outDir = mkdtempSync(join(tmpdir(), 'clatter-gallery-'));
afterAll(() => rmSync(outDir, { recursive: true }));

async function serveBuild(config) {
  const server = await preview({
    root: EXAMPLES,
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0 },
    ...config,
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

const { open, openExample } = useGallery(async () => {
  await build({ root: EXAMPLES, logLevel: 'warn', build: { outDir, emptyOutDir: true } });
  return serveBuild({ configFile: false, appType: 'mpa', base: '/some/folder/' });
});

/** Returns a function that says where all the fingers on a page now are. */
async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  return (type, ...touchPoints) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints: touchPoints.map((at, id) => ({ ...at, id })) });
}

/** A pixel of an element, as shares of its width and height. */
async function pixelIn(page, selector, across = 0.5, down = 0.5) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return { x: x + across * width, y: y + down * height };
}

const tap = (page, caption) => page.getByRole('button', { name: caption }).tap();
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

/** What a finger does in each example. */
const TOUCHES = {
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

test('the index links to every example, each with a picture', async () => {
  const page = await open('', PHONE);
  const cards = await page.$$eval('nav a', (links) =>
    links.map((link) => [link.getAttribute('href'), link.querySelector('img').naturalWidth > 0]),
  );
  expect(cards.sort()).toEqual(names.sort().map((name) => [`${name}/`, true]));
  await saveScreenshot(page, 'phone-index');
  await page.setViewportSize({ width: 1200, height: 1200 });
  await saveScreenshot(page, 'index');
  await page.close();
});

test('`vite preview` sends the headers that threads need, and the build lists them for other hosts', async () => {
  const server = await serveBuild({});
  const { headers } = await fetch(`${server.url}stress/`, { method: 'HEAD' }).finally(server.close);
  for (const name of ['Cross-Origin-Opener-Policy', 'Cross-Origin-Embedder-Policy']) {
    expect(readFileSync(join(outDir, '_headers'), 'utf8')).toContain(`${name}: ${headers.get(name)}`);
  }
});

describe.each(names)('%s', (name) => {
  let page;
  beforeAll(async () => (page = await openExample(name, PHONE)) && (() => page.close()));

  const stepCount = () => page.evaluate(() => stage.world.stepCount);

  test('it draws, fills in its stats, and keeps its controls on the screen', async () => {
    await play(page, LEAD_INS[name] ?? 70);
    await expectPicture(page, `phone-${name}`);
    expect(Object.values(await readStats(page)).filter((figure) => !/^\d[\d,.]*$/.test(figure))).toEqual([]);
    const strays = await page.$$eval('.hud *, .pad *', (parts) =>
      parts.filter((part) => part.getBoundingClientRect().right > screen.width).map((part) => part.outerHTML),
    );
    expect(strays).toEqual([]);
  });

  test('it pauses, takes one step, and goes on', async () => {
    const start = await stepCount();
    await tap(page, 'Pause');
    await runFrame(page, 100);
    expect(await stepCount()).toBe(start);
    await tap(page, 'Step');
    await runFrame(page, 100);
    expect(await stepCount()).toBe(start + 1);
    await tap(page, 'Pause');
    await runFrame(page, 100);
    expect(await stepCount()).toBeGreaterThan(start + 1);
  });

  test('its debug view comes and goes', async () => {
    const helpers = () => page.evaluate(() => stage.scene.getObjectsByProperty('type', 'PhysicsHelper').length);
    await tap(page, 'Debug');
    await page.evaluate(() => drawFrame(0));
    await saveScreenshot(page, `phone-${name}-debug`);
    expect(await page.evaluate(() => stage.renderer.info.render.lines)).toBeGreaterThan(300);
    expect(await helpers()).toBe(1);
    await tap(page, 'Debug');
    expect(await helpers()).toBe(0);
  });

  test('it answers to touch', async () => TOUCHES[name](page, await fingersOn(page)));

  test('it links to its source, which is shown to the letter', async () => {
    await page.getByRole('link', { name: 'Source' }).click();
    await page.waitForURL(/source/);
    const shown = await page.$$eval('h2', (titles) =>
      titles.map((title) => [title.textContent, title.nextSibling.textContent]),
    );
    const files = readdirSync(join(EXAMPLES, name)).filter((file) => /\.(ts|json)$/.test(file));
    expect(shown[0][0]).toBe('main.ts');
    expect(shown.sort()).toEqual(files.sort().map((file) => [file, readFileSync(join(EXAMPLES, name, file), 'utf8')]));
    if (name === 'pour') await saveScreenshot(page, 'phone-source');
  });
});
