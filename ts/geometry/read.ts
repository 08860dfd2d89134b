// The one reader of three.js geometry, for mass, fitted colliders, hulls, meshes and voxels alike.
import { Matrix4, Vector3 } from 'three';
import type { BufferGeometry, InstancedMesh, Mesh, Object3D } from 'three';
import { InvalidMeshError } from '../errors.js';
import { describe, isWithin, mustBe } from '../input/check.js';
import { MAX_OFFSET, MAX_TRIANGLES } from '../input/limits.js';
import { Placement } from './frame.js';
import { meshesDrawnWith } from './instanced.js';
import { solidsUnder, type Solid } from './solids.js';
import { overriddenMatrixOf, worldMatrixOf } from './world-matrix.js';

/**
 * Something with triangles. An object stands for every solid mesh under it as three.js now draws them, in the frame that
 * a body made from that object would have: its scale is baked in, and its position and rotation are not.
 */
export type GeometrySource = BufferGeometry | Object3D;

/** Triangles in plain arrays, counter-clockwise from outside. */
export interface Triangles {
  /** x, y and z of each vertex that is drawn. */
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
  /** Where the triangles came from, in order. */
  readonly spans?: readonly GatheredSpan[];
}

/** A span of a geometry that has these `groups`, whose triangles were gathered from the `first` on. */
interface GatheredSpan extends Span {
  readonly first: number;
  readonly groups: BufferGeometry['groups'];
}

/** One drawing of one geometry. */
interface Part {
  readonly geometry: BufferGeometry;
  /** Poses the vertices, where there are morph targets or bones. */
  readonly mesh?: Mesh;
  readonly transform?: Matrix4;
  /** The stretches of the index, or of the vertices without one, that are drawn. */
  readonly spans: readonly Span[];
}

interface Span {
  readonly start: number;
  readonly count: number;
}

const _vertex = /* @__PURE__ */ new Vector3();
const _placement = /* @__PURE__ */ new Placement();

function partOf(geometry: BufferGeometry, mesh?: Mesh, transform?: Matrix4): Part {
  const available = geometry.hasAttribute('position') ? (geometry.index ?? geometry.attributes.position).count : 0;
  const { drawRange } = geometry;
  // Groups only choose what is drawn when there is a material for each.
  const groups = Array.isArray(mesh?.material) && geometry.groups.length > 0 ? geometry.groups : [drawRange];
  const spans: Span[] = [];
  let covered = 0;
  for (const group of [...groups].sort((a, b) => a.start - b.start)) {
    const start = Math.max(group.start, drawRange.start, covered);
    const end = Math.floor(Math.min(group.start + group.count, drawRange.start + drawRange.count, available));
    if (!(end > start)) continue;
    spans.push({ start, count: end - start });
    covered = end;
  }
  return { geometry, mesh, transform, spans };
}

/** Gathers parts into one list of triangles. */
class Gatherer {
  private readonly positions: Float64Array;
  private readonly indices: Uint32Array;
  private readonly spans: GatheredSpan[] = [];
  private vertexCount = 0;
  private indexCount = 0;
  private readonly call: string;

  constructor(parts: readonly Part[], call: string) {
    let vertices = 0;
    let triangles = 0;
    for (const { geometry, spans } of parts) {
      const drawn = spans.reduce((sum, span) => sum + span.count, 0);
      if (drawn > 0) vertices += Math.min(drawn, geometry.attributes.position.count);
      triangles += spans.reduce((sum, span) => sum + Math.floor(span.count / 3), 0);
    }
    if (triangles > MAX_TRIANGLES) {
      throw new RangeError(
        `${call}: the geometry has ${triangles} triangles, and the limit is ${MAX_TRIANGLES}. Simplify or split it.`,
      );
    }
    this.positions = new Float64Array(3 * vertices);
    this.indices = new Uint32Array(3 * triangles);
    this.call = call;
  }

  add(part: Part): void {
    if (part.spans.length === 0) return;
    const { index, attributes } = part.geometry;
    const first = this.indexCount;
    // One more than each vertex's new number, or 0 while no triangle has used it.
    const renumbered = new Uint32Array(attributes.position.count);
    for (const { start, count } of part.spans) {
      this.spans.push({ first: this.indexCount / 3, start, count, groups: part.geometry.groups });
      for (let corner = 0; corner < count; corner++) {
        const vertex = index ? index.getX(start + corner) : start + corner;
        if (renumbered[vertex] === undefined) this.refuseIndex(vertex, renumbered.length);
        renumbered[vertex] ||= this.addVertex(part, vertex);
        // Vertices left over make no triangle, but they do count as points of a hull.
        if (corner < count - (count % 3)) this.indices[this.indexCount++] = renumbered[vertex] - 1;
      }
    }
    if (part.transform && part.transform.determinant() < 0) this.reverseWinding(first);
  }

  finish(): Triangles {
    return { positions: this.positions.subarray(0, 3 * this.vertexCount), indices: this.indices, spans: this.spans };
  }

  private addVertex({ geometry, mesh, transform }: Part, vertex: number): number {
    if (mesh) mesh.getVertexPosition(vertex, _vertex);
    else _vertex.fromBufferAttribute(geometry.attributes.position, vertex);
    if (transform) _vertex.applyMatrix4(transform);
    if (!(isWithin(_vertex.x, MAX_OFFSET) && isWithin(_vertex.y, MAX_OFFSET) && isWithin(_vertex.z, MAX_OFFSET))) {
      throw new InvalidMeshError(
        `${this.call}: vertex ${vertex} is at ${describe(_vertex)}. Vertices and transforms must be finite, and within ${MAX_OFFSET} m.`,
      );
    }
    const start = 3 * this.vertexCount;
    this.positions[start] = _vertex.x;
    this.positions[start + 1] = _vertex.y;
    this.positions[start + 2] = _vertex.z;
    return ++this.vertexCount;
  }

  private reverseWinding(first: number): void {
    const { indices } = this;
    for (let corner = first; corner < this.indexCount; corner += 3) {
      [indices[corner + 1], indices[corner + 2]] = [indices[corner + 2], indices[corner + 1]];
    }
  }

  private refuseIndex(vertex: number, count: number): never {
    throw new InvalidMeshError(
      `${this.call}: the index names vertex ${vertex}, but there are only ${count}. Rebuild the geometry's index.`,
    );
  }
}

function gather(parts: readonly Part[], call: string): Triangles {
  const gatherer = new Gatherer(parts, call);
  for (const part of parts) gatherer.add(part);
  return gatherer.finish();
}

/** Copies out the triangles of some meshes. */
export function readSolids(solids: readonly Solid[], call: string): Triangles {
  const parts = solids.map(({ mesh, transform }) => {
    if (!('isBatchedMesh' in mesh)) return partOf(mesh.geometry, mesh, transform);
    throw new InvalidMeshError(`${call}: a BatchedMesh cannot be read. Pass the geometry it was made from.`);
  });
  return gather(parts, call);
}

function solidsInOwnFrame(object: Object3D): Solid[] {
  const toBody = _placement.setFromObject(object).getInverse(new Matrix4());
  const plain = worldMatrixOf(object, _placement.parent.matrix);
  const world = overriddenMatrixOf(object, plain) ?? plain;
  return solidsUnder(object, toBody.multiply(world), { rootWorld: world });
}

/** Copies out what three.js would draw, which may be nothing. */
export function readTriangles(source: GeometrySource, call: string): Triangles {
  const flags = source as Partial<Pick<BufferGeometry, 'isBufferGeometry'> & Pick<Object3D, 'isObject3D'>> | undefined;
  if (flags?.isBufferGeometry) return gather([partOf(source as BufferGeometry)], call);
  if (flags?.isObject3D) return readSolids(solidsInOwnFrame(source as Object3D), call);
  throw new InvalidMeshError(mustBe(`${call}: geometry`, 'a BufferGeometry or an Object3D', source));
}

/** Copies out one instance of `mesh`, under `transform` in place of its matrix. */
export function readInstance(mesh: InstancedMesh, transform: Matrix4, call: string): Triangles {
  const parts = meshesDrawnWith(mesh).map((each) => partOf(each.geometry, each, transform));
  return gather(parts, call);
}
