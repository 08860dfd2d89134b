// The oldest hosts that the manual names have ES2022, and nothing later.
import { World } from 'clatter';
import ts from 'typescript';
import { expect, onTestFinished, test, vi } from 'vitest';
import { root } from '../../scripts/lib/system.js';
import { read } from './support.js';

const BROWSERS = 'Chrome 115, Firefox 93, Safari 16.4';

test.each(['README.md', 'docs/installing.md'])('%s names them', (page) => {
  expect(read(root, page).replaceAll('\n', ' ').replace(/ +/g, ' ')).toContain(BROWSERS);
});

test.each(['validate', 'Module'] as const)('a host whose WebAssembly.%s refuses is told of them', (name) => {
  const refusal = vi.spyOn(WebAssembly, name).mockImplementation(function () {
    if (name === 'validate') return false;
    throw new RangeError('Compiling is disallowed on the main thread, if the buffer size is larger than 4KB.');
  });
  onTestFinished(() => refusal.mockRestore());
  expect(() => new World()).toThrow(BROWSERS);
});

test("the source is compiled for ES2022, and no package's types let in anything later", () => {
  const config = ts.parseJsonConfigFileContent(JSON.parse(read(root, 'tsconfig.json')), ts.sys, root);
  const files = ts.createProgram(config.fileNames, config.options).getSourceFiles();
  expect(config.options.target).toBe(ts.ScriptTarget.ES2022);
  expect(files.map(({ fileName }) => fileName).filter((name) => /lib\.es(202[3-9]|next)/.test(name))).toEqual([]);
});
