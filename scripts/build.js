// Builds the package into dist/, installing whatever that needs. `--profile` keeps the wasm's function names.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { embed } from './lib/embed.js';
import { ensurePackages, runPackage } from './lib/packages.js';
import { root, run } from './lib/system.js';
import { buildWasm } from './lib/wasm.js';

const { values } = parseArgs({ options: { profile: { type: 'boolean', default: false } } });
const generated = join(root, 'ts/wasm/generated');
const dist = join(root, 'dist');

ensurePackages(root);
const { binary, glue, types } = buildWasm(values.profile);
const embedded = embed(binary);

mkdirSync(generated, { recursive: true });
writeFileSync(join(generated, 'clatter.js'), glue);
writeFileSync(join(generated, 'clatter.d.ts'), types);
writeFileSync(join(generated, 'binary.js'), embedded.source);
writeFileSync(join(generated, 'binary.d.ts'), embedded.types);

rmSync(dist, { recursive: true, force: true });
cpSync(generated, join(dist, 'wasm/generated'), { recursive: true });
writeFileSync(join(dist, 'clatter.wasm'), binary);
// What a host that compiles ahead gives for `import module from 'clatter/clatter.wasm'`.
writeFileSync(join(dist, 'clatter.wasm.d.ts'), 'declare const module: WebAssembly.Module;\nexport default module;\n');
runPackage('typescript/bin/tsc', []);
run(process.execPath, [join(root, 'scripts/write-schema.js')]);
