import { heap } from '../wasm/runtime.js';

/** More views than this are a sign that most are of lists that have since moved. It covers 512 MB. */
const MAX_VIEWS = 32_768;

/** Views of pages of wasm memory, by address. They are kept because making one allocates. */
const views = /* @__PURE__ */ new Map<number, Float64Array>();
let viewed: Float64Array | undefined;

function viewAt(address: number, length: number): Float64Array {
  const memory = heap();
  if (memory !== viewed || views.size > MAX_VIEWS) views.clear();
  viewed = memory;
  let view = views.get(address);
  if (!view) views.set(address, (view = memory.subarray(address, address + length)));
  return view;
}

/** The bytes of a saved state, outside wasm memory so that the garbage collector frees them. */
export class Pages {
  private readonly pages: Float64Array[] = [];

  keep(page: number, address: number, length: number): void {
    (this.pages[page] ??= new Float64Array(length)).set(viewAt(address, length));
  }

  recall(page: number, address: number, length: number): void {
    viewAt(address, length).set(this.pages[page]);
  }
}
