import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { transformWithOxc, type Plugin } from 'vite';

const FAILURE = resolve(import.meta.dirname, '../common/failure.ts');

/** Gives every page the part of its head that all of them share. */
export function sharedHead(): Plugin {
  return {
    name: 'shared-head',
    transformIndexHtml: {
      // Before Vite's own pass, which then treats the icon as an asset.
      order: 'pre',
      handler: async () => [
        { tag: 'meta', attrs: { charset: 'utf-8' } },
        { tag: 'meta', attrs: { name: 'viewport', content: 'width=device-width, initial-scale=1' } },
        { tag: 'link', attrs: { rel: 'icon', href: '/common/icon.svg' } },
        { tag: 'script', children: (await transformWithOxc(readFileSync(FAILURE, 'utf8'), FAILURE)).code },
      ],
    },
  };
}
