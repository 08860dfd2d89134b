// Reads back what scripts/lib/compress.js wrote. A host has no decompressor that can be called without waiting.
//
// The bytes are literals and repeats, laid out much as in Igor Pavlov's LZMA. Each bit of those has a context, whose chance of
// a 0 adapts as it is used, and all the bits are packed in one asymmetric numeral system (Duda, 2013).

/** The bits of a chance, as the packing sees it. */
const PRECISION = 12;
const ONE = 1 << PRECISION;
/** The state stays between this and 256 times as much, which is still a small integer to the host. */
const LEAST_STATE = 1 << 22;
/** A chance is kept to so many more bits. */
const FINE_BITS = 4;
/** It moves by one part in two to this power. */
const ADAPTATION = 5;
const ROUNDING = (1 << ADAPTATION) - 1;
const SURE = (ONE << FINE_BITS) - 1;
/** A number is a slot, of which there are four for each power of two, and then its low bits. */
const SLOT_BITS = 7;

/** Where each group of contexts starts. */
const IS_REPEAT = 0;
const IS_SAME = 768;
const LENGTH = 1024;
const DISTANCE = LENGTH + (1 << SLOT_BITS);
const LITERAL = 2048;
const CONTEXTS = LITERAL + 256 * 256;

export interface Compressed {
  readonly length: number;
  /** The bits of the last byte that choose the contexts for the next. */
  readonly mask: number;
  /** In Base64. */
  readonly text: string;
}

class BitReader {
  private readonly input: string;
  private readonly chances = new Uint16Array(CONTEXTS).fill((ONE << FINE_BITS) / 2);
  private next = 0;
  private state = 0;

  constructor(text: string) {
    this.input = atob(text);
  }

  /** Some bits, each with those before it for a context. It has no branch on them, as they cannot be foreseen. */
  bits(contexts: number, count: number): number {
    const { input, chances } = this;
    let { state, next } = this;
    let node = 1;
    for (let left = count; left > 0; left--) {
      while (state < LEAST_STATE) state = (state << 8) | input.charCodeAt(next++);
      const chance = chances[contexts + node];
      const share = (chance >> FINE_BITS) | 1;
      const place = state & (ONE - 1);
      const low = Math.imul(share, state >> PRECISION);
      const ifOne = (share - 1 - place) >> 31;
      state = (ifOne & (state - low - share)) | (~ifOne & (low + place));
      chances[contexts + node] = chance + (((~ifOne & SURE) - chance + (ifOne & ROUNDING)) >> ADAPTATION);
      node = 2 * node - ifOne;
    }
    this.state = state;
    this.next = next;
    return node - (1 << count);
  }

  number(contexts: number): number {
    const slot = this.bits(contexts, SLOT_BITS);
    let value = slot < 4 ? slot : 4 + (slot & 3);
    // The low bits are as likely to be either, and are taken straight from the state.
    for (let left = (slot >> 2) - 1; left > 0; left -= 8) {
      const count = Math.min(left, 8);
      while (this.state < LEAST_STATE) this.state = (this.state << 8) | this.input.charCodeAt(this.next++);
      value = (value << count) | (this.state & ((1 << count) - 1));
      this.state >>= count;
    }
    return value;
  }
}

/** Repeats may reach back into the bytes that are `known`. */
export function decompress({ length, mask, text }: Compressed, known = new Uint8Array()): Uint8Array<ArrayBuffer> {
  const [reader, bytes] = [new BitReader(text), new Uint8Array(known.length + length)];
  bytes.set(known);
  for (let at = known.length, wasRepeat = 0, distance = 0; at < bytes.length;) {
    const before = at > 0 ? bytes[at - 1] & mask : 0;
    const isRepeat = reader.bits(IS_REPEAT + 256 * wasRepeat + before, 1);
    if (isRepeat) {
      if (!reader.bits(IS_SAME + wasRepeat, 1)) distance = reader.number(DISTANCE);
      // A repeat may overlap its own copy.
      for (const end = at + reader.number(LENGTH); at < end; at++) bytes[at] = bytes[at - distance];
    } else bytes[at++] = reader.bits(LITERAL + 256 * before, 8);
    wasRepeat = isRepeat;
  }
  return bytes.subarray(known.length);
}
