// Writes the module as JavaScript strings, which ts/wasm/embedded.ts reads back.
//
// Base64 spells a run of bytes in three ways, depending on where it starts, which hides repeats from gzip and costs a
// third more. Here a byte always has one spelling: a single letter if it is common, and otherwise a shift and a letter.
//
// Each kind of operand is written apart from the opcodes, as code repeats itself far more without them (Ernst et al., "Code
// Compression", 1997). A finite automaton says which stream the next byte is in. It follows the code only roughly, and the
// other sections not at all, which does no harm as the reader runs the same one. A local is given by how lately it was used.

/** None of these means anything in a string, a template, a replacement pattern or an inline script. */
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-';
/** The nth of these moves the next letter on by n alphabets. */
const SHIFTS = '.,;';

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

/**
 * Some bytes as text, and every value of a byte in the order of its spelling, which is the commonest first.
 * @param {number[]} bytes
 */
function spell(bytes) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  const values = [...BYTES].sort((a, b) => counts[b] - counts[a]);
  const spellings = ['', ...SHIFTS].flatMap((shift) => [...LETTERS].map((letter) => shift + letter));
  const spellingOf = new Map(values.map((value, rank) => [value, spellings[rank]]));
  return {
    values: values.filter((value) => counts[value] > 0),
    text: bytes.map((byte) => spellingOf.get(byte)).join(''),
  };
}

/**
 * The source of a module that holds `binary`, and its type declarations.
 * @param {Uint8Array} binary
 */
export function embed(binary) {
  const names = Object.keys(STATES);
  const streamOf = names.map((name) => STREAMS.indexOf(STATES[name].stream));
  const transitions = names.flatMap((name) => BYTES.map((byte) => names.indexOf(STATES[name].next(byte))));
  const streams = STREAMS.map(() => /** @type {number[]} */ ([]));
  let state = 0;
  for (const byte of binary) {
    streams[streamOf[state]].push(byte);
    state = transitions[256 * state + byte];
  }
  streams[0] = moveToFront(streams[0]);
  const fields = {
    letters: LETTERS,
    shifts: SHIFTS,
    streamOf,
    transitions: spell(transitions),
    streams: streams.map(spell),
  };
  const spelt = '{ values: number[]; text: string }';
  return {
    source: `export const binary = ${JSON.stringify(fields)};\n`,
    types: `export const binary: { letters: string; shifts: string; streamOf: number[]; transitions: ${spelt}; streams: ${spelt}[] };\n`,
  };
}
