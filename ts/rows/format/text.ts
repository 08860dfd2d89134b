// Scene files as people save and type them: JSON, or JSON5 with its comments and trailing commas.
import { parse, type ValueNode } from '@humanwhocodes/momoa';
import { PhysicsError } from '../../index.js';
import { isFields, MAX_DEPTH, pathTo, put, type Fields } from './data.js';

const STRINGS = /"[^"\\]*(?:\\.[^"\\]*)*"/g;
/** Text that starts at a key, as it does when it is copied from the inside of an object. */
const BARE_MEMBERS = /^\s*"[^"]*"\s*:/;

/** The fence around text that was copied from a page of Markdown. */
const FENCE = /^\s*```\w*|```\s*$/g;

function decode(source: ArrayBuffer | Uint8Array, root: string): string {
  const bytes = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
  // The first character is ASCII or a byte-order mark, and either gives UTF-16 away.
  const [first, second] = bytes;
  const encoding = first === 0xfe || first === 0 ? 'utf-16be' : first === 0xff || second === 0 ? 'utf-16le' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new PhysicsError(`${root} is not text in UTF-8 or UTF-16. Save it as UTF-8.`, { cause });
  }
}

function countKeys(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((count: number, item) => count + countKeys(item), 0);
  return isFields(value) ? Object.keys(value).length + countKeys(Object.values(value)) : 0;
}

/** The value of plain JSON that repeats no key. It needs no syntax tree, which is large beside a mesh. */
function parsePlain(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return countKeys(value) === text.replace(STRINGS, '').split(':').length - 1 ? value : undefined;
  } catch {
    return undefined;
  }
}

function evaluate(node: ValueNode, path: string): unknown {
  if (node.type === 'Array') return node.elements.map(({ value }, index) => evaluate(value, pathTo(path, index)));
  if (node.type === 'NaN' || node.type === 'Infinity') return Number(node.sign + node.type);
  if (node.type !== 'Object') return node.type === 'Null' ? null : node.value;
  const fields: Fields = {};
  for (const { name, value } of node.members) {
    const key = name.type === 'String' ? name.value : name.name;
    if (Object.hasOwn(fields, key)) {
      throw new PhysicsError(`${pathTo(path, key)} is given twice, again on line ${name.loc.start.line}. Keep one.`);
    }
    put(fields, key, evaluate(value, pathTo(path, key)));
  }
  return fields;
}

function adviceFor(text: string, offset: number): string {
  if (text.includes('\0')) return 'It seems to be UTF-16. Save it as UTF-8, or pass its bytes.';
  if (/[“”„‘’]/.test(text.charAt(offset))) return 'Use straight quotes.';
  if (/^[^{]*\.json5?$/i.test(text)) return "Pass the file's contents, not its name.";
  if (offset >= text.trimEnd().length - 1) return 'Check that it is complete, and that its brackets match.';
  return 'Look there for a missing comma, quote or bracket.';
}

function parseLoose(text: string, root: string): unknown {
  try {
    return evaluate(parse(BARE_MEMBERS.test(text) ? `{${text}\n}` : text, { mode: 'json5' }).body, root);
  } catch (cause) {
    if (cause instanceof PhysicsError) throw cause;
    if (!(cause instanceof Error && 'line' in cause)) {
      throw new RangeError(`${root} is nested beyond ${MAX_DEPTH} levels. Flatten it.`, { cause });
    }
    const { line, column, offset } = cause as Error & Record<'line' | 'column' | 'offset', number>;
    const problem = cause.message.replace(/ \(\d+:\d+\)$/, '');
    const advice = adviceFor(text, offset);
    throw new PhysicsError(`${root} is not JSON at line ${line}, column ${column}. ${problem} ${advice}`, { cause });
  }
}

export function parseText(source: string | ArrayBuffer | Uint8Array, root: string): unknown {
  const text = (typeof source === 'string' ? source : decode(source, root)).replace(/^\uFEFF+/, '').replace(FENCE, '');
  if (text.trim() === '') throw new PhysicsError(`${root} is empty. The least that it can be is {}.`);
  return parsePlain(text) ?? parseLoose(text, root);
}
