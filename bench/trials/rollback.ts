// Saving and restoring a heap of so many awake bodies, as a game with rollback does between its steps.
import { report } from '../isolate.js';
import { timeOf } from '../play.js';
import { times } from '../scenes/math.js';
import { box, fixed } from '../scenes/parts.js';
import type { Scene } from '../scenes/scene.js';
import { shallowHeap } from '../scenes/speed.js';

/** Mean milliseconds, and the size of a state. */
export type RollbackResult = Record<'step' | 'save' | 'restore' | 'bytes', number>;

interface Rewindable {
  step(): void;
  save(): void;
  restore(): void;
  bytes(): number;
  /** Of the last body. */
  height(): number;
}

const ROUNDS = 100;

const engines: Record<string, (scene: Scene) => Promise<Rewindable>> = {
  async clatter(scene) {
    const { assemble } = await import('../engines/clatter.js');
    const { world, bodies } = assemble(scene);
    const state = world.saveState();
    return {
      step: () => world.fixedStep(),
      save: () => world.saveState(state),
      restore: () => world.restoreState(state),
      bytes: () => state.byteLength,
      height: () => bodies.at(-1)!.position.y,
    };
  },

  async rapier(scene) {
    const { World } = (await import('@dimforge/rapier3d-simd-compat')).default;
    const { assemble } = await import('../engines/rapier.js');
    const first = await assemble(scene);
    const { handle } = first.bodies.at(-1)!;
    let { world } = first;
    let snapshot = world.takeSnapshot();
    return {
      step: () => world.step(),
      save: () => (snapshot = world.takeSnapshot()),
      restore() {
        world.free();
        world = World.restoreSnapshot(snapshot);
      },
      bytes: () => snapshot.byteLength,
      height: () => world.getRigidBody(handle).translation().y,
    };
  },
};

const [engine, count, scenery = 0] = process.argv.slice(2);
const scene = shallowHeap(Number(count));
const tileAt = (index: number) => fixed(box(0.4, 0.4, 0.4), [100 + (index % 500), 0, Math.floor(index / 500)]);
scene.bodies = [...times(Number(scenery), tileAt), ...scene.bodies];
const world = await engines[engine](scene);

function rewindOften(rounds: number): RollbackResult {
  let [save, step, restore] = [0, 0, 0];
  for (let round = 0; round < rounds; round++) {
    const saved = world.height();
    save += timeOf(world.save);
    step += timeOf(world.step);
    restore += timeOf(world.restore);
    if (world.height() !== saved) throw new Error('the world did not go back');
    world.step();
  }
  return { step: step / rounds, save: save / rounds, restore: restore / rounds, bytes: world.bytes() };
}

rewindOften(scene.warmUp);
report(rewindOften(ROUNDS));
