// Runs libFuzzer on the reader of stored worlds, for so many seconds. It needs cargo-fuzz and a C++ compiler.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root, run } from './lib/system.js';
import { ensureRust } from './lib/toolchain.js';

const [seconds = '300', ...more] = process.argv.slice(2);
const folder = join(resolve(root, process.env.CARGO_TARGET_DIR ?? 'target'), 'fuzz');
const corpus = join(folder, 'corpus');

mkdirSync(corpus, { recursive: true });
const { makeEverything } = await import(new URL('../tests/bytes/everything.js', import.meta.url).href);
for (const solver of ['soft-step', 'xpbd']) {
  const world = makeEverything(solver);
  for (const moment of ['edited', 'stepped']) {
    for (const exact of [true, false])
      writeFileSync(join(corpus, `${solver}-${moment}-${exact}`), world.toBytes({ exact }));
    world.fixedStep();
  }
}

// Like the module, it is built without debug assertions, which hold only of worlds that the engine has made.
const build = ['--release', '--fuzz-dir', 'rust/fuzz', '--target-dir', folder];
const limits = [`-max_total_time=${seconds}`, '-timeout=20', '-malloc_limit_mb=256', `-artifact_prefix=${folder}/`];
run('cargo', ['fuzz', 'run', ...build, 'load', corpus, '--', ...limits, ...more], {
  env: { ...ensureRust(), RUSTC_BOOTSTRAP: '1' },
  stdio: 'inherit',
});
