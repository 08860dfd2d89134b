import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { root } from '../../scripts/lib/system.js';
import { printHead, printRow } from '../table.js';

/** The README's example, bundled and minified without three, and the wasm that is most of it. */
export async function measureSize(): Promise<void> {
  const [, contents] = /```js\n([^]*?)```/.exec(readFileSync(join(root, 'README.md'), 'utf8'))!;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    minify: true,
    format: 'esm',
    external: ['three'],
    write: false,
  });
  const files = { 'hello world': outputFiles[0].contents, 'wasm alone': readFileSync(join(root, 'dist/clatter.wasm')) };
  printHead('Size without three', '', ['kB', 'kB gzipped']);
  for (const [name, bytes] of Object.entries(files))
    printRow(name, [bytes.length / 1000, gzipSync(bytes).length / 1000]);
}
