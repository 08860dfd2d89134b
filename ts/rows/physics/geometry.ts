// The points of each geometry, in its body's frame.
import { Vector3 } from 'three';
import { PhysicsError } from '../../index.js';
import { unpackPoints } from '../../internal.js';
import { own, pathTo, suggest, type Fields } from '../format/data.js';
import { GRID_ASSET, MESH_ASSET, type FullShape } from '../format/shape.js';
import { NO_TURN, read, ZERO, type Schema } from '../format/values.js';
import type { Assets } from '../types.js';
import { onCircle, rotation, vector } from '../vectors.js';

type Hull = NonNullable<FullShape['hull']>;

export interface Mesh {
  readonly points: Vector3[];
  readonly indices: number[];
}

export interface Grid {
  readonly countX: number;
  readonly countZ: number;
  /** The distance between samples along x and along z. */
  readonly cell: readonly [number, number];
  readonly heightAt: (x: number, z: number) => number;
}

const ROCK_POINTS = 10;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

function ring(radius: number, y: number, sides: number): Vector3[] {
  return Array.from({ length: radius > 0 ? sides : 1 }, (_, side) => {
    const [cos, sin] = onCircle(side / sides);
    return new Vector3(radius * cos, y, radius * sin);
  });
}

function rockPoints(radius: number): Vector3[] {
  return Array.from({ length: ROCK_POINTS }, (_, index) => {
    const z = 1 - (2 * index + 1) / ROCK_POINTS;
    const across = Math.sqrt(1 - z * z);
    const [cos, sin] = onCircle(index / GOLDEN_RATIO);
    return new Vector3(across * cos, across * sin, z).multiplyScalar(radius);
  });
}

export function corners(min: Vector3, max: Vector3): Vector3[] {
  return [min.x, max.x].flatMap((x) => [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector3(x, y, z))));
}

/** Stretches, turns and moves points, in place. */
export function place(points: Vector3[], { pos, rot, scale }: Pick<FullShape, 'pos' | 'rot' | 'scale'>): Vector3[] {
  const [stretch, turn, offset] = [vector(scale ?? [1, 1, 1]), rotation(rot ?? NO_TURN), vector(pos ?? ZERO)];
  for (const point of points) point.multiply(stretch).applyQuaternion(turn).add(offset);
  return points;
}

export function hullPoints(hull: Hull): Vector3[] {
  return place(unpackPoints(hull.points), hull);
}

function ownPoints({ box, hull, cylinder, cone, rock, compound }: FullShape): Vector3[][] {
  if (box) return [corners(vector(box).negate(), vector(box))];
  if (rock) return [rockPoints(rock.radius)];
  if (cone) return [[...ring(cone.radius1, 0, cone.slices), ...ring(cone.radius2, cone.height, cone.slices)]];
  if (!cylinder) return (hull ? [hull] : (compound?.hulls ?? [])).map(hullPoints);
  const { radius, height, yOffset, sides } = cylinder;
  return [[...ring(radius, yOffset, sides), ...ring(radius, yOffset + height, sides)]];
}

/** The points of each convex part of a box, hull, cylinder, cone, rock or compound. */
export function convexParts(shape: FullShape): Vector3[][] {
  return ownPoints(shape).map((points) => place(points, shape));
}

/** A geometry's own data, or that of the asset that it names. */
function dataOf<T>(schema: Schema<unknown, T>, geometry: Fields & { asset?: string }, assets: Assets, path: string): T {
  const { asset } = geometry;
  const inPlace = Object.entries(geometry).filter(([name]) => name !== 'scale' && name !== 'asset');
  if (asset === undefined) return read(schema, Object.fromEntries(inPlace), path);
  if (inPlace.length > 0) throw new PhysicsError(`${path} has both asset and ${inPlace[0][0]}. Keep one.`);
  const data = own(assets, asset);
  if (data) return read(schema, data, pathTo('options.assets', asset));
  throw new PhysicsError(
    `${path}.asset is "${asset}", which options.assets lacks. ${suggest(asset, Object.keys(assets))}`,
  );
}

export function readMesh(shape: FullShape, assets: Assets, path: string): Mesh {
  const mesh = shape.mesh as NonNullable<FullShape['mesh']>;
  const { positions, indices } = dataOf(MESH_ASSET, mesh, assets, `${path}.mesh`);
  const points = place(place(unpackPoints(positions), mesh), shape);
  if (indices.length > 0 && indices.length % 3 === 0 && indices.every((index) => index < points.length)) {
    return { points, indices };
  }
  throw new PhysicsError(`${path}.mesh.indices must be three for each triangle, each from 0 to ${points.length - 1}.`);
}

export function readGrid(shape: FullShape, assets: Assets, path: string): Grid {
  const field = shape.heightField as NonNullable<FullShape['heightField']>;
  const { heights, countX, countZ } = dataOf(GRID_ASSET, field, assets, `${path}.heightField`);
  const [cellX, stretch, cellZ] = field.scale;
  if (heights.length !== countX * countZ) {
    throw new RangeError(
      `${path}.heightField.heights must have countX × countZ = ${countX * countZ} numbers, but has ${heights.length}.`,
    );
  }
  if (cellX < 0 || cellZ < 0) throw new RangeError(`${path}.heightField.scale must be positive along x and z.`);
  return { countX, countZ, cell: [cellX, cellZ], heightAt: (x, z) => stretch * heights[z * countX + x] };
}

/** Each cell is split from (x + 1, z) to (x, z + 1). */
export function triangulate({ countX, countZ, cell, heightAt }: Grid): Mesh {
  const mesh: Mesh = { points: [], indices: [] };
  for (let z = 0; z < countZ; z++) {
    for (let x = 0; x < countX; x++) {
      const corner = mesh.points.push(new Vector3(x * cell[0], heightAt(x, z), z * cell[1])) - 1;
      const beyond = corner + countX;
      if (x + 1 < countX && z + 1 < countZ)
        mesh.indices.push(corner, beyond, corner + 1, corner + 1, beyond, beyond + 1);
    }
  }
  return mesh;
}
