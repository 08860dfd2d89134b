import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { heap } from '../../ts/wasm/runtime.js';

setFlagsFromString('--expose-gc');
const gc = runInNewContext('gc') as () => void;

/** Weak references let go, and finalizers run, only between tasks. */
export async function collectGarbage(rounds = 3) {
  for (let round = 0; round < rounds; round++) {
    await setTimeout();
    gc();
  }
}

/** The bytes in use, once garbage is gone. Wasm's memory never shrinks, so its figure is the most so far. */
export async function measureMemory() {
  await collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return { wasm: heap().byteLength, script: heapUsed + arrayBuffers };
}
