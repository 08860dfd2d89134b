import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { EXAMPLES } from '../../../scripts/gallery/browser.js';

/** The folder of every example. */
export const names = readdirSync(EXAMPLES).filter(
  (name) => name !== 'source' && existsSync(join(EXAMPLES, name, 'main.ts')),
);
