// From the Rust crate to an optimised module and the JavaScript that binds it.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { runPackage } from './packages.js';
import { output, root, run } from './system.js';
import { ensureRust, ensureWasmBindgen, WASM_TARGET } from './toolchain.js';

const targetFolder = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');

/**
 * @typedef {object} Build
 * @property {string} folder
 * @property {string[]} rustFlags Besides those in .cargo/config.toml.
 * @property {string[]} cargoFlags
 * @property {Record<string, string>} env
 * @property {string[]} features Besides {@link FEATURES}.
 */

/** What wasm-bindgen needs, to give each thread a stack and thread-local storage. */
const THREAD_SYMBOLS = ['__wasm_init_tls', '__tls_size', '__tls_align', '__tls_base', '__heap_base'];
const LINK_SHARED = ['--shared-memory', '--import-memory', '--max-memory=4294967296'];

/** @satisfies {Record<string, Build>} */
const BUILDS = {
  plain: { folder: targetFolder, rustFlags: [], cargoFlags: [], env: {}, features: [] },
  threads: {
    folder: join(targetFolder, 'threads'),
    rustFlags: [
      '-Ctarget-feature=+atomics,+bulk-memory',
      ...[...LINK_SHARED, ...THREAD_SYMBOLS.map((symbol) => `--export=${symbol}`)].map((flag) => `-Clink-arg=${flag}`),
    ],
    // The standard library comes compiled without atomics, and stable cargo rebuilds it only when told that it may.
    cargoFlags: ['-Zbuild-std=std,panic_abort'],
    env: { RUSTC_BOOTSTRAP: '1' },
    features: ['threads'],
  },
};

/** What rustc emits. Relaxed SIMD and fast maths stay off: their results differ between hosts. */
const FEATURES = [
  'simd',
  'bulk-memory',
  'multivalue',
  'mutable-globals',
  'nontrapping-float-to-int',
  'reference-types',
  'sign-ext',
];

/**
 * A function that rustc left apart stays apart. A host runs unoptimised code until a call returns, so a long job that
 * was merged into one function would run at half speed to its end.
 */
const OPTIMISATION = ['-O3', '--one-caller-inline-max-function-size=0'];

/**
 * @param {Build} build
 * @param {NodeJS.ProcessEnv} env
 * @returns {string} The module's path.
 */
function compile(build, env) {
  // Panic messages hold source paths, which would differ from one machine to the next.
  const remaps = [
    `${env.CARGO_HOME ?? join(homedir(), '.cargo')}=/cargo`,
    `${output('rustc', ['--print', 'sysroot'], { env })}=/rust`,
  ].map((remap) => `--remap-path-prefix=${remap}`);
  // --config adds to the flags in .cargo/config.toml, whereas RUSTFLAGS would replace them and so lose SIMD.
  const flags = ['--config', `target.${WASM_TARGET}.rustflags=${JSON.stringify([...remaps, ...build.rustFlags])}`];
  const where = ['--target', WASM_TARGET, '--target-dir', build.folder];
  run('cargo', ['build', '--release', '--package', 'clatter-wasm', ...where, ...flags, ...build.cargoFlags], {
    env: { ...env, ...build.env, RUSTFLAGS: undefined, CARGO_ENCODED_RUSTFLAGS: undefined },
  });
  return join(build.folder, WASM_TARGET, 'release', 'clatter_wasm.wasm');
}

/**
 * Runs wasm-opt, the slowest stage, unless its last output came from the same input.
 * @param {string} input
 * @param {Build} build
 * @param {boolean} profile
 */
function optimise(input, build, profile) {
  const flags = [
    ...OPTIMISATION,
    ...[...FEATURES, ...build.features].map((feature) => `--enable-${feature}`),
    ...(profile ? ['--debuginfo'] : []),
  ];
  const result = join(dirname(input), profile ? 'profile.wasm' : 'release.wasm');
  const stamp = `${result}.sha256`;
  const digest = createHash('sha256')
    .update(readFileSync(input))
    .update(readFileSync(join(root, 'node_modules/binaryen/package.json')))
    .update(flags.join(' '))
    .digest('hex');
  if (!existsSync(result) || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== digest) {
    rmSync(stamp, { force: true });
    runPackage('binaryen/bin/wasm-opt', [input, ...flags, '--output', result]);
    writeFileSync(stamp, digest);
  }
  return readFileSync(result);
}

/**
 * Builds one module, with its bindings and their type declarations as wasm-bindgen writes them.
 * @param {keyof typeof BUILDS} name
 * @param {boolean} profile Whether to keep function names for a profiler.
 */
export function buildWasm(name, profile) {
  const env = ensureRust();
  const build = BUILDS[name];
  const compiled = compile(build, env);
  const folder = join(build.folder, 'bindings');
  const flags = ['--target', 'web', '--omit-default-module-path', '--remove-producers-section'];
  run(ensureWasmBindgen(env), [compiled, ...flags, '--out-name', 'clatter', '--out-dir', folder]);
  return {
    binary: optimise(join(folder, 'clatter_bg.wasm'), build, profile),
    glue: readFileSync(join(folder, 'clatter.js'), 'utf8'),
    types: readFileSync(join(folder, 'clatter.d.ts'), 'utf8'),
  };
}
