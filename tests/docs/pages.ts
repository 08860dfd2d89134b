// Reads the programs out of the README and the manual.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

export const root = join(import.meta.dirname, '../..');

/** A fenced block, with the reason why it cannot run if one precedes it, or else a comment that sets the stage. */
const CODE = /(<!-- not run: [^>]+-->\s+)?^```([jt]s|tsx)\n([^]*?)^```|^<!-- setup\n([^]*?)^-->/gm;

/** A line such as `console.log(y); // 0.50: half under` promises what it prints. */
const PROMISE = /console\.log\(.*\); \/\/ ((?:[-\d[]|true|false)[^:\n]*)/g;

export interface Page {
  readonly path: string;
  /** A name for the file of its program. */
  readonly file: string;
  /** All of its code, on the lines that it has in the page. */
  readonly checked: string;
  /** The same, without the blocks that cannot run in Node. */
  readonly runnable: string;
  readonly promises: readonly string[];
}

const blank = (text: string) => text.replace(/[^\n]/g, '');

function readPage(path: string): Page {
  const text = readFileSync(join(root, path), 'utf8');
  let checked = '';
  let runnable = '';
  let end = 0;
  let extension = 'js';
  for (const match of text.matchAll(CODE)) {
    const [whole, excuse, language, block, setup] = match;
    const code = block ?? setup;
    const start = match.index + whole.lastIndexOf(code);
    const gap = blank(text.slice(end, start));
    checked += gap + code;
    runnable += gap + (excuse ? blank(code) : code);
    end = start + code.length;
    if (language?.startsWith('ts') && extension !== 'tsx') extension = language;
  }
  const promises = Array.from(runnable.matchAll(PROMISE), ([, output]) => output);
  return { path, file: `${basename(path, '.md')}.${extension}`, checked, runnable, promises };
}

export const manual = readdirSync(join(root, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

export const pagesWithCode = ['README.md', ...manual].map(readPage).filter(({ checked }) => checked !== '');
