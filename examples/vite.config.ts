import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig } from 'vite';

const here = (path: string) => resolve(import.meta.dirname, path);
const pages = ['.', ...readdirSync(here('.')).filter((name) => name !== 'dist')]
  .map((folder) => here(`${folder}/index.html`))
  .filter((page) => existsSync(page));

export default defineConfig({
  base: './',
  appType: 'mpa',
  // The source, so that an edit to the engine's TypeScript reloads the page.
  resolve: { alias: [{ find: /^clatter(\/\w+)?$/, replacement: `${here('../ts')}$1/index.ts` }] },
  build: { rolldownOptions: { input: pages } },
});
