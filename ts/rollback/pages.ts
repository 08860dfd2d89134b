import { heap } from '../wasm/runtime.js';

/** Wasm passes every page through one place. The view of it is kept, because making one allocates. */
let stage: Float64Array = /* @__PURE__ */ new Float64Array(0);
let viewed: Float64Array | undefined;

function stageAt(address: number, length: number): Float64Array {
  const view = heap();
  if (view !== viewed) stage = view.subarray(address, address + length);
  viewed = view;
  return stage;
}

/** The bytes of a saved state, outside wasm memory so that the garbage collector frees them. */
export class Pages {
  private readonly pages: Float64Array[] = [];

  keep(page: number, address: number, length: number): void {
    (this.pages[page] ??= new Float64Array(length)).set(stageAt(address, length));
  }

  recall(page: number, address: number, length: number): void {
    stageAt(address, length).set(this.pages[page]);
  }
}
