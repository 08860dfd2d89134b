// Finds or installs Rust with the wasm target, and the wasm-bindgen that matches the crate.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { announce, attempt, cache, fail, isWindows, output, root, run, which } from './system.js';

/** @typedef {NodeJS.ProcessEnv} Environment */

export const WASM_TARGET = 'wasm32-unknown-unknown';

/** The version that is installed. One found on the machine may be newer. */
const RUST_VERSION = '1.96.0';

/** Behind some firewalls rustup waits for ever. */
const RUSTUP_TIME_LIMIT_MS = 300_000;

const condaPrefix = join(cache, `rust-${RUST_VERSION}`);

/**
 * The environment with a folder first on PATH.
 * @param {string} folder
 * @returns {Environment}
 */
function withPath(folder) {
  // Windows spells it `Path`, and a copy of the environment no longer ignores case.
  const name = Object.keys(process.env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  return { ...process.env, [name]: folder + delimiter + process.env.PATH };
}

/**
 * The environment, if its rustc is new enough, and has the wasm target and the source of its standard library.
 * @param {Environment} env
 */
function ifUsable(env) {
  const version = output('rustc', ['--version'], { env })?.split(' ')[1];
  if (!version || version.localeCompare(RUST_VERSION, 'en', { numeric: true }) < 0) return undefined;
  const libraries = output('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET], { env });
  const source = join(output('rustc', ['--print', 'sysroot'], { env }) ?? '', 'lib/rustlib/src/rust/library');
  return libraries && existsSync(libraries) && existsSync(source) ? env : undefined;
}

function cachedByConda() {
  return ifUsable(withPath(join(condaPrefix, isWindows ? 'Library/bin' : 'bin')));
}

function cachedByRustup() {
  const env = { ...process.env, RUSTUP_AUTO_INSTALL: '0' };
  const rustc = output('rustup', ['which', '--toolchain', RUST_VERSION, 'rustc'], { env });
  return rustc ? ifUsable(withPath(dirname(rustc))) : undefined;
}

function installWithConda() {
  const conda = ['micromamba', 'mamba', 'conda'].map(which).find(Boolean);
  if (!conda) return undefined;
  announce(`installing Rust ${RUST_VERSION} from conda-forge into ${condaPrefix}`);
  rmSync(condaPrefix, { recursive: true, force: true }); // what an interrupted install left
  const packages = ['rust', 'rust-src', `rust-std-${WASM_TARGET}`].map((name) => `${name}=${RUST_VERSION}`);
  attempt(conda, ['create', '-y', '-q', '-p', condaPrefix, '--override-channels', '-c', 'conda-forge', ...packages]);
  return cachedByConda();
}

function installWithRustup() {
  if (!which('rustup')) return undefined;
  announce(`installing Rust ${RUST_VERSION} with rustup`);
  const parts = ['--profile', 'minimal', '--component', 'clippy,rustfmt,rust-src', '--target', WASM_TARGET];
  attempt('rustup', ['toolchain', 'install', RUST_VERSION, '--no-self-update', ...parts], {
    timeout: RUSTUP_TIME_LIMIT_MS,
  });
  return cachedByRustup();
}

/**
 * An environment in which `cargo` can build for wasm.
 * @returns {Environment}
 */
export function ensureRust() {
  return (
    ifUsable({ ...process.env }) ??
    cachedByConda() ??
    cachedByRustup() ??
    installWithConda() ??
    installWithRustup() ??
    fail(
      `the build needs Rust ${RUST_VERSION} or newer with the ${WASM_TARGET} target and rust-src, and could not install it. ` +
        `Install rustup (https://rustup.rs) or micromamba and try again, or put such a toolchain on PATH.`,
    )
  );
}

/**
 * The version of wasm-bindgen that a folder's Cargo.lock holds.
 * @param {string} folder
 */
function lockedWasmBindgen(folder) {
  const lockfile = join(folder, 'Cargo.lock');
  const version = /name = "wasm-bindgen-shared"\s+version = "(.+)"/.exec(readFileSync(lockfile, 'utf8'))?.[1];
  return version ?? fail(`${lockfile} does not list wasm-bindgen.`);
}

/**
 * The wasm-bindgen program, which must be of the very version that the crate is locked to.
 * @param {Environment} env From `ensureRust`.
 */
export function ensureWasmBindgen(env) {
  const source = join(root, 'scripts/wasm-bindgen');
  const version = lockedWasmBindgen(root);
  if (lockedWasmBindgen(source) !== version) {
    fail(`Cargo.lock has wasm-bindgen ${version}. Give that version in ${source}, and run \`cargo update\` there.`);
  }
  const prefix = join(cache, `wasm-bindgen-${version}`);
  const cached = join(prefix, 'bin', 'wasm-bindgen');
  const found = ['wasm-bindgen', cached].find((program) => output(program, ['--version'])?.split(' ')[1] === version);
  if (found) return found;
  announce(`compiling wasm-bindgen ${version} into ${prefix}; this takes a few minutes, once`);
  const scratch = join(prefix, 'target');
  // An unoptimised build compiles much sooner, and is quick enough for one small module.
  const what = ['--path', source, '--locked', '--debug'];
  run('cargo', ['install', ...what, '--force', '--root', prefix, '--target-dir', scratch], { env });
  rmSync(scratch, { recursive: true });
  return cached;
}
