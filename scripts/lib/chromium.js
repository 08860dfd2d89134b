// Finds or installs the browser that the tests drive.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { announce, attempt, fail, root, which } from './system.js';

/** Behind some firewalls the download waits for ever. */
const DOWNLOAD_TIME_LIMIT_MS = 300_000;

/** Keep the browser from calling home. */
const QUIET_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** The browser named by CHROMIUM_PATH, or else the first Chromium or Chrome in a usual place. */
function findChromium() {
  const named = process.env.CHROMIUM_PATH;
  if (named) return existsSync(named) ? named : fail(`CHROMIUM_PATH is ${named}, where there is no file.`);
  return [
    ...['chromium', 'chromium-browser', 'google-chrome'].map(which),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}

/** Only as root, as in a container: a script should not ask for a password. */
function installWithApt() {
  if (process.getuid?.() !== 0 || !which('apt-get')) return undefined;
  announce('installing Chromium with apt-get');
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  attempt('apt-get', ['update', '-qq'], { env });
  attempt('apt-get', ['install', '-qq', '--no-install-recommends', 'chromium'], { env });
  return findChromium();
}

function installWithPlaywright() {
  announce("downloading Playwright's Chromium");
  const playwright = join(root, 'node_modules/playwright-core/cli.js');
  attempt(process.execPath, [playwright, 'install', '--no-shell', 'chromium'], { timeout: DOWNLOAD_TIME_LIMIT_MS });
  return findChromium();
}

/** The path of a Chromium, which is installed first if there is none. */
export function ensureChromium() {
  return (
    findChromium() ??
    installWithApt() ??
    installWithPlaywright() ??
    fail('the browser tests need Chromium or Chrome. Install one, or set CHROMIUM_PATH to it.')
  );
}

/**
 * Starts a headless Chromium.
 * @param {string[]} [flags]
 */
export function launchChromium(flags = []) {
  return chromium.launch({ executablePath: ensureChromium(), args: [...QUIET_FLAGS, ...flags] });
}
