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

/** Stands for a run that has come before. gzip looks back only 32 kB, and the instances of one function lie farther apart. */
const REPEAT = '~';
/** gzip does better with shorter runs. */
const LEAST_REPEAT = 40;
/** Replaces that in a module that has a base, which gzip does not see. */
const LEAST_REPEAT_WITH_BASE = 16;
/** So many earlier runs that start alike are compared. */
const MOST_CANDIDATES = 200;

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
 * Finds the long runs that have come before, greedily and at any distance (Ziv and Lempel, 1977).
 * @param {number[]} own
 * @param {number[]} known Bytes that the reader already has, which count as having come before.
 * @returns {(number | { distance: number, length: number })[]} Each byte that is in none, and each run.
 */
function findRepeats(own, known) {
  const bytes = [...known, ...own];
  const least = known.length > 0 ? LEAST_REPEAT_WITH_BASE : LEAST_REPEAT;
  const text = Buffer.from(bytes).toString('latin1');
  /** @type {Map<string, number[]>} */
  const places = new Map();
  const parts = [];
  for (let at = 0; at < bytes.length;) {
    let longest = { distance: 0, length: 0 };
    const candidates = at < known.length ? [] : places.get(text.slice(at, at + least));
    for (const from of candidates ?? []) {
      let length = least;
      while (at + length < bytes.length && bytes[from + length] === bytes[at + length]) length++;
      if (length > longest.length) longest = { distance: at - from, length };
    }
    if (at >= known.length) parts.push(longest.length > 0 ? longest : bytes[at]);
    for (const end = at + Math.max(longest.length, 1); at < end; at++) {
      const start = text.slice(at, at + least);
      places.set(start, [at, ...(places.get(start) ?? []).slice(0, MOST_CANDIDATES - 1)]);
    }
  }
  return parts;
}

/**
 * Some bytes as text, with every value of a byte in the order of its spelling, which is the commonest first, and the distance
 * and the length of each repeat.
 * @param {number[]} bytes
 * @param {number[]} [known] See {@link findRepeats}.
 */
function spell(bytes, known = []) {
  const parts = findRepeats(bytes, known);
  const repeats = parts.filter((part) => typeof part === 'object');
  const counts = new Uint32Array(256);
  for (const part of parts) if (typeof part === 'number') counts[part]++;
  const values = [...BYTES].sort((a, b) => counts[b] - counts[a]);
  const spellings = ['', ...SHIFTS].flatMap((shift) => [...LETTERS].map((letter) => shift + letter));
  const spellingOf = new Map(values.map((value, rank) => [value, spellings[rank]]));
  return {
    length: bytes.length,
    values: values.filter((value) => counts[value] > 0),
    text: parts.map((part) => (typeof part === 'number' ? spellingOf.get(part) : REPEAT)).join(''),
    distances: repeats.map(({ distance }) => distance),
    lengths: repeats.map(({ length }) => length),
  };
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
  return streams;
}

/**
 * The source of a module that holds `binary`, and its type declarations.
 * @param {Uint8Array} binary
 * @param {Uint8Array} base A module that the reader will have too. What the two share is then left out.
 */
export function embed(binary, base = new Uint8Array()) {
  const known = splitIntoStreams(base);
  const fields = {
    letters: LETTERS,
    shifts: SHIFTS,
    repeat: REPEAT,
    streamOf: STREAM_OF,
    transitions: spell(TRANSITIONS),
    streams: splitIntoStreams(binary).map((stream, index) => spell(stream, known[index])),
  };
  const spelt = '{ length: number; values: number[]; text: string; distances: number[]; lengths: number[] }';
  return {
    source: `export const binary = ${JSON.stringify(fields)};\n`,
    types: `export const binary: { letters: string; shifts: string; repeat: string; streamOf: number[]; transitions: ${spelt}; streams: ${spelt}[] };\n`,
  };
}
