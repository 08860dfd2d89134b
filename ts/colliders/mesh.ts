import { Triangle, type BufferGeometry } from 'three';
import { geometryError } from '../engine/faults.js';
import { HANDLE } from '../engine/handle.js';
import { ShapeSource } from '../engine/shapes.js';
import { readTriangles, type GeometrySource, type Triangles } from '../geometry/read.js';
import { toBufferGeometry } from '../geometry/write.js';
import { checkOptions } from '../input/check.js';
import type { Names } from '../input/names.js';
import { cleanMesh, ShapeKind } from '../wasm/generated/clatter.js';
import { ensureStarted } from '../wasm/runtime.js';
import { Collider } from './collider.js';
import { checkMaterials, coefficientsOf, runsOf, type SurfaceMaterial } from './faces.js';
import { PREPARED, type Prepared } from './shape.js';
import { COLLIDER_OPTIONS, type ColliderOptions } from './record.js';

/** What `new MeshCollider` takes. */
export interface MeshColliderOptions extends ColliderOptions {
  /** Its triangles, which are copied. */
  geometry: GeometrySource;
  /** What each `materialIndex` of the geometry's groups is made of. They are copied. By default, all is like the collider. */
  materials?: readonly (SurfaceMaterial | undefined)[];
}

const OPTIONS: Names<MeshColliderOptions> = { ...COLLIDER_OPTIONS, geometry: 1, materials: 1 };

interface Surface {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
}

/** A triangle whose area is this share of the square on its longest side is plainly not degenerate. */
const PLAIN_AREA = 1e-3;

const _triangle = /* @__PURE__ */ new Triangle();

function hasPlainTriangle({ positions, indices }: Surface): boolean {
  const { a, b, c } = _triangle;
  for (let corner = 0; corner < indices.length; corner += 3) {
    [a, b, c].forEach((vertex, offset) => vertex.fromArray(positions, 3 * indices[corner + offset]));
    const longest = Math.max(a.distanceToSquared(b), b.distanceToSquared(c), c.distanceToSquared(a));
    if (_triangle.getArea() > PLAIN_AREA * longest) return true;
  }
  return false;
}

/** The triangles as a world keeps them: welded, and without the degenerate and the repeated. */
function clean({ positions, indices }: Surface, call: string): Surface {
  ensureStarted();
  const mesh = cleanMesh(positions, indices);
  if (!mesh) throw geometryError(call);
  return { positions: mesh[0], indices: mesh[1] };
}

function prepareMesh(triangles: Triangles, materials: readonly SurfaceMaterial[], call: string): ShapeSource {
  const positions = new Float32Array(triangles.positions);
  const { indices } = triangles;
  // Cleaning costs as much as cooking, so it is asked to judge only a mesh that looks hopeless.
  if (!hasPlainTriangle({ positions, indices })) clean({ positions, indices }, call);
  return meshSource([positions, indices, runsOf(triangles), coefficientsOf(materials)]);
}

/** @internal */
export function meshSource(
  content: readonly [positions: Float32Array, indices: Uint32Array, runs: Uint32Array, materials: Float32Array],
): ShapeSource {
  return new ShapeSource(ShapeKind.Mesh, content, (raw) => raw.cookMesh(...content));
}

/** @internal Options from which any number of colliders can be made that share some triangles. */
export function meshOptions(
  triangles: Triangles,
  call: string,
  given: MeshColliderOptions['materials'] = [],
): MeshColliderOptions {
  const materials = checkMaterials(given, call);
  return { materials, [PREPARED]: prepareMesh(triangles, materials, call) } as Prepared as MeshColliderOptions;
}

/** Triangles that are solid from both sides, for static and kinematic bodies. They may be open or concave. */
export class MeshCollider extends Collider {
  readonly shape = 'mesh';
  readonly #materials: readonly SurfaceMaterial[];
  #triangleCount: number | undefined;

  /** @throws InvalidMeshError if no triangle has any area, and RangeError beyond 10,000,000 triangles. */
  constructor(options: MeshColliderOptions) {
    const call = 'MeshCollider';
    checkOptions(options, call, new.target === MeshCollider && OPTIONS);
    const prepared = (options as Prepared)[PREPARED];
    const materials = checkMaterials(options.materials ?? [], call);
    super(prepared ?? prepareMesh(readTriangles(options.geometry, call), materials, call), options, call);
    this.#materials = materials;
  }

  /** What its triangles are made of, by `materialIndex`. They are fixed, and each has a `userData`. */
  get materials(): readonly SurfaceMaterial[] {
    return this.#materials;
  }

  /** How many triangles it has, not counting those that are degenerate or repeated. */
  get triangleCount(): number {
    return (this.#triangleCount ??= this.#surface('MeshCollider.triangleCount').indices.length / 3);
  }

  /** A new geometry of those triangles, in its own frame. */
  toGeometry(): BufferGeometry {
    const { positions, indices } = this.#surface('MeshCollider.toGeometry');
    return toBufferGeometry(positions, indices);
  }

  #surface(call: string): Surface {
    const { source, deformed } = this[HANDLE];
    const [positions, indices] = source?.content as [Float32Array, Uint32Array];
    return deformed?.() ?? clean({ positions, indices }, call);
  }
}
