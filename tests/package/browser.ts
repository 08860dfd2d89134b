// Servers for a project's pages, and the Chromium that opens them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, vi } from 'vitest';
import { launchChromium } from '../../scripts/lib/chromium.js';
import { userEnvironment } from './support.js';

export interface Site {
  url: string;
  close(): Promise<unknown>;
}

const MEDIA_TYPES: Record<string, string> = {
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.wasm': 'application/wasm',
};

/** Serves a folder's files as they are, under a page that holds `markup`. */
export async function serveFiles(folder: string, markup: string): Promise<Site> {
  const server = createServer((request, response) => {
    const path = new URL(request.url!, 'http://localhost').pathname;
    const send = (type: string, body: string | Buffer) => response.writeHead(200, { 'Content-Type': type }).end(body);
    if (path === '/') return send('text/html', `<!doctype html><link rel="icon" href="data:,">${markup}`);
    readFile(join(folder, path)).then(
      (body) => send(MEDIA_TYPES[extname(path)] ?? 'application/octet-stream', body),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => once(server.close(), 'close'),
  };
}

/** Starts the project's own Vite, as its command line does. */
export function serveWithVite(project: string, command: 'dev' | 'preview'): Promise<Site> {
  return serveWith(project, ['node_modules/vite/bin/vite.js', command, '--host', '127.0.0.1']);
}

/** Serves what `next build` made. */
export function serveWithNext(project: string): Promise<Site> {
  return serveWith(project, ['node_modules/next/dist/bin/next', 'start', '--hostname', '127.0.0.1', '--port', '0']);
}

/** Starts a server in Node, and waits until it prints its address. */
function serveWith(project: string, args: string[]): Promise<Site> {
  const server = spawn(process.execPath, args, { cwd: project, env: userEnvironment });
  const ended = once(server, 'close');
  const close = () => (server.kill(), ended);
  let output = '';
  return new Promise((resolve, reject) => {
    server.stderr.on('data', (text) => (output += text));
    server.stdout.on('data', (text) => {
      const url = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec((output += text))?.[0];
      if (url) resolve({ url, close });
    });
    ended.then(() => reject(new Error(`${args.join(' ')} ended:\n${output}`)), reject);
  });
}

/**
 * Starts a browser for a test file. The function that it gives opens a site, returns the page's `result` and closes the
 * site. It throws on a console error or a failed request.
 */
export function useBrowser(): (site: Site) => Promise<unknown> {
  let browser: Browser;
  beforeAll(async () => void (browser = await launchChromium()), 600_000);
  afterAll(() => browser?.close());

  return async (site) => {
    const page = await browser.newPage();
    const errors: string[] = [];
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
    page.on('response', (response) => response.status() >= 400 && errors.push(`${response.url()} did not load`));
    try {
      await page.goto(site.url, { timeout: 120_000 });
      await vi.waitUntil(() => errors.length > 0 || page.evaluate('"result" in window'), { timeout: 120_000 });
      const result = await page.evaluate('window.result');
      if (errors.length > 0) throw new Error(errors.join('\n'));
      return result;
    } finally {
      await page.context().close();
      await site.close();
    }
  };
}
