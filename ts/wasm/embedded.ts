// Reads back a module that scripts/lib/embed.js wrote as text.
import type { binary } from './generated/binary.js';

const ASCII_CODES = 128;
const BYTE_VALUES = 256;
/** A rank that no letter or shift has. */
const REPEAT = 255;

export type EmbeddedModule = typeof binary;

/** @param base The module that this one was written as the differences from, if it was. */
export function embeddedBytes(embedded: EmbeddedModule, base?: EmbeddedModule): Uint8Array<ArrayBuffer> {
  const { letters, shifts, repeat, streamOf, transitions, streams } = embedded;
  const ranks = new Uint8Array(ASCII_CODES);
  for (let index = 0; index < letters.length; index++) ranks[letters.charCodeAt(index)] = index;
  for (let index = 0; index < shifts.length; index++) ranks[shifts.charCodeAt(index)] = (index + 1) * letters.length;
  ranks[repeat.charCodeAt(0)] = REPEAT;
  const table = decode(transitions, ranks, letters.length);
  const parts = streams.map((stream, index) =>
    decode(stream, ranks, letters.length, base && decode(base.streams[index], ranks, letters.length)),
  );
  undoMoveToFront(parts[0]);
  const joined = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  const starts = new Int32Array(parts.length + 1);
  parts.forEach((part, index) => {
    joined.set(part, starts[index]);
    starts[index + 1] = starts[index] + part.length;
  });
  return interleave(joined, starts, Uint8Array.from(streamOf), table);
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

/** Repeats may reach back into the bytes that are `known`. */
function decode(
  stream: EmbeddedModule['transitions'],
  ranks: Uint8Array,
  letterCount: number,
  known = new Uint8Array(),
): Uint8Array<ArrayBuffer> {
  const { text, distances, lengths } = stream;
  const [bytes, values] = [new Uint8Array(known.length + stream.length), Uint8Array.from(stream.values)];
  bytes.set(known);
  for (let read = 0, written = known.length, next = 0; read < text.length; read++) {
    const rank = ranks[text.charCodeAt(read)];
    if (rank === REPEAT) {
      // A run may overlap its own copy.
      for (let from = written - distances[next], left = lengths[next++]; left > 0; left--)
        bytes[written++] = bytes[from++];
    } else {
      bytes[written++] = values[rank < letterCount ? rank : rank + ranks[text.charCodeAt(++read)]];
    }
  }
  return bytes.subarray(known.length);
}
