// From a Rust crate to an optimised module and the JavaScript that binds it.
import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { cachedFile } from './cache.js';
import { runPackage } from './packages.js';
import { root, run } from './system.js';
import { ensureRust, ensureWasmBindgen, WASM_TARGET } from './toolchain.js';

export const targetFolder = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');

/**
 * @typedef {object} Build
 * @property {string} folder
 * @property {string[]} rustFlags Besides {@link BARE_PANICS} and those in .cargo/config.toml.
 * @property {string[]} features Besides {@link FEATURES}.
 */

/** A module has nowhere to print a panic's message, so a panic is a bare trap, with no text or source path. */
const BARE_PANICS = ['-Zunstable-options', '-Cpanic=immediate-abort'];

/** What wasm-bindgen needs, to give each thread a stack and thread-local storage. */
const THREAD_SYMBOLS = ['__wasm_init_tls', '__tls_size', '__tls_align', '__tls_base', '__heap_base'];
const LINK_SHARED = ['--shared-memory', '--import-memory', '--max-memory=4294967296'];

/** @satisfies {Record<string, Build>} */
const BUILDS = {
  plain: { folder: targetFolder, rustFlags: [], features: [] },
  threads: {
    folder: join(targetFolder, 'threads'),
    rustFlags: [
      '-Ctarget-feature=+atomics,+bulk-memory',
      ...[...LINK_SHARED, ...THREAD_SYMBOLS.map((symbol) => `--export=${symbol}`)].map((flag) => `-Clink-arg=${flag}`),
    ],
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

const OPTIMISATION = [
  '-O3',
  // A function that rustc left apart stays apart. A host runs unoptimised code until a call returns, so a long job that
  // was merged into one function would run at half speed to its end.
  '--one-caller-inline-max-function-size=0',
  // The first kilobyte is the far end of the stack, so small additions to an address can become a load's offset.
  '--low-memory-unused',
  // gzip looks back only 32 kB, and this puts the instances of a generic function side by side.
  '--reorder-functions-by-name',
];

/**
 * @param {string} crate
 * @param {Build} build
 * @param {NodeJS.ProcessEnv} env
 * @returns {string} The module's path.
 */
function compile(crate, build, env) {
  // --config adds to the flags in .cargo/config.toml, whereas RUSTFLAGS would replace them and so lose SIMD.
  const rustFlags = JSON.stringify([...BARE_PANICS, ...build.rustFlags]);
  // The standard library is shipped with panic messages and without atomics. Stable cargo rebuilds it only when told
  // by RUSTC_BOOTSTRAP that it may.
  const flags = ['--config', `target.${WASM_TARGET}.rustflags=${rustFlags}`, '-Zbuild-std=std,panic_abort'];
  const where = ['--target', WASM_TARGET, '--target-dir', build.folder];
  // A fresh clone has new times on every file, and would otherwise be compiled again.
  const freshness = '-Zchecksum-freshness';
  run('cargo', ['build', '--release', '--package', crate, ...where, ...flags, freshness], {
    env: { ...env, RUSTC_BOOTSTRAP: '1', RUSTFLAGS: undefined, CARGO_ENCODED_RUSTFLAGS: undefined },
  });
  return join(build.folder, WASM_TARGET, 'release', `${crate.replace('-', '_')}.wasm`);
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
  const inputs = [readFileSync(input), readFileSync(join(root, 'node_modules/binaryen/package.json')), flags.join(' ')];
  return cachedFile(result, inputs, () => runPackage('binaryen/bin/wasm-opt', [input, ...flags, '--output', result]));
}

/**
 * Builds one module, with its bindings and their type declarations as wasm-bindgen writes them.
 * @param {keyof typeof BUILDS} name
 * @param {boolean} profile Whether to keep function names for a profiler.
 */
export async function buildWasm(name, profile) {
  const env = ensureRust();
  const build = BUILDS[name];
  const compiled = compile('clatter-wasm', build, env);
  const folder = join(build.folder, 'bindings');
  const flags = ['--target', 'bundler', '--remove-producers-section'];
  run(ensureWasmBindgen(env), [compiled, ...flags, '--out-name', 'clatter', '--out-dir', folder]);
  return {
    binary: await optimise(join(folder, 'clatter_bg.wasm'), build, profile),
    glue: readFileSync(join(folder, 'clatter_bg.js'), 'utf8'),
    types: readFileSync(join(folder, 'clatter.d.ts'), 'utf8'),
  };
}

/**
 * Builds the module of `clatter/concave`, whose three exports take only numbers and need no bindings.
 * @param {boolean} profile
 */
export function buildConcaveWasm(profile) {
  return optimise(compile('clatter-concave', BUILDS.plain, ensureRust()), BUILDS.plain, profile);
}
