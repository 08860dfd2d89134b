// Writes the module as JavaScript strings, which ts/wasm/embedded.ts reads back.
//
// The operands are written apart from the opcodes, as code repeats itself far more without them (Ernst et al., "Code
// Compression", 1997). A finite automaton says which the next byte is. It follows the code only roughly, and the other
// sections not at all, which does no harm as the reader runs the same one.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFile } from './cache.js';
import { compress, pack } from './compress.js';
import { localTypesOf } from './locals.js';
import { root } from './system.js';
import { targetFolder } from './wasm.js';

/** The files in ts/wasm that read a module back, and those here that write it. */
const READERS = ['decompress.ts', 'operands.ts'];
const WRITERS = ['embed.js', 'compress.js', 'locals.js', 'repeats.js'];

const BYTES = [...Array(256).keys()];

/** The first three have the numbers that ts/wasm/operands.ts gives them. */
const ROLES = ['locals', 'instructions', 'immediates', 'offsets', 'integers', 'calls', 'branches'];

/** @typedef {{ role: string, next: (byte: number) => string }} State */

/**
 * A LEB128 number, whose last byte is under 128.
 * @type {(name: string, role: string, after?: string) => Record<string, State>}
 */
const number = (name, role, after = 'opcode') => ({
  [name]: { role, next: (byte) => (byte < 128 ? after : name) },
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
  opcode: { role: 'instructions', next: afterOpcode },
  vector: { role: 'instructions', next: afterVectorOpcode },
  ...number('local', 'locals'),
  ...number('alignment', 'immediates', 'offset'),
  ...number('offset', 'offsets'),
  ...number('lane alignment', 'immediates', 'lane offset'),
  ...number('lane offset', 'offsets', 'skip 1'),
  ...number('integer', 'integers'),
  ...number('call', 'calls'),
  ...number('branch', 'branches'),
};
for (let count = 1; count <= 16; count++) {
  STATES[`skip ${count}`] = { role: 'immediates', next: () => (count > 1 ? `skip ${count - 1}` : 'opcode') };
}

const NAMES = Object.keys(STATES);
const ROLE_OF = NAMES.map((name) => ROLES.indexOf(STATES[name].role));
const TRANSITIONS = Uint8Array.from(
  NAMES.flatMap((name) => BYTES.map((byte) => NAMES.indexOf(STATES[name].next(byte)))),
);

/**
 * One of the reader's own files. The package cannot be compiled until its modules have been embedded.
 * @param {string} name
 */
async function importReader(name) {
  const { default: typescript } = await import('typescript');
  const source = readFileSync(join(root, 'ts/wasm', name), 'utf8');
  const compilerOptions = { target: typescript.ScriptTarget.ES2022, module: typescript.ModuleKind.ES2022 };
  return import(`data:text/javascript,${encodeURIComponent(typescript.transpile(source, compilerOptions))}`);
}

/**
 * Its opcodes, and the symbol of the operand at each place.
 * @param {Uint8Array} binary
 * @param {number} typeCount
 */
function split(binary, typeCount) {
  const [opcodes, symbols, functions] = [/** @type {number[]} */ ([]), Uint16Array.from(binary), localTypesOf(binary)];
  const recent = Array.from({ length: typeCount }, () => [...BYTES]);
  let [state, types] = [0, /** @type {number[]} */ ([])];
  binary.forEach((byte, at) => {
    const { role } = STATES[NAMES[state]];
    types = functions.get(at) ?? types;
    if (role === 'instructions' || role === 'immediates') opcodes.push(byte);
    if (role === 'locals') {
      const type = Math.min(types[byte] ?? 0, typeCount - 1);
      const rank = recent[type].indexOf(byte);
      recent[type].copyWithin(1, 0, rank)[0] = byte;
      symbols[at] = 256 * type + rank;
    }
    state = TRANSITIONS[256 * state + byte];
  });
  return { opcodes: Uint8Array.from(opcodes), symbols };
}

/**
 * For each module, the source of one in JavaScript that holds it, and its type declarations.
 * @param {Uint8Array[]} binaries What a later one shares with the first is left out, so its reader needs that too.
 */
async function embed(...binaries) {
  const [{ decompress }, { Weaver, TYPES }] = await Promise.all(READERS.map(importReader));
  const weaver = new Weaver({ roles: Uint8Array.from(ROLE_OF), transitions: TRANSITIONS });
  let known = new Uint8Array();
  return binaries.map((binary) => {
    const { opcodes: own, symbols } = split(binary, TYPES);
    const [opcodes, bits, shares] = [compress(own, known), /** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    const unpacked = decompress(opcodes, known);
    /** @type {(share: number, bit: number) => number} */
    const bit = (share, value) => (shares.push(share), bits.push(value), value);
    weaver.weave(binary.length, unpacked, { bit }, symbols);
    known = unpacked.bytes;
    const fields = {
      length: binary.length,
      roles: ROLE_OF,
      transitions: compress(TRANSITIONS),
      opcodes,
      operands: pack(bits, shares),
    };
    const compressed = '{ length: number; text: string }';
    return {
      source: `export const binary = ${JSON.stringify(fields)};\n`,
      types: `export const binary: { length: number; roles: number[]; transitions: ${compressed}; opcodes: ${compressed}; operands: string };\n`,
    };
  });
}

/**
 * The three modules, by the names of their files. Compressing them is slow, so the last result is kept.
 * @param {Uint8Array} plain
 * @param {Uint8Array} threaded
 * @param {Uint8Array} concave
 * @returns {Promise<Record<string, { source: string, types: string }>>}
 */
export async function embedAll(plain, threaded, concave) {
  const code = [...READERS.map((name) => `ts/wasm/${name}`), ...WRITERS.map((name) => `scripts/lib/${name}`)];
  const inputs = [plain, threaded, concave, ...code.map((file) => readFileSync(join(root, file)))];
  const path = join(targetFolder, 'embedded.json');
  const kept = await cachedFile(path, inputs, async () => {
    // Those who use threads have the plain module too, so the threaded one is written as its differences from that.
    const [[binary, differences], [alone]] = [await embed(plain, threaded), await embed(concave)];
    writeFileSync(path, JSON.stringify({ binary, 'threaded-binary': differences, 'concave-binary': alone }));
  });
  return JSON.parse(kept.toString());
}
