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
const FINE_BITS = 8;
/** It moves by one part in two to a power, which is kept in its lowest bits and rises with each use up to this. */
const ADAPTATION = 5;
const POWER = 7;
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
  /** In Base64. */
  readonly text: string;
}

export interface Unpacked {
  readonly bytes: Uint8Array;
  /** For each byte, the distance of its repeat or else of the last, times four, plus up to three for a long repeat. */
  readonly repeats: Int32Array;
}

export class BitReader {
  private readonly input: string;
  private next = 0;
  private state = 0;

  constructor(text: string) {
    this.input = atob(text);
  }

  /** A bit that is 0 with a chance of `share` in `ONE`. It has no branch on that, as it cannot be foreseen. */
  bit(share: number): number {
    let { state } = this;
    while (state < LEAST_STATE) state = (state << 8) | this.input.charCodeAt(this.next++);
    const place = state & (ONE - 1);
    const low = Math.imul(share, state >> PRECISION);
    const ifOne = (share - 1 - place) >> 31;
    this.state = (ifOne & (state - low - share)) | (~ifOne & (low + place));
    return ifOne & 1;
  }

  /** Some bits, each with those before it for a context. */
  bits(chances: Int32Array, contexts: number, count: number): number {
    let node = 1;
    for (let left = count; left > 0; left--) {
      const chance = chances[contexts + node];
      const ifOne = 0 - this.bit((chance >> FINE_BITS) | 1);
      const power = Math.min((chance & POWER) + 1, ADAPTATION);
      chances[contexts + node] = ((chance + (((~ifOne & SURE) - chance) >> power)) & ~POWER) | power;
      node = 2 * node - ifOne;
    }
    return node - (1 << count);
  }

  number(chances: Int32Array, contexts: number): number {
    const slot = this.bits(chances, contexts, SLOT_BITS);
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

/** Repeats may reach back into the bytes that are `known`, which the result starts with. */
export function decompress({ length, text }: Compressed, known: Uint8Array = new Uint8Array()): Unpacked {
  const [reader, chances] = [new BitReader(text), new Int32Array(CONTEXTS).fill((ONE << FINE_BITS) / 2 + 1)];
  const total = known.length + length;
  const [bytes, repeats] = [new Uint8Array(total), new Int32Array(total)];
  bytes.set(known);
  for (let at = known.length, wasRepeat = 0, distance = 0; at < total;) {
    const before = at > 0 ? bytes[at - 1] : 0;
    const isRepeat = reader.bits(chances, IS_REPEAT + 256 * wasRepeat + before, 1);
    if (isRepeat) {
      if (!reader.bits(chances, IS_SAME + wasRepeat, 1)) distance = reader.number(chances, DISTANCE);
      const count = reader.number(chances, LENGTH);
      const repeat = 4 * distance + Math.min((31 - Math.clz32(count + 1)) >> 1, 3);
      // A repeat may overlap its own copy.
      for (const end = at + count; at < end; at++) {
        bytes[at] = bytes[at - distance];
        repeats[at] = repeat;
      }
    } else {
      repeats[at] = 4 * distance;
      bytes[at++] = reader.bits(chances, LITERAL + 256 * before, 8);
    }
    wasRepeat = isRepeat;
  }
  return { bytes, repeats };
}
