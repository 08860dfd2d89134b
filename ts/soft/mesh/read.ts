// Reads the meshes under an object as one welded surface.
import {
  Box3,
  Quaternion,
  Vector3,
  type Matrix4,
  type BufferGeometry,
  type Mesh,
  type Object3D,
  type SkinnedMesh,
} from 'three';
import { InvalidMeshError } from '../../index.js';
import {
  checkObject3D,
  describe,
  influences,
  isWithin,
  MAX_COORDINATE,
  solidsUnder,
  worldMatrixOf,
} from '../../internal.js';
import { checkParticleCount, EXTENT, MAX_PARTICLES, MAX_VERTICES } from '../limits.js';
import { areaOf } from '../model/topology.js';
import { originalOf } from './geometries.js';

/** One mesh. */
export interface Part {
  readonly mesh: Mesh;
  /** Its geometry as it was made. */
  readonly original: BufferGeometry;
  /** Three vertices for each triangle that is drawn. */
  readonly corners: Uint32Array;
  /** The point of each vertex, or -1 if it is not drawn. */
  readonly points: Int32Array;
}

export interface Welded {
  readonly parts: readonly Part[];
  /** x, y and z of each distinct point, from the middle of their bounds and along the object's axes, at its scale. */
  readonly points: Float64Array;
  /** None is repeated, or has a point twice. */
  readonly triangles: Uint32Array;
  /** Where that frame is in the world. */
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly extent: number;
}

/** Vertices that are within this share of the extent on each axis are one point. */
const WELD_TOLERANCE = 2e-5;
/** A surface with less area than this share of the square of its extent is only a line. */
const LEAST_AREA = 1e-7;

/** Numbers the points that it is given, with one number for those that are within its tolerance. */
class Welder {
  readonly points: number[] = [];
  private readonly cells = new Map<number, number[]>();
  private readonly tolerance: number;

  constructor(tolerance: number) {
    this.tolerance = tolerance;
  }

  add({ x, y, z }: Vector3): number {
    const { points, cells, tolerance } = this;
    // A cell is so wide that the tolerance reaches into no more than one other on each axis.
    const cellOf = (value: number, side: number): number => Math.floor((value + side * tolerance) / (4 * tolerance));
    const keyOf = (a: number, b: number, c: number): number =>
      (cellOf(x, a) * 2 ** 16 + cellOf(y, b)) * 2 ** 16 + cellOf(z, c);
    const isSame = (at: number): boolean =>
      Math.max(Math.abs(points[3 * at] - x), Math.abs(points[3 * at + 1] - y), Math.abs(points[3 * at + 2] - z)) <=
      tolerance;
    for (let bits = 0; bits < 8; bits++) {
      const known = cells.get(keyOf(bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1))?.find(isSame);
      if (known !== undefined) return known;
    }
    const number = points.push(x, y, z) / 3 - 1;
    if (!cells.get(keyOf(0, 0, 0))?.push(number)) cells.set(keyOf(0, 0, 0), [number]);
    return number;
  }
}

function cornersOf({ index, attributes, drawRange }: BufferGeometry, call: string): Uint32Array {
  const vertices = attributes.position?.count ?? 0;
  const [start, end] = [drawRange.start, Math.min(index?.count ?? vertices, drawRange.start + drawRange.count)];
  if (vertices > MAX_VERTICES || end - start > 6 * MAX_VERTICES) {
    throw new RangeError(`${call}: the mesh has over ${MAX_VERTICES} vertices, which is the limit. Simplify it.`);
  }
  return Uint32Array.from({ length: 3 * Math.floor(Math.max(end - start, 0) / 3) }, (_, corner) => {
    const vertex = index ? index.getX(start + corner) : start + corner;
    if (vertex >= 0 && vertex < vertices) return vertex;
    throw new InvalidMeshError(
      `${call}: the index names vertex ${vertex}, but there are only ${vertices}. Rebuild the geometry's index.`,
    );
  });
}

/** three would throw a TypeError on such a skin. */
function checkSkin({ skeleton, name }: SkinnedMesh, { attributes }: BufferGeometry): void {
  const { skinIndex, skinWeight } = attributes;
  let isSound = Boolean(skeleton && skinIndex && skinWeight);
  for (let vertex = 0; isSound && vertex < skinIndex.count; vertex++) {
    const weights = influences(skinWeight, vertex);
    isSound = influences(skinIndex, vertex).every((bone, at) => !weights[at] || bone in skeleton.bones);
  }
  if (isSound) return;
  throw new InvalidMeshError(
    `The SkinnedMesh ${describe(name)} lacks a skeleton, a skinIndex, a skinWeight or a bone that those name. Bind it to its skeleton first.`,
  );
}

/** Visits the vertices of a mesh as three would draw its original geometry, with its bones and its morph targets. */
export function forEachVertex(
  mesh: Mesh,
  vertices: Iterable<number>,
  transform: Matrix4,
  visit: (position: Vector3, vertex: number) => void,
): void {
  const [position, posed] = [
    new Vector3(),
    Object.create(mesh, { geometry: { value: originalOf(mesh.geometry) } }) as Mesh,
  ];
  if ('isSkinnedMesh' in mesh) checkSkin(mesh as SkinnedMesh, posed.geometry);
  for (const vertex of vertices) visit(posed.getVertexPosition(vertex, position).applyMatrix4(transform), vertex);
}

/** The turn of a matrix, as near as there is one. */
export function turnOf(matrix: Matrix4): Quaternion {
  const turn = new Quaternion();
  matrix.decompose(new Vector3(), turn, new Vector3());
  return Number.isFinite(turn.length()) ? turn.normalize() : turn.identity();
}

/** Unless it `isCaged`, each point is to be a particle. */
export function weld(object: Object3D, isCaged: boolean, call: string): Welded {
  const world = worldMatrixOf(checkObject3D(object, `${call}: object`)).clone();
  const [quaternion, bounds, solids] = [turnOf(world), new Box3(), solidsUnder(object, world)];
  const back = quaternion.clone().conjugate();
  const placed = solids.map(({ mesh, transform }) => {
    if ('isInstancedMesh' in mesh || 'isBatchedMesh' in mesh) {
      throw new InvalidMeshError(
        `${call}: the instances of a mesh cannot deform apart. Make a Mesh of its geometry for each.`,
      );
    }
    const [original, positions] = [originalOf(mesh.geometry), new Map<number, Vector3>()];
    const corners = cornersOf(original, call);
    forEachVertex(mesh, new Set(corners), transform, (position, vertex) => {
      if (![...position].every((value) => isWithin(value, MAX_COORDINATE))) {
        throw new InvalidMeshError(
          `${call}: vertex ${vertex} is at ${describe(position)}. Vertices and transforms must be finite.`,
        );
      }
      bounds.expandByPoint(position.applyQuaternion(back));
      positions.set(vertex, position.clone());
    });
    return { mesh, original, corners, positions };
  });
  const [middle, extent] = [bounds.getCenter(new Vector3()), Math.max(...bounds.getSize(new Vector3()))];
  if (extent > 0 && (extent < EXTENT.min || extent > EXTENT.max)) {
    throw new RangeError(
      `${call}: the mesh is ${extent} m across, and must be from ${EXTENT.min} to ${EXTENT.max}. Scale it.`,
    );
  }
  const [welder, distinct] = [new Welder(WELD_TOLERANCE * (extent || 1)), new Map<string, number[]>()];
  const parts = placed.map(({ mesh, original, corners, positions }): Part => {
    const points = new Int32Array(original.attributes.position?.count ?? 0).fill(-1);
    // In the order of the vertices, so that a mesh with no seams has a particle for each, with the same index.
    for (const vertex of Uint32Array.from(positions.keys()).sort()) {
      points[vertex] = welder.add((positions.get(vertex) as Vector3).sub(middle));
      if (!isCaged && points[vertex] >= MAX_PARTICLES) checkParticleCount(points[vertex] + 1, call);
    }
    for (let corner = 0; corner < corners.length; corner += 3) {
      const triangle = [0, 1, 2].map((offset) => points[corners[corner + offset]]);
      const key = [...triangle].sort((a, b) => a - b).join();
      if (new Set(triangle).size === 3 && !distinct.has(key)) distinct.set(key, triangle);
    }
    return { mesh, original, corners, points };
  });
  const [points, triangles] = [Float64Array.from(welder.points), Uint32Array.from([...distinct.values()].flat())];
  if (!(areaOf(points, triangles) > LEAST_AREA * extent * extent)) {
    throw new InvalidMeshError(
      `${call}: the object has no triangle with any area. Give a Mesh, or a group of them, that has loaded.`,
    );
  }
  const kept = parts.filter(({ corners }) => corners.length > 0);
  return dropUnused({
    parts: kept,
    points,
    triangles,
    position: middle.applyQuaternion(quaternion),
    quaternion,
    extent,
  });
}

/** A point that only collapsed triangles have would fall away by itself. Its vertices go with a point that is used. */
function dropUnused(welded: Welded): Welded {
  const used = Uint32Array.from(new Set(welded.triangles)).sort();
  if (3 * used.length === welded.points.length) return welded;
  const numbers = new Int32Array(welded.points.length / 3).fill(-1);
  used.forEach((point, number) => (numbers[point] = number));
  for (const { points, corners } of welded.parts) {
    points.forEach((point, vertex) => (points[vertex] = numbers[point] ?? -1));
    corners.forEach((vertex, at) => {
      if (points[vertex] < 0)
        points[vertex] = Math.max(0, ...[0, 1, 2].map((offset) => points[corners[at - (at % 3) + offset]]));
    });
  }
  const points = Float64Array.from(
    { length: 3 * used.length },
    (_, at) => welded.points[3 * used[Math.floor(at / 3)] + (at % 3)],
  );
  return { ...welded, points, triangles: welded.triangles.map((point) => numbers[point]) };
}
