// The tarball in project/, which has every bundler and checker. The tests take turns in its one install.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { ISOLATION, useHosts } from './hosts.js';
import {
  builtEntryPoints,
  entryPoints,
  entryPointsProgram,
  installTarball,
  read,
  readmeExample,
  shell,
  useProject,
} from './support.js';

const project = useProject();
const { 'Next.js': next, ...hosts } = useHosts(project);
let tarball: string, heightsInNode: number[], namesInNode: Record<string, string[]>, hullsInNode: unknown[];

beforeAll(async () => {
  cpSync(join(import.meta.dirname, 'project'), project, { recursive: true });
  writeFileSync(join(project, 'programs/entry-points.js'), entryPointsProgram);
  tarball = await installTarball(project, '--include=dev');
  heightsInNode = (await hosts.Node('ball')) as typeof heightsInNode;
  namesInNode = (await hosts.Node('entry-points')) as typeof namesInNode;
  hullsInNode = (await hosts.Node('ring')) as typeof hullsInNode;
}, 600_000);

describe('in Node', () => {
  test('a ball falls and comes to rest on the floor', () => {
    expect(heightsInNode[0]).toBeGreaterThan(1.99);
    expect(Math.abs(heightsInNode[179] - 0.5)).toBeLessThan(0.005);
  });

  test('a ring is decomposed', () => {
    expect(hullsInNode.length).toBeGreaterThan(4);
  });

  test.each(entryPoints)('$name has exports', ({ name }) => {
    expect(namesInNode[name] ?? []).not.toEqual([]);
  });
});

describe.each(Object.entries(hosts).filter(([name]) => name !== 'Node'))('with %s', (_, run) => {
  test('the ball falls as in Node, to the bit', async () => {
    expect(await run('ball')).toEqual(heightsInNode);
  });

  test('a ring is decomposed as in Node, to the bit', async () => {
    expect(await run('ring')).toEqual(hullsInNode);
  });

  test('every entry point exports what it does in Node', async () => {
    expect(await run('entry-points')).toEqual(namesInNode);
  });
});

test('with Next.js, a server component and a client one both get what Node does', async () => {
  const inNode = { heights: heightsInNode, names: namesInNode };
  expect(await next('ball-and-names')).toEqual({ server: inNode, client: inNode });
});

test.each([
  ['Cloudflare Workers of 2024', false],
  ['Cloudflare Workers of 2026', true],
] as const)('with %s, joints break and scenes rewind, on one thread', async (name, hasWeakRef) => {
  expect(await hosts[name]('weak')).toEqual({ hasWeakRef, threads: 1, broken: [true, false], isFirstBack: true });
});

test.each(['Bun', 'Deno'] as const)('with %s too, two threads get the bits of one', async (name) => {
  expect(await hosts[name]('threads')).toEqual({ count: 2, positions: await hosts.Node('pile') });
});

test.each(['Vite dev', 'Vite build', 'webpack'] as const)(
  'with %s, a module worker without fetch gets the same bits, from the embedded module or a compiled one',
  async (name) => {
    expect(await hosts[name]('workers')).toEqual({ page: heightsInNode, worker: heightsInNode, edge: heightsInNode });
  },
);

test.each(['Node', 'Vite dev', 'Vite build'] as const)('with %s, two threads get the bits of one', async (name) => {
  const positions = await hosts.Node('pile');
  expect(await hosts[name]('threads', ISOLATION)).toEqual({ count: 2, positions });
});

describe("the README's example, bundled without three,", () => {
  beforeAll(async () => {
    writeFileSync(join(project, 'hello.js'), readmeExample);
    const flags = '--bundle --minify --format=esm --external:three --metafile=hello.json --outfile=hello.min.js';
    await shell(`npx --no -- esbuild hello.js ${flags}`, project);
  });

  test('runs, and is under 340 kB gzipped', async () => {
    expect(await shell('node hello.min.js', project)).toBe('0.50');
    expect(gzipSync(readFileSync(join(project, 'hello.min.js'))).length).toBeLessThan(340_000);
  });

  test('grows by under a sixth with threads', async () => {
    writeFileSync(join(project, 'threaded.js'), `${readmeExample}\nexport { initThreads } from 'clatter/threads';`);
    const flags = '--bundle --minify --format=esm --external:three --outfile=threaded.min.js';
    await shell(`npx --no -- esbuild threaded.js ${flags}`, project);
    const sizeOf = (file: string) => gzipSync(readFileSync(join(project, file))).length;
    expect(sizeOf('threaded.min.js') / sizeOf('hello.min.js')).toBeLessThan(7 / 6);
  });

  test('holds one wasm module, and nothing of another entry point or package', () => {
    const { inputs } = JSON.parse(read(project, 'hello.json')).outputs['hello.min.js'];
    const files = Object.keys(inputs).filter((file) => file !== 'hello.js');
    const [own, ...others] = builtEntryPoints.map(({ file }) =>
      posix.join('node_modules/clatter', posix.dirname(file), '/'),
    );
    expect(files.filter((file) => !file.startsWith(own) || others.some((folder) => file.startsWith(folder)))).toEqual(
      [],
    );
    expect(files.filter((file) => file.includes('concave'))).toEqual([]);
    expect(files.filter((file) => inputs[file].bytesInOutput > 200_000)).toHaveLength(1);
  });
});

describe('the tarball', () => {
  test('draws no remark from publint', async () => {
    expect(await shell(`npx --no -- publint run ${tarball} --strict`, project)).toContain('All good');
  });

  test('has types that resolve for every ES module user', async () => {
    const flags = '--profile esm-only --no-definitely-typed';
    expect(await shell(`npx --no -- attw ${tarball} ${flags}`, project)).toContain('🟢');
  });
});
