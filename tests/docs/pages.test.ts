// Each page's `js` and `ts` blocks are one program, which imports the built package as a user's would.
// A block after `<!-- not run: … -->` needs a browser or another host, and is only type-checked.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import ts from 'typescript';
import { beforeAll, expect, test } from 'vitest';
import { manual, pagesWithCode, root } from './pages.js';

const folder = join(import.meta.dirname, 'dist');

const OPTIONS: ts.CompilerOptions = {
  strict: true,
  checkJs: true,
  jsx: ts.JsxEmit.ReactJSX,
  noEmit: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Preserve,
  moduleDetection: ts.ModuleDetectionKind.Force,
  types: [],
};

/** In Node, fiber loads three with `require`, of which three warns. */
const QUIET = '--disable-warning=THREE_CJS_DEPRECATED';

/** Plain JavaScript owes no annotations. */
const isImplicitAnyInJs = ({ file, code }: ts.Diagnostic) =>
  file?.fileName.endsWith('.js') && code >= 7000 && code < 7100;

const withoutSpaces = (text: string) => text.replace(/\s/g, '');

let program: ts.Program;

beforeAll(() => {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const { file, checked } of pagesWithCode) writeFileSync(join(folder, file), checked);
  const files = pagesWithCode.map(({ file }) => join(folder, file));
  program = ts.createProgram(files, OPTIONS);
});

test.each(pagesWithCode)('$path type-checks', ({ path, file }) => {
  const source = program.getSourceFile(join(folder, file))!;
  const faults = ts
    .getPreEmitDiagnostics(program, source)
    .filter((fault) => !isImplicitAnyInJs(fault))
    .map(({ start = 0, messageText }) => {
      const line = source.getLineAndCharacterOfPosition(start).line + 1;
      return `${path}:${line}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
    });
  expect(faults).toEqual([]);
});

test.each(pagesWithCode)('$path runs, and prints what it says', async ({ file, runnable, promises }) => {
  const script = join(folder, `${file}.mjs`);
  writeFileSync(script, ts.transpile(runnable, OPTIONS, file));
  const env = { ...process.env, FORCE_COLOR: '0' };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [QUIET, script], { env, timeout: 120_000 });
  expect(stderr).toBe('');
  expect(stdout.split('\n').map(withoutSpaces)).toEqual(expect.arrayContaining(promises.map(withoutSpaces)));
});

test('the README lists every page of the manual', () => {
  const readme = readFileSync(join(root, 'README.md'), 'utf8');
  expect(manual.filter((path) => !readme.includes(`](${path})`))).toEqual([]);
});

// TypeDoc checks the links between pages, but not these.
test.each(['README.md', ...manual])('the links within %s lead to headings', (path) => {
  const text = readFileSync(join(root, path), 'utf8');
  const anchorOf = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const anchors = Array.from(text.matchAll(/^#+ (.*)/gm), ([, heading]) => anchorOf(heading));
  const links = Array.from(text.matchAll(/]\(#(.*?)\)/g), ([, anchor]) => anchor);
  expect(links.filter((link) => !anchors.includes(link))).toEqual([]);
});
