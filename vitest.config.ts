import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: [{ find: /^clatter$/, replacement: fileURLToPath(new URL('ts/index.ts', import.meta.url)) }] },
  test: {
    include: ['tests/**/*.test.ts'],
    // These only catch a hang: no test depends on how fast the machine is.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
