// What can be told of static bodies from their entries alone, with no world.
import { Box3, Vector3 } from 'three';
import { ConvexCollider } from '../../index.js';
import { checkArray, checkNumber, checkOptions } from '../../internal.js';
import { STATIC_BODY, type StaticBody } from '../format/body.js';
import { blame, isFields } from '../format/data.js';
import { box3dOf, type SceneWorld } from '../format/scene.js';
import { SHAPE, type FullShape, type Shape } from '../format/shape.js';
import { read, type Vec3 } from '../format/values.js';
import type { WorldEntry } from '../format/world.js';
import { Page } from '../page.js';
import { convexParts, corners, place, readGrid, readMesh, triangulate } from '../physics/geometry.js';
import { physicsOf, type Rows } from '../rows.js';
import type { Assets } from '../types.js';
import { rotation, toVec3, vector } from '../vectors.js';
import { readVector } from './queries.js';

const AXES = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];

/** A body's frame, without the cost of checking all its shapes. */
function frameOf(body: StaticBody, path: string): Required<Pick<FullShape, 'pos' | 'rot'>> {
  const frame = read(STATIC_BODY, isFields(body) ? { ...body, shapes: [] } : body, path);
  checkArray(body.shapes, `${path}.shapes`);
  return frame;
}

function holds(shape: Shape, point: Vector3, path: string): boolean {
  if (!(shape?.box ?? shape?.sphere ?? shape?.capsule) || (shape.pos ?? shape.rot ?? shape.scale)) return false;
  const { box, sphere, capsule } = read(SHAPE, shape, path);
  if (box) return box.every((half, axis) => Math.abs(point.getComponent(axis)) < half);
  if (!capsule) return sphere !== undefined && point.distanceTo(vector(sphere.center)) < sphere.radius;
  const span = vector(capsule.center2).sub(vector(capsule.center1));
  const offset = point.clone().sub(vector(capsule.center1));
  const share = Math.min(Math.max(offset.dot(span) / (span.lengthSq() || 1), 0), 1);
  return offset.addScaledVector(span, -share).length() < capsule.radius;
}

/**
 * Whether a point is inside a static body, and not just on its surface. It asks only of spheres, capsules, and boxes
 * that carry no `pos`, `rot` or `scale`.
 *
 * @param world A scene's `world`, or its `box3d`.
 */
export function staticAt(world: SceneWorld | WorldEntry, point: readonly number[]): boolean {
  const entry = 'box3d' in checkOptions(world, 'staticAt') ? box3dOf(world as SceneWorld) : (world as WorldEntry);
  const spot = readVector(point, 'staticAt: point');
  return checkArray(entry.static ?? [], 'staticAt: static').some((body, index) => {
    const path = `staticAt: static[${index}]`;
    const { pos, rot } = frameOf(body, path);
    const local = spot.clone().sub(vector(pos)).applyQuaternion(rotation(rot).conjugate());
    return body.shapes.some((shape, number) => holds(shape, local, `${path}.shapes[${number}]`));
  });
}

function groupsOf(shape: FullShape, assets: Assets, path: string): Vector3[][] {
  if (shape.mesh) {
    const { points, indices } = readMesh(shape, assets, path);
    const triangle = (start: number): Vector3[] => indices.slice(start, start + 3).map((at) => points[at].clone());
    return Array.from({ length: indices.length / 3 }, (_, index) => triangle(3 * index));
  }
  if (shape.heightField) {
    const { min, max } = new Box3().setFromPoints(triangulate(readGrid(shape, assets, path)).points);
    return [corners(min, max)];
  }
  const parts = convexParts(shape);
  if (!shape.hull && !shape.compound) return parts;
  return blame(path, () => parts.map((points) => [...new ConvexCollider({ points }).vertices]));
}

/**
 * One shape of static body `index` of `list` as it lies in the world, as groups of points. The outline of each group
 * is what a view from above draws.
 *
 * @param from The rows or their page, for a shape that names an asset.
 */
export function outline(
  list: readonly StaticBody[],
  index: number,
  shape: number | Shape,
  from?: Rows | Page,
): Vec3[][] {
  const indexIn = ({ length }: readonly unknown[], value: number, label: string): number =>
    checkNumber(value, { min: 0, max: length - 1, integer: true }, `outline: ${label}`);
  const body = list[indexIn(checkArray(list, 'outline: list'), index, 'index')];
  const frame = frameOf(body, `outline: list[${index}]`);
  const isIndex = typeof shape === 'number';
  const path = isIndex ? `outline: list[${index}].shapes[${shape}]` : 'outline: shape';
  const full = read(SHAPE, isIndex ? body.shapes[indexIn(body.shapes, shape, 'shape')] : shape, path);
  const { sphere, capsule } = full;
  const round = sphere ?? capsule;
  if (!round) {
    const assets = from ? physicsOf(from instanceof Page ? from.w : from, 'outline').assets : {};
    return groupsOf(full, assets, path).map((points) => place(points, frame).map(toVec3));
  }
  const centers = ('center' in round ? [round.center] : [round.center1, round.center2]).map((center) => vector(center));
  const ball = (center: Vector3): Vector3[] => [
    center,
    ...AXES.flatMap((axis) => [1, -1].map((side) => center.clone().addScaledVector(axis, side * round.radius))),
  ];
  return [place(centers, frame).flatMap(ball).map(toVec3)];
}
