// Folders and child processes, for scripts that must run before any package is installed.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

/** @typedef {import('node:child_process').SpawnSyncOptions} Options */

export const isWindows = process.platform === 'win32';

/** The checkout. */
export const root = resolve(import.meta.dirname, '../..');

/** Where tools are kept, so that every clone and every install from a git URL shares them. */
export const cache = join(
  process.env.XDG_CACHE_HOME || (isWindows && process.env.LOCALAPPDATA) || join(homedir(), '.cache'),
  'clatter',
);

/**
 * Runs a program in the checkout, and says whether it succeeded. All of its output goes to stderr, because
 * `npm pack` builds first and its callers read stdout.
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 */
export function attempt(program, args, options) {
  return spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

/**
 * Runs a program in the checkout, and ends the script if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 */
export function run(program, args, options) {
  if (!attempt(program, args, options)) fail(`\`${[program, ...args].join(' ')}\` failed.`);
}

/**
 * What a program prints, or undefined if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 */
export function output(program, args, options) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, ...options, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * The full path of a program on PATH.
 * @param {string} name
 */
export function which(name) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.map((folder) => join(folder, isWindows ? `${name}.exe` : name)).find(existsSync);
}

/** @param {string} message */
export function announce(message) {
  console.error(`clatter: ${message}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  announce(message);
  process.exit(1);
}
