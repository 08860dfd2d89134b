// Cuts wasm-bindgen's output down to one set of bindings that serves the plain module and the threaded one.
import { fail } from './system.js';

/**
 * @param {string} text
 * @param {RegExp} pattern
 * @param {string} replacement
 */
function replace(text, pattern, replacement) {
  const changed = text.replace(pattern, replacement);
  return changed === text ? fail(`wasm-bindgen's output no longer matches ${pattern}. Update bindings.js.`) : changed;
}

/** It may be called again, to swap the instance. The module is embedded, so nothing is ever fetched. */
const START = `let failure;

export function start(module, errorFor, memory) {
    failure = errorFor;
    const imports = __wbg_get_imports();
    imports['./clatter_bg.js'].memory = memory;
    return __wbg_finalize_init(new WebAssembly.Instance(module, imports), module);
}
`;

const START_TYPE = `/** Runs the bindings on a new instance. \`errorFor\` makes what wasm throws. The threaded module takes its memory. */
export function start(module: WebAssembly.Module, errorFor: (message: string) => Error, memory?: WebAssembly.Memory): WebAssembly.Exports;
`;

/** @param {string} glue Of the plain module. */
export function adaptGlue(glue) {
  glue = replace(glue, /^(async function __wbg_load|function initSync)\([^]*/m, START);
  glue = replace(glue, /throw new Error\((getStringFromWasm0)/, 'throw failure($1');
  // Shared memory grows without emptying the views of it, and text cannot be decoded in place there.
  glue = replace(glue, /(cached\w+)\.byteLength === 0/g, '$1.buffer !== wasm.memory.buffer');
  return replace(glue, /decodeText\(getUint8ArrayMemory0\(\)\.subarray/, 'decodeText(getUint8ArrayMemory0().slice');
}

/**
 * Also drops `Symbol.dispose`, which would force a `lib` setting on users.
 * @param {string} types Of the plain module.
 */
export function adaptTypes(types) {
  return replace(replace(types, /^export type InitInput [^]*/m, START_TYPE), /^ *\[Symbol\.dispose].*\n/gm, '');
}
