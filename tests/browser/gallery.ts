// Serves the examples as `npm start` does, and opens them in Chromium.
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { createServer } from 'vite';
import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { ensureChromium } from '../../scripts/lib/chromium.js';
import { root } from '../../scripts/lib/system.js';

const CHROMIUM_FLAGS = [
  // WebGL in software, so that no graphics card is needed.
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** A canvas with only a background and a floor has a handful. */
const COLOURS_OF_A_SCENE = 100;

/** Runs in the page. Frames come only when a test asks, so that no result depends on how fast they are drawn. */
function takeOverFrames() {
  let waiting = [];
  let now = performance.now();
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.drawFrame = (milliseconds) => {
    const callbacks = waiting;
    waiting = [];
    now += milliseconds;
    for (const callback of callbacks) callback(now);
  };
  window.bodiesNamed = (name) =>
    stage.world.bodies.filter((body) => body.enabled && body.object?.getObjectByName(name));
}

/** Runs in the page. Draws a frame and counts its colours, to 4 bits a channel. */
function drawAndCountColours() {
  drawFrame(1000);
  const copy = new OffscreenCanvas(240, 150).getContext('2d');
  copy.drawImage(document.querySelector('canvas'), 0, 0, 240, 150);
  return new Set(new Uint32Array(copy.getImageData(0, 0, 240, 150).data.buffer).map((pixel) => pixel & 0xf0f0f0)).size;
}

/** Starts a server and a browser for a test file, in which any console error or failed request fails the test. */
export function useGallery() {
  let server, browser;
  const errors = [];

  beforeAll(async () => {
    server = await createServer({
      root: join(root, 'examples'),
      logLevel: 'warn',
      server: { host: '127.0.0.1', watch: null },
    });
    await server.listen();
    browser = await chromium.launch({ executablePath: ensureChromium(), args: CHROMIUM_FLAGS });
  }, 600_000);
  afterEach(() => expect(errors.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser?.close(), server?.close()]));

  async function open(path) {
    const page = await browser.newPage({ viewport: { width: 1120, height: 700 } });
    page.setDefaultTimeout(120_000);
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.stack));
    page.on('requestfailed', (request) => errors.push(`${request.url()} did not load`));
    await page.addInitScript(takeOverFrames);
    await page.goto(server.resolvedUrls.local[0] + path);
    return page;
  }

  async function openExample(name) {
    const page = await open(`${name}/`);
    await vi.waitUntil(() => errors.length > 0 || page.evaluate(() => 'stage' in window), { timeout: 120_000 });
    expect(errors).toEqual([]);
    await page.evaluate(() => drawFrame(0));
    return page;
  }

  return { open, openExample };
}

/** Steps the page's world without drawing it. */
export function play(page, steps) {
  return page.evaluate((steps) => {
    for (let step = 0; step < steps; step++) stage.world.fixedStep();
  }, steps);
}

export async function saveScreenshot(page, name) {
  await page.screenshot({ path: join(import.meta.dirname, 'screenshots', `${name}.png`) });
}

/** Runs one frame of the page's own loop, checks that it drew a scene, and keeps a picture of it. */
export async function expectPicture(page, name) {
  const colours = await page.evaluate(drawAndCountColours);
  await saveScreenshot(page, name);
  expect(colours).toBeGreaterThan(COLOURS_OF_A_SCENE);
}
