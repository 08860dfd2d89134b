// Prints the page as a server renders it.
import { renderToString } from 'react-dom/server';
import { createElement } from 'react';
import { createServer } from 'vite';

const vite = await createServer({ server: { middlewareMode: true, ws: false }, logLevel: 'silent' });
const { App } = await vite.ssrLoadModule('/src/app.tsx');
console.log(renderToString(createElement(App)));
await vite.close();
