// The one wasm instance that all worlds share, and the views of its memory.
import { PhysicsError } from '../errors.js';
import { mustBe } from '../input/check.js';
import { finalizer } from '../weak.js';
import { embeddedBytes, type EmbeddedModule } from './embedded.js';
import { binary } from './generated/binary.js';
import * as bindings from './generated/clatter.js';
import { hasRoom, highWaterAddress, mailboxAddress, Mailbox, RawWorld } from './generated/clatter.js';

/** A module whose one function returns `i8x16.popcnt(i8x16.splat(0))`. */
const SIMD_PROBE = 'AGFzbQEAAAABBQFgAAF7AwIBAAoKAQgAQQD9D/1iCw==';

const HOSTS = 'Chrome 115, Firefox 93, Safari 16.4, Node 20.19 or newer';

let memory: WebAssembly.Memory | undefined;
let doubles = new Float64Array(0);
let floats = new Float32Array(0);
let mailboxStart = 0;
/** Where wasm notes how long a view must be. */
let highWater = 0;
let liveWorlds = 0;
/** Whether a lost world still takes up memory, which only a fresh instance gets back. */
let hasLeaked = false;
/** Absent while workers share the instance. */
let restart: (() => void) | undefined;

export function compileEmbedded(embedded: EmbeddedModule, base?: EmbeddedModule): WebAssembly.Module {
  const probe = Uint8Array.from(atob(SIMD_PROBE), (character) => character.charCodeAt(0));
  if (typeof WebAssembly !== 'object' || !WebAssembly.validate(probe)) {
    throw new PhysicsError(`clatter needs WebAssembly SIMD, which this host lacks. Use ${HOSTS}.`);
  }
  try {
    return new WebAssembly.Module(embeddedBytes(embedded, base));
  } catch (cause) {
    throw new PhysicsError(
      `clatter could not compile its WebAssembly, which needs ${HOSTS}. If this host forbids compiling, pass 'clatter/clatter.wasm' to useWasm first.`,
      { cause },
    );
  }
}

const OUT_OF_MEMORY = "clatter's WebAssembly memory is full";
const MAKE_ROOM = 'Dispose of worlds that are not in use, remove bodies, or use simpler meshes.';

/** Wasm throws when memory runs out, and then at each use of the world that it was in the middle of changing. */
function errorFor(message: string): Error {
  return new PhysicsError(
    message === 'out of memory'
      ? `${OUT_OF_MEMORY}. A world that was being changed or stepped is lost. ${MAKE_ROOM}`
      : 'This world was lost to an earlier error in the middle of a call. Dispose of it, and make another.',
  );
}

/** Refuses, while nothing is lost by it, what may need more memory than there is. */
export function checkMemory(bytes: number, call: string): void {
  ensureStarted();
  if (hasRoom(bytes)) return;
  throw new PhysicsError(
    `${call}: ${OUT_OF_MEMORY}, and this may need ${Math.ceil(bytes / 1e6)} MB more. ${MAKE_ROOM}`,
  );
}

/** The bindings, with clatter's own errors in place of those that they throw. */
function importsFor(shared: WebAssembly.Memory | undefined): WebAssembly.ModuleImports {
  const imports = { ...bindings, memory: shared } as unknown as Record<string, (...values: number[]) => void>;
  const name = Object.keys(imports).find((key) => key.includes('wbindgen_throw')) as string;
  const original = imports[name];
  imports[name] = (...values) => {
    try {
      original(...values);
    } catch (error) {
      throw errorFor((error as Error).message);
    }
  };
  return imports;
}

function instantiate(module: WebAssembly.Module, shared?: WebAssembly.Memory): WebAssembly.Exports {
  const { exports } = new WebAssembly.Instance(module, { './clatter_bg.js': importsFor(shared) });
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  memory = exports.memory as WebAssembly.Memory;
  hasLeaked = false;
  restart = shared ? undefined : (): void => void instantiate(module);
  mailboxStart = mailboxAddress();
  highWater = highWaterAddress();
  renewViews();
  return exports;
}

/** Puts a new instance in place of the present one, if there is one, on which no world may be running. */
export function swapInstance(
  call: string,
  module: WebAssembly.Module,
  shared?: WebAssembly.Memory,
): WebAssembly.Exports {
  refuseLiveWorlds(call);
  return instantiate(module, shared);
}

export function refuseLiveWorlds(call: string): void {
  if (liveWorlds === 0) return;
  throw new PhysicsError(
    `${call}: ${liveWorlds} world(s) still run on the present module. Call this before making a world, or dispose of them first.`,
  );
}

/** Whether the present instance has this memory. */
export function runsOn(shared: WebAssembly.Memory): boolean {
  return memory === shared;
}

function renewViews(): void {
  if (!memory) return void instantiate(compileEmbedded(binary));
  const { buffer } = memory;
  doubles = new Float64Array(buffer);
  floats = new Float32Array(buffer);
}

/**
 * Wasm memory as 64-bit floats, by which every address at the border counts. Starts the instance if need be.
 * Growing the memory leaves its views empty or short, so do not keep this one across a call into wasm.
 */
export function heap(): Float64Array {
  if (doubles.length === 0 || doubles.length < doubles[highWater]) renewViews();
  return doubles;
}

/** The same memory as 32-bit floats. */
export function heap32(): Float32Array {
  heap();
  return floats;
}

/** Starts the instance if need be. Posting a record does so too. */
export function ensureStarted(): void {
  heap();
}

/** The address of the record that a call into wasm reads first, or leaves its answer in. */
export function mailbox(): number {
  return mailboxStart;
}

/** Where a call reads the record of a world, a body, a collider or a joint: second, and as far as it may need. */
export function longRecordAddress(): number {
  return mailboxStart + Mailbox.RecordLength;
}

/** Leaves a record for the next call into wasm, which may read several. */
export function post(record: readonly number[], place = 0): void {
  const view = heap();
  const start = mailboxStart + place * Mailbox.RecordLength;
  for (let index = 0; index < record.length; index++) view[start + index] = record[index];
}

/** The fraction makes these doubles from the start, so that all records look alike to the JIT. */
const ZEROS = [0.5];

/** A record to fill in. */
export function blankRecord(length: number): number[] {
  while (ZEROS.length <= length) ZEROS.push(0);
  return ZEROS.slice(1, 1 + length);
}

/** Copies the answer of the last call into wasm to `record`, or else what lies at an address. */
export function collect(record: number[], address = mailboxStart): number[] {
  const view = heap();
  for (let index = 0; index < record.length; index++) record[index] = view[address + index];
  return record;
}

/** The 64-bit hash that the last call into wasm answered with, in hexadecimal. */
export function collectHash(): string {
  return collect(blankRecord(2))
    .map((half) => half.toString(16).padStart(8, '0'))
    .join('');
}

/** What is left to clear away once a world is collected. */
interface Remains {
  readonly raw: RawWorld;
  dispose(): void;
}

/** The net under a world that was dropped without `dispose()`. */
const forgotten = /* @__PURE__ */ finalizer<Remains>((remains) => {
  remains.dispose();
  freeWorld(remains.raw);
});

/** Makes a world in wasm from the record that has been posted. It lives until {@link freeWorld}. */
export function allocateWorld(): RawWorld {
  const raw = new RawWorld();
  liveWorlds++;
  return raw;
}

/** Has a world freed once `owner` is collected, if it has not been by then. */
export function freeWith(owner: object, remains: Remains): void {
  forgotten.register(owner, remains, remains.raw);
}

export function freeWorld(raw: RawWorld): void {
  forgotten.unregister(raw);
  liveWorlds--;
  try {
    // A lost world refuses to be freed, but the call still takes it from the bindings' finaliser, which would
    // otherwise free its address in a later instance.
    raw.free();
  } catch {
    hasLeaked = true;
  }
  if (hasLeaked && liveWorlds === 0) restart?.();
}

/** Whether an error has cut short a call on a world, which can then be neither used nor freed. */
export function isLost(raw: RawWorld): boolean {
  try {
    raw.bodiesAddress();
    return false;
  } catch {
    return true;
  }
}

/**
 * Runs the engine on a module that the host compiled, for hosts that forbid compiling at run time.
 * Call it before making any world, body or collider.
 *
 * @param module `clatter/clatter.wasm`, compiled.
 * @throws PhysicsError while any world is alive.
 */
export function useWasm(module: WebAssembly.Module): void {
  const isOurs =
    module instanceof WebAssembly.Module &&
    WebAssembly.Module.exports(module).some(({ name }) => name === 'mailboxAddress');
  if (!isOurs) {
    throw new PhysicsError(mustBe('useWasm: module', "the WebAssembly.Module of 'clatter/clatter.wasm'", module));
  }
  swapInstance('useWasm', module);
}
