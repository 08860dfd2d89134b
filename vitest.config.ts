import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: {
    alias: [{ find: /^clatter(\/\w+)?$/, replacement: `${fileURLToPath(new URL('ts', import.meta.url))}$1/index.ts` }],
  },
  test: {
    projects: [
      {
        extends: true,
        test: { name: 'soft-step', provide: { solver: 'soft-step' }, include: ['tests/**/*.test.{ts,tsx}'] },
      },
      {
        extends: true,
        test: {
          name: 'xpbd',
          provide: { solver: 'xpbd' },
          include: ['tests/{api,game,suites}/*.test.ts'],
          // Nothing in these depends on the solver.
          exclude: ['tests/api/{helper,mass,mover,out-of-memory,rays,runtime}.test.ts'],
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
