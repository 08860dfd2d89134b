// The error of a decomposition by brute force, from samples. It shares no code or method with `decompose`.
import { Triangle, Vector3, type BufferGeometry } from 'three';
import { ConvexHull } from 'three/addons/math/ConvexHull.js';

export interface SampledError {
  /** How far the hulls' exposed surface stands outside the model. */
  outside: number;
  /** How far the model's surface or its inside is from the nearest hull. */
  uncovered: number;
}

const _point = new Vector3();

export function trianglesOf({ index, attributes: { position } }: BufferGeometry): Triangle[] {
  const at = (corner: number) => new Vector3().fromBufferAttribute(position, index ? index.getX(corner) : corner);
  const length = Math.floor((index ?? position).count / 3);
  const all = Array.from({ length }, (_, face) => new Triangle(at(3 * face), at(3 * face + 1), at(3 * face + 2)));
  return all.filter((triangle) => triangle.getArea() > 0);
}

/** The solid angle that the triangles fill, in spheres (Van Oosterom and Strackee, 1983). */
function windingNumber(triangles: readonly Triangle[], point: Vector3): number {
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  let angle = 0;
  for (const triangle of triangles) {
    a.subVectors(triangle.a, point).normalize();
    b.subVectors(triangle.b, point).normalize();
    c.subVectors(triangle.c, point).normalize();
    angle += Math.atan2(a.dot(_point.crossVectors(b, c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
  }
  return Math.abs(angle) / (2 * Math.PI);
}

/** Every corner, and about `count` points that are spread by area. */
function samplesOn(triangles: readonly Triangle[], count: number): Vector3[] {
  const share = triangles.reduce((sum, triangle) => sum + triangle.getArea(), 0) / count;
  const samples: Vector3[] = [];
  let owed = 0;
  for (const triangle of triangles) {
    const { a, b, c } = triangle;
    for (owed += triangle.getArea(); owed > share; owed -= share) {
      const [u, v] = [Math.sqrt((samples.length * Math.SQRT2) % 1), (samples.length * Math.sqrt(3)) % 1];
      samples.push(
        b
          .clone()
          .lerp(c, v)
          .lerp(a, 1 - u),
      );
    }
  }
  const stride = Math.ceil(triangles.length / count);
  return samples.concat(triangles.filter((_, index) => index % stride === 0).flatMap(({ a, b, c }) => [a, b, c]));
}

/** The greatest distance to the triangles among the points that count. */
function farthest(points: readonly Vector3[], triangles: readonly Triangle[], counts: (point: Vector3) => boolean) {
  let [worst, start] = [0, 0];
  for (const point of points) {
    let least = Infinity;
    // The search begins at the last point's triangle, and ends once this point cannot be the worst.
    for (let step = 0, first = start; step < triangles.length && least > worst; step++) {
      const index = (first + (step % 2 ? triangles.length - (step + 1) / 2 : step / 2)) % triangles.length;
      const distance = triangles[index].closestPointToPoint(point, _point).distanceTo(point);
      if (distance < least) [least, start] = [distance, index];
    }
    if (least > worst && counts(point)) worst = least;
  }
  return worst;
}

function facesOf({ faces }: ConvexHull): Triangle[] {
  return faces.map(({ edge }) => new Triangle(edge.tail()!.point, edge.head().point, edge.next.head().point));
}

/**
 * Measures hulls, given by their corners, against a geometry, with about `count` samples each way.
 * A sheet has no inside, though its winding number passes a half in its hollows.
 */
export function sampleError(
  geometry: BufferGeometry,
  corners: readonly (readonly Vector3[])[],
  count: number,
  isSheet = false,
): SampledError {
  const model = trianglesOf(geometry);
  const hulls = corners.map((points) => new ConvexHull().setFromPoints([...points]));
  const faces = hulls.flatMap(facesOf);
  geometry.computeBoundingBox();
  const { min, max } = geometry.boundingBox!;
  const margin = 1e-6 * min.distanceTo(max);
  const isInHull = (point: Vector3, depth: number) =>
    hulls.some((hull) => hull.faces.every((face) => face.normal.dot(point) - face.constant < -depth));
  const isInModel = (point: Vector3) => !isSheet && windingNumber(model, point) > 0.5;

  const within = Array.from({ length: count / 20 }, (_, index) =>
    new Vector3(...[2, 3, 5].map((prime) => (index * Math.sqrt(prime)) % 1)).multiply(max.clone().sub(min)).add(min),
  ).filter((point) => !isInHull(point, -margin) && isInModel(point));
  const bare = samplesOn(model, count).filter((point) => !isInHull(point, -margin));
  return {
    outside: farthest(samplesOn(faces, count), model, (point) => !isInHull(point, margin) && !isInModel(point)),
    uncovered: farthest([...bare, ...within], faces, () => true),
  };
}
