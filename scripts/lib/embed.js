// Writes the module as JavaScript strings, which ts/wasm/embedded.ts reads back.
//
// Each kind of operand is written apart from the opcodes, as code repeats itself far more without them (Ernst et al., "Code
// Compression", 1997). A finite automaton says which stream the next byte is in. It follows the code only roughly, and the
// other sections not at all, which does no harm as the reader runs the same one. A local is given by how lately it was used.
import { compress } from './compress.js';

const BYTES = [...Array(256).keys()];

/** The reader moves the values of the first to the front. */
const STREAMS = ['locals', 'opcodes', 'offsets', 'integers', 'calls', 'branches'];

/** @typedef {{ stream: string, next: (byte: number) => string }} State */

/**
 * A LEB128 number, whose last byte is under 128.
 * @type {(name: string, stream: string, after?: string) => Record<string, State>}
 */
const number = (name, stream, after = 'opcode') => ({
  [name]: { stream, next: (byte) => (byte < 128 ? after : name) },
});

/** @type {(byte: number, low: number, high: number) => boolean} */
const within = (byte, low, high) => byte >= low && byte <= high;

/** @param {number} byte */
function afterOpcode(byte) {
  if (within(byte, 0x20, 0x22)) return 'local';
  if (within(byte, 0x28, 0x3e)) return 'alignment';
  if (within(byte, 0x41, 0x42)) return 'integer';
  if (within(byte, 0x0c, 0x0d)) return 'branch';
  return { 0x10: 'call', 0x43: 'skip 4', 0x44: 'skip 8', 0xfd: 'vector' }[byte] ?? 'opcode';
}

/** @param {number} byte */
function afterVectorOpcode(byte) {
  if (byte <= 11 || within(byte, 92, 93)) return 'alignment';
  if (within(byte, 84, 91)) return 'lane alignment';
  if (within(byte, 12, 13)) return 'skip 16';
  return byte >= 128 || within(byte, 21, 34) ? 'skip 1' : 'opcode';
}

/**
 * The automaton, which starts in the first state.
 * @type {Record<string, State>}
 */
const STATES = {
  opcode: { stream: 'opcodes', next: afterOpcode },
  vector: { stream: 'opcodes', next: afterVectorOpcode },
  ...number('local', 'locals'),
  ...number('alignment', 'opcodes', 'offset'),
  ...number('offset', 'offsets'),
  ...number('lane alignment', 'opcodes', 'lane offset'),
  ...number('lane offset', 'offsets', 'skip 1'),
  ...number('integer', 'integers'),
  ...number('call', 'calls'),
  ...number('branch', 'branches'),
};
for (let count = 1; count <= 16; count++) {
  STATES[`skip ${count}`] = { stream: 'opcodes', next: () => (count > 1 ? `skip ${count - 1}` : 'opcode') };
}

/**
 * Replaces each byte by its place in a list of the values that were seen last (Bentley et al., 1986).
 * @param {number[]} bytes
 */
function moveToFront(bytes) {
  const recent = [...BYTES];
  return bytes.map((byte) => {
    const place = recent.indexOf(byte);
    recent.copyWithin(1, 0, place)[0] = byte;
    return place;
  });
}

const NAMES = Object.keys(STATES);
const STREAM_OF = NAMES.map((name) => STREAMS.indexOf(STATES[name].stream));
const TRANSITIONS = NAMES.flatMap((name) => BYTES.map((byte) => NAMES.indexOf(STATES[name].next(byte))));

/** @param {Uint8Array} binary */
function splitIntoStreams(binary) {
  const streams = STREAMS.map(() => /** @type {number[]} */ ([]));
  let state = 0;
  for (const byte of binary) {
    streams[STREAM_OF[state]].push(byte);
    state = TRANSITIONS[256 * state + byte];
  }
  streams[0] = moveToFront(streams[0]);
  return streams.map((stream) => Uint8Array.from(stream));
}

/**
 * The source of a module that holds `binary`, and its type declarations.
 * @param {Uint8Array} binary
 * @param {Uint8Array} base A module that the reader will have too. What the two share is then left out.
 */
export function embed(binary, base = new Uint8Array()) {
  const known = splitIntoStreams(base);
  const fields = {
    streamOf: STREAM_OF,
    transitions: compress(Uint8Array.from(TRANSITIONS), false),
    streams: splitIntoStreams(binary).map((stream, index) =>
      compress(stream, STREAMS[index] === 'opcodes', known[index]),
    ),
  };
  const compressed = '{ length: number; mask: number; text: string }';
  return {
    source: `export const binary = ${JSON.stringify(fields)};\n`,
    types: `export const binary: { streamOf: number[]; transitions: ${compressed}; streams: ${compressed}[] };\n`,
  };
}
