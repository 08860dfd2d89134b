// Writes the module as a JavaScript string, which ts/wasm/embedded.ts reads back.
//
// Base64 spells a run of bytes in three ways, depending on where it starts, which hides repeats from gzip and costs a
// third more. Here a byte always has one spelling: a single letter if it is common, and otherwise a shift and a letter.

/** None of these means anything in a string, a template, a replacement pattern or an inline script. */
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-';
/** The nth of these moves the next letter on by n alphabets. */
const SHIFTS = '.,;';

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
  const text = Array.from(binary, (byte) => spellingOf.get(byte)).join('');
  const fields = { letters: LETTERS, shifts: SHIFTS, values, text };
  return {
    source: `export const binary = ${JSON.stringify(fields)};\n`,
    types: 'export const binary: { letters: string; shifts: string; values: number[]; text: string };\n',
  };
}
