import { Vector3, type BufferGeometry, type Vector3Like } from 'three';
import { geometryError } from '../engine/faults.js';
import { HANDLE } from '../engine/handle.js';
import { ShapeSource } from '../engine/shapes.js';
import { thicken } from '../geometry/flat.js';
import { readTriangles, type GeometrySource } from '../geometry/read.js';
import { toBufferGeometry } from '../geometry/write.js';
import { checkNumber, checkOptions, checkPoints } from '../input/check.js';
import { MAX_OFFSET, type Range } from '../input/limits.js';
import type { Names } from '../input/names.js';
import { collectMass, scaleTo } from '../mass/records.js';
import { describeHull, hullCorners, ShapeKind } from '../wasm/generated/clatter.js';
import { ensureStarted } from '../wasm/runtime.js';
import { Collider } from './collider.js';
import { PREPARED, type Prepared } from './shape.js';
import { COLLIDER_OPTIONS, type ColliderOptions } from './record.js';

/** What `new ConvexCollider` takes. */
export interface ConvexColliderOptions extends ColliderOptions {
  /** What to wrap: at least four points that do not lie in one plane. */
  points: readonly Vector3Like[];
  /** Multiplies the density that it is weighed at, so that hulls which overlap need not count twice. @default 1 */
  densityScale?: number;
}

const OPTIONS: Names<ConvexColliderOptions> = { ...COLLIDER_OPTIONS, points: 1, densityScale: 1 };

/** @internal */
export const DENSITY_SCALE: Range = { min: 1e-6, max: 1e6 };

/** A flat, convex polygon on the surface of a hull. */
export interface ConvexFace {
  /** Its corners among the hull's `vertices`, counter-clockwise from outside. */
  readonly indices: readonly number[];
  /** Points outward, at unit length. */
  readonly normal: Vector3;
  /** How far its plane is from the collider's origin, along `normal`. */
  readonly distance: number;
}

interface Polyhedron {
  readonly vertices: readonly Vector3[];
  readonly faces: readonly ConvexFace[];
  readonly edges: readonly (readonly [number, number])[];
}

/** @internal */
export function hullSource(corners: Float64Array, unscaledMass: readonly number[], density = 1): ShapeSource {
  const source = new ShapeSource(ShapeKind.Hull, [corners], (raw) => raw.cookHull(corners));
  source.hull = { corners, unscaledMass, mass: density === 1 ? unscaledMass : scaleTo(unscaledMass, { density }) };
  return source;
}

function prepareHull(points: Float64Array, call: string, mayBeFlat = false): ShapeSource {
  ensureStarted();
  const corners = hullCorners(points) ?? (mayBeFlat && points.length > 0 ? hullCorners(thicken(points)) : undefined);
  if (!corners) throw geometryError(call);
  return hullSource(corners, collectMass());
}

/** The same hull at another density. It still shares its cooked shape with its equals. */
function withDensity(source: ShapeSource, density: number): ShapeSource {
  const { hull } = source;
  return hull && (density !== 1 || hull.mass !== hull.unscaledMass)
    ? hullSource(hull.corners, hull.unscaledMass, density)
    : source;
}

function describe(corners: Float64Array): Polyhedron {
  // Its vectors come as plain objects.
  const hull = describeHull(corners) as Polyhedron | undefined;
  if (!hull) throw geometryError('ConvexCollider');
  const faces = hull.faces.map((face) => ({ ...face, normal: new Vector3().copy(face.normal) }));
  return { vertices: hull.vertices.map((vertex) => new Vector3().copy(vertex)), faces, edges: hull.edges };
}

/**
 * @internal Options from which any number of colliders can be made around a mesh's packed points, at the cost of one.
 * Points in one plane are given a thickness.
 */
export function fittedHullOptions(points: Float64Array, call: string): ConvexColliderOptions & Prepared {
  return { points: [], [PREPARED]: prepareHull(points, call, true) };
}

/** The smallest convex shape around some points. One with more than 128 corners is simplified to that many. */
export class ConvexCollider extends Collider {
  readonly shape = 'convex';
  readonly #densityScale: number;
  #described: Polyhedron | undefined;

  /** @throws InvalidMeshError if the points enclose no volume. */
  constructor(options: ConvexColliderOptions) {
    const call = 'ConvexCollider';
    checkOptions(options, call, new.target === ConvexCollider && OPTIONS);
    const prepared = (options as Prepared)[PREPARED];
    const densityScale = checkNumber(options.densityScale ?? 1, DENSITY_SCALE, `${call}: densityScale`);
    const source = prepared ?? prepareHull(checkPoints(options.points, MAX_OFFSET, `${call}: points`), call);
    super(withDensity(source, densityScale), options, call);
    this.#densityScale = densityScale;
  }

  /** The hull of the vertices that are drawn. */
  static fromGeometry(geometry: GeometrySource, options: ColliderOptions = {}): ConvexCollider {
    const call = 'ConvexCollider.fromGeometry';
    const hull = { points: [], [PREPARED]: prepareHull(readTriangles(geometry, call).positions, call) };
    return new ConvexCollider({ ...checkOptions(options, call), ...hull });
  }

  /** Multiplies the density that it is weighed at. */
  get densityScale(): number {
    return this.#densityScale;
  }

  /** Its corners, in its own frame. */
  get vertices(): readonly Vector3[] {
    return this.#describe().vertices;
  }

  /** Its faces. Triangles that lie in one plane are one face. */
  get faces(): readonly ConvexFace[] {
    return this.#describe().faces;
  }

  /** Its edges, once each, as two indices into `vertices`. */
  get edges(): readonly (readonly [number, number])[] {
    return this.#describe().edges;
  }

  /** A new geometry that draws it with flat faces, in its own frame. */
  toGeometry(): BufferGeometry {
    const { vertices, faces } = this;
    const positions: number[] = [];
    const triangles: number[] = [];
    for (const { indices } of faces) {
      const first = positions.length / 3;
      for (const index of indices) positions.push(...vertices[index]);
      for (let corner = 2; corner < indices.length; corner++) triangles.push(first, first + corner - 1, first + corner);
    }
    return toBufferGeometry(positions, triangles);
  }

  #describe(): Polyhedron {
    return (this.#described ??= describe(this[HANDLE].source?.hull?.corners as Float64Array));
  }
}
