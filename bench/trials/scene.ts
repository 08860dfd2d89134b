// One scene on one engine. A third argument is a number of threads for clatter.
import { report } from '../isolate.js';
import { play } from '../play.js';
import type { Engine } from '../scenes/scene.js';

const [engine, scene, threads] = process.argv.slice(2);
if (threads) {
  const { initThreads } = await import('clatter/threads');
  const count = await initThreads({ count: Number(threads) });
  if (count !== Number(threads)) throw new Error(`${count} of ${threads} threads started`);
}
const { default: build } = (await import(`../engines/${engine}.js`)) as { default: Engine };
report(await play(build, scene));
