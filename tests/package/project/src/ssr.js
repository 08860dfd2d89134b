import { createServer } from 'vite';

const server = await createServer({ appType: 'custom', logLevel: 'warn', server: { middlewareMode: true, ws: false } });
await server.ssrLoadModule('/src/node.js');
await server.close();
