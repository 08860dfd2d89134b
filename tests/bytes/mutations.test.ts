// Damaged and lying bytes. MUTATIONS sets how many of each kind are tried, and MUTATION_SEED the first seed.
import { Script } from 'node:vm';
import { Body, InvalidBytesError, World } from 'clatter';
import { Deformable } from 'clatter/soft';
import { afterAll, expect, it } from 'vitest';
import { Random } from '../api/random-shapes.js';
import { vec } from '../api/support.js';
import { particlesOf } from '../robustness/walk/soft-checks.js';
import { allowWrongOptions } from '../warnings.js';
import { makeEverything } from './everything.js';
import { makeFile, makeTables, parseFile, parseTables } from './file.js';
import { makeSofts } from './softs.js';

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
const softWorlds = ['soft-step', 'xpbd'].map(makeSofts);
const softOriginals = softWorlds.map((world) => world.toBytes());
afterAll(() => [...worlds, ...softWorlds].forEach((world) => world.dispose()));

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

/** The arrays of a soft, in order. */
const SOFT_ARRAYS = [Float32Array, Uint32Array, Uint32Array, Float32Array, Float32Array];

/** Keeps to whole numbers, triangles and cells, which damage to single bytes seldom does. */
function spoilNumbers(numbers: number[], random: Random, isIndices: boolean): number[] {
  const value = isIndices ? random.pick([0, 1, 2, 5, 7, 8, 15, 16, 2 ** 32 - 1]) : random.pick(EXTREMES);
  const [at, width] = [random.below(numbers.length), random.pick([3, 4, 12])];
  return random.pick([
    () => numbers.map((own, place) => (place === at ? value : own)),
    () => numbers.map((own, place) => (place % 3 === at % 3 ? value : own)),
    () => numbers.map((own, place) => (place >= at && place < at + width ? numbers[place % width] : own)),
    () => numbers.map(() => value),
    () => numbers.map((own) => own * value),
    () => numbers.map(() => random.pick(numbers)),
    () => numbers.slice(width),
    () => numbers.slice(0, random.pick([0, width])),
    () => [...numbers, ...Array.from({ length: width }, (_, place) => place)],
    () => Array<number[]>(20).fill(numbers).flat(),
  ])();
}

/** Lets `spoil` edit the details of the softs, one of which it is given first. */
function withSofts(file, random: Random, spoil: (soft, softs) => unknown) {
  const details = JSON.parse(file.details.toString());
  spoil(random.pick(details.plugins), details.plugins);
  return { details: Buffer.from(JSON.stringify(details)) };
}

const softLies = {
  'a cache': lies['a cache'],
  'a value in a table'(file, random) {
    const tables = parseTables(file.tables);
    const name = random.pick(['settings', 'bodies', 'bodies', 'colliders', 'colliders', 'shapes', 'attachments']);
    spoilValue(tables[name], random, Array.isArray(tables[name][0]) ? EXTREMES : [0, 1, 2, 3, 4, 5]);
    return { tables: makeTables(tables), ...(random.below(2) && { build: Buffer.alloc(0) }) };
  },
  'the details': (file, random) =>
    withSofts(file, random, (soft, softs) =>
      spoilValue(random.pick([softs, soft.material, soft.fields, soft.pins, soft.grabs]), random, [
        ...EXTREMES,
        ...JUNK,
      ]),
    ),
  'which part is whose': (file, random) =>
    withSofts(file, random, (soft, softs) => {
      const [other, key] = [random.pick(softs), random.pick(Object.keys(soft))];
      random.pick([
        () => (soft[key] = other[key]),
        () => ([soft[key], other[key]] = [other[key], soft[key]]),
        () => (soft.pins[0][4] = other.body),
        () => (soft.material = { ...other.material, ...soft.material }),
      ])();
    }),
  'an array'({ details, arrays }, random) {
    const [soft, which] = [random.pick(JSON.parse(details.toString()).plugins), random.below(SOFT_ARRAYS.length)];
    const [given, Type] = [arrays[soft.arrays + which], SOFT_ARRAYS[which]];
    const numbers = [...new Type(new Uint8Array(given).buffer)];
    const spoilt =
      given.length > 0 && random.below(4) === 0
        ? spoilBytes(given, random)
        : Buffer.from(Type.from(spoilNumbers(numbers, random, Type === Uint32Array)).buffer);
    return { arrays: arrays.map((array) => (array === given ? spoilt : array)) };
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
  for (const plugin of world.plugins) {
    if (plugin instanceof Deformable) expect(particlesOf(plugin).every(Number.isFinite), 'finite').toBe(true);
  }
  world.restoreState(world.saveState());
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

/** Tells a lie about one of some `truths` for each seed, to a world that was loaded from the first. */
function tryLies(truths: Uint8Array[], lie: (file, random: Random) => object, count: number) {
  let taken = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + count; seed++) {
    const [random, world, file] = [new Random(seed), World.fromBytes(truths[0]), parseFile(truths[seed % 2])];
    const bytes = makeFile({ ...file, ...lie(file, random) });
    const before = process.memoryUsage().external;
    try {
      WATCHDOG.runInNewContext({ work: () => (taken += Number(tryToLoad(world, bytes))) }, { timeout: 60_000 });
    } catch (cause) {
      expect.fail(`Seed ${seed}: ${cause.stack}`);
    }
    expect(process.memoryUsage().external - before, `the bytes allocated for seed ${seed}`).toBeLessThan(50e6);
    world.dispose();
  }
  // Some lies describe another world, so both outcomes are tried.
  expect(taken).toBeGreaterThan(count / 20);
  expect(taken).toBeLessThan(count * 0.95);
}

it.each(Object.keys(lies))(
  'a lie in %s, under a true checksum, is refused or gives a world that steps',
  { timeout: 0 },
  (kind) => tryLies(originals, lies[kind], COUNT),
);

it.each(Object.keys(softLies))(
  'a lie about softs, in %s, is refused or gives a world that steps',
  { timeout: 0 },
  (kind) => tryLies(softOriginals, softLies[kind], COUNT / 5),
);

it.each<[string, (soft) => unknown]>([
  ['a grab that is aimed further than one can be', ({ grabs }) => (grabs[0].target[0] = 1.5e9)],
  ['a grab with an offset to spare', ({ grabs }) => grabs[0].offsets.push({})],
  ['a grab that has a particle twice', ({ grabs }) => grabs[0].particles.fill(0)],
  ['a soft that is pinned to itself', ({ pins, body }) => (pins[0][4] = body)],
])('%s is refused', (_, spoil) => {
  const [world, file] = [World.fromBytes(softOriginals[0]), parseFile(softOriginals[0])];
  const bytes = makeFile({ ...file, ...withSofts(file, new Random(1), (_, [cloth]) => spoil(cloth)) });
  expect(tryToLoad(world, bytes)).toBe(false);
  world.dispose();
});

it('a soft that is held from further than a program can put anything is loaded', () => {
  const world = makeSofts('soft-step');
  const [cloth] = world.plugins as Deformable[];
  const anvil = world.addBody(new Body({ type: 'static', position: { x: -1e9, y: -1e9, z: -1e9 } }));
  anvil.quaternion.setFromUnitVectors(vec(1), vec(1, 1, 1).normalize());
  cloth.body.setPose(vec(1e9, 1e9, 1e9));
  cloth.pin([0], anvil);
  const loaded = World.fromBytes(world.toBytes());
  expect((loaded.plugins[0] as Deformable).pinned).toEqual(cloth.pinned);
  for (const each of [world, loaded]) each.dispose();
});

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
