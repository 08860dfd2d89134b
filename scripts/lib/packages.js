import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { announce, isWindows, root, run } from './system.js';

/**
 * Installs a folder's locked npm packages, unless they are there.
 * @param {string} folder
 */
export function ensurePackages(folder) {
  if (existsSync(join(folder, 'node_modules'))) return;
  announce(`installing the npm packages of ${folder}`);
  // Without scripts, or `prepare` would start a second build inside this one.
  run('npm', ['ci', '--ignore-scripts', '--include=dev'], { cwd: folder, shell: isWindows });
}

/**
 * Runs a JavaScript program from the checkout's packages.
 * @param {string} path Below node_modules.
 * @param {string[]} args
 */
export function runPackage(path, args) {
  run(process.execPath, [join(root, 'node_modules', path), ...args]);
}
