// The built gallery, in a subfolder of a host that sets no headers, and a browser. The suites of a test file share them,
// as starting them costs more than most suites do.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, preview } from 'vite';
import { afterAll } from 'vitest';
import { EXAMPLES } from '../../scripts/gallery/browser.js';
import { useGallery } from './gallery.js';

export const outDir = mkdtempSync(join(tmpdir(), 'clatter-gallery-'));
afterAll(() => rmSync(outDir, { recursive: true }));

/** With no settings, it serves the build as `vite preview` does. */
export async function serveBuild(config = {}) {
  const server = await preview({
    root: EXAMPLES,
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0 },
    ...config,
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

export const { open, openExample, openBroken, untilStarted } = useGallery(async () => {
  await build({ root: EXAMPLES, logLevel: 'warn', build: { outDir, emptyOutDir: true } });
  return serveBuild({ configFile: false, appType: 'mpa', base: '/some/folder/' });
});
