import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { initThreads, stopThreads } from 'clatter/threads';
import { createServer } from 'vite';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/lib/chromium.js';
import { root, which } from '../../scripts/lib/system.js';
import { playMenagerie } from './menagerie.js';

const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const firefox = ['firefox-esr', 'firefox'].map(which).find(Boolean);

/** With no name lookups, Firefox cannot call home. */
const FIREFOX_PREFERENCES = { 'network.dns.disabled': true, 'dom.max_script_run_time': 0 };

/** Serves the page, has `visit` open it, and gives what it reports. */
async function reportOf(visit, headers = ISOLATION) {
  let hear;
  const report = new Promise((resolve) => (hear = resolve));
  const listen = ({ middlewares }) =>
    void middlewares.use(
      '/report',
      async (request, response) => (hear(JSON.parse(await text(request))), response.end()),
    );
  const server = await createServer({
    root: import.meta.dirname,
    configFile: false,
    logLevel: 'warn',
    plugins: [{ name: 'report', configureServer: listen }],
    resolve: { alias: [{ find: /^clatter(\/\w+)?$/, replacement: `${join(root, 'ts')}$1/index.ts` }] },
    optimizeDeps: { noDiscovery: true },
    server: { host: '127.0.0.1', watch: null, headers },
  });
  onTestFinished(() => server.close());
  await server.listen();
  await visit(server.resolvedUrls.local[0]);
  return report;
}

async function inChromium(url) {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  await (await browser.newPage()).goto(url, { waitUntil: 'commit' });
}

function inFirefox(url) {
  const profile = mkdtempSync(join(tmpdir(), 'clatter-firefox-'));
  const lines = Object.entries(FIREFOX_PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});`);
  writeFileSync(join(profile, 'user.js'), lines.join('\n'));
  const browser = spawn(firefox, ['--headless', '--no-remote', '--profile', profile, url], { stdio: 'ignore' });
  const exit = new Promise((resolve) => browser.once('exit', resolve));
  onTestFinished(async () => {
    browser.kill();
    await exit;
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });
}

let expected, expectedOfXpbd;
beforeAll(() => {
  [expected, expectedOfXpbd] = [playMenagerie(), playMenagerie('xpbd')];
  expect(Math.min(...Object.values(expected.events))).toBeGreaterThan(0);
});
afterAll(stopThreads);

// A move or a rename must keep these. A change to the physics replaces them, in the same commit.
it('the hashes are the pinned ones', () => {
  expect([expected.hash, expectedOfXpbd.hash]).toEqual(['c161f6a23ab74c46', '251c4b61e8afcc8d']);
});

it.each([2, 3, 8])('Node gives the same bits on %i threads as on the plain module', async (count) => {
  expect(await initThreads({ count })).toBe(count);
  expect(playMenagerie()).toEqual(expected);
});

it('so does XPBD', async () => {
  await initThreads({ count: 2 });
  expect(playMenagerie('xpbd')).toEqual(expectedOfXpbd);
});

it('Chromium gives the same bits as Node, on one thread and on two', async () => {
  expect(await reportOf(inChromium)).toEqual({ count: 2, warnings: [], plain: expected, threaded: expected });
});

it.skipIf(!firefox)('so does Firefox', async () => {
  expect(await reportOf(inFirefox)).toEqual({ count: 2, warnings: [], plain: expected, threaded: expected });
});

it('a page that is not isolated stays on one thread, and is told which headers it lacks', async () => {
  const { count, warnings } = await reportOf((url) => inChromium(`${url}?quick`), {});
  expect([count, warnings.length]).toEqual([1, 1]);
  for (const [name, value] of Object.entries(ISOLATION)) expect(warnings[0]).toContain(`${name}: ${value}`);
});
