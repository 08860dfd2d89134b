// Making and adding so many bodies, and removing them in a random order once they lie in a heap.
import { assemble } from '../engines/clatter.js';
import { report } from '../isolate.js';
import { timeOf } from '../play.js';
import { random } from '../scenes/math.js';
import { shallowHeap } from '../scenes/speed.js';

/** Milliseconds. The steps that follow show any work that was put off. */
export type ChurnResult = Record<'add' | 'stepAfterAdding' | 'remove' | 'stepAfterRemoving', number>;

const scene = shallowHeap(Number(process.argv[2]));
// Compiles the module, which is no part of adding.
assemble({ ...scene, bodies: [] });

const start = performance.now();
const { world, bodies } = assemble(scene);
const add = performance.now() - start;
const stepAfterAdding = timeOf(() => world.fixedStep());
for (let step = 0; step < scene.warmUp; step++) world.fixedStep();

const next = random(5);
const leaving = bodies
  .filter((body) => body.type === 'dynamic')
  .map((body) => ({ body, turn: next() }))
  .sort((a, b) => a.turn - b.turn);
const remove = timeOf(() => leaving.forEach(({ body }) => world.removeBody(body)));
const stepAfterRemoving = timeOf(() => world.fixedStep());

if (world.stats.awakeBodies > 0) throw new Error('bodies were left behind');
report<ChurnResult>({ add, stepAfterAdding, remove, stepAfterRemoving });
