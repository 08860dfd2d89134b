import { afterEach } from 'vitest';

/** What the package says of an option that it cannot use. */
export const OPTION_WARNING = /^clatter: .*(no option|applies only)/;

/** Those that the running test has drawn. */
export const optionWarnings: string[] = [];

/** For a file or a suite that passes wrong options on purpose. */
export function allowWrongOptions() {
  // It runs before the check in setup.ts, which was registered earlier.
  afterEach(() => void optionWarnings.splice(0));
}
