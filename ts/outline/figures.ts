// What colliders are drawn with. Primitives are of unit size, so that one figure serves them all.
import type { BufferGeometry } from 'three';
import type { Collider } from '../colliders/collider.js';
import type { ConvexCollider } from '../colliders/convex.js';

/** Vertices, and the segments or the triangles between them. */
export interface Figure {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  /** How bright each vertex of a solid is, so that it shows its form without lights. */
  readonly shades?: Float32Array;
}

/** Makes a shape's figures when they are first needed. */
export interface Sketch {
  outline(): Figure;
  /** The surface of a shape that is not a primitive. */
  toGeometry?(): BufferGeometry;
  /** Whether it is drawn only once, as its shape keeps changing. */
  readonly isTransient?: boolean;
}

/** The sides of a circle. */
export const SIDES = 24;
/** How much of an endless plane is drawn, in metres, and the cells of its grid along each side. */
export const PLANE_SIZE = 100;
const PLANE_CELLS = 50;

type Point = readonly [number, number, number];

/** Joins the points of each stroke, one to the next. */
function strokes(...all: (readonly Point[])[]): Figure {
  const positions = Float32Array.from(
    all.flatMap((points) => points.slice(1).flatMap((end, at) => [...points[at], ...end])),
  );
  return { positions, indices: Uint32Array.from({ length: positions.length / 3 }, (_, index) => index) };
}

function arc(turns: number, place: (cosine: number, sine: number) => Point): Point[] {
  const angleAt = (index: number): number => (2 * Math.PI * index) / SIDES;
  return Array.from({ length: turns * SIDES + 1 }, (_, at) => place(Math.cos(angleAt(at)), Math.sin(angleAt(at))));
}

const ring = (y: number): Point[] => arc(1, (x, z) => [x, y, z]);
const meridians = (turns: number): Point[][] => [arc(turns, (x, y) => [x, y, 0]), arc(turns, (z, y) => [0, y, z])];

/** Four lines from the unit circle at the bottom to one of another radius at the top. */
function sides(top: number): Point[][] {
  return [-1, 1].flatMap((sign): Point[][] => [
    [
      [sign, -1, 0],
      [sign * top, 1, 0],
    ],
    [
      [0, -1, sign],
      [0, 1, sign * top],
    ],
  ]);
}

function boxEdges(): Point[][] {
  return [-1, 1].flatMap((a) =>
    [-1, 1].flatMap((b) => [
      [-1, 1].map((end): Point => [end, a, b]),
      [-1, 1].map((end): Point => [a, end, b]),
      [-1, 1].map((end): Point => [a, b, end]),
    ]),
  );
}

function crossArms(): Point[][] {
  const ends = [-0.5, 0.5];
  return [ends.map((x) => [x, 0, 0]), ends.map((y) => [0, y, 0]), ends.map((z) => [0, 0, z])];
}

/** Each line is cut at every crossing, as a long one that passes behind the camera is drawn badly. */
function gridLines(): Point[][] {
  const stops = Array.from({ length: PLANE_CELLS + 1 }, (_, line) => PLANE_SIZE * (line / PLANE_CELLS - 0.5));
  return stops.flatMap((at) => [stops.map((z): Point => [at, 0, z]), stops.map((x): Point => [x, 0, at])]);
}

export const BOX: Sketch = { outline: () => strokes(...boxEdges()) };

export const SPHERE: Sketch = { outline: () => strokes(ring(0), ...meridians(1)) };

/** One end of a capsule. */
export const DOME: Sketch = { outline: () => strokes(ring(0), ...meridians(0.5)) };

/** The middle of a capsule. */
export const TUBE: Sketch = { outline: () => strokes(...sides(1)) };

export const CYLINDER: Sketch = { outline: () => strokes(ring(-1), ring(1), ...sides(1)) };

export const CONE: Sketch = { outline: () => strokes(ring(-1), ...sides(0)) };

export const PLANE: Sketch = { outline: () => strokes(...gridLines()) };

/** From the origin to (1, 0, 0). */
export const SEGMENT: Sketch = { outline: () => strokes([0, 1].map((x): Point => [x, 0, 0])) };

/** A mark at a point, one unit across. */
export const CROSS: Sketch = { outline: () => strokes(...crossArms()) };

function edgesOfTriangles({ attributes, index }: BufferGeometry): Figure {
  const corners = index?.array ?? [];
  const indices = new Uint32Array(2 * corners.length);
  for (let corner = 0; corner < corners.length; corner++) {
    indices[2 * corner] = corners[corner];
    indices[2 * corner + 1] = corners[corner % 3 === 2 ? corner - 2 : corner + 1];
  }
  return { positions: attributes.position.array as Float32Array, indices };
}

function edgesOfHull({ vertices, edges }: ConvexCollider): Figure {
  return {
    positions: Float32Array.from(vertices.flatMap((each) => [...each])),
    indices: Uint32Array.from(edges.flat()),
  };
}

/** Of a hull, a mesh or a heightfield, at its own size. */
export function sketchOf(collider: Collider): Sketch {
  const shape = collider as Collider & { toGeometry(): BufferGeometry };
  return {
    outline: () =>
      shape.shape === 'convex' ? edgesOfHull(collider as ConvexCollider) : edgesOfTriangles(shape.toGeometry()),
    toGeometry: () => shape.toGeometry(),
  };
}
