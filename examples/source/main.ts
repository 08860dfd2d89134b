// Shows the files of the folder that the address names, as in source/?pour. They are bundled, so any host will do.
import highlighter from 'highlight.js/lib/core';
import json from 'highlight.js/lib/languages/json';
import typescript from 'highlight.js/lib/languages/typescript';
import { append } from '../common/dom.js';

highlighter.registerLanguage('json', json);
highlighter.registerLanguage('ts', typescript);

const texts = import.meta.glob<string>(['../*/*.{ts,json}', '!../{dist,plugins,source}/*'], {
  query: '?raw',
  import: 'default',
  eager: true,
});
const files = Object.entries(texts).map(([path, text]) => {
  const [, folder, name] = path.split('/');
  return { folder, name, text };
});
const main = document.querySelector('main')!;
const nav = document.querySelector('nav')!;

function addLink(textContent: string, href: string): HTMLElement {
  return append(nav, 'a', { className: 'button', textContent, href });
}

function showFolder(folder: string): void {
  const isExample = folder !== 'common';
  const first = isExample ? 'main.ts' : 'stage.ts';
  const own = files.filter((file) => file.folder === folder);
  own.sort((a, b) => Number(b.name === first) - Number(a.name === first));

  document.title = `${folder} · source · clatter`;
  document.querySelector('h1')!.textContent = `examples/${folder}`;
  if (isExample) addLink('Run it', `../${folder}/`).classList.add('primary');
  for (const { name, text } of own) {
    addLink(name, `#${name}`);
    append(main, 'h2', { textContent: name, id: name });
    const className = `language-${name.split('.').at(-1)}`;
    highlighter.highlightElement(append(append(main, 'pre'), 'code', { textContent: text, className }));
  }
  if (isExample) addLink('../common', '?common');
}

const folders = [...new Set(files.map(({ folder }) => folder))];
const query = new URLSearchParams(location.search);
const wanted = folders.find((folder) => query.has(folder));
if (wanted) showFolder(wanted);
else for (const folder of folders) addLink(folder, `?${folder}`);
