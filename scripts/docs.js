// Writes the gallery, the manual and the API reference as one static site, and fails if a link in it is broken.
import { join } from 'node:path';
import { build } from 'vite';
import { fail, root, run } from './lib/system.js';
import { findBrokenLinks } from './site/links.js';

const site = join(root, 'docs/dist');

await build({ root: join(root, 'examples'), logLevel: 'warn', build: { outDir: site, emptyOutDir: true } });
run(process.execPath, ['scripts/site/manual.js', join(site, 'docs')]);

const broken = findBrokenLinks(site);
if (broken.length > 0) fail(`the site has broken links:\n${broken.join('\n')}`);
console.log('The site is in docs/dist. To see it, run: npx vite preview examples --outDir ../docs/dist');
