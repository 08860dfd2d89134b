import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { root } from '../../../scripts/lib/system.js';
import { PHONE, saveScreenshot } from '../gallery.js';
import { open, outDir, serveBuild } from '../session.js';
import { layoutFaults } from './layout.js';
import { names } from './names.js';

let page;
beforeAll(async () => (page = await open('', PHONE)) && (() => page.close()));

test("gives the README's install line", async () => {
  const [line] = readFileSync(join(root, 'README.md'), 'utf8').match(/^npm install [^#\n]*/m);
  expect(await page.textContent('#install')).toBe(line.trim());
});

// scripts/docs.js, which writes those pages, checks that they are there.
test('links to the manual and the reference, with buttons that suit a finger', async () => {
  const target = (name) => page.getByRole('link', { name, exact: true }).getAttribute('href');
  expect(await target('Manual')).toBe('docs/index.html');
  expect(await target('API reference')).toBe('docs/modules/clatter.html');
  expect(await layoutFaults(page)).toEqual([]);
});

test('links to every example, each with a picture, and to the game first', async () => {
  const cards = await page.$$eval('.cards a', (links) =>
    links.map((link) => [link.getAttribute('href'), link.querySelector('img').naturalWidth > 0]),
  );
  expect(cards[0][0]).toBe('level/');
  expect(cards.sort()).toEqual(names.map((name) => [`${name}/`, true]).sort());
  await saveScreenshot(page, 'phone-index');
  await page.setViewportSize({ width: 1200, height: 1200 });
  await saveScreenshot(page, 'index');
});

test('`vite preview` sends the headers that threads need, and the build lists them for other hosts', async () => {
  const server = await serveBuild();
  const { headers } = await fetch(`${server.url}stress/`, { method: 'HEAD' }).finally(server.close);
  for (const name of ['Cross-Origin-Opener-Policy', 'Cross-Origin-Embedder-Policy']) {
    expect(readFileSync(join(outDir, '_headers'), 'utf8')).toContain(`${name}: ${headers.get(name)}`);
  }
});
