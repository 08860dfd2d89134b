import { useWasm } from 'clatter';
import wasm from 'clatter/clatter.wasm';
import { useConcaveWasm } from 'clatter/concave';
import concaveWasm from 'clatter/concave.wasm';
import run from './program.js';

useWasm(wasm);
useConcaveWasm(concaveWasm);

export default {
  async test() {
    console.log(`result: ${JSON.stringify(await run())}`);
  },
};
