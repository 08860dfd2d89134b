// Reads back a module that scripts/lib/embed.js wrote as text.
import type { binary } from './generated/binary.js';

const ASCII_CODES = 128;

export type EmbeddedModule = typeof binary;

export function embeddedBytes({ letters, shifts, values, code, locals }: EmbeddedModule): Uint8Array<ArrayBuffer> {
  const ranks = new Uint8Array(ASCII_CODES);
  for (let index = 0; index < letters.length; index++) ranks[letters.charCodeAt(index)] = index;
  for (let index = 0; index < shifts.length; index++) ranks[shifts.charCodeAt(index)] = (index + 1) * letters.length;
  const [first, second] = [code, locals].map((text) => decode(text, ranks, letters.length, Uint8Array.from(values)));
  return interleave(first, second);
}

/** Puts the next of `locals` after each `local.get`, `local.set` and `local.tee`. */
function interleave(code: Uint8Array, locals: Uint8Array): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(code.length + locals.length);
  for (let read = 0, local = 0; read < code.length; read++) {
    const byte = (bytes[read + local] = code[read]);
    if (byte >= 0x20 && byte <= 0x22) bytes[read + 1 + local] = locals[local++];
  }
  return bytes;
}

function decode(text: string, ranks: Uint8Array, letterCount: number, values: Uint8Array): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let written = 0;
  for (let read = 0; read < text.length; read++) {
    let rank = ranks[text.charCodeAt(read)];
    if (rank >= letterCount) rank += ranks[text.charCodeAt(++read)];
    bytes[written++] = values[rank];
  }
  return bytes.subarray(0, written);
}
