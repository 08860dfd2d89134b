// Writes the module as a JavaScript string, which ts/wasm/embedded.ts reads back.
//
// Base64 spells a run of bytes in three ways, depending on where it starts, which hides repeats from gzip and costs a
// third more. Here a byte always has one spelling: a single letter if it is common, and otherwise a shift and a letter.
//
// The indices of locals are written apart, after all the rest. Code repeats itself far more without them, which takes a
// sixth off the download.

/** None of these means anything in a string, a template, a replacement pattern or an inline script. */
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-';
/** The nth of these moves the next letter on by n alphabets. */
const SHIFTS = '.,;';

/** The opcodes `local.get`, `local.set` and `local.tee`. Other bytes with these values do no harm. */
const LOCAL_OPCODES = [0x20, 0x21, 0x22];

/**
 * Every value of a byte, the commonest first.
 * @param {Uint8Array} binary
 */
function byFrequency(binary) {
  const counts = new Uint32Array(256);
  for (const byte of binary) counts[byte]++;
  return [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
}

/**
 * The source of a module that holds `binary`, and its type declarations.
 * @param {Uint8Array} binary
 */
export function embed(binary) {
  const values = byFrequency(binary);
  const spellings = ['', ...SHIFTS].flatMap((shift) => [...LETTERS].map((letter) => shift + letter));
  const spellingOf = new Map(values.map((value, rank) => [value, spellings[rank]]));
  let [code, locals, isLocal] = ['', '', false];
  for (const byte of binary) {
    if (isLocal) locals += spellingOf.get(byte);
    else code += spellingOf.get(byte);
    isLocal = !isLocal && LOCAL_OPCODES.includes(byte);
  }
  const fields = { letters: LETTERS, shifts: SHIFTS, values, code, locals };
  return {
    source: `export const binary = ${JSON.stringify(fields)};\n`,
    types:
      'export const binary: { letters: string; shifts: string; values: number[]; code: string; locals: string };\n',
  };
}
