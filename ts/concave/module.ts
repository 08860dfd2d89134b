// The border with rust/concave. Each model gets an instance of its own, so no memory is held between calls.
import type { Triangles } from '../geometry/read.js';
import { InvalidMeshError, PhysicsError } from '../index.js';
import { mustBe } from '../internal.js';
import { binary } from '../wasm/generated/concave-binary.js';
import { compileEmbedded } from '../wasm/runtime.js';

/** See rust/concave/src/exports.rs. */
interface Exports {
  readonly memory: WebAssembly.Memory;
  reserveVertices(count: number): number;
  reserveTriangles(count: number): number;
  decomposeTriangles(tolerance: number, maxHulls: number): number;
}

export interface RawHull {
  /** x, y and z of each corner. */
  readonly corners: Float64Array;
  readonly densityScale: number;
}

export interface RawDecomposition {
  readonly hulls: readonly RawHull[];
  readonly error: number;
}

let compiled: WebAssembly.Module | undefined;

function compile(call: string): WebAssembly.Module {
  try {
    return compileEmbedded(binary);
  } catch (error) {
    const { cause } = error as Error;
    if (!cause) throw error;
    throw new PhysicsError(
      `${call}: its WebAssembly could not be compiled. If this host forbids compiling, pass 'clatter/concave.wasm' to useConcaveWasm first.`,
      { cause },
    );
  }
}

function readAnswer(answer: Float64Array): RawDecomposition {
  const [error, count] = answer;
  const hulls: RawHull[] = [];
  for (let at = 2; hulls.length < count; at += 2 + 3 * answer[at + 1]) {
    hulls.push({ densityScale: answer[at], corners: answer.slice(at + 2, at + 2 + 3 * answer[at + 1]) });
  }
  return { hulls, error };
}

function run(
  module: WebAssembly.Module,
  { positions, indices }: Triangles,
  tolerance: number,
  maxHulls: number,
): RawDecomposition | undefined {
  const wasm = new WebAssembly.Instance(module).exports as unknown as Exports;
  // Addresses come as signed numbers.
  const vertices = wasm.reserveVertices(positions.length / 3) >>> 0;
  const triangles = wasm.reserveTriangles(indices.length / 3) >>> 0;
  new Float64Array(wasm.memory.buffer, vertices).set(positions);
  new Uint32Array(wasm.memory.buffer, triangles).set(indices);
  const answer = wasm.decomposeTriangles(tolerance, maxHulls) >>> 0;
  return answer === 0 ? undefined : readAnswer(new Float64Array(wasm.memory.buffer, answer));
}

/** The hulls of some triangles. The tolerance has its default if it is undefined. */
export function decomposeTriangles(
  triangles: Triangles,
  tolerance: number | undefined,
  maxHulls: number,
  call: string,
): RawDecomposition {
  const module = (compiled ??= compile(call));
  let result: RawDecomposition | undefined;
  try {
    result = run(module, triangles, tolerance ?? -1, maxHulls);
  } catch (cause) {
    throw new PhysicsError(
      `${call}: its WebAssembly stopped, most likely for lack of memory. Simplify the model, or raise the tolerance.`,
      { cause },
    );
  }
  if (result) return result;
  throw new InvalidMeshError(
    `${call}: there is no triangle with any area. Pass a geometry of triangles, or an object with a mesh under it.`,
  );
}

/**
 * Runs `decompose` on a module that the host compiled, for hosts that forbid compiling at run time.
 *
 * @param module `clatter/concave.wasm`, compiled.
 */
export function useConcaveWasm(module: WebAssembly.Module): void {
  const isOurs =
    module instanceof WebAssembly.Module &&
    WebAssembly.Module.exports(module).some(({ name }) => name === 'decomposeTriangles');
  if (!isOurs) {
    throw new PhysicsError(
      mustBe('useConcaveWasm: module', "the WebAssembly.Module of 'clatter/concave.wasm'", module),
    );
  }
  compiled = module;
}
