// The package as a user gets it: packed, and installed in a project outside the checkout.
import { exec } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { root } from '../../scripts/lib/system.js';

export const read = (...path: string[]): string => readFileSync(join(...path), 'utf8');

export const manifest = JSON.parse(read(root, 'package.json'));
export const readmeExample = /```js\n([^]*?)```/.exec(read(root, 'README.md'))![1];

/**
 * What package.json exports as JavaScript that needs only three: the name to import, and the file's path in the package.
 * `clatter/react` needs its optional peers, so it has no `default` condition, and react.test.ts covers it.
 */
export const entryPoints = Object.entries<{ default?: string }>(manifest.exports).flatMap(([path, target]) =>
  target.default?.endsWith('.js') ? [{ name: `clatter${path.slice(1)}`, file: target.default }] : [],
);

/** One that the build lacks fails a test of its own, rather than every host's. */
export const builtEntryPoints = entryPoints.filter(({ file }) => existsSync(join(root, file)));

/** Without what vitest sets, which would put the project's tools in test mode. */
export const userEnvironment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(VITEST.*|NODE_ENV|NODE_PATH|TEST|MODE|DEV|PROD|SSR|BASE_URL|FORCE_COLOR)$/.test(name),
    ),
  ),
  NO_COLOR: '1',
  // These keep Bun, Deno and Next.js from calling home.
  DO_NOT_TRACK: '1',
  DENO_NO_UPDATE_CHECK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
};

/** What a command prints. If it fails, the error holds all that it said. */
export function shell(command: string, cwd: string, env: NodeJS.ProcessEnv = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    exec(command, { cwd, env: { ...userEnvironment, ...env } }, (error, stdout, stderr) => {
      if (error) reject(new Error(`${command}\n${stdout}${stderr}`));
      else resolve(stdout.trim());
    });
  });
}

/** An empty project, which is deleted after the tests of the calling file or `describe`. */
export function useProject(): string {
  const project = realpathSync(mkdtempSync(join(tmpdir(), 'clatter-')));
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  afterAll(() => rmSync(project, { recursive: true }));
  return project;
}

export const NPM_INSTALL = 'npm install --prefer-offline --no-audit --no-fund';

/** Packs the present build into a project, and installs it with any other packages. Returns the tarball's name. */
export async function installTarball(project: string, ...others: string[]): Promise<string> {
  const tarball = await shell(`npm pack --ignore-scripts --pack-destination "${project}"`, root);
  await shell(`${NPM_INSTALL} ./${tarball} ${others.join(' ')}`, project);
  return tarball;
}

export async function runInNode(project: string, code: string): Promise<string> {
  writeFileSync(join(project, 'main.js'), code);
  return shell('node main.js', project);
}

/** A module whose default export lists the names that each entry point exports. */
export const entryPointsProgram = `
${builtEntryPoints.map(({ name }, index) => `import * as entry${index} from '${name}';`).join('\n')}

export default () => ({
  ${builtEntryPoints.map(({ name }, index) => `'${name}': Object.keys(entry${index}).sort(),`).join('\n')}
});
`;
