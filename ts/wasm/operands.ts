// Weaves a module's operands in among its opcodes. The build runs this same code to pack them, so it imports only types.
//
// Each bit of an operand is predicted by logistic regression on a few contexts, which learns as it goes (as in Matt
// Mahoney's PAQ). The best of those is the operand at the same place in the code that the opcodes repeat.
import type { Unpacked } from './decompress.js';

/** Reads a bit that is 0 with a chance of `share` in 4096. One that packs is given the `bit`, and returns it. */
export interface Coder {
  bit(share: number, bit: number): number;
}

/** What the next byte of a module is, in each state. It follows the code only roughly, and other sections not at all. */
export interface Automaton {
  readonly roles: Uint8Array;
  /** For each state and each byte, the next state. */
  readonly transitions: Uint8Array;
}

// The roles that have a treatment of their own. Each other one is a kind of operand.
const LOCAL = 0;
const INSTRUCTION = 1;
/** Anything else that is among the opcodes, such as a prefix's alignment or a shuffle's lanes. */
const IMMEDIATE = 2;

/** A local's symbol is its type, of which there are so many, times 256, plus its rank among the last used of that type. */
export const TYPES = 4;

const MAX_ROLES = 8;
const BYTE_VALUES = 256;
const VECTOR_PREFIX = 0xfd;
const ONE = 4096;
/** The sum of the weights is looked up in steps of two to this power, up to so many steps each way. */
const STEP_BITS = 4;
const STEPS = 512;
/** What one step multiplies the odds by: e to the 1/64. It is written out, as hosts may differ in their `exp`. */
const STEP_ODDS = 1.0157477085866857;
const TABLE_BITS = 20;
/** Room for the decisions of one symbol. */
const NODES = 1024;
/** How far a weight moves for each 512 by which the share was wrong. */
const RATE = 25;

function chances(): Uint16Array {
  const table = new Uint16Array(2 * STEPS + 1);
  for (let step = 0, odds = 1; step <= STEPS; step++, odds *= STEP_ODDS) {
    table[STEPS - step] = Math.max(Math.round(ONE / (1 + odds)), 1);
    table[STEPS + step] = ONE - table[STEPS - step];
  }
  return table;
}

function hash(salt: number, first: number, second: number): number {
  return (
    Math.imul(Math.imul(Math.imul(salt, 0x2c9277b5) ^ first, 0x85ebca6b) + second, 0x9e3779b1) >>> (32 - TABLE_BITS)
  );
}

/** One model for a module and for those that are written as their differences from it. */
export class Weaver {
  private readonly automaton: Automaton;
  private readonly chances = chances();
  private readonly weights = new Int16Array((1 << TABLE_BITS) + NODES);
  /** For each role: its last symbol, and a bit for each of its predictions that was right. */
  private readonly lasts = new Int32Array(MAX_ROLES);
  private readonly hits = new Int32Array(MAX_ROLES);
  /** The locals of each type, the last used first. */
  private readonly recent = new Uint8Array(TYPES * BYTE_VALUES);
  /** The symbol of each operand so far. */
  private symbols = new Uint16Array();
  private count = 0;
  /** For each opcode so far, how many operands came before it. */
  private places: Int32Array = new Int32Array();

  constructor(automaton: Automaton) {
    this.automaton = automaton;
  }

  /**
   * A module of some `length`.
   * @param opcodes Those of all the modules so far. It takes their `repeats` over.
   * @param given Its symbol at each place, if it is being packed.
   */
  weave(length: number, opcodes: Unpacked, coder: Coder, given?: Uint16Array): Uint8Array<ArrayBuffer> {
    const { roles, transitions } = this.automaton;
    const { bytes, repeats: places } = opcodes;
    const [module, first, known] = [new Uint8Array(length), this.places.length, this.symbols];
    places.set(this.places);
    this.places = places;
    this.symbols = new Uint16Array(known.length + length - (bytes.length - first));
    this.symbols.set(known);
    this.recent.forEach((_, index) => (this.recent[index] = index));
    for (let at = 0, state = 0, next = first, before = 0, repeat = 0; at < length; at++) {
      const role = roles[state];
      let byte: number;
      if (role === INSTRUCTION || role === IMMEDIATE) {
        repeat = places[next];
        places[next] = this.count;
        byte = bytes[next++];
        // Each of the last two instructions takes nine bits.
        if (role === INSTRUCTION && byte !== VECTOR_PREFIX) before = ((before & 0x1ff) << 9) | (state << 8) | byte;
      } else {
        const after = next + 1 < bytes.length ? (bytes[next] << 8) | bytes[next + 1] : 0;
        byte = this.operand(coder, state, next - 1, repeat, before, after, given ? given[at] : 0);
      }
      module[at] = byte;
      state = transitions[BYTE_VALUES * state + byte];
    }
    return module;
  }

  /** A byte of an operand of an `opcode`, which is in a `repeat`, with the instructions `before` it and the bytes `after`. */
  private operand(
    coder: Coder,
    state: number,
    opcode: number,
    repeat: number,
    before: number,
    after: number,
    given: number,
  ): number {
    const { symbols, places, lasts, hits, weights, chances } = this;
    const role = this.automaton.roles[state];
    const offset = this.count - places[opcode];
    const source = opcode - (repeat >> 2);
    const predicted =
      source < opcode && places[source] + offset < places[source + 1] ? symbols[places[source] + offset] : -1;
    const kind = 4 * (4 * state + Math.min(offset, 3));
    const a = hash(kind, predicted, 4 * (hits[role] & 7) + (repeat & 3));
    const b = hash(kind + 1, before, after);
    const c = hash(kind + 2, before & 0x1ff, after >> 8);
    const d = hash(kind + 3, before & 0x1ff, lasts[role]);
    // What holds for every operand of its kind is then learnt once, not in each context.
    const e = hash(-1 - kind, 0, 0);
    // It is one loop, as a host then optimises it far sooner. The first bit says whether the prediction is wrong, and each
    // later one whether the symbol is at or above a split.
    let low = 0;
    let high = role === LOCAL ? TYPES * BYTE_VALUES : BYTE_VALUES;
    for (let split = predicted < 0 ? splitOf(low, high, role) : 0; high - low > 1; split = splitOf(low, high, role)) {
      const node = TYPES * (split & 255) + (split >> 8);
      const sum = weights[a + node] + weights[b + node] + weights[c + node] + weights[d + node] + weights[e + node];
      const step = STEPS + (sum >> STEP_BITS);
      const share = chances[Math.min(Math.max(step, 0), 2 * STEPS)];
      const bit = coder.bit(share, Number(split === 0 ? given !== predicted : given >= split));
      const change = (((1 - bit) * ONE - share) * RATE + 256) >> 9;
      weights[a + node] += change;
      weights[b + node] += change;
      weights[c + node] += change;
      weights[d + node] += change;
      weights[e + node] += change;
      if (bit) low = split;
      else if (split > 0) high = split;
      else high = low = predicted;
    }
    symbols[this.count++] = lasts[role] = low;
    hits[role] = (hits[role] << 1) | Number(low === predicted);
    return role === LOCAL ? moveToFront(this.recent, low) : low;
  }
}

/** Halves the symbols that are left. Most ranks are small, so those are first split as in Elias's gamma code. */
function splitOf(low: number, high: number, role: number): number {
  const isOpen = role === LOCAL && high - low <= BYTE_VALUES && (high & 255) === 0;
  return isOpen ? low + (low & 255) + 1 : (low + high) >> 1;
}

/** The local that a symbol stands for, which becomes the last used of its type (Bentley et al., 1986). */
function moveToFront(recent: Uint8Array, symbol: number): number {
  const local = recent[symbol];
  let place = symbol;
  for (; (place & 255) > 0; place--) recent[place] = recent[place - 1];
  return (recent[place] = local);
}
