// The tarball in projects that have only three.
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../scripts/lib/system.js';
import {
  entryPointsProgram,
  installTarball,
  manifest,
  read,
  readmeExample,
  runInNode,
  shell,
  useProject,
} from './support.js';

const oldestThree = manifest.peerDependencies.three.replace('>=', '');

/** The compiler's complaints, but for those about three's own declarations: today's TypeScript refuses the old ones. */
async function typeErrors(project: string, flags: string): Promise<string[]> {
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  const output = await shell(`node "${tsc}" --noEmit --pretty false ${flags}`, project).catch((error: Error) =>
    /error TS/.test(error.message) ? error.message : Promise.reject(error),
  );
  return output.split('\n').filter((line) => /error TS/.test(line) && !line.startsWith('node_modules/@types/'));
}

const oldest = { three: oldestThree, project: useProject() };
const newest = { three: 'latest', project: useProject() };

beforeAll(async () => {
  for (const { three, project } of [oldest, newest])
    await installTarball(project, `three@${three}`, `@types/three@${three}`);
}, 600_000);

describe.each([oldest, newest])('beside three $three', ({ project }) => {
  test("the README's example drops a crate in Node", async () => {
    expect(await runInNode(project, readmeExample)).toBe('0.50');
  });

  test('every entry point loads', async () => {
    expect(await runInNode(project, `${entryPointsProgram} console.log('loaded');`)).toBe('loaded');
  });

  test.each(['nodenext', 'preserve'])(
    'the types accept the example and refuse a mistake, with module %s',
    async (module) => {
      const mistake = "// @ts-expect-error\nworld.addBody(crate, { collider: 'cube' });\n";
      const compiledAhead =
        "import { useWasm } from 'clatter'; import wasm from 'clatter/clatter.wasm'; useWasm(wasm);";
      writeFileSync(join(project, 'main.ts'), readmeExample + mistake + compiledAhead + entryPointsProgram);
      expect(await typeErrors(project, `--strict --target es2022 --module ${module} main.ts`)).toEqual([]);
    },
  );
});

test('the source uses nothing that the oldest three lacks', async () => {
  const { project } = oldest;
  const source = join(project, 'source');
  for (const path of ['ts', 'tsconfig.json']) cpSync(join(root, path), join(source, path), { recursive: true });
  // The React binding is checked too, against the checkout's React and fiber.
  for (const name of ['react', 'csstype', '@types/react', '@react-three/fiber']) {
    cpSync(join(root, 'node_modules', name), join(source, 'node_modules', name), { recursive: true });
  }
  // Its methods take any { x, y, z } too, but its declarations do not yet say so.
  const tooNarrow = /type '(Vector3|Quaternion)Like' is not assignable to parameter of type '\1'/;
  expect((await typeErrors(project, '--project source')).filter((error) => !tooNarrow.test(error))).toEqual([]);
});

describe('the installed files', () => {
  const { project } = newest;
  const installed = join(project, 'node_modules/clatter');

  test('are the build, the licence and the README', () => {
    expect(readdirSync(installed).sort()).toEqual(['LICENSE', 'README.md', 'dist', 'package.json']);
  });

  test('offer the bare module as clatter/clatter.wasm', async () => {
    const code = `
        import { readFileSync } from 'node:fs';
        console.log(WebAssembly.validate(readFileSync(new URL(import.meta.resolve('clatter/clatter.wasm')))));`;
    expect(await runInNode(project, code)).toBe('true');
  });

  test("hold no path of the builder's machine, and nothing that a bundler would take for an asset", () => {
    const dist = join(installed, 'dist');
    const files = readdirSync(dist, { recursive: true, encoding: 'utf8' }).filter((file) =>
      /\.(js|ts|wasm)$/.test(file),
    );
    const holding = (text: string) => files.filter((file) => read(dist, file).includes(text));
    expect(files).toContain('clatter.wasm');
    expect([root + sep, homedir() + sep + '.'].flatMap(holding)).toEqual([]);
    // A worker's script is an asset.
    expect(holding('import.meta.url').filter((file) => !file.startsWith('threads'))).toEqual([]);
  });
});
