// Builds the package into dist/, installing whatever that needs. `--profile` keeps the wasm's function names.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { MORE_TYPES, withoutMemory } from './lib/bindings.js';
import { embedAll } from './lib/embed.js';
import { ensurePackages, runPackage } from './lib/packages.js';
import { root, run } from './lib/system.js';
import { buildConcaveWasm, buildWasm } from './lib/wasm.js';

const { values } = parseArgs({ options: { profile: { type: 'boolean', default: false } } });
const generated = join(root, 'ts/wasm/generated');
const dist = join(root, 'dist');

ensurePackages(root);
const { binary } = await buildWasm('plain', values.profile);
const threaded = await buildWasm('threads', values.profile);
const concave = await buildConcaveWasm(values.profile);
const binaries = await embedAll(binary, threaded.binary, concave);

mkdirSync(generated, { recursive: true });
writeFileSync(join(generated, 'clatter.js'), withoutMemory(threaded.glue));
writeFileSync(join(generated, 'clatter.d.ts'), threaded.types + MORE_TYPES);
for (const [name, embedded] of Object.entries(binaries)) {
  writeFileSync(join(generated, `${name}.js`), embedded.source);
  writeFileSync(join(generated, `${name}.d.ts`), embedded.types);
}

rmSync(dist, { recursive: true, force: true });
cpSync(generated, join(dist, 'wasm/generated'), { recursive: true });
for (const [name, bytes] of Object.entries({ 'clatter.wasm': binary, 'concave.wasm': concave })) {
  writeFileSync(join(dist, name), bytes);
  // What a host that compiles ahead gives for `import module from 'clatter/clatter.wasm'`.
  writeFileSync(join(dist, `${name}.d.ts`), 'declare const module: WebAssembly.Module;\nexport default module;\n');
}
runPackage('typescript/bin/tsc', []);
run(process.execPath, [join(root, 'scripts/write-schema.js')]);
