// Turning a heap of so many awake bodies into bytes, and making a new world from those.
import { report } from '../isolate.js';
import { median } from '../median.js';
import { timeOf } from '../play.js';
import { times } from '../scenes/math.js';
import type { Scene } from '../scenes/scene.js';
import { shallowHeap } from '../scenes/speed.js';

/** Median milliseconds, and the size of the bytes. */
export type BytesResult = Record<'write' | 'read' | 'bytes', number>;

interface Storable {
  step(): void;
  write(): Uint8Array;
  read(bytes: Uint8Array): Storable;
  free(): void;
  /** Of the last body. */
  height(): number;
}

const ROUNDS = 100;

const engines: Record<string, (scene: Scene) => Promise<Storable>> = {
  async clatter(scene) {
    const { World } = await import('clatter');
    const { assemble } = await import('../engines/clatter.js');
    const first = assemble(scene);
    const { id } = first.bodies.at(-1)!;
    const wrap = (world: typeof first.world): Storable => ({
      step: () => world.fixedStep(),
      write: () => world.toBytes(),
      read: (bytes) => wrap(World.fromBytes(bytes)),
      free: () => world.dispose(),
      height: () => world.getBody(id)!.position.y,
    });
    return wrap(first.world);
  },

  async rapier(scene) {
    const { World } = (await import('@dimforge/rapier3d-simd-compat')).default;
    const { assemble } = await import('../engines/rapier.js');
    const first = await assemble(scene);
    const { handle } = first.bodies.at(-1)!;
    const wrap = (world: typeof first.world): Storable => ({
      step: () => world.step(),
      write: () => world.takeSnapshot(),
      read: (bytes) => wrap(World.restoreSnapshot(bytes)),
      free: () => world.free(),
      height: () => world.getRigidBody(handle).translation().y,
    });
    return wrap(first.world);
  },
};

const [engine, count] = process.argv.slice(2);
const scene = shallowHeap(Number(count));
const world = await engines[engine](scene);

function storeOnce(): BytesResult {
  let [bytes, loaded]: [Uint8Array, Storable] = [new Uint8Array(), world];
  const write = timeOf(() => (bytes = world.write()));
  const read = timeOf(() => (loaded = world.read(bytes)));
  [world, loaded].forEach((each) => each.step());
  if (loaded.height() !== world.height()) throw new Error('the loaded world went another way');
  loaded.free();
  return { write, read, bytes: bytes.length };
}

times(scene.warmUp, storeOnce);
const results = times(ROUNDS, storeOnce);
const medianOf = (name: keyof BytesResult) => median(results.map((result) => result[name]));
report({ write: medianOf('write'), read: medianOf('read'), bytes: medianOf('bytes') });
