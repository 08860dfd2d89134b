import { join } from 'node:path';
import { createServer } from 'vite';
import { launchChromium } from '../../scripts/lib/chromium.js';
import { root } from '../../scripts/lib/system.js';
import type { Plan } from './plan.js';
import { asFault, type Trial } from './scenes.js';
import { compareSpeed } from './speed.js';

/** Defined by trials/scene.html. */
declare const trial: Trial;

/** For Jolt's shared memory, and a finer clock. */
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

/** The speed scenes in Chromium, each in a browser context of its own. */
export async function compareInBrowser(plan: Plan): Promise<void> {
  const server = await createServer({
    root: join(root, 'bench'),
    logLevel: 'error',
    resolve: { alias: { clatter: join(root, 'dist/index.js') } },
    // The engines are served as they ship, beside their .wasm files.
    optimizeDeps: { noDiscovery: true },
    server: { host: '127.0.0.1', headers: ISOLATION, watch: null, hmr: false, fs: { allow: [root] } },
  });
  const browser = await launchChromium();
  try {
    await server.listen();
    await compareSpeed(`Speed in Chromium ${browser.version()}`, plan, async (engine, scene) => {
      const page = await browser.newPage();
      await page.goto(`${server.resolvedUrls!.local[0]}trials/scene.html`);
      const result = await page.evaluate(([engine, scene]) => trial(engine, scene), [engine, scene]).catch(asFault);
      await page.close();
      return result;
    });
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
}
