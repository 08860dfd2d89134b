import { resolve } from 'node:path';
import { defineConfig } from 'vite';

const PAGES = ['.', 'pour', 'terrain', 'joints', 'sensors', 'queries'];
const here = (path: string) => resolve(import.meta.dirname, path);

export default defineConfig({
  base: './',
  appType: 'mpa',
  // The source, so that an edit to the engine's TypeScript reloads the page.
  resolve: { alias: [{ find: /^clatter$/, replacement: here('../ts/index.ts') }] },
  build: { rolldownOptions: { input: PAGES.map((page) => here(`${page}/index.html`)) } },
});
