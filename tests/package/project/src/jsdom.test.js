import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import run from './program.js';

test('the program runs beside a DOM', { timeout: 0 }, async () => {
  expect(globalThis.navigator.userAgent).toContain('jsdom');
  writeFileSync('result.json', JSON.stringify(await run()));
});
