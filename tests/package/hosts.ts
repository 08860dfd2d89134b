// The ways to run a program from project/programs/. None has any configuration.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { serveFiles, serveWithNext, serveWithVite, useBrowser } from './browser.js';
import { builtEntryPoints, manifest, read, runInNode, shell } from './support.js';

/** Runs a program, and gives what its default export returned. Only Vite's servers send `headers`. */
export type Host = (program: string, headers?: Record<string, string>) => Promise<unknown>;

/** The headers that a page needs for shared memory. */
export const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** A line for three, for each entry point and for each package that clatter depends on. */
async function importMap(project: string): Promise<string> {
  const names = ['three', ...builtEntryPoints.map(({ name }) => name), ...Object.keys(manifest.dependencies ?? {})];
  const script = `for (const name of ${JSON.stringify(names)}) console.log(import.meta.resolve(name));`;
  // From inside clatter, as npm may nest its dependencies there.
  const paths = (await runInNode(join(project, 'node_modules/clatter'), script))
    .replaceAll(pathToFileURL(project).href, '')
    .split('\n');
  return JSON.stringify({ imports: Object.fromEntries(names.map((name, index) => [name, paths[index]])) });
}

/** What Wrangler would give the runtime of Cloudflare Workers: a bundle, and the modules to compile ahead. */
const workerdConfig = (compatibilityDate: string) => `
  using Workerd = import "/workerd/workerd.capnp";
  const config :Workerd.Config = (services = [(name = "game", worker = (
    compatibilityDate = "${compatibilityDate}",
    modules = [
      (name = "main.js", esModule = embed "dist/main.js"),
      (name = "clatter/clatter.wasm", wasm = embed "node_modules/clatter/dist/clatter.wasm"),
      (name = "clatter/concave.wasm", wasm = embed "node_modules/clatter/dist/concave.wasm"),
    ],
  ))]);`;

export function useHosts(project: string) {
  const open = useBrowser();
  const npx = (command: string) => shell(`npx --no -- ${command}`, project);
  const printedBy = async (script: string) => JSON.parse(await shell(`node ${script}`, project));
  const openBundle = async () =>
    open(await serveFiles(join(project, 'dist'), '<script type="module" src="main.js"></script>'));

  async function runInWorkerd(compatibilityDate: string): Promise<unknown> {
    const external = '--external:clatter/clatter.wasm --external:clatter/concave.wasm';
    await npx(`esbuild src/workerd.js --bundle --format=esm ${external} --outfile=dist/main.js`);
    writeFileSync(join(project, 'workerd.capnp'), workerdConfig(compatibilityDate));
    return JSON.parse(/result: (.*)/.exec(await npx('workerd test workerd.capnp 2>&1'))![1]);
  }

  const host =
    (run: () => Promise<unknown>): Host =>
    (program, headers) => {
      for (const leftover of ['dist', '.next', 'node_modules/.vite', 'vite.config.js', 'result.json']) {
        rmSync(join(project, leftover), { recursive: true, force: true });
      }
      writeFileSync(join(project, 'src/program.js'), `export { default } from '../programs/${program}.js';`);
      if (headers)
        writeFileSync(join(project, 'vite.config.js'), `export default ${JSON.stringify({ server: { headers } })};`);
      return run();
    };

  return {
    Node: host(() => printedBy('src/node.js')),
    Bun: host(async () => JSON.parse(await npx('bun src/node.js'))),
    Deno: host(async () => JSON.parse(await npx('deno run src/node.js'))),
    'Cloudflare Workers of 2024': host(() => runInWorkerd('2024-01-01')),
    'Cloudflare Workers of 2026': host(() => runInWorkerd('2026-10-01')),
    'Next.js': host(async () => {
      await npx('next build');
      return open(await serveWithNext(project));
    }),
    'Vite SSR': host(() => printedBy('src/ssr.js')),
    'vitest with jsdom': host(async () => {
      await npx('vitest run --environment jsdom');
      return JSON.parse(read(project, 'result.json'));
    }),
    'Vite dev': host(async () => open(await serveWithVite(project, 'dev'))),
    'Vite build': host(async () => {
      await npx('vite build');
      return open(await serveWithVite(project, 'preview'));
    }),
    webpack: host(async () => {
      await npx('webpack --mode production');
      return openBundle();
    }),
    esbuild: host(async () => {
      await npx('esbuild src/index.js --bundle --minify --format=esm --outfile=dist/main.js');
      return openBundle();
    }),
    'an import map': host(async () => {
      const scripts = `<script type="importmap">${await importMap(project)}</script><script type="module" src="src/index.js"></script>`;
      return open(await serveFiles(project, scripts));
    }),
  };
}
