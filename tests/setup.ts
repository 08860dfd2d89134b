// A test fails if it draws a warning about an option, so the package's own calls and the tests' are known to draw none.
import { afterEach, expect } from 'vitest';
import { OPTION_WARNING, optionWarnings } from './warnings.js';

const { warn } = console;

console.warn = (...parts: unknown[]) => {
  if (OPTION_WARNING.test(String(parts[0]))) optionWarnings.push(String(parts[0]));
  else warn(...parts);
};

afterEach(() => expect(optionWarnings.splice(0), 'see allowWrongOptions in tests/warnings.ts').toEqual([]));
