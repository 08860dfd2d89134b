// The package as a user gets it: packed, and installed in an empty project outside the checkout.
import { execSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../scripts/lib/system.js';

const read = (...path) => readFileSync(join(...path), 'utf8');

const readmeExample = /```js\n([^]*?)```/.exec(read(root, 'README.md'))[1];
const oldestThree = JSON.parse(read(root, 'package.json')).peerDependencies.three.replace('>=', '');
const lockedThree = JSON.parse(read(root, 'node_modules/three/package.json')).version;

function shell(command, cwd) {
  try {
    return execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
  } catch (error) {
    throw new Error(`${command}\n${error.stdout}${error.stderr}`, { cause: error });
  }
}

let folder, tarball;

beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'clatter-'));
  shell(`npm pack --ignore-scripts --pack-destination "${folder}"`, root);
  tarball = join(folder, readdirSync(folder)[0]);
});
afterAll(() => rmSync(folder, { recursive: true }));

/** A new project that depends on the tarball and on one version of three. */
function install(three) {
  const project = mkdtempSync(join(folder, 'project-'));
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  shell(`npm install --prefer-offline "${tarball}" three@${three} @types/three@~${three}`, project);
  return project;
}

function runInNode(project, code) {
  writeFileSync(join(project, 'main.js'), code);
  return shell('node main.js', project);
}

describe.each([oldestThree, lockedThree])('beside three %s', (three) => {
  let project;
  beforeAll(() => void (project = install(three)));

  test("the README's example drops a crate in Node", () => {
    expect(runInNode(project, readmeExample)).toBe('0.50');
  });

  test.each(['nodenext', 'preserve'])(
    'the types accept that example and refuse a mistake, with module %s',
    (module) => {
      const mistake = "// @ts-expect-error\nworld.addBody(crate, { collider: 'cube' });\n";
      writeFileSync(join(project, 'main.ts'), readmeExample + mistake);
      const tsc = join(root, 'node_modules/typescript/bin/tsc');
      // The declarations are checked too, except beside old ones of three's that today's TypeScript refuses.
      const flags = `--strict --noEmit --target es2022 --module ${module} --skipLibCheck ${three === oldestThree}`;
      expect(shell(`node "${tsc}" ${flags} main.ts`, project)).toBe('');
    },
  );
});

describe('the installed files', () => {
  let project, installed;
  beforeAll(() => {
    project = install(lockedThree);
    installed = join(project, 'node_modules/clatter');
  });

  test('are the build, the licence and the README', () => {
    expect(readdirSync(installed).sort()).toEqual(['LICENSE', 'README.md', 'dist', 'package.json']);
  });

  test('offer the bare module as clatter/clatter.wasm', () => {
    const code = `
      import { readFileSync } from 'node:fs';
      console.log(WebAssembly.validate(readFileSync(new URL(import.meta.resolve('clatter/clatter.wasm')))));`;
    expect(runInNode(project, code)).toBe('true');
  });

  test("hold no path of the builder's machine, and nothing that a bundler would take for an asset", () => {
    const dist = join(installed, 'dist');
    const files = readdirSync(dist, { recursive: true }).filter((file) => /\.(js|ts|wasm)$/.test(file));
    const unwanted = [root + sep, homedir() + sep + '.', 'import.meta.url'];
    expect(files).toContain('clatter.wasm');
    expect(files.filter((file) => unwanted.some((text) => read(dist, file).includes(text)))).toEqual([]);
  });
});
