import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { root } from '../../scripts/lib/system.js';
import { printHead, printRow } from '../table.js';

const WITH_CONCAVE = "export { decompose } from 'clatter/concave';";
const WITH_THREADS = "export { initThreads } from 'clatter/threads';";

async function bundle(contents: string): Promise<Uint8Array> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    minify: true,
    format: 'esm',
    external: ['three'],
    write: false,
  });
  return outputFiles[0].contents;
}

/** The README's example, bundled and minified without three, and the wasm that is most of it. Then with more entry points. */
export async function measureSize(): Promise<void> {
  const [, example] = /```js\n([^]*?)```/.exec(readFileSync(join(root, 'README.md'), 'utf8'))!;
  const files = {
    'hello world': await bundle(example),
    'wasm alone': readFileSync(join(root, 'dist/clatter.wasm')),
    'with threads': await bundle(example + WITH_THREADS),
    'with concave': await bundle(example + WITH_CONCAVE),
    'its wasm': readFileSync(join(root, 'dist/concave.wasm')),
  };
  printHead('Size without three', '', ['kB', 'kB gzipped']);
  for (const [name, bytes] of Object.entries(files))
    printRow(name, [bytes.length / 1000, gzipSync(bytes).length / 1000]);
}
