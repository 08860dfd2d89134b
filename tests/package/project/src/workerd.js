import { useWasm } from 'clatter';
import wasm from 'clatter/clatter.wasm';
import run from './program.js';

useWasm(wasm);

export default {
  async test() {
    console.log(`result: ${JSON.stringify(await run())}`);
  },
};
