// The bytes of JavaScript heap that a steady frame takes, with awake bodies drawn as instances and as meshes.
import { GCProfiler, getHeapStatistics } from 'node:v8';
import { BoxGeometry, Mesh, Scene } from 'three';
import { assemble } from '../engines/clatter.js';
import { report } from '../isolate.js';
import { shallowHeap } from '../scenes/speed.js';

/** Code that is not yet optimised boxes its numbers, so as many frames go before as are measured. */
const FRAMES = 6000;
/** Shorter than a step, so that some frames only draw. */
const FRAME_SECONDS = 1 / 144;

const half = Number(process.argv[2]) / 2;
const { world } = assemble({ ...shallowHeap(half), drawn: true });
const scene = new Scene();
const geometry = new BoxGeometry(0.5, 0.5, 0.5);
for (let index = 0; index < half; index++) {
  const mesh = new Mesh(geometry);
  mesh.position.set((index % 5) - 2, 6 + Math.floor(index / 25), (Math.floor(index / 5) % 5) - 2);
  scene.add(mesh);
  world.addBody(mesh, { collider: 'box', canSleep: false });
}

/** What the heap grew by, and what was collected meanwhile. */
function bytesTakenBy(frames: number): number {
  const profiler = new GCProfiler();
  gc!();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  for (let frame = 0; frame < frames; frame++) world.update(FRAME_SECONDS);
  let bytes = getHeapStatistics().used_heap_size - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return bytes;
}

bytesTakenBy(FRAMES);
report(bytesTakenBy(FRAMES) / FRAMES);
