// From the Rust crate to an optimised module and the JavaScript that binds it.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { runPackage } from './packages.js';
import { fail, output, root, run } from './system.js';
import { ensureRust, ensureWasmBindgen, WASM_TARGET } from './toolchain.js';

const targetFolder = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');
const workFolder = join(targetFolder, 'bindings');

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
 * @param {NodeJS.ProcessEnv} env
 * @returns {string} The module's path.
 */
function compile(env) {
  // Panic messages hold source paths, which would differ from one machine to the next.
  const remaps = [
    `${env.CARGO_HOME ?? join(homedir(), '.cargo')}=/cargo`,
    `${output('rustc', ['--print', 'sysroot'], { env })}=/rust`,
  ].map((remap) => `--remap-path-prefix=${remap}`);
  // --config adds to the flags in .cargo/config.toml, whereas RUSTFLAGS would replace them and so lose SIMD.
  const flags = ['--config', `target.${WASM_TARGET}.rustflags=${JSON.stringify(remaps)}`];
  const where = ['--target', WASM_TARGET, '--target-dir', targetFolder];
  run('cargo', ['build', '--release', '--package', 'clatter-wasm', ...where, ...flags], {
    env: { ...env, RUSTFLAGS: undefined, CARGO_ENCODED_RUSTFLAGS: undefined },
  });
  return join(targetFolder, WASM_TARGET, 'release', 'clatter_wasm.wasm');
}

/**
 * Runs wasm-opt, the slowest stage, unless its last output came from the same input.
 * @param {string} input
 * @param {boolean} profile
 */
function optimise(input, profile) {
  const flags = [
    ...OPTIMISATION,
    ...FEATURES.map((feature) => `--enable-${feature}`),
    ...(profile ? ['--debuginfo'] : []),
  ];
  const result = join(workFolder, profile ? 'profile.wasm' : 'release.wasm');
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
 * Leaves `initSync` as the only way in: the module is embedded, so nothing is ever fetched.
 * @param {string} glue
 */
function withoutAsyncLoader(glue) {
  const stripped = glue
    .replace(/^async function __wbg_\w+\([^]*?^}\n|^let __wbg_init_promise;\n/gm, '')
    .replace(', __wbg_init as default', '');
  const leftover = /__wbg_init(_|\b)|import\.meta|\bfetch\(|\bResponse\b/.exec(stripped);
  if (leftover) fail(`wasm-bindgen's output still holds \`${leftover[0]}\`. Update withoutAsyncLoader to match it.`);
  return stripped;
}

/**
 * Lets `initSync` replace a running instance, as `useWasm` must.
 * @param {string} glue
 */
function restartable(glue) {
  const guard = /^ *if \(wasm !== undefined\) return wasm;\n/m;
  if (!guard.test(glue)) fail("wasm-bindgen's initSync has changed. Update restartable to match it.");
  return glue.replace(guard, '');
}

/**
 * Drops the async loader's declarations, and `Symbol.dispose`, which would force a `lib` setting on users.
 * @param {string} types
 */
function trimTypes(types) {
  return types
    .replace(/^export type InitInput .*\n|\/\*\*\n( \*.*\n)+export default function .*\n/gm, '')
    .replace(/^ *\[Symbol\.dispose].*\n/gm, '');
}

/**
 * Builds the module, its bindings and their type declarations.
 * @param {boolean} profile Whether to keep function names for a profiler.
 */
export function buildWasm(profile) {
  const env = ensureRust();
  const compiled = compile(env);
  const flags = ['--target', 'web', '--omit-default-module-path', '--remove-producers-section'];
  run(ensureWasmBindgen(env), [compiled, ...flags, '--out-name', 'clatter', '--out-dir', workFolder]);
  const types = readFileSync(join(workFolder, 'clatter.d.ts'), 'utf8');
  return {
    binary: optimise(join(workFolder, 'clatter_bg.wasm'), profile),
    glue: restartable(withoutAsyncLoader(readFileSync(join(workFolder, 'clatter.js'), 'utf8'))),
    types: trimTypes(types),
  };
}
