import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

/** These share one engine in each worker, which saves decoding and compiling it for every file. */
const SHARING = 'tests/{api,game,suites,soft,rows,level}/*.test.ts';
/** They need a fresh one: they fill its memory, replace its module, or count warnings that are given only once. */
const ALONE = 'tests/api/{option-names,out-of-memory,runtime}.test.ts';

export default defineConfig({
  resolve: {
    alias: [{ find: /^clatter(\/\w+)?$/, replacement: `${fileURLToPath(new URL('ts', import.meta.url))}$1/index.ts` }],
  },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'soft-step',
          provide: { solver: 'soft-step' },
          include: [SHARING],
          exclude: [ALONE],
          isolate: false,
        },
      },
      {
        extends: true,
        test: {
          name: 'xpbd',
          provide: { solver: 'xpbd' },
          include: ['tests/{api,game,suites}/*.test.ts'],
          // Nothing in these depends on the solver.
          exclude: [ALONE, 'tests/api/{helper,mass,mover,rays}.test.ts'],
          isolate: false,
        },
      },
      {
        extends: true,
        test: {
          name: 'isolated',
          provide: { solver: 'soft-step' },
          include: [ALONE, 'tests/!(api|game|suites|soft|rows|level)/**/*.test.{ts,tsx}'],
        },
      },
      {
        extends: true,
        resolve: { alias: [{ find: /^three(\/.*)?$/, replacement: 'three-r160$1' }] },
        test: {
          name: 'three-r160',
          provide: { solver: 'soft-step' },
          include: ['tests/api/as-drawn.test.ts', 'tests/components/materials.test.ts'],
          // Its addons import `three` too.
          server: { deps: { inline: [/three-r160/] } },
        },
      },
    ],
    setupFiles: ['tests/setup.ts'],
    // Vitest keeps a core back, which would leave a machine with two running one file at a time.
    maxWorkers: Math.max(availableParallelism() - 1, 2),
    // These only catch a hang: no test depends on how fast the machine is.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
