// One set of bindings serves the plain module and the threaded one. They are the threaded one's, as only those allow for
// shared memory. ts/wasm/runtime.ts instantiates the module, as a bundler would.
import { fail } from './system.js';

/**
 * No option keeps wasm-bindgen from making shared memory on import, which throws on a page that is not isolated.
 * @param {string} glue
 */
export function withoutMemory(glue) {
  const lines = glue.split('\n');
  const kept = lines.filter((line) => !line.startsWith('export const memory = '));
  return kept.length === lines.length - 1
    ? kept.join('\n')
    : fail("wasm-bindgen's output has changed. Update bindings.js.");
}

/** What the generated declarations lack. Without `Symbol.dispose`, users would need a `lib` setting for it. */
export const MORE_TYPES = `
export function __wbg_set_wasm(exports: WebAssembly.Exports): void;

declare global {
  interface SymbolConstructor {
    readonly dispose: unique symbol;
  }
}
`;
