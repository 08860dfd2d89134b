// The stored format, read and written as docs/world-format.md specifies it, with none of the engine's code.
import { expect } from 'vitest';
import xxhash from 'xxhash-wasm';

const { h64Raw } = await xxhash();
const HEADER = 16;

export class Reader {
  at = 0;
  constructor(readonly bytes: Uint8Array) {}

  varint() {
    let value = 0;
    for (let scale = 1, byte = 128; byte >= 128; scale *= 128) value += ((byte = this.bytes[this.at++]) & 127) * scale;
    return value;
  }
  take = (length: number) => Buffer.from(this.bytes.subarray(this.at, (this.at += length)));
  part = () => this.take(this.varint());
  list = <T>(read: () => T) => Array.from({ length: this.varint() }, read);

  /** Each row, with all of its columns. */
  table() {
    const [rows, row]: [number[][], number[]] = [[], []];
    const values = [() => this.varint(), () => this.take(4).readFloatLE(), () => this.take(8).readDoubleLE()];
    this.list(() => {
      const form = this.varint();
      if (form === 0) rows.push(Array.from(row, (value) => value ?? 0));
      else row[this.take(1)[0]] = values[form - 1]();
    });
    return rows;
  }
}

const varint = (value: number): number[] =>
  value < 128 ? [value] : [128 | (value % 128), ...varint(Math.floor(value / 128))];
const part = (bytes: Uint8Array) => Buffer.concat([Uint8Array.from(varint(bytes.length)), bytes]);

export function parseFile(bytes: Uint8Array) {
  const reader = new Reader(bytes.subarray(HEADER));
  const [tables, build, cache] = [reader.part(), reader.part(), reader.part()];
  const [details, ...arrays] = reader.list(reader.part);
  return { tables, build, cache, details, arrays };
}

/** A file with a true checksum, whatever it holds. */
export function makeFile({ tables, build, cache, details, arrays }: ReturnType<typeof parseFile>, version = 1) {
  const parts = [details, ...arrays];
  const contents = Buffer.concat([
    ...[tables, build, cache].map(part),
    Uint8Array.from(varint(parts.length)),
    ...parts.map(part),
  ]);
  const header = Buffer.alloc(HEADER, 'CLTR');
  header.writeUInt32LE(version, 4);
  header.writeBigUInt64LE(h64Raw(contents), 8);
  return Buffer.concat([header, contents]);
}

const TABLES = ['settings', 'bodies', 'colliders', 'joints'];
const LISTS = ['shapes', 'attachments', 'jointBodies', 'exclusions', 'sleepers'];

export function parseTables(bytes: Uint8Array) {
  const reader = new Reader(bytes);
  return Object.fromEntries([
    ...TABLES.map((name) => [name, reader.table()]),
    ...LISTS.map((name) => [name, reader.list(() => reader.varint())]),
  ]);
}

/** It gives every column of every row, as a double. */
export function makeTables(tables: ReturnType<typeof parseTables>) {
  const cell = (value: number, column: number) => [3, column, ...new Uint8Array(Float64Array.of(value).buffer)];
  const list = (items: number[][]) => [...varint(items.length), ...items.flat()];
  return Buffer.from([
    ...TABLES.flatMap((name) =>
      list(tables[name].flatMap((row) => [...Array.from(row, (value) => value ?? 0).map(cell), [0]])),
    ),
    ...LISTS.flatMap((name) => list(tables[name].map(varint))),
  ]);
}

/** A failure says in which part they differ. */
export function expectSameBytes(actual: Uint8Array, expected: Uint8Array, message?: string) {
  if (Buffer.compare(actual, expected) === 0) return;
  const describe = (bytes: Uint8Array) => {
    const { tables, details, cache, arrays } = parseFile(bytes);
    const lines = (part: Buffer) => part.toString('hex').match(/.{1,64}/g);
    return {
      ...parseTables(tables),
      details: JSON.parse(details.toString()),
      arrays: arrays.map(lines),
      cache: lines(cache),
    };
  };
  expect(describe(actual), message).toEqual(describe(expected));
  expect.fail(`${message ?? 'The bytes'}: the same values are written in another way`);
}
