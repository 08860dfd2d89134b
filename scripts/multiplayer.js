// Runs the multiplayer example's server, and serves its page. Both are on loopback, at ports that are free.
import { createServer } from 'vite';
import { EXAMPLES } from './gallery/browser.js';

const vite = await createServer({ root: EXAMPLES, server: { host: '127.0.0.1' } });
await vite.listen();
// Node 20 cannot import TypeScript, so Vite compiles the server as it does the page.
const { serve } = await vite.ssrLoadModule('/multiplayer/node.ts');
const port = await serve(0);
console.log(`Open this in two or more windows: ${vite.resolvedUrls?.local[0]}multiplayer/?port=${port}`);
