// Serves the examples and opens them in Chromium, frame by frame, for the tests and for the thumbnails.
import { join } from 'node:path';
import { createServer } from 'vite';
import { launchChromium } from '../lib/chromium.js';
import { root } from '../lib/system.js';

export const EXAMPLES = join(root, 'examples');

/** Serves the examples as `npm start` does, on a free port. */
export async function serveExamples() {
  const server = await createServer({
    root: EXAMPLES,
    logLevel: 'warn',
    server: { host: '127.0.0.1', port: 0, watch: null },
  });
  await server.listen();
  return { url: server.resolvedUrls?.local[0], close: () => server.close() };
}

/** Starts a Chromium with WebGL in software, so that no graphics card is needed. */
export function launchBrowser() {
  // The rest of a page is drawn faster without an emulated card.
  return launchChromium([
    '--use-angle=swiftshader',
    '--enable-unsafe-swiftshader',
    '--disable-gpu-compositing',
    '--disable-gpu-rasterization',
  ]);
}

/** Runs in the page. Frames come only from `drawFrame`, so that no result depends on how fast they are drawn. */
export function takeOverFrames() {
  /** @type {FrameRequestCallback[]} */
  const waiting = [];
  let now = 0;
  globalThis.requestAnimationFrame = (callback) => waiting.push(callback);
  Object.assign(globalThis, {
    /** @param {number} milliseconds */
    drawFrame(milliseconds) {
      now += milliseconds;
      for (const callback of waiting.splice(0)) callback(now);
    },
  });
}
