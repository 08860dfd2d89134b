// What must hold of cloths, ropes and soft bodies.
import { World } from 'clatter';
import { Deformable } from 'clatter/soft';
import { Vector3 } from 'three';

const _vector = new Vector3();

export const softsOf = (worlds: World[]) =>
  worlds.flatMap(({ plugins }) => plugins.filter((plugin) => plugin instanceof Deformable));

/** The position and the velocity of each. */
export function particlesOf(soft: Deformable): number[] {
  const numbers: number[] = [];
  for (let index = 0; index < soft.particleCount; index++) {
    soft.getParticlePosition(index, _vector).toArray(numbers, numbers.length);
    soft.getParticleVelocity(index, _vector).toArray(numbers, numbers.length);
  }
  return numbers;
}

/** What a refused call must leave alone, and a rewind must bring back. */
export function portraitOfSoft(soft: Deformable): unknown[] {
  const { damping, internalDamping, gustiness, wind, pinned, grabs, inflation } = soft;
  const holds = [...pinned, ...grabs.flatMap((grab) => [grab, ...grab.target])];
  return [damping, internalDamping, gustiness, inflation, ...wind, ...holds, ...particlesOf(soft)];
}

/** Steps must give the same world after a rewind, and after loading. They are taken in copies, which have no callbacks. */
export function findReplayFlaw(world: World): string | undefined {
  if (softsOf([world]).length === 0) return undefined;
  const copies: World[] = [];
  const copyOf = (original: World) => copies[copies.push(World.fromBytes(original.toBytes())) - 1];
  const futureOf = (copy: World) => {
    for (let step = 0; step < 2; step++) copy.fixedStep();
    const motion = softsOf([copy]).flatMap(particlesOf);
    return `${copy.stateHash()} ${motion.join()}`;
  };
  try {
    const first = copyOf(world);
    // A character or a vehicle is rewound only if it was made to be.
    for (const plugin of first.plugins) if (!(plugin instanceof Deformable)) first.removePlugin(plugin);
    // This gives wasm the working memory that a world which has only been loaded lacks.
    first.fixedStep();
    const [second, state] = [copyOf(first), first.saveState()];
    const future = futureOf(first);
    if (futureOf(second) !== future) return 'its softs go another way once loaded';
    first.restoreState(state);
    return futureOf(first) === future ? undefined : 'its softs go another way once rewound';
  } catch (error) {
    return /userData/.test(error.message) ? undefined : `a replay threw ${error.cause ?? error}`;
  } finally {
    for (const copy of copies) copy.dispose();
  }
}
