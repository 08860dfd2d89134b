// Reads back a module that scripts/lib/embed.js wrote as text.
import { decompress } from './decompress.js';
import type { binary } from './generated/binary.js';

const BYTE_VALUES = 256;

export type EmbeddedModule = typeof binary;

/** @param base The module that this one was written as the differences from, if it was. */
export function embeddedBytes(embedded: EmbeddedModule, base?: EmbeddedModule): Uint8Array<ArrayBuffer> {
  const { streamOf, transitions, streams } = embedded;
  const parts = streams.map((stream, index) => decompress(stream, base && decompress(base.streams[index])));
  undoMoveToFront(parts[0]);
  const joined = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  const starts = new Int32Array(parts.length + 1);
  parts.forEach((part, index) => {
    joined.set(part, starts[index]);
    starts[index + 1] = starts[index] + part.length;
  });
  return interleave(joined, starts, Uint8Array.from(streamOf), decompress(transitions));
}

/** Takes each byte from the stream that the automaton's state names. `next` is where each stream has got to in `joined`. */
function interleave(
  joined: Uint8Array,
  next: Int32Array,
  streamOf: Uint8Array,
  transitions: Uint8Array,
): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(joined.length);
  for (let index = 0, state = 0; index < bytes.length; index++) {
    state = transitions[BYTE_VALUES * state + (bytes[index] = joined[next[streamOf[state]]++])];
  }
  return bytes;
}

function undoMoveToFront(bytes: Uint8Array): void {
  const recent = new Uint8Array(BYTE_VALUES).map((_, value) => value);
  for (let index = 0; index < bytes.length; index++) {
    const byte = recent[bytes[index]];
    for (let place = bytes[index]; place > 0; place--) recent[place] = recent[place - 1];
    bytes[index] = recent[0] = byte;
  }
}
