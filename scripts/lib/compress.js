// Compresses bytes for ts/wasm/decompress.ts, which describes the format.
import { parserOf } from './repeats.js';

const PRECISION = 12;
const ONE = 1 << PRECISION;
const LEAST_STATE = 1 << 22;
const FINE_BITS = 8;
const ADAPTATION = 5;
const POWER = 7;
const SLOT_BITS = 7;

/** Where each group of contexts starts. */
const IS_REPEAT = 0;
const IS_SAME = 768;
const LENGTH = 1024;
const DISTANCE = LENGTH + (1 << SLOT_BITS);
const LITERAL = 2048;
const CONTEXTS = LITERAL + 256 * 256;

/** Each parse is priced by the last one. */
const PARSES = 3;

/**
 * Takes one bit. With a negative context, it takes as many as that says, which are as likely to be either.
 * @typedef {(context: number, bits: number) => void} Sink
 */

/** @type {(put: Sink, contexts: number, value: number, bits: number) => void} */
function putTree(put, contexts, value, bits) {
  for (let left = bits; left > 0; left--) put(contexts + ((value | (1 << bits)) >> left), (value >> (left - 1)) & 1);
}

/** @type {(put: Sink, contexts: number, value: number) => void} */
function putNumber(put, contexts, value) {
  const extra = Math.max(29 - Math.clz32(value), 0);
  putTree(put, contexts, 4 * extra + (value >> extra), SLOT_BITS);
  for (let left = extra; left > 0; left -= 8) {
    const count = Math.min(left, 8);
    put(-count, (value >> (left - count)) & ((1 << count) - 1));
  }
}

/**
 * How bytes are written, with the last byte for a context.
 * @param {Uint8Array} bytes
 */
function grammarOf(bytes) {
  /** @type {(at: number) => number} */
  const before = (at) => bytes[at - 1] ?? 0;
  return {
    /** @type {(put: Sink, at: number, wasRepeat: number) => void} */
    literal(put, at, wasRepeat) {
      putTree(put, IS_REPEAT + 256 * wasRepeat + before(at), 0, 1);
      putTree(put, LITERAL + 256 * before(at), bytes[at], 8);
    },
    /** @type {(put: Sink, at: number, wasRepeat: number, distance: number, isSame: boolean) => void} */
    distance(put, at, wasRepeat, distance, isSame) {
      putTree(put, IS_REPEAT + 256 * wasRepeat + before(at), 1, 1);
      putTree(put, IS_SAME + wasRepeat, Number(isSame), 1);
      if (!isSame) putNumber(put, DISTANCE, distance);
    },
  };
}

/**
 * All that a {@link Sink} is given for the bytes from `start` on, each as its context times 256 plus its bits.
 * @param {Uint8Array} bytes
 * @param {number} start
 */
function bitsOf(bytes, start) {
  const [grammar, parse] = [grammarOf(bytes), parserOf(bytes, start)];
  const counts = new Float64Array(2 * CONTEXTS);
  /** @type {number[]} */
  let bits = [];
  for (let round = 0; round < PARSES; round++) {
    const bitPrices = counts.map((count, index) => Math.log2((count + counts[index ^ 1] + 1) / (count + 0.5)));
    let sum = 0;
    /** @type {Sink} */
    const add = (context, bit) => void (sum += context < 0 ? -context : bitPrices[2 * context + bit]);
    const tokens = parse({
      literal: (at) => ((sum = 0), grammar.literal(add, at, 0), sum),
      distance: (at, distance, isSame) => ((sum = 0), grammar.distance(add, at, 0, distance, isSame), sum),
      length: (length) => ((sum = 0), putNumber(add, LENGTH, length), sum),
    });
    bits = [];
    counts.fill(0);
    /** @type {Sink} */
    const put = (context, bit) => {
      bits.push(256 * context + bit);
      if (context >= 0) counts[2 * context + bit]++;
    };
    let [at, wasRepeat, last] = [start, 0, 0];
    for (const { distance, length } of tokens) {
      if (distance === 0) grammar.literal(put, at, wasRepeat);
      else {
        grammar.distance(put, at, wasRepeat, distance, distance === last);
        putNumber(put, LENGTH, length);
      }
      [at, wasRepeat, last] = [at + length, Math.sign(distance), distance || last];
    }
  }
  return bits;
}

/**
 * @param {Uint8Array} own
 * @param {Uint8Array} known Bytes that the reader already has, which count as having come before.
 */
export function compress(own, known = new Uint8Array()) {
  const bits = bitsOf(Buffer.concat([known, own]), known.length);
  const chances = new Int32Array(CONTEXTS).fill((ONE << FINE_BITS) / 2 + 1);
  const shares = Uint16Array.from(bits, (coded) => {
    const context = coded >> 8;
    if (context < 0) return 0;
    const chance = chances[context];
    const [goal, power] = [coded & 1 ? 0 : (ONE << FINE_BITS) - 1, Math.min((chance & POWER) + 1, ADAPTATION)];
    chances[context] = ((chance + ((goal - chance) >> power)) & ~POWER) | power;
    return (chance >> FINE_BITS) | 1;
  });
  return { length: own.length, text: pack(bits, shares) };
}

/**
 * @param {number[]} bits Each is its context times 256 plus its value, as a {@link Sink} takes them.
 * @param {ArrayLike<number>} shares The chance that each is 0.
 * @returns {string} In Base64.
 */
export function pack(bits, shares) {
  // The reader takes the bits in the opposite order to that in which they are put.
  const output = [];
  let state = LEAST_STATE;
  for (let index = bits.length - 1; index >= 0; index--) {
    const [context, value, ofZero] = [bits[index] >> 8, bits[index] & 255, shares[index]];
    const [precision, first, share] =
      context < 0 ? [-context, value, 1] : [PRECISION, value * ofZero, value ? ONE - ofZero : ofZero];
    for (; state >= (LEAST_STATE >> precision) * 256 * share; state >>= 8) output.push(state & 255);
    state = (Math.floor(state / share) << precision) + (state % share) + first;
  }
  for (; state > 0; state >>= 8) output.push(state & 255);
  return Buffer.from(output.reverse()).toString('base64');
}
