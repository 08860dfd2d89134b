// The time and memory of a heap of so many awake bodies.
import { heap } from '../../dist/wasm/runtime.js';
import build from '../engines/clatter.js';
import { report } from '../isolate.js';
import { median } from '../median.js';
import { timeSteps } from '../play.js';
import { times } from '../scenes/math.js';
import { shallowHeap } from '../scenes/speed.js';

export interface ScaleResult {
  /** Milliseconds a step. */
  mean: number;
  worst: number;
  /** How much the wasm memory grew. It never shrinks, so this is the peak. */
  wasmBytes: number;
  scriptBytes: number;
}

/** A small heap is over before the host has optimised the code, so it is played until so many bodies have been. */
const BODIES_IN_ALL = 10_000;

const count = Number(process.argv[2]);
const scene = shallowHeap(count);

function memoryInUse() {
  const wasm = heap().byteLength;
  gc!();
  return { wasm, script: process.memoryUsage().heapUsed };
}

const before = memoryInUse();
const world = build(scene);
const first = timeSteps(world, scene);
const after = memoryInUse();
// Checked after the memory is read, which keeps the world alive until then.
const fault = scene.check(world, scene);
if (fault) throw new Error(fault);

const runs = [first, ...times(Math.ceil(BODIES_IN_ALL / count) - 1, () => timeSteps(build(scene), scene))];
report<ScaleResult>({
  mean: median(runs.map(({ value }) => value)),
  worst: median(runs.map(({ worst }) => worst)),
  wasmBytes: after.wasm - before.wasm,
  scriptBytes: after.script - before.script,
});
