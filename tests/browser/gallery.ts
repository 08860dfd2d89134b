// Opens the examples in Chromium, and works them as a visitor would.
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { launchBrowser, serveExamples, takeOverFrames } from '../../scripts/gallery/browser.js';
import { OPTION_WARNING } from '../warnings.js';

/** Small, as every pixel is drawn in software. */
const DESKTOP = { viewport: { width: 800, height: 500 } };
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** A canvas with only a background and a floor has a handful. */
const COLOURS_OF_A_SCENE = 100;

/** Runs in the page. */
function addLookups() {
  window.bodiesNamed = (name) =>
    stage.world.bodies.filter((body) => body.enabled && body.object?.getObjectByName(name));
}

/** Runs in the page. Multisampling is slow in software, and no test depends on it. */
function turnOffAntialiasing() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (type, attributes) {
    return getContext.call(this, type, { ...attributes, antialias: false });
  };
}

/** Runs in the page, before its scene is first drawn. */
function shrinkShadowMaps() {
  stage.scene.traverse(({ shadow }) => shadow?.mapSize.setScalar(512));
}

/** Runs in the page. Draws a frame and counts its colours, to 4 bits a channel. */
function drawAndCountColours() {
  drawFrame(1000);
  const copy = new OffscreenCanvas(240, 150).getContext('2d', { willReadFrequently: true });
  copy.drawImage(document.querySelector('canvas'), 0, 0, 240, 150);
  return new Set(new Uint32Array(copy.getImageData(0, 0, 240, 150).data.buffer).map((pixel) => pixel & 0xf0f0f0)).size;
}

/** Starts a server and a browser for a test file, in which a console error, a wrong option or a failed request fails the test. */
export function useGallery(serve = serveExamples) {
  let server, browser;
  const errors = [];
  /** One for each device, so that its pages share a window and a cache. */
  const contexts = new Map();

  beforeAll(async () => {
    server = await serve();
    browser = await launchBrowser();
  }, 600_000);
  afterEach(() => expect(errors.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser?.close(), server?.close()]));

  async function newPage(device) {
    if (!contexts.has(device)) contexts.set(device, await browser.newContext(device));
    const page = await contexts.get(device).newPage();
    page.setDefaultTimeout(120_000);
    await page.addInitScript(takeOverFrames);
    await page.addInitScript(turnOffAntialiasing);
    await page.addInitScript(addLookups);
    return page;
  }

  async function open(path, device = DESKTOP) {
    const page = await newPage(device);
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('console', (message) => OPTION_WARNING.test(message.text()) && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.stack));
    page.on('requestfailed', (request) => errors.push(`${request.url()} did not load`));
    await page.goto(new URL(path, server.url).href);
    return page;
  }

  async function untilStarted(page) {
    await vi.waitUntil(() => errors.length > 0 || page.evaluate(() => 'stage' in window), { timeout: 120_000 });
    expect(errors).toEqual([]);
    await page.evaluate(shrinkShadowMaps);
  }

  async function openExample(name, device = DESKTOP) {
    const page = await open(`${name}/`, device);
    await untilStarted(page);
    await runFrame(page, 0);
    return page;
  }

  /** Opens an example after `sabotage` has been done to its page, whose errors are then expected. */
  async function openBroken(name, device, sabotage) {
    const page = await newPage(device);
    await sabotage(page);
    await page.goto(`${server.url}${name}/`);
    return page;
  }

  return { open, openExample, openBroken, untilStarted };
}

/** Runs one frame of the page's own loop, with the scene hidden so that it costs little. */
export function runFrame(page, milliseconds) {
  return page.evaluate((milliseconds) => {
    stage.scene.visible = false;
    drawFrame(milliseconds);
    stage.scene.visible = true;
  }, milliseconds);
}

/** Steps the page's world without drawing it. */
export function play(page, steps) {
  return page.evaluate((steps) => {
    for (let step = 0; step < steps; step++) stage.world.fixedStep();
  }, steps);
}

/** Where in the window a point of the scene is drawn. */
export function pixelOf(page, point) {
  return page.evaluate((point) => {
    const { x, y } = stage.camera.position.clone().fromArray(point).project(stage.camera);
    return { x: ((1 + x) * innerWidth) / 2, y: ((1 - y) * innerHeight) / 2 };
  }, point);
}

/** The pixels at the middle of a body, and some metres away from there. */
export async function strokeFrom(page, name, shift) {
  const from = await page.evaluate((name) => bodiesNamed(name)[0].position.toArray(), name);
  const to = from.map((value, axis) => value + shift[axis]);
  return [await pixelOf(page, from), await pixelOf(page, to)];
}

/** Presses on a body with the mouse, and moves by some metres without letting go. */
export async function pull(page, name, shift) {
  const [from, to] = await strokeFrom(page, name, shift);
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y);
}

/** The figures of the stats panel, by name. */
export function readStats(page) {
  return page.$$eval('.stats dt', (names) =>
    Object.fromEntries(names.map((name) => [name.textContent, name.nextSibling.textContent])),
  );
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
