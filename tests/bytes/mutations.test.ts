// Damaged and lying bytes. MUTATIONS sets how many of each kind are tried, and MUTATION_SEED the first seed.
import { Script } from 'node:vm';
import { InvalidBytesError, World } from 'clatter';
import { afterAll, expect, it } from 'vitest';
import { Random } from '../api/random-shapes.js';
import { allowWrongOptions } from '../warnings.js';
import { makeEverything } from './everything.js';
import { makeFile, makeTables, parseFile, parseTables } from './file.js';

allowWrongOptions();

const COUNT = Number(process.env.MUTATIONS ?? 600);
const FIRST_SEED = Number(process.env.MUTATION_SEED ?? 1);
const EXTREMES = [
  0,
  -0,
  1,
  -1,
  2,
  0.5,
  1e-30,
  1e-6,
  255,
  1e6,
  1e9,
  2 ** 32 - 1,
  1e18,
  -1e18,
  1e38,
  1e150,
  NaN,
  Infinity,
  -Infinity,
];
const JUNK = [null, true, 'text', '-0', 'Infinity', [], {}, [[]], { length: 1e9 }];

/** A test's own time-out cannot stop a loop, but a script's can, even in wasm. */
const WATCHDOG = new Script('work()');

const worlds = ['soft-step', 'xpbd'].map(makeEverything);
const originals = worlds.map((world) => world.toBytes());
afterAll(() => worlds.forEach((world) => world.dispose()));

function spoilBytes(given: Uint8Array, random: Random) {
  const bytes = Buffer.from(given);
  const at = random.below(bytes.length - 8);
  return random.pick([
    () => ((bytes[at] ^= 1 << random.below(8)), bytes),
    () => ((bytes[at] += random.pick([1, -1])), bytes),
    () => ((bytes[at] = random.pick([0, 1, 127, 128, 255])), bytes),
    () => (bytes.writeFloatLE(random.pick(EXTREMES), at), bytes),
    () => (bytes.writeDoubleLE(random.pick(EXTREMES), at - (at % 8)), bytes),
    () => (bytes.writeUInt32LE(random.pick([0, 1, 2 ** 23 - 1, 2 ** 31, 2 ** 32 - 1]), at), bytes),
    () => Buffer.concat([bytes.subarray(0, at), bytes.subarray(Math.max(at + random.below(9) - 4, 0))]),
  ])();
}

/** Replaces, drops or repeats one part of some JSON or some tables, at any depth. */
function spoilValue(whole, random: Random, leaves: unknown[]) {
  const key = random.pick(Object.keys(whole));
  const part = whole[key];
  if (part && typeof part === 'object' && Object.keys(part).length > 0 && random.below(8) > 0)
    spoilValue(part, random, leaves);
  else if (Array.isArray(whole) && random.below(3) === 0)
    whole.splice(Number(key), random.below(2), ...(random.below(2) ? [part] : []));
  else if (leaves.includes(null) || typeof part === 'number') whole[key] = structuredClone(random.pick(leaves));
  return whole;
}

const lies = {
  'a cache': (file, random) => ({ cache: spoilBytes(file.cache, random) }),
  'the bytes of a table': (file, random) => ({ tables: spoilBytes(file.tables, random) }),
  'a value in a table'(file, random) {
    const tables = parseTables(file.tables);
    const name = random.pick(['bodies', 'bodies', 'colliders', 'joints', 'joints', ...Object.keys(tables)]);
    spoilValue(tables[name], random, Array.isArray(tables[name][0]) ? EXTREMES : [0, 1, 2, 3, 9, 29, 2 ** 32 - 1]);
    return { tables: makeTables(tables), ...(random.below(2) && { build: Buffer.alloc(0) }) };
  },
  'the details'(file, random) {
    const details = JSON.parse(file.details.toString());
    spoilValue(random.below(3) ? details.plugins : details, random, [...EXTREMES, ...JUNK]);
    return { details: Buffer.from(JSON.stringify(details)) };
  },
  'a shape'({ arrays, details: given }, random) {
    // A shape whose hash the world knows would not be read.
    const [spoilt, details] = [random.pick(arrays), Buffer.from(given.toString().replaceAll('"hash":"', '$&0'))];
    return { details, arrays: arrays.map((array) => (array === spoilt ? spoilBytes(array, random) : array)) };
  },
};

/** Returns whether the bytes were taken. The world must step either way, and a refusal must leave it as it was. */
function tryToLoad(world: World, bytes: Uint8Array) {
  const before = world.toBytes();
  try {
    world.loadBytes(bytes);
  } catch (error) {
    if (!(error instanceof InvalidBytesError) || error.cause instanceof WebAssembly.RuntimeError) throw error;
    expect(Buffer.compare(world.toBytes(), before)).toBe(0);
    return false;
  }
  for (let step = 0; step < 3; step++) world.fixedStep();
  world.castRayAll({ x: 0, y: 9, z: 0 }, { x: 0, y: -1, z: 0 });
  World.fromBytes(world.toBytes({ exact: false })).dispose();
  for (const body of world.bodies.filter(({ id }) => id % 3 === 0)) world.removeBody(body);
  world.fixedStep();
  return true;
}

it('bytes that are cut short, anywhere, are refused', () => {
  const [bytes] = originals;
  for (let length = 0; length < bytes.length; length += length < 100 ? 1 : 97) {
    expect(() => World.fromBytes(bytes.subarray(0, length))).toThrow(
      length < 4 ? /not the bytes of a world/ : /cut short/,
    );
  }
});

it('damage anywhere is refused', () => {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
    const bytes = spoilBytes(originals[0], new Random(seed));
    if (!bytes.equals(originals[0])) expect(() => World.fromBytes(bytes), `seed ${seed}`).toThrow(InvalidBytesError);
  }
});

it.each(Object.keys(lies))(
  'a lie in %s, under a true checksum, is refused or gives a world that steps',
  { timeout: 0 },
  (kind) => {
    let taken = 0;
    for (let seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
      const [random, world, file] = [new Random(seed), World.fromBytes(originals[0]), parseFile(originals[seed % 2])];
      const bytes = makeFile({ ...file, ...lies[kind](file, random) });
      try {
        WATCHDOG.runInNewContext({ work: () => (taken += Number(tryToLoad(world, bytes))) }, { timeout: 60_000 });
      } catch (cause) {
        expect.fail(`Seed ${seed}: ${cause.stack}`);
      }
      world.dispose();
    }
    // Some lies describe another world, so both outcomes are tried.
    expect(taken).toBeGreaterThan(COUNT / 20);
    expect(taken).toBeLessThan(COUNT * 0.95);
  },
);

it('a count that the bytes are too short for allocates nothing', () => {
  const file = parseFile(originals[0]);
  const billions = Buffer.of(0xff, 0xff, 0xff, 0xff, 0x0f);
  const before = process.memoryUsage().external;
  for (const lie of [
    { tables: billions },
    { cache: billions },
    { tables: Buffer.concat([Buffer.alloc(4), billions]) },
  ]) {
    expect(() => World.fromBytes(makeFile({ ...file, ...lie }))).toThrow(InvalidBytesError);
  }
  expect(process.memoryUsage().external - before).toBeLessThan(10e6);
});
