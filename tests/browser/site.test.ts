// The parts of the site that need no browser. scripts/docs.js checks the links of the real one.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { manual } from '../../examples/plugins/manual.js';
import { root } from '../../scripts/lib/system.js';
import { readContents } from '../../scripts/site/contents.js';
import { findBrokenLinks } from '../../scripts/site/links.js';

function makeFolder(files) {
  const folder = mkdtempSync(join(tmpdir(), 'clatter-site-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

test('the README puts every page of the manual in one section, and the tutorial first', () => {
  const sections = readContents(readFileSync(join(root, 'README.md'), 'utf8'));
  const files = sections.flatMap(({ pages }) => pages.map(({ name }) => `${name}.md`));
  const written = readdirSync(join(root, 'docs')).filter((file) => file.endsWith('.md'));
  expect(sections.length).toBeGreaterThan(1);
  expect(files[0]).toBe('tutorial.md');
  expect(files.sort()).toEqual(written.sort());
});

test('a link is broken if its file or its anchor is missing, or if it leaves the folder', () => {
  const good = ['../', '../index.html#top', '#own', './?query', 'a b.jpg', 'https://example.com/', 'data:,'];
  const bad = ['gone.html', '../#gone', '#gone', '../empty/', '/index.html', '../../index.html'];
  const links = [...good, ...bad].map((link) => `<a class="x" href="${link}">`).join('');
  const folder = makeFolder({
    'index.html': '<h1 id="top"><img src="gone.jpg"> &lt;a href="text.html"&gt;',
    'docs/index.html': `<p id="own">${links}`,
    'docs/a b.jpg': '',
    'empty/notes.txt': '',
  });
  expect(findBrokenLinks(folder).sort()).toEqual(
    ['index.html: gone.jpg', ...bad.map((link) => `docs/index.html: ${link}`)].sort(),
  );
});

test('the dev server writes the manual once, on the first visit, and then serves it as it is', async () => {
  const folder = makeFolder({ 'assets/main.js': 'import("as written")' });
  let finish;
  const write = vi.fn(() => new Promise((resolve) => (finish = resolve)));
  const server = await createServer({
    configFile: false,
    root: makeFolder({}),
    appType: 'mpa',
    plugins: [manual(folder, write)],
    server: { host: '127.0.0.1', port: 0, watch: null },
  });
  onTestFinished(() => server.close());
  await server.listen();
  const get = (path) => fetch(`${server.resolvedUrls.local[0]}docs/${path}`);
  const read = async (path) => (await get(path)).text();
  expect(write).not.toHaveBeenCalled();

  expect((await get('index.html')).headers.get('Refresh')).toBe('2');
  expect(await read('index.html')).toMatch(/^Writing the manual/);
  writeFileSync(join(folder, 'index.html'), '<h1>Manual</h1>');
  finish();
  await expect.poll(() => read('index.html'), { timeout: 60_000 }).toBe('<h1>Manual</h1>');
  expect(await read('assets/main.js')).toBe('import("as written")');
  expect((await get('gone.html')).status).toBe(404);
  expect(write).toHaveBeenCalledOnce();
});
