// One engine decomposes one model, or a knot of about so many triangles. The time is the first call's, with compiling.
import { Vector3, type BufferGeometry } from 'three';
import { sampleError } from '../concave/error.js';
import { knot, MODELS } from '../concave/models.js';
import { report } from '../isolate.js';

export interface ConcaveResult {
  triangles: number;
  hulls: number;
  /** By brute force and both ways, as a share of the longest side. */
  error: number;
  /** Processor time. */
  seconds: number;
  /** The peak of the memory of clatter's decomposer. */
  bytes: number;
}

/** Does the work, and returns a function that reads out each hull's corners. */
type Decomposer = (geometry: BufferGeometry) => () => (readonly Vector3[])[];

const SAMPLES = 20_000;

let memory: WebAssembly.Memory | undefined;

async function clatter(): Promise<Decomposer> {
  const { decompose } = await import('clatter/concave');
  const { ConvexCollider } = await import('clatter');
  // This starts the main module, which any program has running already.
  ConvexCollider.fromGeometry(knot(64));
  // The decomposer keeps its instance to itself.
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(module: WebAssembly.Module) {
      super(module);
      memory = this.exports.memory as WebAssembly.Memory;
    }
  };
  return (geometry) => {
    const hulls = decompose(geometry);
    return () => hulls.map(({ vertices }) => vertices);
  };
}

async function rapier(): Promise<Decomposer> {
  const { default: Rapier } = await import('@dimforge/rapier3d-simd-compat');
  await Rapier.init();
  return ({ attributes, index }) => {
    const made = Rapier.ColliderDesc.convexDecomposition(
      Float32Array.from(attributes.position.array),
      Uint32Array.from(index!.array),
    );
    const { shapes } = made!.shape as unknown as { shapes: { vertices: Float32Array }[] };
    const unpack = (packed: Float32Array) =>
      Array.from({ length: packed.length / 3 }, (_, corner) => new Vector3().fromArray(packed, 3 * corner));
    return () => shapes.map(({ vertices }) => unpack(vertices));
  };
}

const [engine, model] = process.argv.slice(2);
const geometry = MODELS[model]?.() ?? knot(Number(model));
const decomposer = await (engine === 'rapier' ? rapier() : clatter());

const start = process.cpuUsage();
const read = decomposer(geometry);
const { user, system } = process.cpuUsage(start);

const hulls = read();
const { outside, uncovered } = sampleError(geometry, hulls, SAMPLES);
const longest = Math.max(...geometry.boundingBox!.getSize(new Vector3()));
report<ConcaveResult>({
  triangles: geometry.index!.count / 3,
  hulls: hulls.length,
  error: Math.max(outside, uncovered) / longest,
  seconds: (user + system) / 1e6,
  bytes: memory?.buffer.byteLength ?? NaN,
});
