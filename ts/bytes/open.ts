// Checks a stored world, and builds it in wasm. No world or object of the program is touched until all of that has passed.
import { checkMaterials } from '../colliders/faces.js';
import { DENSITY_SCALE } from '../colliders/convex.js';
import { HeightGrid } from '../colliders/heights.js';
import type { ColliderHandle } from '../engine/colliders.js';
import { ShapeStore, type ShapeSource, type StoredShape } from '../engine/shapes.js';
import { InvalidBytesError, PhysicsError } from '../errors.js';
import { checkNumber, mustBe } from '../input/check.js';
import { isObject } from '../live/forms.js';
import { checkSpecification } from '../mass/records.js';
import type { RawWorld, Refusal } from '../wasm/generated/clatter.js';
import { allocateWorld, blankRecord, checkMemory, collect, freeWorld } from '../wasm/runtime.js';
import { Settings } from '../world/settings.js';
import { expect, type Details, type ShapeDetails } from './details.js';
import { pluginFormats } from './plugins.js';
import { arrayCountOf, bytesOf, hashOf, originalOf, sourceOf } from './shapes.js';
import { jsonOf } from './user-data.js';

/** A stored world that is in wasm, and has no objects yet. The lists are those of its tables. */
export interface Opened {
  readonly raw: RawWorld;
  readonly details: Details;
  /** Those of the shapes, and then those of the plugins. */
  readonly arrays: readonly Uint8Array[];
  readonly store: ShapeStore;
  readonly shapes: readonly StoredShape[];
  readonly shapeNumbers: Uint32Array;
  readonly attachments: Uint32Array;
  readonly jointBodies: Uint32Array;
  readonly jointSlots: Uint32Array;
}

const MALFORMED = 'the bytes pass their checksum, but describe no world. Use what World.toBytes gave, unchanged';

/** In the order of `Refusal`. */
const REFUSALS = [
  'these are not the bytes of a world. Use what World.toBytes gave, and keep it as binary, not as text',
  'the bytes are in the format of a later version of clatter. Update clatter to open them',
  'the bytes are cut short or damaged, as their checksum does not match. Get them again',
  MALFORMED,
  'the world in the bytes has more than there is memory for, or over a million bodies. Dispose of other worlds, or use a smaller one',
];

function refusal(call: string): Error {
  const kind: Refusal = collect(blankRecord(1))[0];
  return new InvalidBytesError(`${call}: ${REFUSALS[kind]}.`);
}

/** Whatever goes wrong with bytes that have passed their checksum is their fault. */
export function blameBytes(cause: unknown, call: string): Error {
  return cause instanceof InvalidBytesError ? cause : new InvalidBytesError(`${call}: ${MALFORMED}.`, { cause });
}

function checkBytes(given: unknown, call: string): Uint8Array {
  if (ArrayBuffer.isView(given)) return bytesOf(given);
  // One from another realm is no instance of this one's class.
  if (/ArrayBuffer]$/.test(Object.prototype.toString.call(given))) return new Uint8Array(given as ArrayBuffer);
  throw new InvalidBytesError(mustBe(`${call}: bytes`, 'a Uint8Array or an ArrayBuffer from World.toBytes', given));
}

function parseDetails(json: Uint8Array, call: string): Details {
  const details = JSON.parse(new TextDecoder().decode(new Uint8Array(json))) as Details;
  const { shapes, bodies, colliders, joints, weighedFromMeshes, plugins } = details;
  expect([shapes, weighedFromMeshes, plugins].every(Array.isArray) && [bodies, colliders, joints].every(isObject));
  for (const entry of Object.values(bodies)) checkSpecification(entry?.weighing ?? {}, call);
  for (const entry of Object.values(colliders)) {
    checkMaterials(entry?.materials ?? [], call);
    checkNumber(entry?.densityScale ?? 1, DENSITY_SCALE, call);
  }
  // A parser takes nesting that a writer does not.
  for (const rows of [bodies, colliders, joints]) expect(jsonOf(rows));
  const unknown = plugins.find(({ name }) => !pluginFormats.has(name));
  if (!unknown) return details;
  throw new InvalidBytesError(
    `${call}: the bytes hold a "${unknown.name.slice(0, 40)}", and this program has no such plugin. Import its class, from 'clatter/game' or 'clatter/soft', and refer to it so that a bundler keeps it.`,
  );
}

/** Finds the shapes of the bytes among those that are `known`, or else reads them, and gives each a cooked shape. */
function cookShapes(
  store: ShapeStore,
  stored: readonly ShapeDetails[],
  arrays: Uint8Array[],
  known: readonly ColliderHandle[],
  call: string,
): StoredShape[] {
  const byHash = new Map<string, [source: ShapeSource, acquire: () => StoredShape]>();
  for (const handle of known) {
    const [{ source }, original] = [handle, originalOf(handle.source)];
    if (original) byHash.set(hashOf(original), [original, () => store.acquire(original, call, false)]);
    if (source) byHash.set(hashOf(source), [source, () => store.share(handle, call)]);
  }
  // Each heightfield gets a copy of its heights, so a few bytes must not name any number of them without holding them.
  let [next, gridsLeft] = [0, known.length];
  return stored.map((shape) => {
    const [own, found] = [arrays.slice(next, (next += arrayCountOf(shape))), byHash.get(shape.hash)];
    const isCounted = found?.[0] instanceof HeightGrid && own[1]?.length !== found[0].heights.byteLength;
    if (found && (!isCounted || gridsLeft-- > 0)) return found[1]();
    if (shape.kind !== undefined) return store.acquire(sourceOf(shape, own), call);
    throw new InvalidBytesError(
      `${call}: the bytes leave out a shape that is not here. Give as "shared" the same colliders that toBytes had.`,
    );
  });
}

function load(raw: RawWorld, bytes: Uint8Array, known: readonly ColliderHandle[], call: string): Opened {
  const bounds = raw.open(bytes);
  if (!bounds) throw refusal(call);
  const arrays = Array.from({ length: bounds.length / 2 }, (_, part) =>
    bytes.subarray(bounds[2 * part], bounds[2 * part + 1]),
  );
  const [details, store] = [parseDetails(arrays.shift() as Uint8Array, call), new ShapeStore(raw)];
  const shapes = cookShapes(store, details.shapes, arrays, known, call);
  const lists = raw.load(Uint32Array.from(shapes, ({ id }) => id)) as Uint32Array[] | undefined;
  if (!lists) throw refusal(call);
  const [shapeNumbers, attachments, jointBodies, jointSlots] = lists;
  const grids = shapeNumbers.filter((number) => number > 0 && shapes[number - 1].source.revision);
  expect(new Set(grids).size === grids.length);
  return { raw, details, arrays, store, shapes, shapeNumbers, attachments, jointBodies, jointSlots };
}

/** @param known Colliders whose shapes need not be read or cooked again. */
export function openWorld(given: unknown, known: readonly ColliderHandle[], call: string): Opened {
  const bytes = checkBytes(given, call);
  checkMemory(bytes.length, call);
  new Settings({}).post();
  const raw = allocateWorld();
  try {
    return load(raw, bytes, known, call);
  } catch (error) {
    freeWorld(raw);
    throw error instanceof PhysicsError && error.message.includes('memory is full') ? error : blameBytes(error, call);
  }
}
