import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig } from 'vite';
import { sharedHead } from './plugins/head.js';
import { manual } from './plugins/manual.js';

const here = (path: string) => resolve(import.meta.dirname, path);
const pages = ['.', ...readdirSync(here('.')).filter((name) => name !== 'dist')]
  .map((folder) => here(`${folder}/index.html`))
  .filter((page) => existsSync(page));

/** Threads need a cross-origin isolated page. public/_headers asks the same of static hosts. */
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

const MANUAL = here('../docs/dist/docs');
// In a process of its own, so that the examples are served meanwhile.
const writeManual = () =>
  once(spawn(process.execPath, [here('../scripts/site/manual.js'), MANUAL], { stdio: ['ignore', 1, 2] }), 'exit');

export default defineConfig({
  base: './',
  appType: 'mpa',
  plugins: [sharedHead(), manual(MANUAL, writeManual)],
  // The source, so that an edit to the engine's TypeScript reloads the page.
  resolve: { alias: [{ find: /^clatter(\/\w+)?$/, replacement: `${here('../ts')}$1/index.ts` }] },
  server: { headers },
  preview: { headers },
  // The embedded wasm is one string, which cannot be split.
  build: { rolldownOptions: { input: pages }, chunkSizeWarningLimit: 2000 },
});
