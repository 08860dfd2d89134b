// Runs the core's threaded test under ThreadSanitizer, which fails it on any data race.
import { join, resolve } from 'node:path';
import { output, root, run } from './lib/system.js';
import { ensureRust } from './lib/toolchain.js';

const env = ensureRust();
const host = output('rustc', ['--print', 'host-tuple'], { env }) ?? '';
const folder = join(resolve(root, process.env.CARGO_TARGET_DIR ?? 'target'), 'races');
// The standard library is rebuilt with the sanitiser too, or it would not see how that synchronises.
const build = [
  '-Zbuild-std',
  '-Zchecksum-freshness',
  '--target',
  host,
  '--target-dir',
  folder,
  '--package',
  'clatter-core',
];
run('cargo', ['test', ...build, '--test', 'soft_step', '--test', 'xpbd', 'threads::'], {
  env: { ...env, RUSTC_BOOTSTRAP: '1', RUSTFLAGS: '-Zsanitizer=thread', CARGO_ENCODED_RUSTFLAGS: undefined },
  stdio: 'inherit',
});
